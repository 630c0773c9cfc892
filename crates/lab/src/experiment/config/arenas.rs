//! The `[sweep]` at the top of a config. Each combination of its rules is an arena: a game with its
//! own book, reference and networks, in which every agent plays.

use engine::Rules;

use super::document::Node;
use super::rules;
use super::sweep::Sweep;
use crate::base::error::Result;
use crate::base::matching::GAME_KEYS;

const MOST_ARENAS: usize = 100;

/// One game of a config.
pub(super) struct Arena {
    /// The swept rules, with their values as text.
    pub(super) swept: Vec<(String, String)>,
    /// The config as it would be if it played only this game.
    pub(super) document: Node,
}

impl Arena {
    /// One or more.
    pub(super) fn all_of(document: &Node) -> Result<Vec<Self>> {
        document.optional("sweep", |sweep| sweep.allow_only("sweep", &GAME_KEYS))?;
        let sweep = Sweep::read("", document)?;
        for axis in &sweep.axes {
            let problem = match &axis.path {
                path if !GAME_KEYS.contains(&path.as_str()) => format!("`{path}` is no rule"),
                path if axis.continuous().is_some() => {
                    format!("the range of `{path}` has no `steps`")
                }
                _ if sweep.count() > MOST_ARENAS => {
                    format!("a config may sweep {MOST_ARENAS} sets of rules")
                }
                _ => continue,
            };
            return Err(axis.place.refuse(problem));
        }
        let mut all = Vec::<Self>::new();
        for index in 0..sweep.count() {
            let document = sweep.agent(&sweep.combination(index))?;
            let Rules { size, four_chance, .. } = rules::read(&document)?;
            let values = [size.to_string(), four_chance.to_string()];
            let mut swept = Vec::from_iter(GAME_KEYS.map(String::from).into_iter().zip(values));
            swept.retain(|(key, _)| sweep.axes.iter().any(|axis| axis.path == *key));
            let arena = Self { swept, document };
            if all.iter().any(|other| other.swept == arena.swept) {
                let problem = format!("the sweep has the same game twice: `{}`", arena.name());
                return Err(sweep.axes[0].place.refuse(problem));
            }
            all.push(arena);
        }
        Ok(all)
    }

    /// Such as `size=3x3,four_chance=0.5`. Empty if the game is not swept.
    pub(super) fn name(&self) -> String {
        Vec::from_iter(self.swept.iter().map(|(key, value)| format!("{key}={value}"))).join(",")
    }
}
