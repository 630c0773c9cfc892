//! Reading the manual.

use std::path::{Path, PathBuf};

/// A path from the top of the repository.
pub(crate) fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

/// The content of each fenced block of a language.
pub(crate) fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| {
        let (heading, content) = block.split_once('\n')?;
        (heading.split(',').next() == Some(language)).then_some(content)
    })
}
