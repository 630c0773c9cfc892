//! Files of games that the lab did not write.

use serde_json::json;

use crate::support::*;

const MONITOR: &str = "#{\"t_start\": 1700000000.5, \"env_id\": \"Game-v0\"}\nr,l,t\r\n";

#[test]
fn files_without_agents_are_named_after_themselves_or_their_folders() {
    let sandbox = Sandbox::new();
    let files = ["random.csv", "ppo/log.csv", "dqn/log.csv", "a/x/log.csv", "b/x/log.csv"];
    files.iter().for_each(|file| sandbox.write(file, "Score\nepisode,score\n1,1040\n2,760\n"));
    let comparison = compared(&sandbox, &files.join(" "));
    let names = json!(["random", "ppo", "dqn", "a/x/log.csv", "b/x/log.csv"]);
    assert_eq!(column(&comparison, "agent"), names);
    assert_eq!(comparison["agents"][0]["mean"], 900.0);
    assert_eq!(comparison["notes"].to_string().matches("no agent column").count(), 1);
}

#[test]
fn exponents_are_read_as_tiles() {
    let sandbox = Sandbox::new();
    // In the second, each value is also a tile, but not one that gives such a score.
    for (rows, rate) in [("a,1040,7\na,760,6\na,3100,8\na,1,7", 0.25), ("a,3100,8\na,2900,8", 1.0)]
    {
        sandbox.write("g.csv", format!("agent,score,max_tile\n{rows}\n"));
        let comparison = compared(&sandbox, "g.csv");
        assert_eq!(comparison["agents"][0]["reach_256"], rate);
        assert_contains(&comparison["notes"].to_string(), "read as exponents");
    }
    sandbox.write("g.csv", "agent,score,max_tile\na,60,16\na,28,8\n");
    assert_eq!(compared(&sandbox, "g.csv")["agents"][0]["reach_16"], 0.5);
}

#[test]
fn an_optional_column_never_blocks_the_scores() {
    let sandbox = with_games("agent,score\na,10\na,30\n");
    let clean = compared(&sandbox, "g.csv");
    for (name, [first, second], reason) in [
        ("max_tile", ["1024", "2000"], "g.csv:3: max_tile `2000` is not a tile"),
        ("max_tile", ["7", "2048"], "g.csv:2: max_tile `7` is not a tile"),
        ("moves", ["5", "-3"], "moves `-3` is not a whole number"),
        ("moves,moves", ["5,6", "7,8"], "two columns are named `moves`"),
        ("success", ["1", "0.5"], "success `0.5` is neither 0 nor 1"),
        ("start", ["2024-01-02", "2024-01-03"], "start `2024-01-02` is not a number"),
        ("game", ["2048-v0", "2048-v0"], "game `2048-v0` is not a number"),
        ("final_board", ["0x0000000000000011", "lost"], "final_board `lost` is not a board"),
    ] {
        sandbox.write("g.csv", format!("agent,score,{name}\na,10,{first}\na,30,{second}\n"));
        let comparison = compared(&sandbox, "g.csv");
        assert_eq!(comparison["agents"], clean["agents"], "{name}");
        assert_contains(&comparison["notes"].to_string(), reason);
    }
}

#[test]
fn episode_logs_are_read_by_naming_their_columns() {
    let sandbox = Sandbox::new();
    let rllib = "done,env_runners/episode_return_mean,hist_stats/episode_lengths\n\
                 False,nan,[]\nFalse,100.0,\"[5, 6]\"\nTrue,300.0,\"[5, 6, 7]\"\n";
    for (content, name, note) in [
        (&*format!("{MONITOR}100.0,5,0.1\r\n{MONITOR}300.0,7,0.2\r\n"), "r", "one agent"),
        ("Wall time,Step,Value\n1.7e9,5,100\n1.7e9,12,300\n", "Value", "one agent"),
        ("score,episodic_return\n1,[100.]\n1,[300.]\n", "episodic_return", "one agent"),
        (rllib, "env_runners/episode_return_mean", "each file or seed counts once"),
        (rllib, "env_runners/episode_return_mean", "Left out: 1 row with no score"),
    ] {
        sandbox.write("log.csv", content);
        let comparison = compared(&sandbox, &format!("log.csv --column score={name}"));
        assert_eq!(
            [column(&comparison, "games"), column(&comparison, "mean")],
            [json!([2]), json!([200.0])]
        );
        assert_contains(&comparison["notes"].to_string(), note);
        assert_eq!(comparison["agents"][0]["mean_low"].is_null(), content == rllib);
    }
}

