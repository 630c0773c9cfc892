//! Text on its way in and out: decoding what people save, and keeping their names intact.

mod cells;
mod decode;
pub(crate) mod escape;
mod file_names;
pub(crate) mod human;
mod json;

pub(crate) use cells::{cells, or_empty, unguard_cell};
pub(crate) use decode::{TextReader, read_text};
pub(crate) use file_names::FileNames;
pub(crate) use json::to_json;
