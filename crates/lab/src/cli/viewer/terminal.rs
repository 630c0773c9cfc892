//! Takes over the terminal, runs a session on it, and gives it back as it was.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyEvent};
use search::Decision;

use super::keys::{self, Action, Mode};
use super::screen::Screen;
use super::session::Session;
use super::thinker::Thinker;
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::library::{Advisor, Timeline};

/// The least time between two drawings, and the most before a signal or a resize is noticed.
const FRAME: Duration = Duration::from_millis(33);

enum Event {
    Key(KeyEvent),
    Answer(Result<Decision>),
    Lost(io::Error),
}

/// Whether there is a terminal to read keys from and to draw on.
pub(crate) fn is_interactive() -> bool {
    let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// Runs until the user quits.
pub(crate) fn show(
    mode: Mode,
    title: &str,
    timeline: &mut Timeline,
    advisor: Advisor,
) -> Result<()> {
    let watch = &advisor.watch.clone();
    let has_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let screen = Screen { title: title.to_owned(), agent: advisor.name.clone(), has_colour };
    let (sender, events) = mpsc::channel();
    let outcome = thread::scope(|scope| {
        let mut terminal = FullScreen::enter().map_err(lost)?;
        read_keys(sender.clone());
        let deliver = move |answer| drop(sender.send(Event::Answer(answer)));
        let session = Session::new(mode, timeline, Thinker::spawn(scope, advisor, deliver));
        run(session, &screen, &mut terminal.0, &events, watch)
    });
    watch.check().and(outcome)
}

fn run(
    mut session: Session,
    screen: &Screen,
    terminal: &mut DefaultTerminal,
    events: &Receiver<Event>,
    watch: &Watch,
) -> Result<()> {
    let mut next_frame = Instant::now();
    loop {
        watch.check()?;
        session.advance();
        if Instant::now() >= next_frame {
            terminal.draw(|frame| screen.draw(&session, frame)).map_err(lost)?;
            next_frame = Instant::now() + FRAME;
        }
        let wait = next_frame.saturating_duration_since(Instant::now());
        match events.recv_timeout(session.time_to_next_move().map_or(wait, |due| due.min(wait))) {
            Ok(Event::Key(key)) => match keys::action(key, session.mode) {
                Some(Action::Quit) => return Ok(()),
                // In raw mode Ctrl-C is a key, not a signal.
                Some(Action::Interrupt) => return Err(Error::cancelled()),
                Some(action) => session.apply(action),
                None => {}
            },
            Ok(Event::Answer(answer)) => session.hear(answer)?,
            Ok(Event::Lost(cause)) => return Err(lost(cause)),
            Err(_) => {}
        }
    }
}

/// On a thread that is never joined, because reading does not return once the terminal is gone.
fn read_keys(sender: Sender<Event>) {
    thread::spawn(move || {
        loop {
            match event::read().map(|event| event.as_key_press_event()) {
                Ok(Some(key)) => drop(sender.send(Event::Key(key))),
                Ok(None) => {}
                Err(cause) => return drop(sender.send(Event::Lost(cause))),
            }
        }
    });
}

fn lost(cause: io::Error) -> Error {
    Error::failed(format!("cannot use the terminal: {cause}"))
}

/// Restores the terminal when dropped. Ratatui's own drop would panic on a closed one.
struct FullScreen(ManuallyDrop<DefaultTerminal>);

impl FullScreen {
    fn enter() -> io::Result<Self> {
        let terminal = ratatui::try_init().inspect_err(|_| drop(ratatui::try_restore()))?;
        Ok(Self(ManuallyDrop::new(terminal)))
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        // These fail only when there is no terminal left to restore.
        let _ = self.0.show_cursor();
        let _ = ratatui::try_restore();
    }
}
