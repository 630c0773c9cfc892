//! `--by` and `--pool`.

use serde_json::json;

use crate::support::*;

/// `wide` beats `uct` at 30 simulations, equals it at 100 and loses at 300.
pub(super) fn budgets() -> String {
    let mut csv = String::from("agent,score,max_tile,param.budget.simulations\n");
    let uct = [(100, 2000), (30, 1000), (300, 4000)].map(|it| ("uct", it));
    let wide = [(30, 1500), (100, 2000), (300, 3000), (900, 5000)].map(|it| ("wide", it));
    for (table, (budget, level)) in uct.into_iter().chain(wide) {
        let name = format!("{table}[budget.simulations={budget}]");
        csv.extend([0, 10, 20].map(|luck| format!("{name},{},256,{budget}\n", level + luck)));
    }
    csv
}

#[test]
fn by_tests_each_agent_at_its_own_budget() {
    let sandbox = with_games(budgets());
    let comparison = compared(&sandbox, "g.csv --by budget.simulations");
    assert_eq!(
        column(&comparison, "difference"),
        json!([null, null, null, 500.0, 0.0, -1000.0, null])
    );
    assert_eq!(comparison["agents"][5]["baseline"], "uct[budget.simulations=300]");
    assert_contains(&comparison["notes"].to_string(), "simulations=900] is not tested");
    let reversed = compared(&sandbox, "g.csv --by budget.simulations --baseline wide");
    assert_eq!(reversed["agents"][1]["verdict"], "worse");
    sandbox.assert_refused("compare g.csv --by budget", "`budget.simulations`?");
}

#[test]
fn tables_that_sweep_one_budget_are_matched_unasked() {
    let sandbox = with_games(budgets());
    let text = sandbox.succeed("compare g.csv --format markdown");
    let verdicts = |args| column(&compared(&sandbox, args), "verdict");
    assert_eq!(verdicts("g.csv"), verdicts("g.csv --by budget.simulations"));
    assert_eq!(verdicts("g.csv --baseline uct[budget.simulations=100]")[5], "better");
    assert_contains(&text, "| agent | 30 | 100 | 300 | 900 |");
    assert_contains(&text, "| uct | 1,010 ± 25 | 2,010 ± 25 | 4,010 ± 25 |  |");
    assert_contains(&text, r"| wide | +500 ± 23 \* | 0 ± 23 | -1,000 ± 23 \* |  |");
    assert_contains(
        &text,
        "it is better at 30; it is worse at 300; no difference is established at 100.",
    );
}

#[test]
fn a_leader_gets_one_verdict_against_its_rival_at_the_same_budget() {
    let mut csv = String::from("agent,score,param.budget.depth\n");
    for (table, depth, level) in [("a", 1, 100), ("a", 2, 500), ("b", 1, 100), ("b", 2, 505)] {
        csv.extend([0, 10, 20].map(|luck| format!("{table}[{depth}],{},{depth}\n", level + luck)));
    }
    let sandbox = with_games(csv);
    let findings = compared(&sandbox, "g.csv")["findings"].to_string();
    assert_contains(&findings, "no difference is established at 1 and 2");
    assert!(!findings.contains("Its lead"), "{findings}");
}

#[test]
fn a_baseline_with_a_second_sweep_is_matched_on_that_too() {
    let rows = "a[1],1,5,x\na[2],2,5,y\nb[1],10,5,y\nc[1],100,5,\n";
    let sandbox = with_games(format!("agent,score,param.depth,param.rule\n{rows}"));
    let baselines = |name| {
        column(&compared(&sandbox, &format!("g.csv --by depth --baseline {name}")), "baseline")
    };
    assert_eq!(baselines("a"), json!([null, null, "a[2]", "a[1]"]));
    assert_eq!(baselines("a[2]"), json!([null, null, "a[2]", "a[2]"]));
}

