//! Configs as people save them, and the limits that the command line checks.

use crate::support::*;

#[test]
fn configs_from_windows_editors_read_like_clean_ones() {
    let text = "# Café\r\n[agents.'é']\r\nkind = 'flat'\r\nsweep.budget.time = ['500µs']\r\n";
    let marked = format!("\u{feff}{text}");
    let sandbox = with_config(Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)));
    let line = "run e.toml --dry-run --set agents.é.kind=external --set agents.é.command=[x]";
    assert_contains(&sandbox.succeed(line), " é[budget.time=500us]\n");
    let legacy = with_config(Vec::from_iter(text.chars().map(|character| character as u8)));
    legacy.assert_refused("run e.toml", "line 1 is not UTF-8; save the file");
}

#[test]
fn limits_are_refused_at_once() {
    let sandbox = with_config("[agents.uct]\nkind = 'mcts'\nmax_nodes = 1_000_000_000");
    sandbox.assert_refused("run e.toml --threads 1024", "to play 1,024 games at once");
    sandbox.assert_refused("run e.toml --threads 1025", "1..=1024");
    sandbox.assert_refused("run e.toml --threads 0", "1..=1024");
    sandbox.write("e.toml", "#".repeat(2 << 20));
    sandbox.assert_refused("run e.toml", "1 MiB");
}
