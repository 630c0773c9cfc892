//! A `[sweep]` of the game itself.

use crate::support::*;

const SWEPT: &str = "size = '2x2'\ngames = 12\nsweep.four_chance = [0, 0.5]\n";
const AGENTS: &str = "agents.best.kind = 'optimal'\nagents.random.kind = 'random'\n";

/// Without what a sweep adds to the rows.
fn unswept(rows: &[Row], key: &str, value: &str) -> Vec<Row> {
    let mut rows = rows.to_vec();
    rows.retain_mut(|row| row.remove(&format!("param.{key}")).unwrap() == value);
    rows.iter_mut().for_each(|row| _ = row.insert("agent".into(), row["table"].clone()));
    rows
}

#[test]
fn each_game_of_a_sweep_is_played_as_a_run_of_it_alone_would_be() {
    let study = "book = { agent = 'optimal', positions = 12 }\nstudy.reference = 'optimal'\n";
    let network = "networks.n = { patterns = 'small', episodes = 30 }\n\
                   agents.net.kind = 'greedy'\n\
                   agents.net.evaluator = { kind = 'ntuple', network = 'n' }";
    for (top, key, values) in [
        (format!("{SWEPT}{study}"), "four_chance", ["0", "0.5"]),
        (
            format!("games = 4\nsize = '4x3'\nsweep.four_chance = [0, 1]\n{network}\n"),
            "four_chance",
            ["0", "1"],
        ),
        ("games = 12\nsweep.size = ['2x2', '3x2']\n".into(), "size", ["2x2", "3x2"]),
    ] {
        let agents = if top.contains("networks") { "" } else { AGENTS };
        let sandbox = with_config(top + agents);
        sandbox.succeed("run e.toml --out r");
        let rows = games(&sandbox, "r");
        for value in values {
            sandbox.succeed(format!("run e.toml --out {value} --set {key}={value}"));
            assert_eq!(unswept(&rows, key, value), games(&sandbox, value));
        }
        [&rows[0], &rows[rows.len() - 1]]
            .iter()
            .for_each(|row| assert_replays_to(&sandbox, "r", row));
    }
}

#[test]
fn tests_stay_within_each_game_and_a_figure_is_drawn_across_them() {
    for stop in ["", "stop = { margin = 0.05, baseline = 'random' }\n"] {
        let sandbox = with_config(format!("{SWEPT}{stop}{AGENTS}"));
        sandbox.succeed("run e.toml --out r --games 200");
        let [base, rival] = if stop.is_empty() { ["best", "random"] } else { ["random", "best"] };
        let summary = read_csv(&sandbox, "r/summary.csv");
        for chance in ["0", "0.5"] {
            let name = |table: &str| format!("{table}[four_chance={chance}]");
            let row = summary.iter().find(|row| row["agent"] == name(rival)).unwrap();
            assert_eq!(row["baseline"], name(base));
        }
        assert!(sandbox.path("r/plots/regret-vs-four_chance.svg").exists());
    }
}

#[test]
fn a_variant_that_is_named_as_the_baseline_is_that_of_every_game() {
    let agents =
        "[agents.a]\nkind = 'flat'\nsweep.budget.simulations = [4, 8]\n[agents.b]\nlike = 'a'";
    let sandbox = with_config(format!("{SWEPT}{agents}"));
    sandbox.succeed("run e.toml --out r");
    let comparison = compared(&sandbox, "r --baseline a[four_chance=0,budget.simulations=4]");
    let baselines = column(&comparison, "baseline").to_string();
    assert_eq!(baselines.matches("budget.simulations=4]").count(), 6, "{baselines}");
}

#[test]
fn a_run_stops_by_the_score_that_its_table_tests_if_only_some_sizes_are_solved() {
    let stop = "games = 400\nstop.margin = 0.02\n";
    let agents =
        "agents.a.kind = 'random'\nagents.b = { kind = 'greedy', evaluator.kind = 'zero' }";
    let sandbox = with_config(format!("{stop}sweep.size = ['3x2', '4x3']\n{agents}"));
    sandbox.succeed("run e.toml --out r");
    for row in read_csv(&sandbox, "r/summary.csv").iter().filter(|row| row["table"] == "b") {
        assert!(row["games"] != "400" && row["verdict"] == "better", "{row:?}");
    }
}

#[test]
fn a_sweep_grows_by_a_value_and_splits_into_shards() {
    let sandbox = with_config(format!("{SWEPT}{AGENTS}"));
    sandbox.succeed("run e.toml --out grown --games 5");
    let run = "run e.toml --set sweep.four_chance=[0.0,0.25,0.5] --out";
    assert_contains(&sandbox.messages(format!("{run} grown"), 0), "after 20 saved games");
    for shard in 0..2 {
        sandbox.succeed(format!("{run} s{shard} --shard {shard}/2"));
    }
    sandbox.succeed("merge s0 s1 --out merged");
    assert_eq!(games(&sandbox, "grown"), games(&sandbox, "merged"));
    sandbox
        .assert_refused(format!("{run} grown --set size=3x2"), "at four_chance=0.25: `size` was");
}

#[test]
fn each_game_is_tuned_for_itself() {
    let agent = "[agents.a]\nkind = 'flat'\nsweep.budget.simulations = [4, 8]";
    let sandbox = with_config(format!("{SWEPT}{agent}"));
    let tuned: toml::Table = sandbox.succeed("tune e.toml").parse().unwrap();
    let names = Vec::from_iter(tuned["agents"].as_table().unwrap().keys());
    assert_eq!(names, ["a at four_chance=0", "a at four_chance=0.5"]);
}

#[test]
fn a_bad_sweep_is_refused_at_its_line() {
    for (sweep, cause) in [
        ("four_chance = [0.1, 2]", "a number from 0 to 1"),
        ("four_chance = [1, 1.0]", "the same game twice"),
        ("four_chance = { from = 0, to = 1 }", "has no `steps`"),
        ("four_chance = { from = 0, to = 1, steps = 101 }", "may sweep 100"),
        ("four_chanse = [0]", "did you mean `four_chance`?"),
        ("size = []", "swept over nothing"),
    ] {
        let sandbox = with_config(format!("agents.a.kind = 'random'\n[sweep]\n{sweep}"));
        let refusal = sandbox.refuse("run e.toml");
        assert_contains(&refusal, "e.toml:3");
        assert_contains(&refusal, cause);
    }
}
