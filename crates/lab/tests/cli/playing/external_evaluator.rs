//! Evaluators in other languages, well and badly behaved.

use std::fs;

use serde_json::{Value, json};

use super::external::{LINGER, PAIR, wait_until_all_are_gone};
use crate::support::*;

/// Values everything at 0, and notes its process id and the size of each batch.
const ZERO: &str = "import json, os, sys
for line in sys.stdin:
    count = len(json.loads(line)['boards'])
    print(os.getpid(), count, file=open('batches', 'a'))
    print(json.dumps({'values': [0] * count}), flush=True)";

fn agent(kind: &str, script: &str, more: &str) -> String {
    let command = json!(["sh", "-c", script]);
    format!("--agent={kind}:evaluator.kind=external,evaluator.command={command}{more}")
}

#[test]
fn a_request_has_the_stored_form_and_its_values_are_added_to_the_rewards() {
    let sandbox = Sandbox::new();
    let script = r#"head -n 1 > request; echo '{"values":[1,20.5,3.e0],"priors":null}'"#;
    let agent = agent("greedy", script, ",evaluator.net.depth=3");
    let line = sandbox.json(["analyze", PAIR, &agent, "--json"]);
    let stored = fs::read_to_string(fixture("external/evaluator-request-1.json")).unwrap();
    assert_has_all_of(&sandbox.read("request").parse().unwrap(), &stored.parse().unwrap());
    assert_eq!([1, 2, 3].map(|index| line["moves"][index]["value"].clone()), [5.0, 20.5, 7.0]);
}

#[test]
fn each_fault_is_named_with_the_board_and_the_error_output() {
    for (fault, cause) in [
        ("exit 3", "exit status: 3"),
        ("echo loading", "printed `loading`"),
        (r#"echo '{"values":[1,2]}'"#, "gave 2 values for 3 afterstates"),
        (r#"echo '{"values":[1,NaN,2]}'"#, "afterstate 0x0011000000000000 the value NaN"),
        (r#"echo '{"values":[1,2,1e300]}'"#, "the value 1e300"),
        (r#"echo '{"values":[[1],[2],[3]]}'"#, "expected a number"),
        (r#"echo '{"values":[1,2,3],"priors":[1,-2,3]}'"#, "the prior -2"),
    ] {
        let sandbox = Sandbox::new();
        let agent = agent("greedy", &format!("{LINGER}; read -r line; echo why >&2; {fault}"), "");
        let message = sandbox.messages(["analyze", PAIR, &agent], 1);
        for part in [cause, "board 0x0000000000000011", "| why"] {
            assert_contains(&message, part);
        }
        wait_until_all_are_gone(&sandbox);
    }
    let hanging = agent("mcts", "sleep 600", ",evaluator.timeout=100ms");
    assert_contains(
        &Sandbox::new().messages(["analyze", PAIR, &hanging], 1),
        "no answer in 100 ms",
    );
}

#[test]
fn one_process_serves_many_games_which_are_those_of_the_same_evaluator_in_rust() {
    let sandbox = Sandbox::with("zero.py", ZERO);
    let config = "games = 16\nsize = '3x2'\n[agents.a]\nkind = 'expectimax'\nbudget.depth = 2\n";
    let outside = "evaluator = { kind = 'external', command = ['python3', 'zero.py'] }";
    let [inside, outside] =
        [("in", "evaluator.kind = 'zero'"), ("out", outside)].map(|(out, evaluator)| {
            sandbox.write("e.toml", format!("{config}{evaluator}"));
            sandbox.succeed(["run", "e.toml", "--threads=1", "--out", out]);
            Vec::from_iter(games(&sandbox, out).iter().map(|row| row["final_board"].clone()))
        });
    assert_eq!(inside, outside);
    let batches = sandbox.read("batches");
    let batches: Vec<_> = batches.lines().map(|line| line.split_once(' ').unwrap()).collect();
    let processes = Vec::from_iter(batches.chunk_by(|a, b| a.0 == b.0));
    let [_fingerprint, batches] = processes[..] else { panic!("{} processes", processes.len()) };
    assert!(batches[0].1.parse::<u32>().unwrap() >= 16, "the first holds leaves of every game");
}

#[test]
fn the_python_example_plays_better_with_search() {
    let sandbox = Sandbox::new();
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/../../experiments/external.toml");
    sandbox
        .succeed(format!("run '{config}' --games 8 --set size=3x2 --only greedy,mcts --out out"));
    let regrets = totals(&games(&sandbox, "out"), "regret");
    assert!(regrets["mcts"] < regrets["greedy"], "{regrets:?}");
}

#[test]
fn a_config_says_how_the_values_are_to_be_read_and_the_program_hears_it_too() {
    let sandbox = Sandbox::new();
    let script = r#"head -n 1 > request; echo '{"values":[-1,-2,-3]}'"#;
    let refusal = sandbox.messages(["analyze", PAIR, &agent("greedy", script, "")], 1);
    assert_contains(&refusal, "`lost`");

    let stated =
        agent("greedy", script, ",evaluator.lost=-4,evaluator.move_reward=10,evaluator.unit=cm");
    let line = sandbox.json(["analyze", PAIR, &stated, "--json"]);
    assert_eq!([1, 2, 3].map(|index| line["moves"][index]["value"].clone()), [9.0, 8.0, 7.0]);
    let request: Value = sandbox.read("request").parse().unwrap();
    assert_eq!(request["params"], json!({"lost": -4, "move_reward": 10, "unit": "cm"}));
}

#[test]
fn a_program_that_values_boards_steers_the_search_by_its_policy() {
    let sandbox = Sandbox::new();
    let analyze = |answer: &str| {
        let command = json!(["sh", "-c", format!("while read -r _; do echo '{answer}'; done")]);
        let evaluator = format!("evaluator.kind=external_policy_value,evaluator.command={command}");
        format!(
            "--agent=mcts:preset=alphazero,budget.descents=9,evaluator.move_reward=0,{evaluator}"
        )
    };
    let agent = analyze(r#"{"values":[0.5],"policy":[[9,1,997,2]]}"#);
    let line = sandbox.json(["analyze", PAIR, &agent, "--json"]);
    assert_eq!([&line["moves"][2]["policy"], &line["value"]], [&json!(1.0), &json!(0.5)]);

    for (answer, cause) in [
        (r#"{"values":[1]}"#, "missing field `policy`"),
        (r#"{"values":[1],"policy":[]}"#, "0 policy rows for 1 board"),
        (r#"{"values":[1],"policy":[[0,-1,2,3]]}"#, "softmax"),
    ] {
        assert_contains(&sandbox.messages(["analyze", PAIR, &analyze(answer)], 1), cause);
    }
}
