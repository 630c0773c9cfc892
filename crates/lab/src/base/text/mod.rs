//! Text on its way in and out: decoding what people save, and keeping their names intact.

mod decode;
pub(crate) mod escape;
mod file_names;
mod formula;
pub(crate) mod human;
mod json;

pub(crate) use decode::{TextReader, read_text};
pub(crate) use file_names::FileNames;
pub(crate) use formula::{guard_cell, unguard_cell};
pub(crate) use json::to_json;
