//! `lab analyze`, and the trees that it writes.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const PAIR: &str = "2 2 . ./. . . ./. . . ./. . . .";
const STUCK: &str = "2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2";

fn analyze(sandbox: &Sandbox, board: &str, more: &str) -> Value {
    sandbox.json(format!("analyze --json --board '{board}' {more}"))
}

#[test]
fn without_an_agent_it_gives_the_rules_alone() {
    let expected = json!({"board": "0x0000000000000011", "game_over": false, "best": null, "moves": [
        {"move": "up", "legal": false},
        {"move": "right", "legal": true, "after": "0x0000000000002000", "reward": 4},
        {"move": "down", "legal": true, "after": "0x0011000000000000", "reward": 0},
        {"move": "left", "legal": true, "after": "0x0000000000000002", "reward": 4},
    ]});
    assert_eq!(analyze(&Sandbox::new(), PAIR, ""), expected);
}

#[test]
fn a_finished_game_has_no_best_move() {
    let line = analyze(&Sandbox::new(), STUCK, "--agent flat");
    assert_eq!((&line["game_over"], &line["best"]), (&json!(true), &Value::Null));
}

#[test]
fn a_forced_move_is_searched() {
    let board = "2 . . ./4 . . ./2 . . ./4 . . .";
    let line = analyze(&Sandbox::new(), board, "--agent flat:budget.simulations=64");
    assert_eq!((&line["best"], &line["moves"][1]["visits"]), (&json!("right"), &json!(64)));
    assert!(line["moves"][1]["value"].as_f64().unwrap() > 100.0);
}

#[test]
fn values_depend_on_the_seed_and_not_on_earlier_boards() {
    let sandbox = Sandbox::with("boards.txt", format!("{PAIR}\n{PAIR}\n"));
    let run = |seed| format!("analyze --boards boards.txt --agent mcts --json --seed {seed}");
    let [first, other] = [1, 2].map(|seed| sandbox.json_lines(run(seed)));
    assert_eq!(first[0], first[1]);
    assert_ne!(first, other);
}