#[test]
fn a_named_column_applies_to_the_files_that_have_it() {
    let sandbox = Sandbox::with("monitor.csv", format!("{MONITOR}100.0,5,0.1\n"));
    sandbox.write("g.csv", "agent,score,moves,regret\nflat,7,9,1\n");
    let names = "--column score=r --column moves=l --column regret=";
    let comparison = compared(&sandbox, &format!("monitor.csv g.csv {names}"));
    assert_eq!(column(&comparison, "moves_per_game"), json!([5.0, 9.0]));
    assert_eq!(column(&comparison, "regret"), json!([null, null]));

    sandbox.assert_refused("compare monitor.csv", "score=NAME; line 2 has `r`, `l`");
    for (renaming, message) in [
        ("score=regert", "no file has a column `regert`\n  help: did you mean `regret`"),
        ("r=score", "the lab reads no column `r`"),
        ("score", "score=r"),
    ] {
        sandbox.assert_refused(["compare", "g.csv", "--column", renaming], message);
    }
}

#[test]
fn very_many_columns_are_read_or_refused_at_a_stated_limit() {
    let sandbox = Sandbox::new();
    let write = |prefix: &str, count| {
        let names = String::from_iter((0..count).map(|index| format!("{prefix}{index},")));
        sandbox.write("g.csv", format!("{names}agent,score\n{}a,7\n", "1,".repeat(count)));
    };
    for (prefix, count) in [("extra", 100_000), ("param.p", 1000)] {
        write(prefix, count);
        assert_eq!(column(&compared(&sandbox, "g.csv"), "mean"), json!([7.0]));
    }
    write("param.p", 100_000);
    sandbox.assert_refused("compare g.csv", "more than 1,000 `param.` columns");
}

#[test]
#[cfg(unix)]
fn escape_characters_never_reach_the_terminal() {
    let rows = "a\x1b,1,\x1b1,x,t\x1b\nb\x1b,2,\x1b1,1,u\x1b\n";
    let sandbox =
        Sandbox::with("\x1b.csv", format!("agent,score,param.budget.\x1b,moves,table\n{rows}"));
    sandbox.write("bad\x1b.csv", "\x1bx,y\n1,2\n");
    for args in [
        &["\x1b.csv"][..],
        &["\x1b.csv", "--by", "budget.\x1b", "--format", "markdown"],
        &["\x1b.csv", "--table", "by", "--columns", "\x1b"],
        &["\x1b.csv", "--baseline", "\x1b"],
        &["bad\x1b.csv"],
        &["absent\x1b.csv"],
    ] {
        let output = sandbox.command([&["compare"], args].concat()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("u{1b}") && !text.contains('\x1b'), "{args:?}: {text:?}");
    }
}

#[test]
fn a_chart_exported_with_a_column_for_each_agent_gives_each_its_games() {
    let [tree, flat] = ["method: tree; eval/final score", "method: flat; eval/final score"];
    let rows = "\"1\",\"5200\",\"3100\"\n\"2\",\"7400\",\"\"\n\"3\",\"6000\",\"2500\"\n";
    let sandbox = with_games(format!("\"global step\",\"{tree}\",\"{flat}\"\n{rows}"));
    sandbox.assert_refused("compare g.csv", &format!("has `{tree}`, `{flat}`"));
    let [first, second] = [tree, flat].map(|heading| format!("--column 'score={heading}'"));
    assert_eq!(column(&compared(&sandbox, &format!("g.csv {first}")), "mean"), json!([6200.0]));
    let comparison = compared(&sandbox, &format!("g.csv {first} {second}"));
    assert_eq!(column(&comparison, "agent"), json!([tree, flat]));
    assert_eq!(column(&comparison, "mean"), json!([6200.0, 2800.0]));
}

#[test]
fn a_list_of_scores_needs_no_header_and_never_loses_its_first_game() {
    let sandbox = Sandbox::with("g.txt", "1200\n860\n2440\n1016\n1484\n");
    let agent = &compared(&sandbox, "g.txt")["agents"][0];
    assert_eq!([&agent["games"], &agent["mean"]], [&json!(5), &json!(1400.0)]);
    for (content, message) in [
        ("uct,1200\nuct,860\n", "add a first line that names the columns"),
        ("0,1200\n1,860\n", "add a first line that names the columns"),
        ("0\n1200\n860\n", "score=NAME; line 1 has `0`"),
        ("1.200\n860\n", "g.txt:1: score `1.200` could mean 1.2 or 1200"),
    ] {
        sandbox.write("g.txt", content);
        sandbox.assert_refused("compare g.txt", message);
    }
}
