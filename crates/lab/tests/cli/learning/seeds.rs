//! A recipe that sweeps its seed: one agent, whose trainings are the observations.

use serde_json::Value;

use crate::support::{Sandbox, assert_contains};

const CONFIG: &str = r#"
games = 4
size = "4x3"
[networks.n]
patterns = "012 45"
episodes = 30
sweep.seed = [1, 2, 3]
[agents.greedy]
kind = "greedy"
evaluator = { kind = "ntuple", network = "n" }
[agents.deep]
kind = "expectimax"
evaluator = { kind = "ntuple", network = "n" }
sweep.budget.depth = [1, 2]
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", CONFIG);
    sandbox
}

fn agents(sandbox: &Sandbox, inputs: &[&str]) -> Vec<Value> {
    let json = sandbox.succeed([&["compare", "--format=json"], inputs].concat());
    serde_json::from_str::<Value>(&json).unwrap()["agents"].as_array().unwrap().clone()
}

/// The scores of the variant with this name, in the order of its games.
fn scores(sandbox: &Sandbox, folder: &str, name: &str) -> Vec<f64> {
    let rows =
        csv::Reader::from_path(sandbox.path(folder).join("games.csv")).unwrap().into_records();
    let own = rows.map(Result::unwrap).filter(|row| &row[0] == name);
    own.map(|row| row[3].parse().unwrap()).collect()
}

#[test]
fn the_trainings_are_one_agent_and_its_interval_counts_them() {
    let sandbox = sandbox();
    sandbox.succeed(["run", "e.toml", "--out=out"]);
    let agents = agents(&sandbox, &["out"]);
    let names = Vec::from_iter(agents.iter().map(|agent| agent["agent"].as_str().unwrap()));
    assert_eq!(names, ["greedy", "deep[budget.depth=1]", "deep[budget.depth=2]"]);

    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let of_seed = |seed| mean(&scores(&sandbox, "out", &format!("greedy[network.seed={seed}]")));
    let means = [1, 2, 3].map(of_seed);
    let variance = means.iter().map(|it| (it - mean(&means)).powi(2)).sum::<f64>() / 2.0;
    // Student's t with two degrees of freedom.
    let high = mean(&means) + 4.302_652_7 * (variance / 3.0).sqrt();
    assert!(variance > 0.0 && (agents[0]["mean_high"].as_f64().unwrap() - high).abs() < 0.01);
    assert_eq!(agents[0]["games"], 12);
    sandbox.succeed(["run", "e.toml", "--out=again", "--set=networks.n.sweep.seed=[3,4]"]);
    assert_contains(&sandbox.refuse(["compare", "out", "again", "--pool"]), "the same games");
}

#[test]
fn more_seeds_extend_a_run_as_if_they_had_been_there_from_the_start() {
    let sandbox = sandbox();
    let run =
        |more: &[&str]| sandbox.messages([&["run", "e.toml", "--only=greedy"], more].concat(), 0);
    run(&["--out=grown", "--set=networks.n.sweep.seed=[2,1]", "--games=2"]);
    assert_eq!(run(&["--out=grown"]).matches("Training the network").count(), 1);
    assert_contains(&run(&["--out=grown"]), "already complete");
    run(&["--out=whole"]);
    for name in [1, 2, 3].map(|seed| format!("greedy[network.seed={seed}]")) {
        let grown = scores(&sandbox, "grown", &name);
        assert!(grown.len() == 4 && grown == scores(&sandbox, "whole", &name), "{name}");
    }
    assert_eq!(
        agents(&sandbox, &["grown"])[0]["mean_high"],
        agents(&sandbox, &["whole"])[0]["mean_high"]
    );
    assert_eq!(sandbox.succeed(["train", "e.toml", "--network=n"]).matches("Hash").count(), 3);
}

#[test]
fn stop_settles_a_comparison_by_its_trainings_and_never_by_their_games_alone() {
    let sandbox = sandbox();
    let config = |seeds: &str| {
        let head = CONFIG.split_once("[agents.deep]").unwrap().0.replace("[1, 2, 3]", seeds);
        let head = head.replace("size = \"4x3\"", "stop = { margin = 0.01 }");
        sandbox.write("e.toml", head.replace("30", "300") + "[agents.random]\nkind = 'random'");
    };
    config("[1, 2, 3, 4, 5, 6, 7, 8]");
    let messages = sandbox.messages(["run", "e.toml", "--games=200", "--out=many"], 0);
    assert_contains(&messages, "`random` against `greedy` is settled");
    let games = scores(&sandbox, "many", "random").len();
    assert!(games < 200 && scores(&sandbox, "many", "greedy[network.seed=8]").len() == games);
    assert_eq!(agents(&sandbox, &["many"])[1]["verdict"], "worse");

    config("[1, 2]");
    sandbox.succeed(["run", "e.toml", "--games=48", "--out=two"]);
    assert_eq!(scores(&sandbox, "two", "random").len(), 48, "two trainings show too little");
}

#[test]
fn a_tuning_plays_every_training() {
    let sandbox = sandbox();
    let messages = sandbox.messages(["tune", "e.toml"], 0);
    assert_eq!(messages.matches("Training the network").count(), 3);
}

#[test]
fn a_bad_sweep_is_refused_at_its_line() {
    let sandbox = sandbox();
    for (sweep, cause) in [
        ("sweep.seed = [1, 1]", "the same recipe twice: `n[seed=1]`"),
        ("sweep.seed = [1, -2]", "`seed` must be a whole number"),
        ("sweep.seed = []", "swept over nothing"),
        ("sweep.seed = { from = 1, to = 9 }", "has no `steps`"),
        ("sweep.rate = [1, 2]", "a recipe sweeps only `seed`"),
    ] {
        sandbox.write("e.toml", CONFIG.replace("sweep.seed = [1, 2, 3]", sweep));
        let message = sandbox.refuse(["run", "e.toml"]);
        assert_contains(&message, "e.toml:7");
        assert_contains(&message, cause);
    }
}
