//! A config as a tree of values, each of which knows where it was written.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use search::{Value, suggest};

use crate::base::error::{Error, Result};
use crate::base::limits;

/// A line of a file, or an argument on the command line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) origin: Arc<str>,
    pub(crate) line: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) place: Place,
    pub(crate) item: Item,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Flag(bool),
    /// Wide enough for any seed.
    Integer(i128),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

/// Keys in the order that they were written.
pub(crate) type Table = Vec<(String, Node)>;

impl Place {
    pub(crate) fn refuse(&self, message: impl Display) -> Error {
        let error = Error::input(message);
        match self.line {
            Some(line) => error.at(format_args!("{}:{line}", self.origin)),
            None => error.at(&self.origin),
        }
    }
}

impl Node {
    pub(crate) fn empty_table(place: &Place) -> Self {
        Self { place: place.clone(), item: Item::Table(Table::new()) }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Item::Table(table) = &self.item else { return None };
        table.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The value at a dotted path.
    pub(crate) fn at(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, Self::get)
    }

    /// The value of a key that this table, which messages call `name`, cannot do without.
    pub(crate) fn required(&self, name: &str, key: &str) -> Result<&Self> {
        self.get(key).ok_or_else(|| self.place.refuse(format!("`{name}` needs `{key}`")))
    }

    pub(crate) fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The value at `path`. Whatever is missing on the way is made an empty table at `place`.
    pub(crate) fn entry(&mut self, path: &[&str], place: &Place) -> Result<&mut Self> {
        if path.len() > limits::NESTING {
            return Err(place.refuse(format!("keys may nest {} deep", limits::NESTING)));
        }
        path.iter().try_fold(self, |node, key| {
            let Item::Table(table) = &mut node.item else {
                return Err(place.refuse(format!("`{key}` is inside a value that is not a table")));
            };
            let index = table.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
                table.push((key.to_string(), Self::empty_table(place)));
                table.len() - 1
            });
            if index >= limits::KEYS {
                return Err(place.refuse(format!("a table may hold {} keys", limits::KEYS)));
            }
            Ok(&mut table[index].1)
        })
    }

    pub(crate) fn remove(&mut self, path: &[&str]) {
        let (Item::Table(table), [key, rest @ ..]) = (&mut self.item, path) else { return };
        let Some(index) = table.iter().position(|(name, _)| name == key) else { return };
        match rest {
            [] => drop(table.remove(index)),
            _ => table[index].1.remove(rest),
        }
    }

    /// Has each value's place be its key below `path`, where lines would mean nothing to the user.
    pub(super) fn place_by_keys(&mut self, path: &str) {
        let origin = if path.is_empty() { "the config" } else { &path[1..] };
        self.place = Place { origin: origin.into(), line: None };
        match &mut self.item {
            Item::Table(table) => table
                .iter_mut()
                .for_each(|(key, node)| node.place_by_keys(&format!("{path}.{key}"))),
            Item::List(items) => items.iter_mut().for_each(|node| node.place_by_keys(path)),
            _ => {}
        }
    }

    /// Every value that is not a table, by dotted path.
    pub(crate) fn leaves(&self) -> Vec<(String, &Self)> {
        let Item::Table(table) = &self.item else { return Vec::new() };
        let mut leaves = Vec::new();
        for (key, node) in table {
            match node.item {
                Item::Table(_) => leaves.extend(
                    node.leaves().into_iter().map(|(path, leaf)| (format!("{key}.{path}"), leaf)),
                ),
                _ => leaves.push((key.clone(), node)),
            }
        }
        leaves
    }

    /// Refuses any key of this table that is not among the `known`.
    pub(crate) fn allow_only(&self, name: &str, known: &[&str]) -> Result<()> {
        let unknown = self.table(name)?.iter().find(|(key, _)| !known.contains(&key.as_str()));
        let Some((key, node)) = unknown else { return Ok(()) };
        let advice = suggest(key, known.iter().copied());
        Err(node.place.refuse(format!("unknown key `{key}`; {advice}")))
    }

    pub(crate) fn table(&self, name: &str) -> Result<&Table> {
        match &self.item {
            Item::Table(table) => Ok(table),
            _ => Err(self.must_be(name, "a table")),
        }
    }

    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        match &self.item {
            Item::Text(text) => Ok(text),
            _ => Err(self.must_be(name, "text in quotes")),
        }
    }

    pub(crate) fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        self.text(name)?.parse().map_err(|cause| self.place.refuse(cause))
    }

    pub(crate) fn flag(&self, name: &str) -> Result<bool> {
        match self.item {
            Item::Flag(flag) => Ok(flag),
            _ => Err(self.must_be(name, "true or false")),
        }
    }

    pub(crate) fn number(&self, name: &str) -> Result<f64> {
        match self.item {
            Item::Integer(integer) => Ok(integer as f64),
            Item::Number(number) => Ok(number),
            _ => Err(self.must_be(name, "a number")),
        }
    }

    pub(crate) fn integer(&self, name: &str, range: RangeInclusive<u64>) -> Result<u64> {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let whole = match self.item {
            Item::Integer(integer) => u64::try_from(integer).ok(),
            Item::Number(n) if n.fract() == 0.0 && (0.0..EXACT).contains(&n) => Some(n as u64),
            _ => None,
        };
        let words = format!("a whole number from {} to {}", range.start(), range.end());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| self.must_be(name, &words))
    }

    /// As the parameter of an agent.
    pub(crate) fn value(&self, name: &str) -> Result<Value> {
        Ok(match &self.item {
            Item::Flag(flag) => Value::Flag(*flag),
            Item::Integer(integer) => Value::Integer(
                i64::try_from(*integer).map_err(|_| self.must_be(name, "a smaller number"))?,
            ),
            Item::Number(number) => Value::Number(*number),
            Item::Text(text) => Value::Text(text.clone()),
            Item::List(items) => {
                Value::List(items.iter().map(|item| item.value(name)).collect::<Result<_>>()?)
            }
            Item::Table(_) => return Err(self.must_be(name, "a list of plain values")),
        })
    }

    pub(crate) fn must_be(&self, name: &str, wanted: &str) -> Error {
        self.place.refuse(format!("`{name}` must be {wanted}, not {}", self.item))
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(_) => f.write_str("a list"),
            Self::Table(_) => f.write_str("a table"),
        }
    }
}
