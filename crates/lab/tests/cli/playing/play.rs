//! `lab play` and `lab replay`, through pipes.

use engine::{Board, Game, Size};
use rustix::process::Signal;
use serde_json::Value;

use crate::support::*;

/// Standard output and standard error.
fn play(args: &[&str], input: &str) -> [String; 2] {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command([&["play", "--seed=1"], args].concat());
    let output = command.write_stdin(input).assert().success().get_output().clone();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

/// Runs two games each of a counted and a timed agent into `out`, and returns the rows.
pub(crate) fn record(sandbox: &Sandbox) -> Vec<csv::StringRecord> {
    let agents =
        "agents.greedy.kind = 'greedy'\nagents.timed = { kind = 'flat', budget.time = '20us' }";
    sandbox.write("two.toml", format!("games = 2\nseed = 5\n{agents}"));
    sandbox.succeed("run two.toml --out=out");
    csv::Reader::from_path(sandbox.path("out/games.csv")).unwrap().records().flatten().collect()
}

#[test]
fn piped_moves_play_the_seeded_game() {
    let mut game = Game::new(Size::STANDARD, 1, 0);
    for direction in ["up", "left", "down", "right"] {
        game.play(direction.parse().unwrap()).unwrap();
    }
    let [boards, messages] = play(&[], "w\na\ns\nd\n");
    let grid = game.board().grid(Size::STANDARD);
    assert_contains(&boards, &format!("Move 4, score {}\n{grid}\n\nStopped", game.score()));
    assert_eq!(messages, "");
    assert_eq!(play(&[], "\u{feff}W\r\n\r\n left \r\ns\r\nd")[0], boards);
}

#[test]
fn undo_restores_the_spawns_too() {
    let last = |input| play(&[], input)[0].rsplit("Move ").next().unwrap().to_owned();
    assert_eq!(last("u\nw\ns\nu\na\n"), last("w\na\n"));
}

#[test]
fn illegal_and_unknown_lines_change_nothing_and_a_hint_has_values() {
    let [boards, messages] = play(&["--board=0x0000000000000011"], "w\nx\nh\nq\na\n");
    assert_contains(&messages, "line 1: nothing slides up\nline 2: skipped `x`");
    assert_contains(&boards, "The agent plays");
    assert_contains(&boards, "Stopped: score 0, largest tile 2, 0 moves.");
}

#[test]
fn the_game_ends_with_its_largest_tile() {
    let board = "--board=. 8 16 32/64 128 256 512/8 16 32 64/64 128 256 512";
    assert_contains(&play(&[board], "a\nd\n")[0], "Game over: score 0, largest tile 512, 1 move.");
}

#[test]
fn the_wide_game_shows_its_true_tiles() {
    let board = "--board=32768 32768 . ./. . . ./. . . ./. . . .";
    let [boards, _] = play(&[board], "a\nh\n");
    assert_contains(&boards, "score 65,536\n65536 ");
    assert_contains(&boards, "Stopped: score 65,536, largest tile 65536, 1 move.");
}

#[test]
fn a_signal_ends_the_wait_for_a_line() {
    let sandbox = Sandbox::new();
    let hint = r#"--hint=external:command=["touch","started"]"#;
    let mut lab = Background::lab(&sandbox, ["play", hint]);
    wait_until("the game starts", || sandbox.path("started").exists());
    assert_eq!(lab.stop(Signal::TERM), Some(143));
}

#[test]
fn a_watched_agent_plays_game_0_of_its_experiment() {
    let sandbox = Sandbox::with(
        "one.toml",
        "games = 1\nagents.a = { kind = 'flat', budget.simulations = 8 }",
    );
    sandbox.succeed("run one.toml --out=out");
    let replayed = sandbox.succeed("replay out --agent=a --game=0");
    let [watched, _] = play(&["--agent=flat:budget.simulations=8"], "");
    assert_eq!(watched.lines().last(), replayed.lines().last());
}

#[test]
fn every_recorded_game_replays_to_its_row() {
    let sandbox = Sandbox::new();
    let rows = record(&sandbox);
    assert_eq!(rows.len(), 4);
    for row in rows {
        let lines =
            sandbox.json_lines(format!("replay out --json --agent {} --game {}", &row[0], &row[1]));
        let mut game = Game::new(Size::STANDARD, 5, row[1].parse().unwrap());
        for line in &lines {
            assert_eq!(line["board"], game.board().to_string());
            let reward =
                line["move"].as_str().map(|name| game.play(name.parse().unwrap()).unwrap());
            assert_eq!(line["reward"], reward.unwrap_or(0));
        }
        assert_eq!(lines.last().unwrap()["move"], Value::Null);
        assert_eq!([game.score().to_string(), (lines.len() - 1).to_string()], [&row[3], &row[5]]);
        assert_eq!(game.board(), row[9].parse::<Board>().unwrap());
    }
}

#[test]
fn another_agent_is_asked_about_a_recorded_position() {
    let sandbox = Sandbox::new();
    record(&sandbox);
    let line = sandbox.json("replay out --agent greedy --game 1 --at 30 --ask flat --json");
    let board = line["board"].as_str().unwrap();
    let analysis = sandbox.json(["analyze", "--board", board, "--agent=flat", "--json"]);
    assert_eq!(line["asked"], analysis);

    sandbox.assert_refused("replay out --agent greedy --game 1 --at 99999", "past the game's");
    sandbox.assert_refused("replay out --agent greedy --game 2", "not recorded");
    sandbox.assert_refused("replay out --agent=gredy --game=0", "`greedy`?");
}
