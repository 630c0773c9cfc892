//! What the tests of runs share: small configs, and reading a result folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::{Sandbox, fixture};

pub(crate) type Row = BTreeMap<String, String>;

pub(crate) const TWO_AGENTS: &str =
    "games = 6\n[agents.random]\nkind = 'random'\n[agents.greedy]\nkind = 'greedy'\n";

/// Its second agent never finishes a move.
pub(crate) const ENDLESS: &str = "games = 2\n[agents.random]\nkind = 'random'\n\
                       [agents.slow]\nkind = 'flat'\nbudget.time = '60min'\n";

/// A sandbox that holds `config` as `e.toml`.
pub(crate) fn with_config(config: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::with("e.toml", config)
}

pub(crate) fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

pub(crate) fn read_csv(sandbox: &Sandbox, name: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(sandbox.path(name)).unwrap();
    reader.deserialize().collect::<Result<_, _>>().unwrap()
}

/// A folder's games without the clock's columns, having checked that every move was timed once.
pub(crate) fn games(sandbox: &Sandbox, folder: &str) -> Vec<Row> {
    let mut games = read_csv(sandbox, &format!("{folder}/games.csv"));
    let latency = read_csv(sandbox, &format!("{folder}/latency.csv"));
    assert_eq!(totals(&latency, "count"), totals(&games, "moves"));
    games.iter_mut().for_each(|row| row.retain(|column, _| !column.ends_with("_ns")));
    games
}

pub(crate) fn totals(rows: &[Row], column: &str) -> BTreeMap<String, f64> {
    let mut totals = BTreeMap::new();
    for row in rows {
        *totals.entry(row["agent"].clone()).or_default() += row[column].parse::<f64>().unwrap();
    }
    totals
}

pub(crate) fn manifest(sandbox: &Sandbox, folder: &str) -> serde_json::Value {
    serde_json::from_str(&sandbox.read(&format!("{folder}/manifest.json"))).unwrap()
}

pub(crate) fn edit_manifest(sandbox: &Sandbox, folder: &str, key: &str, value: serde_json::Value) {
    let mut manifest = manifest(sandbox, folder);
    manifest[key] = value;
    sandbox.write(&format!("{folder}/manifest.json"), manifest.to_string());
}

/// Every file under `folder`, by path.
pub(crate) fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match path.is_dir() {
            true => files.extend(contents(&path)),
            false => files.extend([(path.display().to_string(), fs::read(&path).unwrap())]),
        }
    }
    files
}

/// The whole rows that a running experiment has written.
pub(crate) fn rows_so_far(sandbox: &Sandbox, folder: &str) -> usize {
    let text = fs::read_to_string(sandbox.path(folder).join("games.csv")).unwrap_or_default();
    text.matches('\n').count().saturating_sub(1)
}

/// A sandbox that holds a copy of all that is in a folder of the fixtures.
pub(crate) fn with_fixture(name: &str) -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), fixture(name));
    for (path, bytes) in contents(folder.as_ref()) {
        sandbox.write(&path[folder.len() + 1..], bytes);
    }
    sandbox
}

/// Each position of a recorded game, as `lab replay --json` gives it.
pub(crate) fn replay(sandbox: &Sandbox, folder: &str, row: &Row) -> Vec<serde_json::Value> {
    sandbox.json_lines([
        "replay",
        folder,
        "--agent",
        &row["agent"],
        "--game",
        &row["game"],
        "--json",
    ])
}

#[track_caller]
pub(crate) fn assert_replays_to(sandbox: &Sandbox, folder: &str, row: &Row) {
    let positions = replay(sandbox, folder, row);
    let score: u64 = positions.iter().map(|position| position["reward"].as_u64().unwrap()).sum();
    assert_eq!(score.to_string(), row["score"]);
    assert_eq!(positions.last().unwrap()["board"], *row["final_board"]);
}
