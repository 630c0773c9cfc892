//! Studies: single decisions, judged by a reference.

use std::collections::HashMap;
use std::fs;

use engine::{Game, Size};

use crate::support::*;

const STUDY: &str = "size = '3x2'\nbook = { agent = 'optimal', positions = 60 }\n\
                     study.reference = 'optimal'\n";
const EXACT: &str = "[agents.exact]\nkind = 'greedy'\nevaluator.kind = 'exact'\n";
const NOISY: &str = "[agents.noisy]\nlike = 'exact'\nevaluator.noise = 400\n";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn summary(sandbox: &Sandbox, agent: &str) -> Row {
    read_csv(sandbox, "r/summary.csv").into_iter().find(|row| row["agent"] == agent).unwrap()
}

#[test]
fn exact_values_have_no_regret_and_no_error_and_a_bias_is_measured() {
    let more = "[agents.deep]\nlike = 'exact'\nkind = 'expectimax'\nbudget.depth = 2\n\
                [agents.hopeful]\nlike = 'exact'\nevaluator.bias = 25\n";
    let sandbox = with_config(format!("{STUDY}{EXACT}{more}"));
    sandbox.succeed("run e.toml --out r");
    let rows = games(&sandbox, "r");
    assert_eq!(rows.len(), 3 * 60);
    assert!(rows.iter().all(|row| row["moves"] == "1"));
    for agent in ["exact", "deep"] {
        let figures = ["regret", "agreement", "bias", "error"];
        assert_eq!(figures.map(|it| number(&summary(&sandbox, agent), it)), [0.0, 1.0, 0.0, 0.0]);
    }
    for figure in ["bias", "error"] {
        assert!((number(&summary(&sandbox, "hopeful"), figure) - 25.0).abs() < 1e-3);
    }
}

#[test]
fn each_row_agrees_with_the_solver_and_the_report_shows_the_worst() {
    let sandbox = with_config(format!("{STUDY}{EXACT}{NOISY}"));
    sandbox.succeed("run e.toml --out r");
    let solution =
        search::solver::solve(engine::Rules::from("3x2".parse::<Size>().unwrap()), &|_| true)
            .unwrap();
    let rows = games(&sandbox, "r").split_off(60);
    for row in &rows[..15] {
        let start = &replay(&sandbox, "r", row)[0];
        let board = start["board"].as_str().unwrap().parse().unwrap();
        let values = solution.move_values(board).unwrap();
        assert!(values.iter().flatten().count() > 1);
        let best = values.into_iter().flatten().fold(0.0, f64::max);
        let played = engine::Move::ALL.into_iter().find(|it| start["move"] == it.name()).unwrap();
        let loss = best - values[played as usize].unwrap();
        assert!((number(row, "reference_value") - best).abs() < 1e-5);
        assert!((number(row, "regret") - loss).abs() < 1e-3);
        assert_eq!(row["agrees"] == "1", number(row, "regret") == 0.0);
    }
    let noisy = summary(&sandbox, "noisy");
    assert_eq!(
        [&noisy["verdict"], &noisy["paired"], &noisy["unit"]],
        ["worse", "true", "position"]
    );

    let regret = |row: &&Row| (number(row, "regret") * 1e6) as u64;
    let worst = rows.iter().rev().max_by_key(regret).unwrap();
    let report = sandbox.read("r/report.html");
    assert_contains(&report, &format!("Game {}: a regret of", worst["game"]));
    assert_contains(&report, "Every decision was as good");
}

#[test]
fn values_in_another_unit_or_with_a_discount_are_not_subtracted() {
    let agents = "[agents.heuristic]\nkind = 'greedy'\nevaluator.kind = 'heuristic'\n\
                  [agents.plain]\nkind = 'mcts'\nevaluator.kind = 'exact'\nbudget.descents = 8\n\
                  [agents.discounted]\nlike = 'plain'\ndiscount = 0.9\n";
    let sandbox = with_config(format!("{STUDY}{agents}"));
    assert_contains(&sandbox.succeed("run e.toml --out r"), "No bias or error is given");
    for row in games(&sandbox, "r") {
        assert_eq!(row["value"].is_empty(), row["agent"] != "plain");
        assert!(number(&row, "regret") >= 0.0);
    }
}

#[test]
fn a_reference_is_asked_once_and_another_is_refused() {
    let sandbox = with_config(
        "book = { agent = 'random', positions = 20 }\nstudy.reference = 'strong'\n\
         [agents.strong]\nkind = 'expectimax'\nbudget.depth = 2\n[agents.weak]\nkind = 'random'",
    );
    assert_contains(&sandbox.messages("run e.toml --out r --games 9", 0), "Asking the reference");
    assert!(!sandbox.messages("run e.toml --out r", 0).contains("Asking"));
    assert!(!sandbox.messages("run e.toml --out other --seed 5", 0).contains("Asking"));
    let regrets = totals(&games(&sandbox, "r"), "regret");
    assert!(regrets["strong"] == 0.0 && regrets["weak"] > 0.0);

    fs::remove_dir_all(sandbox.path("cache")).unwrap();
    for shard in 0..2 {
        sandbox.succeed(format!("run e.toml --shard {shard}/2 --out s{shard}"));
    }
    sandbox.succeed("merge s0 s1 --out merged");
    assert_eq!(games(&sandbox, "merged"), games(&sandbox, "r"));
    let other = "run e.toml --out r --set study.reference=expectimax:budget.depth=1";
    sandbox.assert_refused(other, "`study` was");
}

