//! What each key does.

use engine::Move;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

const STRIDE: isize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Play,
    /// Play, with the agent at the keys from the start.
    Watch,
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Slide(Move),
    /// Forward or back along the moves already played.
    Step(isize),
    Hint,
    RunOrPause,
    Faster,
    Slower,
    Quit,
    Interrupt,
}

/// Each key and its meaning, for the foot of the screen.
pub(super) fn legend(mode: Mode) -> &'static [(&'static str, &'static str)] {
    match mode {
        Mode::Play | Mode::Watch => &[
            ("q", "quit"),
            ("wasd/arrows", "move"),
            ("u", "undo"),
            ("h", "hint"),
            ("space", "watch/pause"),
            ("+/-", "speed"),
        ],
        Mode::Replay => &[
            ("q", "quit"),
            ("←/→", "step"),
            ("↑/↓", "50 moves"),
            ("home/end", "jump"),
            ("h", "ask"),
            ("space", "run/pause"),
            ("+/-", "speed"),
        ],
    }
}

pub(super) fn action(key: KeyEvent, mode: Mode) -> Option<Action> {
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return (key.code == KeyCode::Char('c')).then_some(Action::Interrupt);
    }
    let action = match key.code {
        KeyCode::Char(letter) => of_letter(letter)?,
        KeyCode::Up => Action::Slide(Move::Up),
        KeyCode::Right => Action::Slide(Move::Right),
        KeyCode::Down => Action::Slide(Move::Down),
        KeyCode::Left => Action::Slide(Move::Left),
        KeyCode::Home if mode == Mode::Replay => Action::Step(isize::MIN),
        KeyCode::End if mode == Mode::Replay => Action::Step(isize::MAX),
        KeyCode::Esc => Action::Quit,
        _ => return None,
    };
    Some(match (action, mode) {
        (Action::Slide(Move::Up), Mode::Replay) => Action::Step(-STRIDE),
        (Action::Slide(Move::Right), Mode::Replay) => Action::Step(1),
        (Action::Slide(Move::Down), Mode::Replay) => Action::Step(STRIDE),
        (Action::Slide(Move::Left), Mode::Replay) => Action::Step(-1),
        _ => action,
    })
}

pub(super) fn of_letter(letter: char) -> Option<Action> {
    Some(match letter.to_ascii_lowercase() {
        'w' => Action::Slide(Move::Up),
        'd' => Action::Slide(Move::Right),
        's' => Action::Slide(Move::Down),
        'a' => Action::Slide(Move::Left),
        'u' => Action::Step(-1),
        'h' | '?' => Action::Hint,
        ' ' | 'p' => Action::RunOrPause,
        '+' | '=' => Action::Faster,
        '-' => Action::Slower,
        'q' => Action::Quit,
        _ => return None,
    })
}
