//! The page of `--tree FILE.html` in Chromium: `cargo test --test cli in_browser -- --ignored`.

use serde_json::Value;

use crate::plotting::browser::Browser;
use crate::support::*;

fn open(agent: &str) -> (Value, Browser, Sandbox) {
    let sandbox = Sandbox::new();
    let flags = "--size 3x2 --board '2 4 ./. 8 2' --json --tree t.html --tree-nodes 10000";
    let line = sandbox.json(format!("analyze {flags} --agent {agent}"));
    let browser = Browser::open(&sandbox.path("t.html"), 1200);
    (line, browser, sandbox)
}

#[test]
#[ignore = "needs chromium"]
fn ten_thousand_nodes_fold_open_with_mouse_and_keys() {
    let (line, mut browser, _files) = open("mcts:preset=alphazero,budget.descents=12000");
    let shown = "[...document.querySelectorAll('.row')].filter(it => it.checkVisibility()).length";
    let moves = line["moves"].as_array().unwrap().iter().filter(|it| it["visits"].is_u64()).count();
    assert_eq!(browser.evaluate("document.querySelectorAll('.row').length"), 10_000);
    assert_eq!(browser.evaluate(shown), 1 + moves);

    let first_move = "main > .node > .node > summary";
    let row = browser.texts(first_move).remove(0);
    for part in [line["best"].as_str().unwrap(), "visits", "value", "exact", "error", "prior"] {
        assert!(row.contains(part), "{row} lacks {part}");
    }
    browser.click(first_move);
    let opened = browser.evaluate(shown).as_u64().unwrap();
    assert!(opened > 1 + moves as u64);
    browser.press("Tab");
    browser.press("Enter");
    assert!(browser.evaluate(shown).as_u64().unwrap() > opened);
    browser.click(first_move);
    assert_eq!(browser.evaluate(shown), 1 + moves);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn exact_values_have_no_error_and_other_units_are_not_subtracted() {
    let (_, mut browser, _files) = open("mcts:evaluator.kind=exact,budget.descents=20");
    let errors = browser.texts(".row span:not(.board)");
    let errors = Vec::from_iter(errors.iter().filter_map(|it| it.strip_prefix("error")));
    let is_nothing = |error: &&str| error.replace('−', "-").parse::<f64>().unwrap().abs() < 1e-3;
    assert!(errors.len() > 50 && errors.iter().all(is_nothing), "{errors:?}");

    let (_, mut browser, _files) = open("mcts:evaluator.kind=heuristic,budget.descents=20");
    let page = browser.texts("main").remove(0);
    assert!(page.contains("exact points") && !page.contains("error"));
}