#[test]
fn pool_joins_seeds_and_refuses_what_is_not_more_of_the_same() {
    let sandbox = with_config(
        "games = 20\n[agents.r]\nkind = 'random'\n[agents.m]\nkind = 'flat'\nbudget.simulations = 4\n",
    );
    sandbox.succeed("run e.toml --out one --seed 1");
    sandbox.succeed("run e.toml --out two --seed 2");
    let apart = column(&compared(&sandbox, "one two"), "mean");
    let pooled = compared(&sandbox, "one two --pool");
    assert_eq!(
        [column(&pooled, "agent"), column(&pooled, "games")],
        [json!(["r", "m"]), json!([40, 40])]
    );
    let mean = (apart[0].as_f64().unwrap() + apart[2].as_f64().unwrap()) / 2.0;
    assert!((pooled["agents"][0]["mean"].as_f64().unwrap() - mean).abs() < 1e-6);
    assert!(pooled["agents"][0]["latency_p50_ns"].is_number());

    sandbox.write("copy.csv", sandbox.read("one/games.csv"));
    sandbox.assert_refused("compare one copy.csv --pool", "`r` has the same games");
    for (out, budget) in [("more", "{simulations=8}"), ("steps", "{simulations=4,steps=999}")] {
        sandbox.succeed(format!("run e.toml --out {out} --seed 3 --set agents.m.budget={budget}"));
        sandbox.assert_refused(["compare", "one", out, "--pool"], "a different `budget.");
    }
}

#[test]
fn the_rows_of_a_single_table_are_matched_with_the_baselines_row() {
    let rows = "a[1],1,5,x\na[2],2,9,x\na[3],10,5,y\na[4],30,9,y\n";
    let sandbox = with_games(format!("agent,score,param.depth,param.rule\n{rows}"));
    let comparison = compared(&sandbox, "g.csv --by depth");
    assert_eq!(column(&comparison, "baseline"), json!([null, null, "a[1]", "a[2]"]));
    assert!(!comparison["notes"].to_string().contains("not tested"));
}

#[test]
fn another_programs_constant_columns_do_not_hide_its_scores() {
    let rows =
        "a,10,False,0\na,11,False,0\na,12,False,0\nb,90,False,0\nb,91,False,0\nb,92,False,0\n";
    let sandbox = with_games(format!("agent,score,success,start\n{rows}"));
    assert_eq!(column(&compared(&sandbox, "g.csv"), "verdict"), json!([null, "better"]));
}

#[test]
fn pooled_logs_whose_paths_differ_in_a_number_are_trainings_of_one_agent() {
    let sandbox = Sandbox::new();
    let files = ["a2c/1.csv", "a2c/2.csv", "td3/1.csv", "td3/2.csv"];
    for (file, level) in files.iter().zip([100, 500, 200, 900]) {
        sandbox.write(file, format!("score\n{level}\n{}\n{}\n", level + 1, level + 2));
    }
    let comparison = compared(&sandbox, &(files.join(" ") + " --pool"));
    assert_eq!(column(&comparison, "agent"), json!(["a2c", "td3"]));
    assert_eq!(column(&comparison, "unit"), json!(["seed", "seed"]));
}

#[test]
fn agents_are_tested_and_pooled_only_within_one_game() {
    let sandbox =
        with_config("games = 4\n[agents.a]\nkind = 'random'\n[agents.b]\nkind = 'random'");
    sandbox.write("one.txt", "2 . . ./. . . ./. . . ./. . . 2");
    sandbox.write("two.txt", "4 . . ./. . . ./. . . ./. . . 2");
    let run = |out, setting| sandbox.succeed(["run", "e.toml", "--out", out, "--set", setting]);
    run("x", "seed=1");
    for (other, out, setting, rule, words) in [
        ("x", "y", "size=4x3", "size", "On 4x3, "),
        ("x", "fours", "four_chance=0.5", "four_chance", "At four_chance 0.5, "),
        ("x", "goal", "goal.moves=50", "goal", "To move 50, "),
        ("x", "one", "book=one.txt", "book", "From a book, "),
        ("one", "two", "book=two.txt", "book", "With the book "),
    ] {
        run(out, setting);
        let comparison = compared(&sandbox, &format!("{other} {out}"));
        let [first, second] = [other, out].map(|folder| format!("a ({folder})"));
        assert_eq!(column(&comparison, "baseline"), json!([null, first, null, second]));
        assert_contains(&comparison["findings"].to_string(), words);
        sandbox.assert_refused(["compare", other, out, "--pool"], &format!("a different {rule}"));
    }
    let comparison = compared(&sandbox, "x y --baseline b");
    assert_eq!(column(&comparison, "baseline"), json!(["b (x)", null, "b (y)", null]));
}
