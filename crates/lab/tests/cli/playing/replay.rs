//! `lab replay`: what a run recorded, the trees behind it, and asking the run's own agents.

use serde_json::{Value, json};

use crate::support::*;

const AGENTS: &str = "
    networks.tiny = { patterns = '012 45', episodes = 50 }
    agents.uct = { kind = 'mcts', budget.simulations = 60, evaluator.kind = 'heuristic' }
    agents.flat = { kind = 'flat', budget.time = '20us' }
    agents.net = { kind = 'greedy', evaluator = { kind = 'ntuple', network = 'tiny' } }";

/// Runs two games of 40 moves from a config in another folder.
fn run(settings: &str) -> Sandbox {
    let config = format!("games = 2\nseed = 5\ngoal.moves = 40\n{settings}\n{AGENTS}");
    let sandbox = Sandbox::with("study/e.toml", config);
    sandbox.succeed("run study/e.toml --out=out");
    sandbox
}

fn replay(agent: &str, more: &str) -> String {
    format!("replay out --game 1 --agent {agent} {more}")
}

fn lines(sandbox: &Sandbox, agent: &str, more: &str) -> Vec<Value> {
    sandbox.json_lines(replay(agent, more) + " --json")
}

#[test]
fn the_rebuilt_tree_has_the_values_and_visits_that_were_recorded() {
    let sandbox = run("record = 'decisions'");
    let line = lines(&sandbox, "uct", "--at -10 --tree=why.json").remove(0);
    assert_eq!(line, lines(&sandbox, "uct", "")[30]);
    let root = sandbox.read("why.json").parse::<Value>().unwrap()["root"].take();
    assert_eq!(root["board"], line["board"]);
    assert!(root["children"].as_array().unwrap().len() > 1);
    for child in root["children"].as_array().unwrap() {
        let name = child["move"].as_str().unwrap();
        assert_eq!(child["visits"], line["visits"][name]);
        let value = child["reward"].as_f64().unwrap() + child["value"].as_f64().unwrap();
        assert!((value / line["values"][name].as_f64().unwrap() - 1.0).abs() < 1e-5, "{line}");
    }
    assert!(lines(&sandbox, "flat", "--at=0")[0]["values"].is_object());
    assert_contains(&sandbox.succeed(replay("flat", "--at=0")), "As recorded:");
    assert_contains(&sandbox.succeed(replay("flat", "--at=40")), "Goal reached: score");
}

#[test]
fn a_tree_that_cannot_be_rebuilt_is_refused() {
    let sandbox = run("");
    assert!(lines(&sandbox, "uct", "--at=0")[0].get("values").is_none());
    let refusal = |agent, at| sandbox.refuse(replay(agent, &format!("--tree t.svg --at {at}")));
    assert_contains(&refusal("flat", "3"), "time budget");
    assert_contains(&refusal("net", "3"), "no tree");
    assert_contains(&refusal("uct", "40"), "--at -1");
    assert_contains(&refusal("uct", "-41"), "before the start");

    let mut manifest: Value = sandbox.read("out/manifest.json").parse().unwrap();
    manifest["agents"][0]["parameters"]["budget.simulations"] = json!(900);
    sandbox.write("out/manifest.json", manifest.to_string());
    assert_contains(&refusal("uct", "0"), "no longer plays as recorded");
    assert!(!sandbox.path("t.svg").exists());
}

#[test]
fn a_runs_own_agents_are_asked_by_name_with_their_networks() {
    let sandbox = run("");
    let own = lines(&sandbox, "net", "--ask=net");
    assert!(own[..40].iter().all(|line| line["asked"]["best"] == line["move"]));
    let typed = "--ask=greedy:evaluator.kind=ntuple,evaluator.network=tiny";
    assert_eq!(own, lines(&sandbox, "net", typed));
    assert_eq!(own, lines(&sandbox, "net", "--ask=agents.net"));

    sandbox.assert_refused(replay("net", "--ask=flat"), "write `agents.flat`");
    let [own, kind] = ["--ask=agents.flat", "--ask=flat:"]
        .map(|it| lines(&sandbox, "net", &format!("--at=0 {it}")));
    assert_ne!(own, kind);
    sandbox.assert_refused(replay("net", "--ask=ucf"), "did you mean `uct`?");

    let mut manifest: Value = sandbox.read("out/manifest.json").parse().unwrap();
    manifest["networks"]["tiny"]["hash"] = json!("0123456789abcdef");
    sandbox.write("out/manifest.json", manifest.to_string());
    sandbox.assert_refused(replay("net", "--ask=net"), "not the one that the run");
}