#[test]
fn a_file_from_a_spreadsheet_reads_like_a_clean_one() {
    let sandbox = Sandbox::with("clean.txt", format!("{PAIR}\n{PAIR}\n"));
    let saved =
        "\u{feff}Board;\r\n\r\n\"2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0\";\r\n0x0000000000000011 # again";
    sandbox.write("saved.txt", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let read = |file| sandbox.succeed(["analyze", "--boards", file]);
    assert_eq!(read("saved.txt"), read("clean.txt"));
    assert_contains(&read("clean.txt"), "4 . . ./. . . ./. . . ./. . . .");
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let sandbox =
        Sandbox::with("boards.txt", format!("{PAIR}\n\n{}\n", PAIR.replace("2 2", "2 3")));
    sandbox.write("empty.txt", "\n");
    for (args, message) in [
        (&["--boards=boards.txt"][..], "boards.txt, line 3: row 1, column 2"),
        (&["--boards=empty.txt"], "holds no boards"),
        (&["--board", PAIR, "--agent=mcts:exploraton=1"], "did you mean `exploration`?"),
        (&["--board", PAIR, "--agent=flat", "--tree=t.svg"], "keeps no tree"),
        (&["--board", PAIR, "--agent=mcts", "--tree=t.png"], ".json, .dot or .svg"),
        (&["--board", PAIR, "--agent=mcts", "--tree=no/t.svg"], "there is no folder no"),
        (&["--board", STUCK, "--agent=mcts", "--tree=t.svg"], "the game is over"),
    ] {
        sandbox.assert_refused([&["analyze"], args].concat(), message);
    }
}

#[test]
fn a_small_board_shows_exact_values_unless_it_is_unreachable() {
    let sandbox = Sandbox::new();
    let line = analyze(&sandbox, "2 2/. 4", "--size 2x2 --agent optimal");
    let left = &line["moves"][3];
    assert!(left["exact"].as_f64().unwrap() > 4.0);
    assert_eq!(left["exact"], left["value"]);
    let table = sandbox.succeed(["analyze", "--size=2x2", "--board=2 2/. 1024"]);
    assert_contains(&table, "unreachable");
}

#[test]
fn two_32768s_merge_unless_that_is_the_largest_tile() {
    let (sandbox, board) = (Sandbox::new(), "32768 32768 . ./. . . ./. . . ./. . . .");
    let left = |more| analyze(&sandbox, board, more)["moves"][3].take();
    assert_eq!(left("--largest-tile=32768")["legal"], false);
    let merged = left("--agent=expectimax");
    assert_eq!(merged["after"], "65536 . . ./. . . ./. . . ./. . . .");
    assert_eq!(merged["reward"], 65536);
    let board = merged["after"].as_str().unwrap();
    sandbox.assert_refused(["analyze", "--largest-tile=32768", "--board", board], "set to 65536");
}

#[test]
#[cfg(target_os = "linux")]
fn an_agent_that_would_not_fit_in_memory_is_refused() {
    for command in [r#"analyze --board "$1""#, "play"] {
        let script = format!(
            r#"ulimit -v 300000; exec "$0" {command} --agent mcts:max_nodes=5e7,budget.time=1ms"#
        );
        let mut shell = assert_cmd::Command::new("sh");
        let outcome = shell.args(["-c", &script, env!("CARGO_BIN_EXE_lab"), PAIR]).assert().code(2);
        assert_contains(&errors_of(outcome), "is available");
    }
}

#[test]
fn a_tree_replaces_only_a_tree() {
    let sandbox = Sandbox::new();
    let boards = "[[2,2,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]";
    let command = |file| ["analyze", "--boards=b.json", "--agent=mcts", "--tree", file];
    for (file, text) in
        [("b.json", boards), ("c.json", "{}"), ("c.svg", "<svg />"), ("c.dot", "digraph tree {}")]
    {
        sandbox.write(file, text);
        sandbox.assert_refused(command(file), "will not write");
        assert_eq!(sandbox.read(file), text);
    }
    sandbox.write("old.json", fs::read(fixture("tree/version-1.json")).unwrap());
    for file in ["old.json", "t.svg", "t.svg", "t.dot", "t.dot"] {
        sandbox.succeed(command(file));
    }
}

#[test]
fn a_picture_says_what_its_values_are() {
    let sandbox = Sandbox::new();
    for (evaluator, words) in [("heuristic", "not in points"), ("zero", "A value is the score")] {
        for file in ["t.svg", "t.dot"] {
            let agent = format!("--agent=mcts:evaluator.kind={evaluator}");
            sandbox.succeed(["analyze", "--board", PAIR, &agent, "--tree", file]);
            assert_contains(&sandbox.read(file), words);
        }
    }
}

fn nodes(node: &Value) -> Vec<&Value> {
    [node].into_iter().chain(node["children"].as_array().unwrap().iter().flat_map(nodes)).collect()
}

#[test]
fn a_tree_is_written_in_each_format_with_the_nodes_asked_for() {
    let sandbox = Sandbox::new();
    let agent = "--agent=mcts:budget.simulations=20000";
    let write = |file| {
        let line = analyze(&sandbox, PAIR, &format!("{agent} --tree-nodes=12 --tree {file}"));
        (line, sandbox.read(file))
    };
    let (line, text) = write("tree.json");
    let tree: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(nodes(&tree["root"]).len(), 12);
    for child in tree["root"]["children"].as_array().unwrap() {
        let moves = line["moves"].as_array().unwrap();
        let entry = moves.iter().find(|entry| entry["move"] == child["move"]).unwrap();
        assert_eq!((&child["board"], &child["visits"]), (&entry["after"], &entry["visits"]));
    }
    assert_eq!(write("tree.dot").1.matches(" -> ").count(), 11);
    assert_eq!(write("tree.SVG").1.matches("class=\"tiles\"").count(), 12);

    let stored = fs::read_to_string(fixture("tree/version-1.json")).unwrap();
    let stored: Value = serde_json::from_str(&stored).unwrap();
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let shapes: Vec<_> = nodes(&tree["root"]).into_iter().map(keys).collect();
    assert_eq!((keys(&tree), &tree["format_version"]), (keys(&stored), &stored["format_version"]));
    assert!(nodes(&stored["root"]).into_iter().all(|node| shapes.contains(&keys(node))));
}

#[test]
fn a_discounted_value_is_not_called_an_error() {
    let sandbox = Sandbox::new();
    let [plain, discounted] = ["1", "0.9"].map(|discount| {
        let agent = format!("mcts:evaluator.kind=exact,budget.descents=5,discount={discount}");
        sandbox
            .succeed(format!("analyze --size 2x2 --board '2 2/. .' --tree t.html --agent {agent}"));
        sandbox.read("t.html")
    });
    assert!(plain.contains("<small>error") && !discounted.contains("<small>error"));
    assert_contains(&discounted, "discounted by 0.9");
}
