//! Experiments whose agents change from one command to the next.

use crate::support::*;

fn config(simulations: &str, more: &str) -> String {
    format!(
        "games = 4\nsize = '3x2'\n{more}\n\
         [agents.flat]\nkind = 'flat'\nsweep.halving = [true]\nsweep.budget.simulations = {simulations}"
    )
}

const RANDOM: &str = "[agents.random]\nkind = 'random'";

#[test]
fn added_agents_play_only_their_games_and_dropped_ones_keep_theirs() {
    let sandbox = with_config(config("[4, 16]", ""));
    sandbox.succeed("run e.toml --out r");
    let first_rows = read_csv(&sandbox, "r/games.csv");
    sandbox.write("all.toml", config("[4, 8, 16]", RANDOM));
    assert_contains(&sandbox.messages("run all.toml --out r", 0), "after 8 saved games");
    let rows = read_csv(&sandbox, "r/games.csv");
    assert!(first_rows.iter().all(|row| rows.contains(row)), "their times would differ");

    sandbox.write("less.toml", config("[8]", ""));
    assert_contains(&sandbox.messages("run less.toml --games 6 --out r", 0), "after 4 saved games");
    let kept = read_csv(&sandbox, "r/games.csv");
    assert!(kept.len() == 18 && rows.iter().all(|row| kept.contains(row)));
    assert!(!sandbox.succeed("compare r").contains("differs"));
    assert_replays_to(&sandbox, "r", &rows[0]);
    let changed = "run all.toml --games 6 --out r --set agents.random.kind=greedy";
    sandbox.assert_refused(changed, "`random`: `kind` was");

    assert_contains(&sandbox.messages("run all.toml --games 6 --out r", 0), "after 18 saved games");
    sandbox.succeed("run all.toml --games 6 --out clean");
    assert_eq!(games(&sandbox, "r"), games(&sandbox, "clean"));
    assert_eq!(manifest(&sandbox, "r")["agents"][1], manifest(&sandbox, "clean")["agents"][1]);
}

#[test]
fn only_plays_the_tables_and_variants_that_it_names() {
    let sandbox = with_config(config("[4, 8]", RANDOM));
    let eight = "flat[halving=true,budget.simulations=8]";
    sandbox.succeed(format!("run e.toml --out r --only {eight},random"));
    assert_eq!(
        Vec::from_iter(totals(&games(&sandbox, "r"), "moves").into_keys()),
        [eight, "random"]
    );
    sandbox.assert_refused("run e.toml --out r --only flt", "did you mean `flat`?");

    assert_contains(&sandbox.messages("run e.toml --out r --only flat", 0), "after 4 saved games");
    sandbox.succeed("run e.toml --out clean");
    assert_eq!(games(&sandbox, "r"), games(&sandbox, "clean"));
    assert_contains(&sandbox.messages("run e.toml --out r", 0), "already complete");
}

#[test]
fn an_agent_that_is_dropped_unfinished_is_marked_as_partial() {
    let sandbox =
        with_config(format!("{TWO_AGENTS}[agents.bad]\nkind='external'\ncommand=['true']"));
    sandbox.messages("run e.toml --threads 1 --out r", 1);
    sandbox.succeed("run e.toml --out r --only greedy");
    let manifest = manifest(&sandbox, "r");
    let agents = manifest["agents"].as_array().unwrap().iter();
    let states =
        Vec::from_iter(agents.map(|it| (it["name"].as_str().unwrap(), it["partial"] == true)));
    assert_eq!(states, [("random", true), ("greedy", false)]);
    assert_eq!(games(&sandbox, "r").len(), 1 + 6);
}

#[test]
fn shards_merge_once_all_have_grown() {
    let sandbox = with_config(config("[4]", ""));
    sandbox.write("all.toml", config("[4]", RANDOM));
    for line in ["e.toml --shard 0/2 --out a", "all.toml --shard 1/2 --out b"] {
        sandbox.succeed(format!("run {line}"));
    }
    let refusal = sandbox.refuse("merge a b --out m");
    assert_contains(&refusal, "shard 0/2 in a is unfinished: 2 of 4 games");
    assert_contains(&refusal, "`random`");
    for line in
        ["run all.toml --shard 0/2 --out a", "merge a b --out m", "run all.toml --out clean"]
    {
        sandbox.succeed(line);
    }
    assert_eq!(games(&sandbox, "m"), games(&sandbox, "clean"));
}

#[test]
fn a_number_that_is_spelled_anew_keeps_its_games() {
    let sweep = |values: &str| {
        format!("games = 2\nsize = '2x2'\n[agents.m]\nkind = 'mcts'\nsweep.exploration = {values}")
    };
    let sandbox = with_config(sweep("[1, 2]"));
    sandbox.succeed("run e.toml --out r --set agents.m.budget.simulations=9");
    sandbox.write("e.toml", sweep("{ from = 1.0, to = 2.0, steps = 3 }"));
    let told = sandbox.messages("run e.toml --out r --set agents.m.budget.simulations=9", 0);
    assert_contains(&told, "after 4 saved games");
    assert_eq!(games(&sandbox, "r").len(), 6);
}

#[test]
fn playing_only_some_agents_never_loses_the_games_of_others() {
    let sandbox = with_config(format!("games = 4\n[agents.g]\nkind = 'greedy'\n{RANDOM}"));
    sandbox.succeed("run e.toml --out r --threads 1");
    sandbox.succeed("run e.toml --out r --only g --fresh --set agents.g.evaluator.kind=zero");
    sandbox.succeed("run e.toml --out r --only g --fresh");
    assert_eq!(games(&sandbox, "r").len(), 8);

    let journal = std::fs::read(sandbox.path("r/games.journal")).unwrap();
    sandbox.write("r/games.journal", &journal[..journal.len() - 10]);
    let outcomes = ["g", "random"].map(|only| {
        let rows = games(&sandbox, "r");
        let output = sandbox.command(["run", "e.toml", "--out=r", "--only", only]).output();
        assert_eq!(games(&sandbox, "r"), rows);
        String::from_utf8(output.unwrap().stderr).unwrap()
    });
    assert_contains(&outcomes.concat(), "are played again");
}

#[test]
fn a_key_taken_out_of_a_recipe_is_a_change() {
    let network = "games = 1\n[agents.g]\nkind = 'greedy'\nevaluator = { kind = 'ntuple', network = 'n' }\n\
                   [networks.n]\npatterns = '01 45'\nepisodes = 5\n";
    let sandbox = with_config(format!("{network}seed = 7"));
    sandbox.succeed("run e.toml --out r");
    sandbox.write("e.toml", network);
    sandbox.assert_refused("run e.toml --out r", "`seed` was 7");
}

#[test]
fn a_dry_run_reads_the_book() {
    let sandbox = with_config(format!("book = 'nope.txt'\n{RANDOM}"));
    sandbox.assert_refused("run e.toml --dry-run", "nope.txt");
}
