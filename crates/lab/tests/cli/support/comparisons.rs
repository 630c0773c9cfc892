//! What the tests of comparisons share: files of games, and reading the JSON of `lab compare`.

use serde_json::Value;

use super::Sandbox;

pub(crate) const AWKWARD_NAMES: &str =
    "agent,score\n树搜索,1\n<b>&,2\n'=1+1,3\n_%$x$,4\n\"a|b\x1b[31m\",5\n";

pub(crate) fn compared(sandbox: &Sandbox, args: &str) -> Value {
    sandbox.json(format!("compare --format json {args}"))
}

/// A sandbox that holds `csv` as g.csv.
pub(crate) fn with_games(csv: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::with("g.csv", csv)
}

#[track_caller]
pub(crate) fn assert_figures(agent: &Value, expected: &[(&str, f64)]) {
    for (field, expected) in expected {
        let actual = agent[field].as_f64().unwrap();
        assert!((actual / expected - 1.0).abs() < 1e-6, "{field}: {actual}");
    }
}

/// One field of every agent.
pub(crate) fn column(comparison: &Value, field: &str) -> Value {
    comparison["agents"].as_array().unwrap().iter().map(|agent| agent[field].clone()).collect()
}

/// A sweep of 10 by 5 by 4 variants, with three games each.
pub(crate) fn large_sweep() -> String {
    let mut csv = String::from(
        "agent,score,max_tile,moves,think_ns,param.exploration,param.budget.time,param.backup\n",
    );
    for row in 0..600 {
        let (exploration, time) = (f64::from(row / 60 + 1) / 10.0, 1 << (row / 12 % 5));
        let backup = ["mean", "max", "power", "soft"][row as usize / 3 % 4];
        csv += &format!(
            "\"uct[exploration={exploration},budget.time={time}ms,backup={backup}]\",{},{},1000,{},\
             {exploration},{time}ms,{backup}\n",
            20_000 + row * 7919 % 90_000,
            1024 << (row % 4),
            time * 1_000_000_000_u64,
        );
    }
    csv
}
