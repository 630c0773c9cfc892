//! `report.html` as text: who writes it, where, and what it holds.

use std::fs;

use crate::support::*;

fn agents_with_games(page: &str) -> usize {
    page.matches("<option data-games").count()
}

#[test]
fn run_merge_and_plot_write_it() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --seed 5 --shard 0/2 --out a");
    sandbox.succeed("run e.toml --seed 5 --shard 1/2 --out b");
    assert_contains(&sandbox.read("a/report.html"), "This is only shard 0/2.");
    sandbox.succeed("merge a b --out all");
    let page = sandbox.read("all/report.html");
    for part in
        ["greedy has the highest mean", "lab run e.toml --seed 5", "[agents.greedy]", "<svg"]
    {
        assert_contains(&page, part);
    }
    assert_eq!(agents_with_games(&page), 2);

    fs::remove_file(sandbox.path("all/report.html")).unwrap();
    sandbox.succeed("plot all --format svg --only mean-score");
    assert!(!sandbox.path("all/report.html").exists());
    assert_contains(&sandbox.succeed("plot all --format svg"), "all/report.html");
    assert_eq!(sandbox.read("all/report.html"), page);
}

#[test]
fn several_inputs_keep_their_own_games_and_provenance() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --out a");
    sandbox.succeed("run e.toml --seed 2 --out b");
    sandbox.write("mine.csv", "agent,score\nold,10\nold,30\n");
    sandbox.succeed("plot a b/games.csv mine.csv --format svg --out both");
    let page = sandbox.read("both/report.html");
    assert_eq!(agents_with_games(&page), 4);
    assert_contains(&page, ">greedy (b)</option>");
    assert_contains(&page, "lab plot a b/games.csv mine.csv");
    assert_contains(&page, "<dt>seed</dt><dd>2</dd>");
    assert_contains(&page, "No recorded moves came with 1 agent.");
    assert_contains(&page, "so their config is unknown");
}

#[test]
fn a_game_that_does_not_match_its_row_is_not_shown() {
    let sandbox = with_config(TWO_AGENTS);
    sandbox.succeed("run e.toml --out a");
    let games = sandbox.read("a/games.csv");
    sandbox.write("a/games.csv", games.replace("\ngreedy,0,1,", "\ngreedy,0,1,999"));
    sandbox.succeed("plot a --format svg");
    let page = sandbox.read("a/report.html");
    assert_eq!(agents_with_games(&page), 1);
    assert_contains(&page, "Cannot replay the games of 1 agent: game 0 of `greedy` replays to");
}

#[test]
fn many_agents_with_long_names_stay_under_five_megabytes() {
    let name = "&".repeat(400);
    let rows = (0..3000).map(|agent| format!("{agent}{name},{agent}\n"));
    let sandbox = with_games("agent,score\n".to_owned() + &String::from_iter(rows));
    sandbox.succeed("plot g.csv --format svg");
    let page = sandbox.read("report.html");
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
    assert!(page.contains("<th scope=\"row\">2999&amp;"), "the best agent has a row");
    assert!(page.contains("rows. `lab compare --format csv` lists every agent."));
}
