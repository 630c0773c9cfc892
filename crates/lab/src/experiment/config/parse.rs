//! TOML text to a document.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{Item, Node, Place};
use crate::base::error::Result;
use crate::base::limits;

/// How far down in a config a value is.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    keys: usize,
    is_in_agents: bool,
}

impl Depth {
    /// The keys that one written key stands for, and the depth of its value. Inside
    /// `[agents.NAME]`, `"budget.time"` is `budget.time`. Elsewhere a dot may be part of a name.
    pub(super) fn enter(self, key: &str) -> (Vec<&str>, Self) {
        if (self.keys, key) == (0, "tune") {
            return (vec![key], self);
        }
        let is_parameter = self.is_in_agents && self.keys >= 2;
        let path = if is_parameter { key.split('.').collect() } else { vec![key] };
        let is_in_agents = self.is_in_agents || (self.keys, key) == (0, "agents");
        let depth = Self { keys: self.keys + path.len(), is_in_agents };
        (path, depth)
    }
}

const PUNCTUATION: [char; 6] = ['[', ']', '{', '}', ',', '='];

/// Parses a whole config. `origin` names it in messages.
pub(super) fn document(text: &str, origin: &str) -> Result<Node> {
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let reader = Reader { origin: origin.into(), line_ends: Some(line_ends) };
    let table = DeTable::parse(text).map_err(|cause| {
        let place = reader.place(cause.span().map_or(0, |span| span.start));
        let line = place.line.and_then(|line| text.lines().nth(line - 1)).unwrap_or("");
        let shown: String = line.trim().chars().take(100).collect();
        let error = place.refuse(format!("{}\n    {shown}", cause.message()));
        match hint(line) {
            Some(hint) => error.with_help(hint),
            None => error,
        }
    })?;
    reader.table(table.get_ref(), Place { origin: origin.into(), line: None }, Depth::default())
}

/// Parses a value from the command line, where text needs no quotes, even in a list or a table.
pub(super) fn argument(text: &str, place: &Place, depth: Depth) -> Result<Node> {
    let reader = Reader { origin: place.origin.clone(), line_ends: None };
    let text = text.trim();
    let strict = to_toml(text);
    match DeValue::parse(text).or_else(|_| DeValue::parse(&strict)) {
        Ok(value) => reader.node(&value, depth),
        Err(cause) if text.starts_with(['[', '{']) => Err(place.refuse(cause.message())),
        Err(_) => Ok(Node { place: place.clone(), item: Item::Text(text.to_owned()) }),
    }
}

/// Makes `[100us, .5]` and `{kind=heuristic}` valid TOML. Words that have quotes are left alone.
fn to_toml(text: &str) -> String {
    let mend = |piece: &str| {
        let word = piece.trim_end_matches(PUNCTUATION);
        let (bare, punctuation) = (word.trim(), &piece[word.len()..]);
        if bare.is_empty() || bare.contains(['"', '\'']) || DeValue::parse(bare).is_ok() {
            return piece.to_owned();
        }
        let word = loose_number(bare).map_or(format!("'{bare}'"), |number| format!("{number:?}"));
        word + punctuation
    };
    let mut outside_quotes = outside_quotes();
    text.split_inclusive(|c| outside_quotes(c) && PUNCTUATION.contains(&c)).map(mend).collect()
}

/// Tells of each character of a text, in turn, whether it stands outside all quotes.
pub(super) fn outside_quotes() -> impl FnMut(char) -> bool {
    let (mut open, mut is_escaped, mut is_word_start) = (None, false, true);
    move |character| {
        match open {
            // An apostrophe within a word opens nothing.
            None if character == '"' || (character == '\'' && is_word_start) => {
                open = Some(character)
            }
            Some(quote) if quote == character && !is_escaped => open = None,
            _ => {}
        }
        is_escaped = open == Some('"') && character == '\\' && !is_escaped;
        is_word_start = !character.is_alphanumeric();
        open.is_none()
    }
}

/// A number as people and `bc` write it, and TOML does not allow: `.5`, `5.` or `1.e-3`.
fn loose_number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| word.contains('.') && DeValue::parse(word).is_err())
}

/// Advice on what word processors and Windows put into a line.
fn hint(line: &str) -> Option<&'static str> {
    if line.contains(['“', '”', '„', '‘', '’']) {
        Some("replace the curly quotes with straight ones")
    } else if line.contains(['\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}']) {
        Some("the line holds an invisible character, such as a no-break space; type it again")
    } else if line.contains('\\') {
        Some("write a path with `/`, or put it in 'single quotes'")
    } else if line.as_bytes().windows(3).any(|w| matches!(w, [b'0'..=b'9', b',', b'0'..=b'9'])) {
        Some("write numbers without commas, as in 0.5 and 10_000")
    } else if line.split(PUNCTUATION).any(|word| loose_number(word.trim()).is_some()) {
        Some("write a digit on both sides of a decimal point, as in 0.5 and 5.0")
    } else {
        None
    }
}

struct Reader {
    origin: Arc<str>,
    line_ends: Option<Vec<usize>>,
}

impl Reader {
    fn place(&self, offset: usize) -> Place {
        let line = |ends: &Vec<usize>| 1 + ends.partition_point(|&end| end < offset);
        Place { origin: self.origin.clone(), line: self.line_ends.as_ref().map(line) }
    }

    fn node(&self, value: &Spanned<DeValue>, depth: Depth) -> Result<Node> {
        let place = self.place(value.span().start);
        if depth.keys > limits::NESTING {
            return Err(place.refuse(format!("values may nest {} deep", limits::NESTING)));
        }
        let item = match value.get_ref() {
            DeValue::Boolean(flag) => Item::Flag(*flag),
            DeValue::String(text) => Item::Text(text.to_string()),
            DeValue::Datetime(date) => Item::Text(date.to_string()),
            DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
                .map(Item::Integer)
                .map_err(|cause| place.refuse(cause))?,
            DeValue::Float(digits) => {
                Item::Number(digits.as_str().parse().map_err(|cause| place.refuse(cause))?)
            }
            DeValue::Array(items) => Item::List(
                items
                    .iter()
                    .map(|item| self.node(item, Depth { keys: depth.keys + 1, ..depth }))
                    .collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => return self.table(table, place, depth),
        };
        Ok(Node { place, item })
    }

    fn table(&self, table: &DeTable, place: Place, depth: Depth) -> Result<Node> {
        let mut node = Node::empty_table(&place);
        for (key, value) in table {
            let key: &str = key.get_ref();
            let (path, depth) = depth.enter(key);
            let value = self.node(value, depth)?;
            join(node.entry(&path, &value.place)?, value, key)?;
        }
        Ok(node)
    }
}

/// Adds `new` to what other spellings of the same key have put into `slot`.
fn join(slot: &mut Node, new: Node, key: &str) -> Result<()> {
    match (&slot.item, new.item) {
        (Item::Table(old), item) if old.is_empty() => *slot = Node { place: new.place, item },
        (Item::Table(_), Item::Table(table)) => {
            for (key, node) in table {
                join(slot.entry(&[&key], &node.place)?, node, &key)?;
            }
        }
        _ => return Err(new.place.refuse(format!("`{key}` is given twice"))),
    }
    Ok(())
}
