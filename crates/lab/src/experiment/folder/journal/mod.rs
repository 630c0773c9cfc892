//! The file that every finished game is appended to: a line that names the format, and then frames.
//!
//! Bytes that are no sound frame are passed over, so damage costs only the games that it touches.

mod frame;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Write};
use std::iter;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fixedbitset::FixedBitSet;
use xxhash_rust::xxh3::xxh3_64;

use self::frame::Frame;
use super::{Bundle, GameRecord, layout};
use crate::base::error::{Error, Result};
use crate::base::files::write_atomically_with;
use crate::base::limits;
use crate::base::threads::lock;

const FIRST_LINE: &[u8] = b"2048 lab journal 3\n";
/// Their frames are also frames of the current version.
const EARLIER_FIRST_LINES: [&[u8]; 2] = [b"2048 lab journal 1\n", b"2048 lab journal 2\n"];
const ANY_VERSION: &[u8] = b"2048 lab journal ";

pub(super) struct Journal {
    /// Reading moves the file's cursor.
    file: Mutex<File>,
    path: PathBuf,
    agents: HashMap<String, Saved>,
    /// The bytes of all sound frames.
    frame_bytes: u64,
    /// Whether the file holds games that are no longer wanted.
    has_forgotten: bool,
}

#[derive(Default)]
struct Saved {
    games: FixedBitSet,
    places: Vec<Place>,
}

/// Where a frame is, so that it is read only when it is wanted.
#[derive(Clone)]
pub(super) struct Place {
    offset: u64,
    pub(super) hash: u64,
    /// Its lowest and highest game.
    pub(super) span: RangeInclusive<u64>,
}

