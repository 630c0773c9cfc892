//! A game on the screen, to play, to watch or to step through.
//!
//! A timeline holds the positions. On a terminal, a session turns keys into steps along it, while
//! the agent thinks on another thread. Anywhere else, `plain` prints it as text.

mod board;
mod keys;
pub(crate) mod plain;
mod screen;
mod session;
mod terminal;
mod thinker;

pub(crate) use keys::Mode;
pub(crate) use terminal::{is_interactive, show};
