//! The top of a search tree as a file: JSON, DOT, an SVG picture or a web page.

mod dot;
mod json;
mod page;
mod svg;
mod top;

use std::path::{Path, PathBuf};

pub(crate) use self::top::Tree;
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, check_replaceable, replace};
use crate::base::watch::Watch;

type Render = fn(&Tree) -> String;

/// A path that has been checked, and the format that its extension asks for.
pub(crate) struct TreeFile {
    path: PathBuf,
    render: Render,
}

impl TreeFile {
    pub(crate) fn new(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (render, begins): (Render, fn(&str) -> bool) = match extension.to_str() {
            Some("json") => (json::render, json::begins),
            Some("dot" | "gv") => (dot::render, dot::begins),
            Some("svg") => (svg::render, svg::begins),
            Some("html") => (page::render, page::begins),
            _ => {
                let cause = "a tree's file name ends in .html, .json, .dot or .svg";
                return Err(Error::input(format!("cannot write {}: {cause}", path.display())));
            }
        };
        check_replaceable(path, FileKind { name: "a search tree of lab", begins }, inputs)?;
        Ok(Self { path: path.to_owned(), render })
    }

    pub(crate) fn write(&self, tree: &Tree, watch: &Watch) -> Result<()> {
        replace(&self.path, watch, (self.render)(tree))
    }
}