#[test]
fn a_book_with_no_stage_is_drawn_evenly_from_the_unforced_moves() {
    let sandbox = with_config("size = '2x2'\nseed = 9\ngames = 1500\nagents.a.kind = 'random'");
    sandbox.succeed("book --agent random --size 2x2 --positions 3000 --out b.txt");
    sandbox.succeed("run e.toml --out r");
    sandbox.succeed("export r --out moves.csv");
    let size: Size = "2x2".parse().unwrap();
    let game = |board: &str| Game::from_board(size, board.parse::<engine::Board>().unwrap(), 0, 0);
    let book = sandbox.read("b.txt");
    let drawn = Vec::from_iter(book.lines().filter(|line| !line.starts_with('#')).map(game));
    assert!(drawn.iter().all(|game| game.legal_moves().len() > 1));
    let mut played =
        Vec::from_iter(read_csv(&sandbox, "moves.csv").iter().map(|it| game(&it["board"])));
    played.retain(|game| game.legal_moves().len() > 1);
    let mean_sum = |games: &[Game]| {
        games.iter().map(|it| f64::from(it.board().tile_sum())).sum::<f64>() / games.len() as f64
    };
    assert!((mean_sum(&drawn) / mean_sum(&played) - 1.0).abs() < 0.06);
}

#[test]
fn a_study_is_tuned_by_regret() {
    let sandbox = with_config(format!("{STUDY}{EXACT}sweep.evaluator.noise = [300, 0]"));
    let tuned = sandbox.succeed("tune e.toml");
    assert_contains(&tuned, "by regret");
    assert_contains(&tuned, "evaluator.noise = 0");
    sandbox.assert_refused("tune e.toml --objective score", "only by regret");
}

#[test]
fn figures_and_tables_show_the_error_against_the_budget_under_the_config_s_labels() {
    let sandbox = with_config(format!(
        "{STUDY}[agents.uct]\nkind = 'mcts'\nevaluator = {{ kind = 'exact', noise = 30 }}\n\
         sweep.budget.descents = [4, 16]\n\
         [figures.f]\nx = 'descents'\ny = 'error'\nagents.uct = 'Trees & co'"
    ));
    sandbox.succeed("run e.toml --out r");
    assert!(fs::read(sandbox.path("r/plots/f.pdf")).unwrap().starts_with(b"%PDF"));
    for name in ["bias", "agreement", "depth"] {
        assert!(sandbox.path(&format!("r/plots/{name}-vs-budget.svg")).exists(), "{name}");
    }
    let latex = sandbox.succeed("compare r --table study --format latex");
    assert_contains(&latex, r"Trees \& co");
    assert!(!latex.contains("uct"), "{latex}");

    // Records keep the names, and give the root of the mean square over positions.
    let json = sandbox.json("compare r --format json");
    let record = &json["agents"][0];
    let rows = games(&sandbox, "r").into_iter().filter(|row| record["agent"] == *row["agent"]);
    let square = |row: &Row| (number(row, "value") - number(row, "reference_value")).powi(2);
    let mut squares = HashMap::<String, Vec<f64>>::new();
    rows.for_each(|row| squares.entry(row["start"].clone()).or_default().push(square(&row)));
    let means = squares.values().map(|all| all.iter().sum::<f64>() / all.len() as f64);
    let expected = (means.sum::<f64>() / squares.len() as f64).sqrt();
    assert!((record["error"].as_f64().unwrap() - expected).abs() < 1e-6);
}

#[test]
fn a_label_that_would_make_two_agents_look_alike_is_left_out_of_tables() {
    let sandbox = with_config(
        "games = 2\nagents.first.kind = 'random'\nagents.second.kind = 'random'\n\
         agents.third.kind = 'random'\nfigures.f.agents = { first = 'Same', third = 'Own' }\n\
         figures.g.agents.second = 'Same'",
    );
    sandbox.succeed("run e.toml --out r");
    let table = sandbox.succeed("compare r --table score");
    let names = table.split_whitespace().filter(|it| it.starts_with(char::is_alphabetic));
    assert!(Vec::from_iter(names).ends_with(&["first", "second", "Own"]), "{table}");
}

#[test]
fn a_study_that_cannot_work_is_refused_before_any_game() {
    for (config, cause) in [
        ("size = '3x2'\nstudy.reference = 'optimal'\n", "e.toml:2: a study needs a `book`"),
        ("book = 'b.txt'\nstudy.reference = 'optimal'\n", "the study's reference"),
        (&format!("{STUDY}goal.moves = 5\n"), "has no `goal`"),
        (&format!("{STUDY}figures.f.x = 'time'\n"), "a study has no scores"),
        ("figures.f.y = 'bias'\n", "need a `study`"),
    ] {
        let sandbox = with_config(format!("{config}agents.a.kind = 'random'"));
        sandbox.assert_refused("run e.toml --out r", cause);
        assert!(!sandbox.path("r").exists());
    }
    let sandbox = with_config(format!("{STUDY}{EXACT}"));
    let failure = sandbox.messages("run e.toml --out r --set study.reference=random", 1);
    assert_contains(&failure, "a reference must value every move");
}
