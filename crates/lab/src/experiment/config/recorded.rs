//! What a config gave, worked out from its text where a manifest does not say.

use std::collections::BTreeSet;

use super::{Overrides, Source, like};

impl Source {
    /// Whether the config sets a key at its top.
    pub(crate) fn gives(&self, overrides: &Overrides, key: &str) -> bool {
        self.document(overrides).is_ok_and(|document| document.get(key).is_some())
    }

    /// The paths that `[agents.table]` sets or sweeps. Empty if that cannot be read.
    pub(crate) fn given_paths(&self, overrides: &Overrides, table: &str) -> BTreeSet<String> {
        let paths = self.document(overrides).ok().and_then(|document| {
            let agents = document.get("agents")?;
            Some(like::resolve(agents, None, table, agents.get(table)?).ok()?.paths().collect())
        });
        paths.unwrap_or_default()
    }

    /// The same for the keys of `[networks.name]`.
    pub(crate) fn given_recipe_keys(&self, overrides: &Overrides, name: &str) -> BTreeSet<String> {
        let keys = self.document(overrides).ok().and_then(|document| {
            Some(document.get("networks")?.get(name)?.leaves().into_iter().map(|it| it.0).collect())
        });
        keys.unwrap_or_default()
    }
}
