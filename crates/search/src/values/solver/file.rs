//! The stored form of a solution. Every number is little-endian, and 64 bits unless said.
//!
//! `2048SOLV`, the format version, width, height, the chance of a 4 (which version 1 lacks), states,
//! the optimal score, 16 ending probabilities and the number of layers. Then each layer: its length,
//! its 32-bit keys and its values. Last, the XXH3 hash of everything before it.

use std::io::{self, Read, Write};

use engine::{FourChance, Rules, Size};

use super::checksummed::{Reader, Writer};
use super::{Solution, SolveError, check_solvable, layer::Layer, memory_bytes};

const MARK: [u8; 8] = *b"2048SOLV";
const VERSION: u64 = 2;
/// Far above any real count, so that a damaged one cannot ask for much memory.
const MAX_LENGTH: u64 = 1 << 20;
const MAX_LAYERS: u64 = 1 << 12;
const AFTERSTATE_BYTES: u64 = 12;

impl Solution {
    /// Writes the solution in its versioned, checksummed format.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut output = Writer::start(output, MARK, VERSION)?;
        let Rules { size, four_chance, .. } = self.rules;
        let (width, height, chance) =
            (size.width() as u64, size.height() as u64, four_chance.get().to_bits());
        let header = [width, height, chance, self.states, self.optimal_score.to_bits()];
        output.numbers(&header, u64::to_le_bytes)?;
        output.numbers(&self.endings, f64::to_le_bytes)?;
        output.word(self.layers.len() as u64)?;
        for layer in &self.layers {
            output.word(layer.keys.len() as u64)?;
            output.numbers(&layer.keys, u32::to_le_bytes)?;
            output.numbers(&layer.values, f64::to_le_bytes)?;
        }
        output.finish()
    }

    /// Reads what [`Solution::write`] wrote, and notices any damage.
    pub fn read(input: impl Read) -> Result<Self, SolveError> {
        let (mut input, version) = Reader::start_any(input, MARK, 1..=VERSION)?;
        let size = Size::new(input.count(4)?, input.count(4)?);
        let size = size.filter(|&size| check_solvable(size).is_ok());
        let size = size.ok_or(SolveError::Damaged("its board size is impossible"))?;
        let chance = match version {
            1 => Some(FourChance::STANDARD),
            _ => FourChance::new(f64::from_bits(input.word()?)),
        };
        let chance = chance.ok_or(SolveError::Damaged("its chance of a 4 is impossible"))?;
        let (states, optimal_score) = (input.word()?, f64::from_bits(input.word()?));
        let mut endings = [0.0; 16];
        endings.copy_from_slice(&input.numbers(16, f64::from_le_bytes)?);
        let mut room = memory_bytes(size) / AFTERSTATE_BYTES;
        let layers = (0..input.count(MAX_LAYERS)?).map(|_| {
            let length = input.count(room.min(MAX_LENGTH))?;
            room -= length as u64;
            let keys = input.numbers(length, u32::from_le_bytes)?;
            Ok(Layer { keys, values: input.numbers(length, f64::from_le_bytes)? })
        });
        let layers = layers.collect::<Result<_, SolveError>>()?;
        input.finish()?;
        let rules = Rules::from(size).with_four_chance(chance);
        Ok(Self { rules, layers, states, optimal_score, endings })
    }
}
