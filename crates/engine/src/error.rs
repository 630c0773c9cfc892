//! Text that cannot be read.

/// Text that is not a board, a move or a rule. The message names the cause and the cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

impl ParseError {
    pub(crate) fn found(text: &str, cause: &str) -> Self {
        let start: String = text.chars().take(40).flat_map(char::escape_debug).collect();
        let ellipsis = if text.chars().nth(40).is_some() { "…" } else { "" };
        Self(format!("`{start}{ellipsis}` {cause}"))
    }
}
