//! The hashes of an agent's code and data, as far as they can be found.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use search::{Need, NetworkSource, Value};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::files::hash_of;
use crate::base::threads::lock;
use crate::experiment::config::{Plan, Variant};
use crate::experiment::folder::Fingerprint;

/// A file's size, and when it was written.
type Stamp = (u64, SystemTime);

pub(crate) struct Code<'a> {
    directory: &'a Path,
    /// Many variants may name one large file.
    hashes: Mutex<HashMap<String, Option<u64>>>,
}

impl<'a> Code<'a> {
    pub(crate) fn new(plan: &'a Plan) -> Self {
        Self { directory: plan.source.directory(), hashes: Mutex::default() }
    }

    /// The files that the variant's texts name: whole, or as in `python3 a.py --model=b.pt`.
    pub(crate) fn files_of(&self, variant: &Variant) -> Vec<(String, Stamp)> {
        let free = variant.blueprint.parameters().iter().filter(|it| it.choices.is_empty());
        let values = free.flat_map(|parameter| match &parameter.value {
            Some(Value::List(items)) => items.as_slice(),
            value => value.as_slice(),
        });
        let texts = values.filter(|it| matches!(it, Value::Text(_))).map(Value::to_string);
        let texts = Vec::from_iter(texts);
        let names = texts.iter().flat_map(|text| text.split([' ', '=']).chain([text.as_str()]));
        // A network has a hash of its own, and an agent is the same with each of its trainings.
        let is_network = |name: &str| {
            let sources = [NetworkSource::File, NetworkSource::Recipe].map(|it| it(name.into()));
            sources.map(Need::Network).iter().any(|need| variant.blueprint.needs().contains(need))
        };
        let names = names.filter(|name| !is_network(name));
        names.filter_map(|name| Some((name.to_owned(), self.stamp(name)?))).collect()
    }

    /// The hashes of the source that the variant states, and of its `files`. One that has been
    /// written since it was found is the agent's output, and is left out.
    pub(crate) fn hashes(
        &self,
        variant: &Variant,
        files: Vec<(String, Stamp)>,
    ) -> BTreeMap<String, String> {
        let inputs = files.into_iter().filter(|(name, stamp)| self.stamp(name) == Some(*stamp));
        let inputs = inputs.filter_map(|(name, _)| self.hash(&name).map(|hash| (name, hash)));
        let sources = variant.blueprint.needs().iter().filter_map(|need| match need {
            Need::Source { name, text } => Some((name.clone(), xxh3_64(text.as_bytes()))),
            Need::Endgame(_) => Some((Fingerprint::TABLES.into(), 2)),
            _ => None,
        });
        inputs.chain(sources).map(|(name, hash)| (name, format!("{hash:016x}"))).collect()
    }

    fn stamp(&self, name: &str) -> Option<Stamp> {
        let file = fs::metadata(self.directory.join(name)).ok().filter(fs::Metadata::is_file)?;
        Some((file.len(), file.modified().ok()?))
    }

    fn hash(&self, name: &str) -> Option<u64> {
        let read = || hash_of(&self.directory.join(name)).ok();
        *lock(&self.hashes).entry(name.to_owned()).or_insert_with(read)
    }
}