impl Journal {
    /// Opens the journal of a result folder to read it.
    pub(super) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(layout::JOURNAL);
        Self::scan(File::open(&path).map_err(Error::reading(&path))?, path)
    }

    /// Whether the folder has a file that begins as a journal of any version does.
    pub(super) fn is_in(folder: &Path) -> bool {
        File::open(folder.join(layout::JOURNAL))
            .and_then(|file| frame::read_up_to(&file, 0, ANY_VERSION.len()))
            .is_ok_and(|start| start == ANY_VERSION)
    }

    /// Starts a journal that takes frames, with the sound ones of `old`. That is rewritten only if
    /// it has anything else, or is of an earlier version. Also returns the bytes that were dropped.
    pub(super) fn start(folder: &Path, old: Option<Self>) -> Result<(Self, u64)> {
        let path = folder.join(layout::JOURNAL);
        let inspect = |old: &Self| -> io::Result<_> {
            let file = lock(&old.file);
            let sound = FIRST_LINE.len() as u64 + old.frame_bytes;
            let is_current = frame::read_up_to(&file, 0, FIRST_LINE.len())? == FIRST_LINE;
            Ok((file.metadata()?.len().saturating_sub(sound), is_current && !old.has_forgotten))
        };
        let (dropped, is_current) =
            old.as_ref().map_or(Ok((0, false)), inspect).map_err(Error::reading(&path))?;
        if dropped > 0 || !is_current {
            write_atomically_with(&path, |file| {
                file.write_all(FIRST_LINE)?;
                let Some(old) = old else { return Ok(()) };
                old.places().try_for_each(|place| {
                    file.write_all(&old.frame(place).map_err(io::Error::other)?.bytes)
                })
            })?;
        }
        let file = File::options().read(true).append(true).open(&path);
        Ok((Self::scan(file.map_err(Error::writing(&path))?, path)?, dropped))
    }

    /// Leaves an agent's games out, and out of the file once the journal is started again.
    pub(super) fn forget(&mut self, agent: &str) {
        self.has_forgotten |= self.agents.remove(agent).is_some();
    }

    pub(super) fn append(&mut self, bundle: &Bundle) -> Result<()> {
        self.append_frame(bundle, &frame::encode(bundle))
    }

    /// Appends every frame of another journal, byte for byte.
    pub(super) fn append_all(&mut self, other: &Self) -> Result<()> {
        other.places().try_for_each(|place| {
            let Frame { bundle, bytes } = other.frame(place)?;
            self.append_frame(&bundle, &bytes)
        })
    }

    /// Waits until the frames would survive a loss of power.
    pub(super) fn sync(&self) -> Result<()> {
        lock(&self.file).sync_data().map_err(Error::writing(&self.path))
    }

    /// Whether its path still leads to the file that was opened.
    pub(super) fn is_in_place(&self) -> bool {
        let opened = lock(&self.file).try_clone().and_then(same_file::Handle::from_file);
        opened.is_ok_and(|opened| {
            same_file::Handle::from_path(&self.path).is_ok_and(|found| found == opened)
        })
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        self.agents.values().flat_map(|saved| &saved.places)
    }

    pub(super) fn places_of(&self, agent: &str) -> &[Place] {
        self.agents.get(agent).map_or(&[], |saved| &saved.places)
    }

    /// The numbers of an agent's games. Its length is one more than the highest.
    pub(super) fn games_of(&self, agent: &str) -> &FixedBitSet {
        static NONE: FixedBitSet = FixedBitSet::new();
        self.agents.get(agent).map_or(&NONE, |saved| &saved.games)
    }

    pub(super) fn count_of(&self, agent: &str) -> u64 {
        self.games_of(agent).count_ones(..) as u64
    }

    pub(super) fn read(&self, place: &Place) -> Result<Bundle> {
        Ok(self.frame(place)?.bundle)
    }

    /// An agent's games in game order, though they were saved as they finished. Only the frames
    /// that overlap the next game are held in memory.
    pub(super) fn games(&self, agent: &str) -> impl Iterator<Item = Result<GameRecord>> + use<'_> {
        let (mut unread, mut waiting) = (self.places_of(agent).to_vec(), BTreeMap::new());
        unread.sort_by_key(|place| Reverse(*place.span.start()));
        iter::from_fn(move || {
            while let Some(place) = unread.pop_if(|place| {
                waiting.first_key_value().is_none_or(|(first, _)| place.span.start() < first)
            }) {
                match self.read(&place) {
                    Ok(bundle) => waiting.extend(bundle.games.into_iter().map(|it| (it.game, it))),
                    Err(error) => return Some(Err(error)),
                }
            }
            waiting.pop_first().map(|(_, record)| Ok(record))
        })
    }

    fn scan(file: File, path: PathBuf) -> Result<Self> {
        let first_line =
            frame::read_up_to(&file, 0, FIRST_LINE.len()).map_err(Error::reading(&path))?;
        let is_known = first_line == FIRST_LINE || EARLIER_FIRST_LINES.contains(&&first_line[..]);
        if !is_known && matches!(first_line.strip_prefix(ANY_VERSION), Some([b'1'..=b'9', _])) {
            return Err(Error::input("its format is newer than this lab reads")
                .at(path.display())
                .with_help("use a later release of lab"));
        }
        let mut journal = Self {
            file: file.into(),
            path,
            agents: HashMap::new(),
            frame_bytes: 0,
            has_forgotten: false,
        };
        let mut start = FIRST_LINE.len() as u64;
        loop {
            let found = frame::find(&lock(&journal.file), start);
            let Some((offset, frame)) = found.map_err(Error::reading(&journal.path))? else {
                break;
            };
            start = offset + frame.bytes.len() as u64;
            // Two runs in one folder, where there are no locks, may have saved a game twice.
            let saved = journal.games_of(&frame.bundle.agent);
            let is_new =
                |it: &GameRecord| it.game < limits::GAMES && !saved.contains(it.game as usize);
            if frame.bundle.games.iter().all(is_new) {
                journal.index(offset, &frame.bundle, &frame.bytes);
            }
        }
        if !is_known && journal.agents.is_empty() {
            return Err(Error::input("it is not a journal of games").at(journal.path.display()));
        }
        Ok(journal)
    }

    fn append_frame(&mut self, bundle: &Bundle, bytes: &[u8]) -> Result<()> {
        lock(&self.file).write_all(bytes).map_err(Error::writing(&self.path))?;
        self.index(FIRST_LINE.len() as u64 + self.frame_bytes, bundle, bytes);
        Ok(())
    }

    fn index(&mut self, offset: u64, bundle: &Bundle, bytes: &[u8]) {
        let games = || bundle.games.iter().map(|record| record.game);
        let span = games().min().unwrap_or(0)..=games().max().unwrap_or(0);
        let saved = self.agents.entry(bundle.agent.clone()).or_default();
        saved.places.push(Place { offset, hash: xxh3_64(bytes), span });
        games().for_each(|game| saved.games.grow_and_insert(game as usize));
        self.frame_bytes += bytes.len() as u64;
    }

    fn frame(&self, place: &Place) -> Result<Frame> {
        let frame =
            frame::read(&lock(&self.file), place.offset).map_err(Error::reading(&self.path))?;
        frame
            .filter(|frame| xxh3_64(&frame.bytes) == place.hash)
            .ok_or_else(|| Error::failed("it changed while it was read").at(self.path.display()))
    }
}

#[cfg(test)]
mod tests;
