//! Which tiles the tables show, and one table with the columns that a user picks.

use unicode_width::UnicodeWidthStr;

use super::like_with_like::budgets;
use crate::support::*;

#[test]
fn the_largest_tile_is_shown_however_rare() {
    let common = "a,1,2048\na,1,4096\na,1,8192\na,1,16384\n".repeat(100);
    let sandbox = with_games(format!("agent,score,max_tile\n{common}a,9,65536\n"));
    let table = sandbox.succeed("compare g.csv --table tiles --format markdown");
    assert_contains(&table, "| agent | 2048 | 8192 | 16384 | 65536 |");
    assert_contains(&table, "| 0.2% (0-2) |");
}

#[test]
fn one_table_has_the_columns_that_are_picked() {
    let sandbox = with_games(budgets());
    let pick = "compare g.csv --table score --columns";
    let latex = sandbox.succeed(format!("{pick} mean,Games,tiles.256 --format latex"));
    assert_eq!(latex.matches(r"\begin{tabular*}").count(), 1);
    assert_contains(&latex, r"agent & mean & games & \shortstack[r]{reach\\256} \\");
    assert_contains(&latex, r"& 2,010 $\pm$ 25 & 3 & 100\% (43-100) \\");
    assert_contains(&latex, r"\fill}}p{");

    sandbox.assert_refused(format!("{pick} mode"), "it has games, mean, median, iqm");
    sandbox.assert_refused("compare g.csv --table time", "they give score, tiles");
    sandbox.assert_refused(format!("{pick} mean --format csv"), "--format table");
}

#[test]
fn each_budget_of_an_agent_keeps_its_own_cells() {
    let sandbox = with_games(budgets());
    let pick = "compare g.csv --format markdown --table";
    let table = sandbox.succeed(format!("{pick} results --columns budget,mean-score"));
    for row in ["| uct | 30 | 1,010 ", "| uct | 300 | 4,010 "] {
        assert_contains(&table, row);
    }
    sandbox.assert_refused(format!("{pick} by --columns results.verdict"), "different rows");
}

#[test]
fn a_table_too_wide_is_set_in_blocks() {
    let rows = (0..48).map(|row| format!("{}[{}],{},{}\n", row % 2, row / 4, row * 7919, row / 4));
    let sandbox =
        with_games(format!("agent,score,param.budget.steps\n{}", String::from_iter(rows)));
    let table = sandbox.succeed("compare g.csv --table by");
    assert!(table.lines().all(|line| line.width() <= 100), "{table}");
    assert_eq!(table.matches('±').count(), 24);
    let latex = sandbox.succeed("compare g.csv --table by --format latex");
    assert_eq!([r"\begin{tabular*}", r"\pm"].map(|part| latex.matches(part).count()), [3, 24]);
}

#[test]
fn a_run_of_twelve_variants_ends_with_one_table_at_equal_budgets() {
    let sandbox = with_config(
        "games = 30\nsize = '3x2'\n[agents.mcts]\nkind = 'mcts'\nevaluator.kind = 'zero'\n\
         sweep.selection = ['ucb1', 'puct', 'thompson']\nsweep.budget.simulations = [4, 8, 16, 32]",
    );
    let output = sandbox.command("run e.toml").output().unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert!(text.lines().count() <= 50, "{text}");
    assert_eq!(text.lines().filter(|line| line.starts_with('─')).count(), 1);
    for part in ["has the lowest mean regret", "at the same budget.simulations", "A move took"] {
        assert_contains(&text, part);
    }
    assert_contains(&sandbox.succeed("run e.toml --format table"), "Search effort");
}
