//! Result files as other programs save them, and as unfinished runs leave them.

use serde_json::json;

use crate::support::*;

const CLEAN: &str = "agent,game,score,max_tile,think_ns,moves,tree_depth\n\
                     500µs,0,1200,128,1230000000,100,4.5\n\
                     500µs,1,36020,2048,2000,1800,\n";

#[test]
fn saved_files_read_like_clean_ones() {
    let sandbox = Sandbox::new();
    let read = |content: &[u8]| {
        sandbox.write("g.csv", content);
        compared(&sandbox, "g.csv")["agents"].take()
    };
    let clean = read(CLEAN.as_bytes());
    let unicode_text = format!("\u{feff}{}", CLEAN.replace(',', "\t").replace('\n', "\r\n"));
    let saved: [&[u8]; _] = [
        &unicode_text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        // Excel in German, with a title.
        "sep=;\r\nagent score table;;\r\n;;\r\nAgent;Game;SCORE;Max Tile;think_ns;moves;tree_depth\r\n\
          500µs;0;1.200;128;1,23E+09;100;4,5\r\n;;;;;;\r\n500µs;1;36.020;2.048;2.000;1.800\r\n".as_bytes(),
        // Excel in English, with thousands separators and no last line end.
        "\u{feff}agent,game,score,max_tile,think_ns,moves,tree_depth\n\
         500µs,0,\"1,200\",128,1.23E+09,100,4.50\n500µs,1,\"36,020\",2048,2000,1800,"
            .as_bytes(),
        // pandas, with an index, another order and a column added.
        ",score,note,agent,moves,think_ns,max_tile,tree_depth\n\
         0,1200.0,\"a,\nb\",500µs,100,1230000000.0,128.0,4.5\n1,36020.0,,500µs,1800,2000,2048,NaN\n"
            .as_bytes(),
        // R's write.table.
        "\"agent\" \"score\" \"max_tile\" \"think_ns\" \"moves\" \"tree_depth\"\n\
         \"1\" \"500µs\" 1200 128 1.23e+09 100 4.5\n\"2\" \"500µs\" 36020 2048 2000 1800 NA\n"
            .as_bytes(),
    ];
    for content in saved {
        assert_eq!(read(content), clean, "{}", String::from_utf8_lossy(content));
    }
}

#[test]
fn a_row_of_totals_and_an_unbreakable_space_make_no_new_agents() {
    let sandbox = with_games("agent,score\nmy uct,10\nmy\u{a0}uct,30\nsum,5\nTotal,45\n");
    let comparison = compared(&sandbox, "g.csv");
    assert_eq!(column(&comparison, "mean"), json!([20.0, 5.0]));
    assert_contains(&comparison["notes"].to_string(), "Line 5 is left out");
}

#[test]
fn latency_is_read_as_leniently_and_checked_against_the_moves() {
    let sandbox = Sandbox::with("run/games.csv", CLEAN);
    sandbox.write(
        "run/latency.csv",
        "Count;Agent;Value ns\r\n1.899;500µs;1,5E+03\r\n1;500µs;9000\r\n",
    );
    let comparison = compared(&sandbox, "run");
    assert_eq!(column(&comparison, "latency_p50_ns"), json!([1500.0]));
    assert!(!comparison["notes"].to_string().contains("the same moves"));
    sandbox.write("run/latency.csv", "agent,value_ns,count\n500µs,1500,7\n");
    assert_contains(&sandbox.succeed("compare run"), "does not count the same moves");
}

