//! `lab play` and `lab replay` in a real pseudo-terminal, which util-linux's `script` provides.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::*;

const ENTER_SCREEN: &str = "\x1b[?1049h";
const LEAVE_SCREEN: &str = "\x1b[?25h\x1b[?1049l";
const SLOW_AGENT: &str = "flat:budget.time=30min";

struct Terminal {
    sandbox: Sandbox,
    script: Background,
}

impl Terminal {
    /// `before` runs in the terminal's shell, and then `lab` with `args`.
    fn open(sandbox: Sandbox, before: &str, args: &str) -> Self {
        let lab = format!(r#"sh -c 'echo $$ > pid; exec "$LAB" {args}'"#);
        let shell = format!(
            "stty rows 24 cols 80; {before} stty -g > before; {lab}; echo $? > status; stty -g > after"
        );
        let mut script = Command::new("script");
        script.args(["--quiet", "--flush", "--command", &shell, "output"]).env_remove("NO_COLOR");
        script.envs([("SHELL", "/bin/sh"), ("TERM", "xterm"), ("LAB", env!("CARGO_BIN_EXE_lab"))]);
        let terminal = Self { script: Background::spawn(&sandbox, &mut script), sandbox };
        wait_until("it takes the screen", || terminal.output().contains(ENTER_SCREEN));
        terminal
    }

    fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.sandbox.path("output")).unwrap_or_default()).into()
    }

    /// What is on the screen. Of the escape sequences, only cursor moves change that.
    fn screen(&self) -> String {
        let (mut cells, mut row, mut column) = ([[' '; 200]; 50], 0, 0);
        let output = self.output();
        for piece in output.split("\x1b[").skip(1) {
            let Some(end) = piece.find(|c: char| c.is_ascii_alphabetic()) else { continue };
            if let Some((y, x)) = piece[..=end].strip_suffix('H').and_then(|to| to.split_once(';'))
            {
                (row, column) = (y.parse().unwrap(), x.parse().unwrap());
            }
            for (cell, character) in
                cells[row].iter_mut().skip(column).zip(piece[end + 1..].chars())
            {
                *cell = character;
                column += 1;
            }
        }
        cells.map(String::from_iter).join("\n")
    }

    #[track_caller]
    fn press(&mut self, keys: &str, expected: &str) {
        self.script.0.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        wait_until(&format!("the screen shows {expected:?}"), || self.screen().contains(expected));
    }

    fn lab(&self) -> Pid {
        Pid::from_raw(self.sandbox.read("pid").trim().parse().unwrap()).unwrap()
    }

    /// Checks the exit status and that the terminal is as it was. Returns what was printed after.
    fn close(mut self, keys: &str, status: &str) -> String {
        self.press(keys, "");
        self.script.finish();
        assert_eq!(self.sandbox.read("status").trim(), status);
        assert_eq!(self.sandbox.read("before"), self.sandbox.read("after"));
        self.output().split_once(LEAVE_SCREEN).expect("the screen is given back").1.to_owned()
    }
}

fn play(before: &str, args: &str) -> Terminal {
    Terminal::open(Sandbox::new(), before, &format!("play --seed 1 {args}"))
}

#[test]
fn hints_come_from_best_and_the_screen_shows_true_tiles() {
    let board = r#"--board "32768 32768 . ./. . . ./. . . ./. . . 2""#;
    let mut terminal = play("", board);
    terminal.press("a", "65536");
    terminal.press("h", "by best");
    assert_contains(&terminal.close("q", "0"), "largest tile 65536");
}

#[test]
fn keys_move_undo_and_hint() {
    let mut terminal = play("", "--board 0x0000000000000011 --hint greedy");
    terminal.press("w", "Nothing slides up");
    terminal.press("h", "↑ -   → 4   ↓ 0   ← 4");
    terminal.press("a", "Score 4   Move 1");
    terminal.press("u", "Score 0   Move 0");
    terminal.press("\x1b[B\x1b[C", "Move 2");
    assert_contains(&terminal.output(), "48;5;");
    assert_contains(&terminal.close("q", "0"), "Stopped: score 4, largest tile 4, 2 moves.");
}

#[test]
fn a_watched_agent_pauses_speeds_up_and_plays_the_same_game_as_through_a_pipe() {
    let mut terminal = play("", "--agent random");
    terminal.press("-", "Running at 2/s");
    terminal.press(" ", "Paused");
    terminal.press("++++++ ", "Game over   Largest tile");
    let piped = terminal.sandbox.succeed("play --seed=1 --agent=random");
    assert_contains(&terminal.close("q", "0"), piped.lines().last().unwrap());
}

