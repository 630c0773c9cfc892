//! Files of little-endian numbers that start with a mark and a version, and end with the XXH3 hash
//! of everything before it.

use std::io::{self, Read, Write};
use std::ops::RangeInclusive;

use xxhash_rust::xxh3::Xxh3;

use super::SolveError;

pub(crate) struct Writer<W> {
    output: W,
    hash: Xxh3,
}

impl<W: Write> Writer<W> {
    pub(crate) fn start(output: W, mark: [u8; 8], version: u64) -> io::Result<Self> {
        let mut writer = Self { output, hash: Xxh3::new() };
        writer.numbers(&[u64::from_le_bytes(mark), version], u64::to_le_bytes)?;
        Ok(writer)
    }

    pub(crate) fn numbers<T: Copy, const BYTES: usize>(
        &mut self,
        numbers: &[T],
        encode: impl Fn(T) -> [u8; BYTES],
    ) -> io::Result<()> {
        let bytes: Vec<_> = numbers.iter().copied().map(encode).collect();
        self.hash.update(bytes.as_flattened());
        self.output.write_all(bytes.as_flattened())
    }

    pub(crate) fn word(&mut self, word: u64) -> io::Result<()> {
        self.numbers(&[word], u64::to_le_bytes)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.word(self.hash.digest())?;
        self.output.flush()
    }
}

pub(crate) struct Reader<R> {
    input: R,
    hash: Xxh3,
}

impl<R: Read> Reader<R> {
    pub(crate) fn start(input: R, mark: [u8; 8], version: u64) -> Result<Self, SolveError> {
        Ok(Self::start_any(input, mark, version..=version)?.0)
    }

    /// For a format of several versions. It gives the one that it found.
    pub(crate) fn start_any(
        input: R,
        mark: [u8; 8],
        versions: RangeInclusive<u64>,
    ) -> Result<(Self, u64), SolveError> {
        let mut reader = Self { input, hash: Xxh3::new() };
        if reader.word()? != u64::from_le_bytes(mark) {
            return Err(SolveError::Damaged("it does not start as a solution does"));
        }
        match reader.word()? {
            found if versions.contains(&found) => Ok((reader, found)),
            other => Err(SolveError::Version(other)),
        }
    }

    pub(crate) fn numbers<T, const BYTES: usize>(
        &mut self,
        count: usize,
        decode: impl Fn([u8; BYTES]) -> T,
    ) -> Result<Vec<T>, SolveError> {
        let mut bytes = vec![0; count * BYTES];
        self.input.read_exact(&mut bytes).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => SolveError::Damaged("it is cut short"),
            _ => SolveError::Io(cause),
        })?;
        self.hash.update(&bytes);
        Ok(bytes.as_chunks().0.iter().copied().map(decode).collect())
    }

    pub(crate) fn word(&mut self) -> Result<u64, SolveError> {
        Ok(self.numbers(1, u64::from_le_bytes)?[0])
    }

    pub(crate) fn count(&mut self, limit: u64) -> Result<usize, SolveError> {
        let count = Some(self.word()?).filter(|&count| count <= limit);
        count.map(|count| count as usize).ok_or(SolveError::Damaged("a count in it is too large"))
    }

    pub(crate) fn finish(mut self) -> Result<(), SolveError> {
        let is_sound = self.hash.digest() == self.word()?;
        is_sound.then_some(()).ok_or(SolveError::Damaged("its checksum does not match"))
    }
}
