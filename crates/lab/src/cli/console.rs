//! Results on standard output; messages and progress on standard error.
//!
//! No control character in a user's text gets through here to a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ratatui::crossterm::terminal::is_raw_mode_enabled;

use crate::base::error::{Error, Result};
use crate::base::text::{escape, human};
use crate::base::threads::lock;
use crate::base::watch::{Observer, Progress, Watch};

/// Without a terminal, lines come at intervals that double from the first of these to the second.
const LINE_INTERVALS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(300)];

/// Writes a result, which a file or a pipe gets as it is. Unlike `print!`, it does not panic on a
/// closed pipe.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let (mut out, text) = (io::stdout(), text.to_string());
    let text = if out.is_terminal() { escape::terminal_lines(&text) } else { text };
    out.write_all(text.as_bytes()).map_err(Error::printing)
}

pub(crate) fn print_line(text: impl Display) -> Result<()> {
    print(format_args!("{text}\n"))
}

/// Tells the user something. A closed standard error must not end the work.
pub(crate) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape::terminal_lines(&message.to_string()));
}

/// Warns in one line, which may hold users' text. It takes the place of any bar on show.
pub(crate) fn warn(message: impl AsRef<str>) {
    const CLEAR_LINE: &str = "\r\x1b[K";
    let has_bars = !ProgressBar::no_length().is_hidden();
    let clear = if has_bars { CLEAR_LINE } else { "" };
    let _ = writeln!(io::stderr(), "{clear}warning: {}", escape::terminal(message.as_ref()));
}

/// A bar that counts `unit`s. It draws only on a terminal, and clears itself when dropped.
pub(crate) fn bar(total: u64, unit: &'static str) -> ProgressBar {
    let template = "{bar:24} {human_pos}/{human_len} {prefix}, {elapsed} so far {wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(unit)
        .with_finish(ProgressFinish::AndClear)
}

/// A watch that reports to the console.
pub(crate) fn watch() -> Watch {
    Watch::new(Console::default())
}

/// Shows what the lower floors report: a [`bar`] on a terminal, and an occasional line in a log.
#[derive(Default)]
struct Console {
    stage: Mutex<Option<Stage>>,
}

impl Observer for Console {
    /// What outside programs say would spoil a full screen.
    fn note(&self, message: &str) {
        if !is_raw_mode_enabled().unwrap_or(false) {
            note(escape::terminal(message));
        }
    }

    fn warn(&self, message: &str) {
        warn(message);
    }

    fn progress(&self, progress: &Progress<'_>) {
        lock(&self.stage).get_or_insert_with(|| Stage::new(progress)).show(progress);
    }

    fn stage_ended(&self) {
        *lock(&self.stage) = None;
    }
}

struct Stage {
    bar: ProgressBar,
    /// What was done before this process began.
    head_start: u64,
    started: Instant,
    next_line: Duration,
}

impl Stage {
    fn new(&Progress { unit, done, total, .. }: &Progress<'_>) -> Self {
        let bar = bar(total, unit).with_position(done);
        Self { bar, head_start: done, started: Instant::now(), next_line: LINE_INTERVALS[0] }
    }

    fn show(&mut self, &Progress { unit, done, total, remark }: &Progress<'_>) {
        let elapsed = self.started.elapsed();
        let left = total.saturating_sub(done) as f64 / done.saturating_sub(self.head_start) as f64;
        let forecast = Duration::try_from_secs_f64((left * elapsed.as_secs_f64()).ceil())
            .ok()
            .filter(|time| !time.is_zero())
            .map_or(String::new(), |time| format!("(about {} left)", human::duration(time)));
        let message = format!("{remark} {forecast}").trim().to_owned();
        if self.bar.is_hidden() && elapsed >= self.next_line {
            self.next_line = elapsed + elapsed.min(LINE_INTERVALS[1]);
            let [done, total] = [done, total].map(human::count);
            note(format!("{done}/{total} {unit} {message}").trim_end());
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.set_message(message);
    }
}