#[test]
fn keys_work_while_the_agent_thinks() {
    let mut terminal = play("", &format!("--hint {SLOW_AGENT}"));
    terminal.press("h", "Thinking");
    terminal.press("a", "Move 1");
    terminal.press(" ", "Running");
    terminal.close("\x03", "130");
}

#[test]
fn a_signal_and_a_failing_agent_restore_the_terminal() {
    let mut terminal = play("", &format!("--agent {SLOW_AGENT}"));
    terminal.press("", "Running");
    kill_process(terminal.lab(), Signal::TERM).unwrap();
    terminal.close("", "143");

    let terminal = play("", r#"--hint "external:command=[\"false\"]""#);
    assert_contains(&terminal.close("h", "1"), "ended without answering");
}

#[test]
fn it_ends_when_its_terminal_is_closed() {
    let mut terminal = play("", "");
    terminal.press("", "Score 0");
    let lab = terminal.lab();
    terminal.script.stop(Signal::KILL);
    let stat =
        || fs::read_to_string(format!("/proc/{}/stat", lab.as_raw_pid())).unwrap_or_default();
    wait_until("it ends", || test_kill_process(lab).is_err() || stat().contains(") Z"));
}

#[test]
fn small_windows_and_no_color_are_respected() {
    let mut terminal = play("stty rows 5 cols 12; export NO_COLOR=1;", "");
    terminal.press("w", "Score 4");
    assert!(!terminal.output().contains("48;5;"));
    terminal.close("q", "0");

    let mut terminal = play("stty rows 2 cols 20;", "");
    terminal.press("", "Window too small");
    terminal.close("q", "0");
}

#[test]
fn a_replay_steps_both_ways_and_asks_another_agent() {
    let sandbox = Sandbox::new();
    let moves = crate::playing::play::record(&sandbox)[0][5].to_owned();
    let args = "replay out --agent greedy --game 0 --at 3 --ask flat";
    let mut terminal = Terminal::open(sandbox, "", args);
    terminal.press("", &format!("Move 3 of {moves}"));
    terminal.press("\x1b[C\x1b[B", "Move 54 of");
    terminal.press("\x1b[D", "Move 53 of");
    terminal.press("h", "by flat");
    terminal.press("\x1b[F", "Game over");
    terminal.press("\x1b[H", "Score 0   Move 0 of");
    terminal.press("++++++ ", &format!("Move {moves} of {moves}"));
    terminal.close("q", "0");
}

/// What a command that leaves the screen alone prints on a terminal.
fn printed(sandbox: &Sandbox, args: &str) -> String {
    let mut script = Command::new("script");
    script.args(["--quiet", "--command", &format!(r#""$LAB" {args}"#), "output"]);
    script.envs([("SHELL", "/bin/sh"), ("TERM", "xterm"), ("LAB", env!("CARGO_BIN_EXE_lab"))]);
    Background::spawn(sandbox, &mut script).finish();
    // The first line is the command, as `script` notes it.
    sandbox.read("output").split_once('\n').unwrap().1.to_owned()
}

#[test]
fn no_control_character_of_a_path_or_a_name_reaches_the_terminal() {
    const SET_TITLE: &str = "\x1b]0;x\x07";
    let sandbox = with_games(format!("agent,score\n{SET_TITLE},1\n"));
    for args in [
        "compare g.csv --format csv".to_owned(),
        format!("train --patterns 01 --moves 100 --out '{SET_TITLE}.safetensors'"),
        format!("submit quickstart --shards 2 --dry-run --out '{SET_TITLE}'"),
        format!("run '{SET_TITLE}'"),
        format!("'{SET_TITLE}'"),
    ] {
        let text = printed(&sandbox, &args);
        assert!(text.contains(r"\u{1b}]0;x") && !text.contains("\x1b]"), "{text:?}");
    }
}

#[test]
fn analyze_recommends_a_move_only_to_a_person() {
    let sandbox = Sandbox::new();
    let board = ". . . 2/. . 4 2/64 32 16 8/128 256 512 1024";
    let advice = printed(&sandbox, &format!("analyze --board '{board}'"));
    assert_contains(&advice, "Recommended move: down");
    let json = printed(&sandbox, &format!("analyze --board '{board}' --json"));
    assert_contains(&json, r#""best":null"#);
    assert!(!sandbox.succeed(["analyze", "--board", board]).contains("Recommended"));
}
