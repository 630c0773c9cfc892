//! Endgame tables, from `lab solve` and in play.

use std::fs;

use search::endgame::TableSet;
use serde_json::Value;

use crate::support::{Sandbox, assert_contains, fixture};

const CACHED: &str = "cache/endgame-tiny/tables-2.bin";

#[test]
fn tables_are_built_once_and_again_if_damaged() {
    let sandbox = Sandbox::new();
    let solve = ["solve", "--endgame=tiny", "--json"];
    assert_contains(&sandbox.messages(solve, 0), "Computing the tiny set of endgame tables");
    assert_eq!(sandbox.messages(solve, 0), "");
    let facts: Value = serde_json::from_str(&sandbox.succeed(solve)).unwrap();
    let sound = fs::read(facts["file"].as_str().unwrap()).unwrap();
    assert!(sound.len() as u64 > 16 * facts["positions"].as_u64().unwrap());

    sandbox.write(CACHED, &sound[..sound.len() - 1]);
    assert_contains(&sandbox.messages(solve, 0), "building it again");
    assert_eq!(fs::read(sandbox.path(CACHED)).unwrap(), sound);
}

#[test]
fn a_killed_build_goes_on_from_its_last_pass_to_the_same_bytes() {
    let (sandbox, solve) = (Sandbox::new(), ["solve", "--endgame=tiny"]);
    sandbox.succeed(solve);
    let sound = fs::read(sandbox.path(CACHED)).unwrap();
    let begun = TableSet::Tiny.blank().unwrap().improved(&|_| true).unwrap();
    let checkpoint = sandbox.path(CACHED).with_extension("unfinished");
    begun.write(fs::File::create(&checkpoint).unwrap()).unwrap();
    fs::remove_file(sandbox.path(CACHED)).unwrap();
    assert_contains(&sandbox.messages(solve, 0), "Resuming the tiny set");
    assert!(fs::read(sandbox.path(CACHED)).unwrap() == sound && !checkpoint.exists());
}

#[test]
fn the_games_of_version_1_open_but_never_mix_with_those_of_new_tables() {
    let (sandbox, old) = (Sandbox::new(), "cache/endgame-tiny/tables.bin");
    let stored = |name| fs::read(fixture(&format!("endgame-v1/{name}"))).unwrap();
    sandbox.write(old, stored("tables-head.bin"));
    for name in ["config.toml", "out/games.csv", "out/games.journal", "out/manifest.json"] {
        sandbox.write(name, stored(name));
    }
    assert_contains(&sandbox.succeed(["compare", "out"]), "aided");
    sandbox.succeed(["replay", "out", "--agent=aided", "--game=1", "--json"]);
    sandbox.succeed(["run", "config.toml", "--out=new", "--seed=9"]);
    let refusal = sandbox.refuse(["compare", "out", "new", "--pool"]);
    assert_contains(&refusal, "it played from endgame tables");
    let extend = ["run", "config.toml", "--out=out", "--games=3"];
    let refusal = sandbox.refuse(extend);
    assert_contains(&refusal, "agent `aided`: it played from endgame tables");
    assert!(!refusal.contains("agent `plain`") && !refusal.contains("building it again"));
    sandbox.succeed([&extend[..], &["--fresh", "--only=aided"]].concat());
    sandbox.succeed(extend);
    assert_eq!(fs::read(sandbox.path(old)).unwrap(), stored("tables-head.bin"));
}

#[test]
fn shards_that_played_from_two_versions_of_the_tables_are_not_merged() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", fs::read(fixture("endgame-v1/config.toml")).unwrap());
    sandbox.succeed("run e.toml --shard 0/2 --out a");
    sandbox.succeed("run e.toml --shard 1/2 --out b");
    let manifest = fs::read_to_string(sandbox.path("b/manifest.json")).unwrap();
    sandbox.write("b/manifest.json", manifest.replace("0000000000000002", "0000000000000003"));
    sandbox.assert_refused("merge a b --out both", "it played from endgame tables");
}

#[test]
fn a_random_agent_with_tables_keeps_the_formation() {
    let sandbox = Sandbox::new();
    sandbox.write("late.txt", "4096 2048 256 2/1024 512 128 4/4 8 2 ./2 . . .\n");
    let config = r#"
        games = 20
        book = "late.txt"
        goal = { moves = 6 }
        [agents.random]
        kind = "random"
        sweep.endgame = ["none", "tiny"]
    "#;
    sandbox.write("late.toml", config);
    sandbox.succeed(["run", "late.toml", "--out=late"]);
    let games = sandbox.read("late/games.csv");
    // The hex digits of the top row come last.
    let intact =
        |name: &str| games.lines().filter(|row| row.contains(name) && row.contains("8bc,")).count();
    assert!(intact("endgame=tiny") == 20 && intact("endgame=none") < 10);
}

#[test]
fn analyze_shows_the_chances_beside_the_values_where_tables_apply() {
    let sandbox = Sandbox::new();
    let analyze = |board: &str, more: &[&str]| {
        let agent = "--agent=expectimax:endgame=tiny";
        sandbox.succeed([&["analyze", agent, "--board", board], more].concat())
    };
    let late = "4096 2048 256 2/1024 512 128 4/4 8 2 ./2 . . .";
    let line: Value = serde_json::from_str(&analyze(late, &["--json"])).unwrap();
    let [right, down] = [1, 2].map(|direction| &line["moves"][direction]);
    assert_eq!((&line["goal"], &line["best"]), (&32.into(), &"right".into()));
    assert!(right["chance"].as_f64().unwrap() > 0.9 && right["value"].is_f64());
    assert!(down["chance"].as_f64() < right["chance"].as_f64(), "it scatters the large tiles");
    assert_contains(&analyze(late, &[]), "a proven lower bound on that of making the next 32");
    assert!(!analyze("2 2 . ./. . . ./. . . ./. . . .", &["--json"]).contains("chance"));
}

#[test]
fn a_recipe_with_tables_builds_them_and_is_recorded() {
    let sandbox = Sandbox::new();
    let config = r#"
        games = 2
        [networks.n]
        patterns = "0123 0145"
        moves = 20_000
        endgame = "tiny"
        [agents.learned]
        kind = "greedy"
        endgame = "tiny"
        evaluator = { kind = "ntuple", network = "n" }
    "#;
    sandbox.write("led.toml", config);
    assert_contains(&sandbox.succeed(["train", "led.toml"]), "endgame tiny");
    assert!(sandbox.path(CACHED).exists());
    sandbox.succeed(["run", "led.toml", "--out=led"]);
    let manifest: Value = serde_json::from_str(&sandbox.read("led/manifest.json")).unwrap();
    assert_eq!(manifest["networks"]["n"]["endgame"], "tiny");

    sandbox.write("led.toml", config.replacen("tiny", "tinny", 1));
    assert_contains(&sandbox.refuse(["train", "led.toml"]), "did you mean `tiny`?");
}

#[cfg(target_os = "linux")]
#[test]
fn tables_that_will_not_fit_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let script = r#"ulimit -v 900000; exec "$0" solve --endgame small"#;
    let mut command = assert_cmd::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_lab")]);
    let outcome = command.env("LAB_CACHE_DIR", sandbox.path("cache")).assert().code(2);
    let message = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert_contains(&message, "the small set of endgame tables needs");
    assert!(!sandbox.path("cache").exists());
}
