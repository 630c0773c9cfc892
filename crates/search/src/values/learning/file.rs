//! Networks and checkpoints as safetensors, streamed so that no table is held twice.
//!
//! A network is one `F32` tensor, `weights`, holding the patterns' tables in order. A checkpoint
//! adds `coherence`. The metadata holds the format, its version, the recipe and a checksum.
//!
//! Version 2 adds the settings that a plain recipe lacks, and version 3 the rules, the start and
//! the corner. A file has the lowest version that can say all of its recipe, since more programs
//! read that. They must refuse the others, or they would misread them.

use std::io::{self, Read, Write};
use std::str::FromStr;

use engine::Rules;
use safetensors::{Dtype, tensor::Metadata};
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use super::error::LearnError;
use super::error::check_fits;
use super::recipe::{Recipe, Reward};
use crate::values::memory::Floats;

pub(super) const NETWORK: &str = "2048-ntuple";
pub(super) const CHECKPOINT: &str = "2048-ntuple-checkpoint";
const LATEST_VERSION: u32 = 3;
const SINCE_VERSION_3: [&str; 5] = ["size", "four_chance", "corner", "initial", "from"];
const TENSORS: [&str; 2] = ["weights", "coherence"];
const MAX_HEADER_BYTES: u64 = 1 << 20;

const _: () = assert!(cfg!(target_endian = "little"), "tables are stored as they lie in memory");

/// Covers the patterns, reward, downgrading and rules too, since they say what the weights mean.
pub(super) fn hash(recipe: &Recipe, tables: &[&Floats]) -> String {
    let mut hash = Xxh3::new();
    hash.update(recipe.patterns.to_string().as_bytes());
    if recipe.reward != Reward::Score || recipe.downgrade.is_some() {
        let [reward, downgrade] = ["reward", "downgrade"].map(|it| recipe.get(it).unwrap_or(""));
        hash.update(format!("; {reward} {downgrade}").as_bytes());
    }
    if recipe.meaning().keeps_gap {
        hash.update(b"; keeping a gap");
    }
    if recipe.rules != Rules::STANDARD {
        hash.update(format!("; {} {}", recipe.rules.size, recipe.rules.four_chance).as_bytes());
    }
    tables.iter().for_each(|table| hash.update(table.bytes()));
    format!("{:032x}", hash.digest128())
}

pub(super) fn write(
    mut output: impl Write,
    format: &str,
    recipe: &Recipe,
    facts: &[(&str, String)],
    tables: &[&Floats],
) -> io::Result<()> {
    let version = match recipe.stored().any(|(name, _)| SINCE_VERSION_3.contains(&name)) {
        true => 3,
        false if recipe.is_plain() => 1,
        false => 2,
    };
    let mut metadata = vec![("format", format.to_owned()), ("format_version", version.to_string())];
    metadata.extend(recipe.stored().map(|(name, text)| (name, text.to_owned())));
    metadata.push(("checksum", hash(recipe, tables)));
    let mut header = json!({});
    for (name, text) in metadata.iter().chain(facts) {
        header["__metadata__"][name] = text.as_str().into();
    }
    let mut start = 0;
    for (name, table) in TENSORS.iter().zip(tables) {
        let (shape, end) = ([table.numbers().len()], start + table.bytes().len());
        header[name] = json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, end] });
        start = end;
    }
    let mut header = header.to_string().into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    output.write_all(&(header.len() as u64).to_le_bytes())?;
    output.write_all(&header)?;
    tables.iter().try_for_each(|table| output.write_all(table.bytes()))?;
    output.flush()
}

pub(super) struct Header(Metadata);

impl Header {
    pub(super) fn read(input: &mut impl Read, format: &str) -> Result<Self, LearnError> {
        let mut length = [0; 8];
        fill(input, &mut length)?;
        let length = Some(u64::from_le_bytes(length)).filter(|&length| length <= MAX_HEADER_BYTES);
        let mut json = vec![0; length.ok_or(bad("it is not a safetensors file"))? as usize];
        fill(input, &mut json)?;
        let metadata = serde_json::from_slice(&json);
        let header = Self(metadata.map_err(|cause| bad(format!("its header is broken: {cause}")))?);
        match header.field::<String>("format") {
            Ok(found) if found == format => {}
            Ok(found) => return Err(bad(format!("its format is {found:?}, not {format:?}"))),
            Err(_) => return Err(bad("it is safetensors, but was not written by `lab train`")),
        }
        match header.field("format_version")? {
            1..=LATEST_VERSION => Ok(header),
            other => Err(bad(format!(
                "its format version is {other}; this release reads 1 to {LATEST_VERSION}"
            ))),
        }
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.0.metadata().as_ref()?.get(name).cloned()
    }

    pub(super) fn field<T: FromStr>(&self, name: &str) -> Result<T, LearnError> {
        let value = self.text(name).and_then(|text| text.parse().ok());
        value.ok_or_else(|| bad(format!("`{name}` in its metadata is missing or not valid")))
    }

    pub(super) fn recipe(&self) -> Result<Recipe, LearnError> {
        let recipe = Recipe::from_stored(|name| self.text(name));
        recipe.map_err(|cause| bad(format!("in its metadata, {cause}")))
    }

    pub(super) fn tables<const N: usize>(
        &self,
        mut input: impl Read,
        lengths: [u64; N],
        max_bytes: u64,
    ) -> Result<[Floats; N], LearnError> {
        let mut start = 0;
        for (name, length) in TENSORS.iter().zip(lengths) {
            let place = |(from, to): (usize, usize)| (from as u64, to as u64);
            let found = self.0.info(name).map(|info| (info.dtype, place(info.data_offsets)));
            if found != Some((Dtype::F32, (start, start + 4 * length))) {
                return Err(bad(format!(
                    "its patterns call for a `{name}` tensor of {length} F32"
                )));
            }
            start += 4 * length;
        }
        check_fits(start, max_bytes)?;
        let mut tables = Vec::new();
        for length in lengths {
            let mut table = Floats::zeroed(length)?;
            fill(&mut input, table.bytes_mut())?;
            tables.push(table);
        }
        if hash(&self.recipe()?, &tables.iter().collect::<Vec<_>>())
            != self.field::<String>("checksum")?
        {
            return Err(bad("its checksum does not match its recipe and weights"));
        }
        if !tables.iter().all(|table| table.numbers().iter().all(|number| number.is_finite())) {
            return Err(bad("it holds a weight that is not a finite number"));
        }
        Ok(tables.try_into().ok().expect("one table for each length"))
    }
}

fn fill(input: &mut impl Read, bytes: &mut [u8]) -> Result<(), LearnError> {
    input.read_exact(bytes).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => bad("it is cut short"),
        _ => LearnError::Io(cause),
    })
}

pub(super) fn bad(cause: impl std::fmt::Display) -> LearnError {
    LearnError::File(format!("not a usable network: {cause}"))
}
