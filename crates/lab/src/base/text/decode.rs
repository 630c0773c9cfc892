//! Reading a text file: UTF-8, or what its byte order mark says.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::human;
use crate::base::error::{Error, Result};

const BLOCK_BYTES: u64 = 1 << 16;

/// Reads a whole file of at most `limit` bytes, as [`TextReader`] does.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    io::read_to_string(TextReader::open(path, limit)?).map_err(Error::reading(path))
}

/// Gives UTF-8 with `\n` line ends and no byte order mark.
pub(crate) struct TextReader<R = File> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    limit: u64,
    bytes_read: u64,
    lines_read: usize,
    block: Cursor<String>,
}

impl TextReader {
    /// Opens a file, refusing one of more than `limit` bytes.
    pub(crate) fn open(path: &Path, limit: u64) -> Result<Self> {
        let open = || {
            let file = File::open(path)?;
            check_size(file.metadata()?.len(), limit)?;
            Ok(Self::new(file, limit))
        };
        open().map_err(Error::reading(path))
    }
}

impl<R: Read> TextReader<R> {
    /// Wraps a stream, such as standard input. Reading past `limit` bytes is an error.
    pub(crate) fn new(source: R, limit: u64) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            source: BufReader::new(decoded),
            limit,
            bytes_read: 0,
            lines_read: 0,
            block: Cursor::default(),
        }
    }

    /// Whole lines, so that neither a character nor a line end is cut in two.
    fn next_block(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            return Err(io::Error::other(
                "it is not a text file; unpack it, or save it as UTF-8 text or CSV",
            ));
        }
        self.source.by_ref().take(self.limit).read_until(b'\n', &mut bytes)?;
        self.bytes_read += bytes.len() as u64;
        check_size(self.bytes_read, self.limit)?;
        let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(String::new()) };
        let text = chunk.valid().replace("\r\n", "\n").replace('\r', "\n");
        self.lines_read += text.matches('\n').count();
        if !chunk.invalid().is_empty() {
            let line = self.lines_read + 1;
            let help = "save the file as UTF-8, which Excel calls CSV UTF-8";
            return Err(io::Error::other(format!("line {line} is not UTF-8; {help}")));
        }
        Ok(text)
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.fill_buf()?.is_empty() {
            self.block = Cursor::new(self.next_block()?);
        }
        self.block.read(buffer)
    }
}

fn check_size(bytes: u64, limit: u64) -> io::Result<()> {
    let problem = || format!("it is larger than the limit of {}", human::bytes(limit));
    if bytes > limit { Err(io::Error::other(problem())) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> io::Result<String> {
        io::read_to_string(TextReader::new(bytes, 1 << 20))
    }

    #[test]
    fn every_encoding_and_line_end_reads_alike_across_blocks() {
        let clean = "500µs,树🌲\n".repeat(20_000);
        for line_end in ["\n", "\r\n", "\r"] {
            let saved = clean.replace('\n', line_end);
            let marked = format!("\u{feff}{saved}");
            let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
            let files: [Vec<u8>; 4] =
                [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), saved.into(), marked.into()];
            assert!(files.iter().all(|file| decode(file).unwrap() == clean));
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        let refusal = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        for binary in [&b"PK\x03\x04\x14\0"[..], b"\x1f\x8b\x08\0", b"a\0b\0"] {
            assert!(refusal(binary).contains("not a text file"));
        }
        let legacy = ["a,1\r\n".repeat(50_000).as_bytes(), b"500\xb5s,2"].concat();
        assert!(refusal(&legacy).starts_with("line 50001 is not UTF-8"));
        assert!(refusal(&vec![b'a'; 2 << 20]).contains("limit of 1 MiB"));
    }
}
