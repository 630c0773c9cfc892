//! `lab tune`.

use rustix::process::Signal;

use crate::support::*;

const SWEEP: &str = "games = 60\nsize = '3x2'\n[agents.other]\nkind = 'random'\n\
    [agents.'树 1']\nkind = 'flat'\nbudget.simulations = 64\nevaluator.objective = 'score'\n\
    sweep.evaluator.depth = [1, 2, 30]\n";

#[test]
fn the_winner_is_confirmed_on_fresh_games_and_printed_as_a_config() {
    let sandbox = with_config(SWEEP);
    let block = sandbox.succeed("tune e.toml --objective regret --threads 3");
    assert_contains(&block, "evaluator.depth = 30\n");
    assert_contains(
        &block,
        "starting settings (flat:budget.simulations=64,evaluator.objective=score)",
    );
    assert_eq!(sandbox.succeed("tune e.toml --objective regret --threads 1"), block);

    sandbox.write("pasted.toml", format!("size = '3x2'\ngames = 120\n{block}"));
    sandbox.succeed(format!("run pasted.toml --out r --seed {}", 1 ^ 1u64 << 63));
    let fresh_mean = totals(&games(&sandbox, "r")[60..], "regret")["树 1"] / 60.0;
    let line = block.lines().find(|line| line.ends_with("[evaluator.depth=30]")).unwrap();
    let printed = words(line)[1];
    let decimals = printed.split_once('.').map_or(0, |(_, digits)| digits.len());
    assert_eq!(format!("{fresh_mean:.decimals$}"), printed);
}

#[test]
fn a_sweep_that_is_worse_than_the_starting_settings_is_said_to_be() {
    let sandbox = with_config(SWEEP.replace(", 30]", "]").replace("3x2", "4x3"));
    assert_contains(&sandbox.succeed("tune e.toml"), "It loses to the starting settings");
    sandbox.assert_refused("tune e.toml --objective regret", "4x3 is too large");
    sandbox.assert_refused("tune e.toml --agent other", "use one of: 树 1");
    sandbox.assert_refused("tune quickstart", "no agent has a sweep");
}

#[test]
fn settings_that_overrun_their_time_get_no_verdict() {
    // No search plays a rollout to its end within a microsecond.
    let sandbox = with_config(
        "games = 3\n[agents.a]\nkind = 'mcts'\nbudget.time = '1us'\nsweep.exploration = [7, 9]",
    );
    assert_contains(&sandbox.succeed("tune e.toml"), "did not take equal times");
}

/// Its own `depth` is poor: rollouts that end after a move see nothing.
const RANGE: &str = "games = 64\nsize = '3x2'\n[agents.a]\nkind = 'flat'\nbudget.simulations = 64\n\
    evaluator.depth = 1\nsweep.evaluator.depth = { from = 1, to = 40, log = true }\n";

#[test]
fn a_range_is_searched_and_its_winner_beats_poor_starting_settings() {
    let sandbox = with_config(RANGE);
    let block = sandbox.succeed("tune e.toml --objective regret --generations 8");
    assert_contains(&block, "starting settings (flat:budget.simulations=64,evaluator.depth=1)");
    assert_contains(&block, "It beats the starting settings.");
    let depth: u32 = block.trim_end().rsplit(' ').next().unwrap().parse().unwrap();
    assert!((4..=40).contains(&depth), "{block}");

    sandbox.assert_refused("run e.toml", "has no `steps`");
    sandbox.assert_refused("tune e.toml --objective success", "needs a `goal`");
    let past_its_limit = "tune e.toml --set agents.a.sweep.evaluator.depth.to=1e6";
    sandbox.assert_refused(past_its_limit, "from 0 to 100000");
}

#[test]
fn with_a_book_and_a_goal_it_tunes_success_and_races_the_lists_beside_the_ranges() {
    let rules = "book = { agent = 'flat', tile_sum = 40, positions = 16 }\ngoal.tile = 64";
    let sandbox = with_config(format!("{rules}\n{RANGE}sweep.halving = [true, false]"));
    let block = sandbox.succeed("tune e.toml --generations 2");
    assert_contains(&block, "The best of 2 by success, after 2 generations of CMA-ES.");
    let winner = block.lines().find(|line| line.contains(",halving=") && line.ends_with(']'));
    let share: f64 = words(winner.unwrap())[1].parse().unwrap();
    assert!(share > 0.0 && share < 1.0, "{block}");
}

#[test]
fn a_killed_tuning_carries_on_to_the_same_winner() {
    let sandbox = with_config(RANGE.replace("3x2", "3x4").replace("64", "32"));
    let line = words("tune e.toml --generations 30 --threads 1");
    let mut tuning = Background::lab(&sandbox, &line);
    wait_until("a generation is played", || tuning.messages().contains("Generation 1 "));
    assert_eq!(tuning.stop(Signal::KILL), None);

    let resumed = sandbox.command(&line).assert().success().get_output().clone();
    assert_contains(&String::from_utf8_lossy(&resumed.stderr), "Carrying on after");
    assert_eq!(sandbox.path("cache").read_dir().unwrap().count(), 0);
    assert_eq!(sandbox.succeed(&line[..4]).as_bytes(), resumed.stdout);
}

#[test]
fn only_budgets_that_differ_are_warned_of() {
    let sandbox = with_config(
        "games = 8\nsize = '2x2'\n[agents.a]\nkind = 'expectimax'\nbudget.simulations = 9\n",
    );
    let warns = |sweep| {
        let said = sandbox.messages(format!("tune e.toml --set agents.a.sweep.{sweep}"), 0);
        said.contains("the budgets of `a` differ")
    };
    let sweeps = ["kind=[mcts,expectimax]", "budget.depth=[1,2]", "budget.simulations=[9,99]"];
    assert_eq!(sweeps.map(warns), [false, true, true]);
    assert!(warns("budget.depth=[1,2] --set agents.a.sweep.kind=[expectimax,mcts]"));
}
