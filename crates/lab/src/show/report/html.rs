//! Filling the page's templates, within a limit on its size.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use crate::base::text::{escape, human};

const TEMPLATES: [(&str, &str); 5] = [
    ("decisions.html", include_str!("assets/decisions.html")),
    ("page.html", include_str!("assets/page.html")),
    ("notes.html", include_str!("assets/notes.html")),
    ("games.html", include_str!("assets/games.html")),
    ("run.html", include_str!("assets/run.html")),
];
/// A name or a sentence of more bytes is cut, so that no one of them can fill the page.
const MAX_TEXT_BYTES: usize = 2000;
/// No template puts more markup than this around one value, on average over an item of a list.
const MARKUP_BYTES: usize = 80;

pub(super) fn render(page: Value) -> String {
    let render = || {
        let mut templates = Environment::new();
        templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).build()?);
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.set_formatter(|out, _, value| Ok(out.write_str(&html(value))?));
        templates.add_filter("counted", |count: u64, noun: &str| human::counted(count, noun));
        TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
        templates.get_template("page.html")?.render(page)
    };
    render().expect("the templates suit what they are given")
}

/// Text that is never cut, since a part of a command or a game would mean something else.
pub(super) fn whole(text: &str) -> Value {
    Value::from_safe_string(escape::xml(text))
}

fn html(value: &Value) -> String {
    let text = value.to_string();
    if value.is_safe() {
        return text;
    }
    let shown = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    escape::xml(shown) + if shown.len() < text.len() { "…" } else { "" }
}

/// The bytes that a part of the page may still take.
pub(super) struct Room(pub(super) usize);

impl Room {
    /// Whether `value` fits. If so, it is counted.
    pub(super) fn admits(&mut self, value: &Value) -> bool {
        self.0.checked_sub(bytes(value)).map(|rest| self.0 = rest).is_some()
    }

    /// The items before the first that does not fit as `shown`, and the count of the `rest`.
    pub(super) fn take(&mut self, items: impl ExactSizeIterator<Item: Into<Value>>) -> Value {
        let count = items.len();
        let shown = Vec::from_iter(items.map(Into::into).take_while(|item| self.admits(item)));
        context!(rest => count - shown.len(), shown)
    }
}

/// At least as many as `value` takes on the page.
pub(super) fn bytes(value: &Value) -> usize {
    let parts = || value.try_iter().into_iter().flatten();
    match value.kind() {
        ValueKind::Seq => parts().map(|item| bytes(&item)).sum(),
        ValueKind::Map => parts().flat_map(|key| value.get_item(&key)).map(|at| bytes(&at)).sum(),
        _ => html(value).len() + MARKUP_BYTES,
    }
}
