//! A map whose entries are saved as they come, so that a kill loses none.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Error, Result};

/// Its file has a line of JSON for each entry, as `[key,value]`. The default has no file.
#[derive(Default)]
pub(crate) struct Notebook<K, V> {
    pub(crate) entries: HashMap<K, V>,
    path: Option<PathBuf>,
}

impl<K: Eq + Hash + Serialize + DeserializeOwned, V: Serialize + DeserializeOwned> Notebook<K, V> {
    /// A damaged line counts for nothing, and so does a file that cannot be read.
    pub(crate) fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        let entries = lines.filter_map(|line| serde_json::from_slice::<(K, V)>(line).ok());
        Self { entries: entries.collect(), path: Some(path.to_owned()) }
    }

    pub(crate) fn add(&mut self, entries: Vec<(K, V)>) -> Result<()> {
        if let Some(path) = &self.path {
            // The line end comes first, to close a line that a kill cut short.
            let lines = entries.iter().map(|entry| format!("\n{}", serde_json::json!(entry)));
            let file = File::options().append(true).create(true).open(path);
            file.and_then(|mut file| file.write_all(String::from_iter(lines).as_bytes()))
                .map_err(Error::writing(path))?;
        }
        self.entries.extend(entries);
        Ok(())
    }
}
