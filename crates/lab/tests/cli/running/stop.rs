//! `stop`: comparisons that end once they are settled.

use std::collections::BTreeMap;

use rustix::process::Signal;

use crate::support::*;

/// `best` is far ahead of the baseline, and `greedy` is much closer to it.
const CONFIG: &str = "games = 20_000\nsize = '3x2'\nstop.margin = 0.02\n\
                      [agents.random]\nkind = 'random'\n[agents.best]\nkind = 'optimal'\n\
                      [agents.greedy]\nkind = 'greedy'\nevaluator.kind = 'zero'\n";

fn counts(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, f64> {
    totals(&games(sandbox, folder), "seed")
}

#[test]
fn a_comparison_ends_at_the_same_game_however_the_run_goes() {
    let sandbox = with_config(CONFIG);
    assert_contains(
        &sandbox.messages("run e.toml --threads 1 --out calm", 0),
        "`best` against `random`",
    );
    let ends = counts(&sandbox, "calm");
    assert!(ends["best"] < ends["greedy"] && ends["greedy"] < 20_000.0, "{ends:?}");
    assert_eq!(ends["random"], ends["greedy"]);
    let recorded = manifest(&sandbox, "calm");
    assert_eq!(recorded["stop"]["baseline"], "random");
    assert_eq!(recorded["agents"][1]["games"].as_f64(), Some(ends["best"]));
    assert_contains(&sandbox.messages("run e.toml --out calm", 0), "already complete");

    // In pieces: too few games for any look, then one comparison, then a kill, then the rest.
    sandbox.succeed("run e.toml --out r --games 7");
    sandbox.succeed("run e.toml --out r --only best");
    assert_eq!(counts(&sandbox, "r")["random"], ends["best"]);
    let saved = rows_so_far(&sandbox, "r");
    let mut run = Background::lab(&sandbox, "run e.toml --out r --threads 2");
    wait_until("more games are saved", || rows_so_far(&sandbox, "r") > saved);
    run.stop(Signal::KILL);
    sandbox.succeed("run e.toml --out r --threads 5");
    assert_eq!(games(&sandbox, "r"), games(&sandbox, "calm"));
}

#[test]
fn games_from_before_are_kept_and_shards_are_refused() {
    let sandbox = with_config(CONFIG);
    sandbox.write("fixed.toml", CONFIG.replace("stop.margin = 0.02", ""));
    sandbox.succeed("run fixed.toml --out r --games 300 --only best");
    sandbox.succeed("run e.toml --out r --only best");
    let ends = counts(&sandbox, "r");
    assert!(ends["best"] == 300.0 && ends["random"] < 300.0, "{ends:?}");

    sandbox.assert_refused("run e.toml --shard 0/2", "cannot have shards");
}

#[test]
fn agents_that_sweep_one_budget_stop_by_their_tests_at_equal_budgets() {
    let sandbox = with_config(
        "games = 64\nsize = '3x2'\nstop = { margin = 0.02, baseline = 'a' }\n\
         [agents.a]\nkind = 'expectimax'\nevaluator.kind = 'zero'\nsweep.budget.depth = [1, 4]\n\
         [agents.twin]\nlike = 'a'\n",
    );
    // Against the first variant, both deep ones would be settled at the first look.
    sandbox.succeed("run e.toml --out r --only twin[budget.depth=4]");
    let deep = ["a[budget.depth=4]", "twin[budget.depth=4]"].map(|name| (name.into(), 64.0));
    assert_eq!(counts(&sandbox, "r"), BTreeMap::from(deep));
    assert_eq!(manifest(&sandbox, "r")["stop"]["comparisons"], 2);
}
