//! `lab solve`, and the cache of solutions.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, assert_contains};

const CACHED: &str = "cache/solution-2x2/solution.bin";

/// Standard output and standard error.
fn solve(sandbox: &Sandbox, size: &str) -> (Value, String) {
    let outcome = sandbox.command(["solve", "--json", "--size", size]).assert().success();
    let output = outcome.get_output();
    (
        serde_json::from_slice(&output.stdout).unwrap(),
        String::from_utf8_lossy(&output.stderr).into(),
    )
}

#[test]
fn it_gives_the_known_counts_and_scores() {
    let sandbox = Sandbox::new();
    for (size, states, score) in [("2x2", 110, 66.964149), ("3x2", 21_752, 480.258272)] {
        let (solution, _) = solve(&sandbox, size);
        assert_eq!(solution["states"], states);
        assert!((solution["optimal_score"].as_f64().unwrap() - score).abs() < 1e-6);
    }
    assert_contains(&sandbox.succeed(["solve", "--size=3x2", "--threads=1"]), "21,752");
}

#[test]
fn a_cached_solution_is_used_and_a_damaged_one_is_rebuilt() {
    let sandbox = Sandbox::new();
    let (first, _) = solve(&sandbox, "2x2");
    assert_eq!(solve(&sandbox, "2x2"), (first.clone(), String::new()));

    let sound = fs::read(sandbox.path(CACHED)).unwrap();
    let mut flipped = sound.clone();
    flipped[40] ^= 1;
    solve(&sandbox, "3x2");
    let other_size = fs::read(sandbox.path("cache/solution-3x2/solution.bin")).unwrap();
    for damaged in [&flipped, &sound[..100], &other_size] {
        sandbox.write(CACHED, damaged);
        let (solution, messages) = solve(&sandbox, "2x2");
        assert_eq!(solution, first);
        assert_contains(&messages, "building it again");
        assert_eq!(fs::read(sandbox.path(CACHED)).unwrap(), sound);
    }
}

#[test]
fn a_size_out_of_reach_and_an_unwritable_cache_are_refused() {
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.refuse(["solve", "--size=4x3"]), "out of reach");
    sandbox.write("cache", "a file");
    assert_contains(&sandbox.refuse(["solve", "--size=2x2"]), "LAB_CACHE_DIR");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solution_that_will_not_fit_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let script = r#"ulimit -v 200000; exec "$0" solve --size 3x3"#;
    let mut command = assert_cmd::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_lab")]);
    let outcome = command.env("LAB_CACHE_DIR", sandbox.path("cache")).assert().code(2);
    let message = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert_contains(&message, "the solution of 3x3 needs");
    assert!(!sandbox.path("cache").exists());
}
