//! The tables as a file, which is also the checkpoint between their passes.

use std::io::{self, Read, Write};

use super::course::Course;
use super::layer::{Entry, Layer};
use super::tables::{Tables, WIDEST};
use crate::values::solver::SolveError;
use crate::values::solver::checksummed::{Reader, Writer};

const MARK: [u8; 8] = *b"2048ENDG";
const VERSION: u64 = 2;

impl Tables {
    /// Writes the tables in their versioned, checksummed format.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut output = Writer::start(output, MARK, VERSION)?;
        output.numbers(&self.identity(), u64::to_le_bytes)?;
        output.word(self.passes_done as u64)?;
        for guide in &self.guides {
            output.numbers(guide.weights.numbers(), f32::to_le_bytes)?;
        }
        for layer in &self.layers {
            let head =
                [layer.kept().len() as u64, layer.log_unit.to_bits(), layer.claim.to_bits().into()];
            output.numbers(&head, u64::to_le_bytes)?;
            output.numbers(layer.kept(), encode)?;
        }
        output.finish()
    }

    /// Takes the passes that [`Tables::write`] stored for the same course, budget and chance of a 4.
    ///
    /// # Errors
    /// If the file is damaged, or holds other tables.
    pub fn read(mut self, input: impl Read) -> Result<Self, SolveError> {
        let (mut input, identity) = (Reader::start(input, MARK, VERSION)?, self.identity());
        if input.numbers(identity.len(), u64::from_le_bytes)? != identity {
            return Err(SolveError::Damaged("it holds other tables than were asked for"));
        }
        self.count_passes(input.count(u16::MAX.into())?);
        for guide in &mut self.guides {
            let weights = guide.weights.numbers_mut();
            weights.copy_from_slice(&input.numbers(weights.len(), f32::from_le_bytes)?);
        }
        for layer in &mut self.layers {
            let length = input.count(WIDEST * self.budget)?;
            let (log_unit, claim) =
                (f64::from_bits(input.word()?), f32::from_bits(input.word()? as u32));
            *layer = Layer::new(&input.numbers(length, decode)?, log_unit, claim);
        }
        input.finish()?;
        Ok(self)
    }

    /// All that was asked for. A hash stands for the shares, the formation and the start.
    fn identity(&self) -> [u64; 6] {
        let Course { large, goal, from, shares, formation, start } = self.course;
        let start = start.map_or(0, |it| it.bits()).to_le_bytes();
        let rest = xxhash_rust::xxh3::xxh3_64(&[shares, formation, &start].join(&u8::MAX));
        [
            large.into(),
            goal.into(),
            from.into(),
            rest,
            self.budget,
            self.four_chance.get().to_bits(),
        ]
    }
}

fn encode(Entry { key, value, bound }: Entry) -> [u8; 16] {
    let numbers = u64::from(value.to_bits()) | u64::from(bound.to_bits()) << 32;
    (u128::from(key) | u128::from(numbers) << 64).to_le_bytes()
}

fn decode(bytes: [u8; 16]) -> Entry {
    let bits = u128::from_le_bytes(bytes);
    let [value, bound] = [64, 96].map(|shift| f32::from_bits((bits >> shift) as u32));
    Entry { key: bits as u64, value, bound }
}
