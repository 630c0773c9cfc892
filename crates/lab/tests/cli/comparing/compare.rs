//! `lab compare`: its figures, its verdicts and its formats.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::*;

/// The stored intervals and p-values agree with SciPy's.
#[test]
fn a_result_folder_gives_every_figure_in_the_stored_formats() {
    let from_csv = |text: &str| -> Value {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let columns = reader.headers().unwrap().clone();
        let cell = |text: &str| text.parse::<f64>().map_or(text.into(), Value::from);
        let row =
            |row: csv::StringRecord| Value::from_iter(columns.iter().zip(row.iter().map(cell)));
        reader.records().map(|it| row(it.unwrap())).collect()
    };
    let sandbox = with_fixture("analysis");
    for format in ["csv", "json"] {
        let summary = sandbox.succeed(format!("compare run --baseline random --format {format}"));
        let stored = sandbox.read(&format!("summary.{format}"));
        let read =
            |text: &str| if format == "csv" { from_csv(text) } else { text.parse().unwrap() };
        assert_has_all_of(&read(&summary), &read(&stored));
    }
}

#[test]
fn verdicts_are_stated_plainly() {
    let rows = [("base", 100), ("close", 105), ("far", 900), ("poor", 0)].map(|(name, level)| {
        [0, 10, 20, 30].map(|luck| format!("{name},{}\n", level + luck)).concat()
    });
    let sandbox = with_games(format!("agent,score\n{}single,500\n", rows.concat()));
    let comparison = compared(&sandbox, "g.csv");
    let open = "not established";
    assert_eq!(column(&comparison, "verdict"), json!([null, open, "better", "worse", open]));
    assert_eq!(column(&comparison, "games_to_settle"), json!([null, 130, null, null, null]));

    let table = sandbox.succeed("compare g.csv");
    assert_contains(&table, "far has the highest mean score: 915 ± 21 over 4 games.");
    assert_contains(&table, "between close and base is not established: about 130 games each");
    assert_contains(&table, "single and base is not established: a test needs at least two games");
    assert_contains(&table, "With fewer than 30 games");
}

#[test]
fn the_baseline_can_be_chosen() {
    let sandbox = with_games("agent,score\nrandom,1\ngreedy,3\n");
    let comparison = compared(&sandbox, "g.csv --baseline greedy");
    assert_eq!(column(&comparison, "difference"), json!([-2.0, null]));
    sandbox.assert_refused("compare g.csv --baseline gredy", "did you mean `greedy`");
}

#[test]
fn regret_ranks_and_decides_where_it_is_known() {
    let sandbox = with_fixture("analysis");
    let comparison = compared(&sandbox, "solved");
    assert_eq!(column(&comparison, "regret"), json!([0.0, 50.0, 200.0]));
    assert_eq!(column(&comparison, "difference"), json!([-200.0, -150.0, null]));
    assert_eq!(column(&comparison, "verdict"), json!(["better", "better", null]));
    assert_eq!(column(&comparison, "chance_of_beating"), json!([1.0, 1.0, null]));
    assert_eq!(column(&comparison, "score_plus_regret"), json!([320.0, 410.0, 600.0]));
    let table = sandbox.succeed("compare solved");
    assert_contains(&table, "score + regret  optimal score");
    assert_contains(&table, "480.3");
}

#[test]
fn names_stay_text_in_every_format() {
    let sandbox = with_games(AWKWARD_NAMES);
    let names = json!(["树搜索", "<b>&", "=1+1", "_%$x$", "a|b\x1b[31m"]);
    assert_eq!(column(&compared(&sandbox, "g.csv"), "agent"), names);
    for (format, parts) in [
        ("table", ["\n=1+1 ", r"a|b\u{1b}[31m"]),
        ("csv", ["\n'=1+1,", "\n<b>&,"]),
        ("markdown", [r"| \<b\>\& |", r"| a\|b"]),
        ("latex", [r"\textless{}b\textgreater{}\& &", r"\_\%\$x\$ &"]),
    ] {
        let output = sandbox.succeed(["compare", "g.csv", "--format", format]);
        parts.into_iter().chain(["树搜索"]).for_each(|part| assert_contains(&output, part));
    }
}

#[test]
fn a_large_sweep_fits_a_terminal() {
    let sandbox = with_games(large_sweep());
    let table = sandbox.succeed("compare g.csv");
    assert!(table.lines().all(|line| line.width() <= 100), "{table}");
    assert_eq!(table.split("\n\n").next().unwrap().matches("\nuct[").count(), 200);
    assert!(table.lines().count() < 500);
    assert_contains(&table, "and 180 more");
    assert_contains(&sandbox.succeed("compare g.csv --format latex"), r"\endhead");
}