#[test]
fn what_a_spreadsheet_lost_is_pointed_out() {
    let sandbox = Sandbox::with(
        "run/games.csv",
        CLEAN.replace("1230000000", "1.23E+09").replace("2048", "#N/A"),
    );
    sandbox.write("run/manifest.json", r#"{"format_version":1,"complete":true,"games":5}"#);
    let messages = sandbox.messages("compare run --format csv", 0);
    assert_contains(&messages, "games.csv:2: think_ns `1.23E+09` looks rounded");
    assert_contains(&messages, "Some games have no max_tile");
    assert_contains(&messages, "The manifest lists 5 games for each agent");
}

#[test]
fn doubtful_files_are_refused_with_the_line_and_the_cause() {
    let sandbox = Sandbox::new();
    for (content, message) in [
        ("", "g.csv: the file is empty"),
        ("agent,score\n", "holds no games"),
        ("agent,points\na,1\n", "no header has a column named `score`"),
        ("agent,score,Score\na,1,2\n", "g.csv:1: two columns are named `score`"),
        ("title\nagent,score\n\na,1\n\na,lots\n", "g.csv:6: score `lots` is not a number"),
        ("agent,score\na,inf\n", "g.csv:2: score `inf` is not a number"),
        ("agent,score\na,1e300\n", "beyond the limit"),
        ("agent,score\na,NA\n", "g.csv:2: the row has no score"),
        ("agent,score\n,4\n", "g.csv:2: the row has no agent"),
        ("agent;score\na;1.234\n", "g.csv:2: score `1.234` could mean 1.234 or 1234"),
        ("agent,score\na,12,5\n", "g.csv:2: the header has 2 cells, but this row has 3"),
        ("agent,score\n\"a,1\nb,2\n", "g.csv:2: the header has 2 cells, but this row has 1"),
        ("agent,score,kind\na,1200,flat\na,12", "g.csv:3: the header has 3 cells"),
        (
            "agent,game,score\na,0,1\nagent,game,score\na,0,2\n",
            "g.csv:4: game 0 of `a` is already on line 2",
        ),
        (
            "agent,score,size\na,1,4x4\na,1,3x3\n",
            "g.csv:3: size `3x3` differs from `4x4` on line 2",
        ),
    ] {
        sandbox.write("g.csv", content);
        sandbox.assert_refused("compare g.csv", message);
    }
    sandbox.assert_refused("compare absent", "cannot read absent");
}

#[test]
fn agents_of_one_name_are_kept_apart() {
    let sandbox = Sandbox::with("old/games.csv", "agent,score\nuct,1\nflat,2\n");
    sandbox.write("new.csv", "agent,score\nuct,3\nuct (old),4\n");
    let comparison = compared(&sandbox, "old new.csv");
    let names = json!(["uct (old) (old)", "flat", "uct (new)", "uct (old)"]);
    assert_eq!(column(&comparison, "agent"), names);
    assert_eq!(column(&comparison, "mean"), json!([1.0, 2.0, 3.0, 4.0]));
    sandbox.assert_refused("compare old ./old/games.csv", "given twice");
}

#[test]
fn a_partial_run_keeps_only_games_that_overtook_none() {
    let shard = json!({ "index": 1, "count": 3 });
    let manifest = json!({ "format_version": 1, "complete": false, "games": 30, "shard": shard });
    let sandbox = Sandbox::with("run/manifest.json", manifest.to_string());
    sandbox.write("run/games.csv", "agent,game,score\na,4,300\na,10,1\nb,4,1\na,1,100\na,7,12");
    let comparison = compared(&sandbox, "run");
    assert_eq!(column(&comparison, "mean"), json!([200.0]));
    assert_eq!(column(&comparison, "partial"), json!([true]));
    let notes = comparison["notes"].to_string();
    assert_contains(&notes, "at most 2 of 10 games. Left out: 2 games");
    assert_contains(&notes, "only shard 1/3");
    assert_contains(&sandbox.succeed("compare run/games.csv"), "(partial run)");
    sandbox.succeed("plot run --format svg");
    assert_contains(&sandbox.read("run/plots/mean-score.svg"), "partial.");
}

#[test]
fn a_newer_or_damaged_manifest_is_refused() {
    let sandbox =
        Sandbox::with("run/games.csv", std::fs::read(fixture("analysis/run/games.csv")).unwrap());
    for (manifest, message) in [
        (r#"{"format_version":99,"complete":"changed"}"#, "format version 99 is newer"),
        (r#"{"format_version":1,"comp"#, "manifest.json: EOF"),
    ] {
        sandbox.write("run/manifest.json", manifest);
        sandbox.assert_refused("compare run", message);
    }
}
