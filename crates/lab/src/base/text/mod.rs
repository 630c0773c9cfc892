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

/// Help for a name that is not among the `known` ones, of which there may be very many.
pub(crate) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known = Vec::from_iter(known);
    known.sort_by_cached_key(|&it| (!it.starts_with(name), strsim::levenshtein(it, name), it));
    known.dedup();
    match Vec::from_iter(known.iter().take(3).map(|name| escape::quoted(name))).join(" or ") {
        none if none.is_empty() => "these files have none".into(),
        closest => format!("did you mean {closest}?"),
    }
}
