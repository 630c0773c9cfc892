//! Finished games of one agent together with their times, saved as one piece or not at all.

use hdrhistogram::Histogram;
use hdrhistogram::serialization::{Deserializer, Serializer, V2Serializer};

use super::{GameRecord, varint};

const SIGNIFICANT_DIGITS: u8 = 3;
/// Readers hold a bundle for each thread or shard that played, and damage costs a whole one.
const FULL_BYTES: usize = 64 << 10;

#[derive(Debug, PartialEq)]
pub(crate) struct Bundle {
    pub(crate) agent: String,
    pub(crate) games: Vec<GameRecord>,
    /// Nanoseconds for each move of those games.
    pub(super) latency: Histogram<u64>,
}

impl Bundle {
    pub(crate) fn new(agent: &str) -> Self {
        let latency = Histogram::new(SIGNIFICANT_DIGITS).expect("the precision is in range");
        Self { agent: agent.to_owned(), games: Vec::new(), latency }
    }

    pub(crate) fn push(&mut self, game: GameRecord, move_times_ns: &[u64]) {
        self.games.push(game);
        for &time in move_times_ns {
            self.latency.record(time).expect("the histogram grows to fit");
        }
    }

    /// Whether the next game should go into another, judging by the size of the last.
    pub(crate) fn is_full(&self) -> bool {
        let bytes = |game: &GameRecord| game.moves.packed.len() + game.decisions.packed.len();
        self.games.last().map_or(0, bytes) * self.games.len() >= FULL_BYTES
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        varint::put_run(&mut bytes, self.agent.as_bytes());
        varint::put(&mut bytes, self.games.len() as u64);
        self.games.iter().for_each(|game| game.encode(&mut bytes));
        V2Serializer::new().serialize(&self.latency, &mut bytes).expect("a vector takes any write");
        self.games.iter().for_each(|game| game.encode_supplement(&mut bytes));
        self.games.iter().for_each(|game| varint::put_run(&mut bytes, &game.encode_groups()));
        bytes
    }

    pub(super) fn decode(mut bytes: &[u8]) -> Option<Self> {
        let agent = str::from_utf8(varint::take_run(&mut bytes)?).ok()?.to_owned();
        let count = varint::take(&mut bytes)?;
        let games = (0..count).map(|_| GameRecord::decode(&mut bytes));
        let mut games = games.collect::<Option<Vec<_>>>()?;
        let latency = Deserializer::new().deserialize(&mut bytes).ok()?;
        // A bundle of version 1 ends here.
        if !bytes.is_empty() {
            games.iter_mut().try_for_each(|game| game.decode_supplement(&mut bytes))?;
        }
        // One of version 2 ends here.
        if !bytes.is_empty() {
            let mut games = games.iter_mut();
            games.try_for_each(|game| game.decode_groups(&mut varint::take_run(&mut bytes)?))?;
        }
        Some(Self { agent, games, latency })
    }

    /// Whether a bundle could begin with these bytes: with a name's length, and then printable text.
    pub(super) fn may_begin(mut bytes: &[u8]) -> bool {
        let length = varint::take(&mut bytes).unwrap_or(0) as usize;
        length > 0 && !bytes.iter().take(length).any(u8::is_ascii_control)
    }
}
