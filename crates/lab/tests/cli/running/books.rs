//! Games that start from a book, end at a goal, or go on to 65536.

use std::fs;

use engine::{Board, Size};

use crate::support::*;

/// The last dies at once or soon, whatever is played.
const BOOK: [&str; 3] = [
    "64 32 16 8/. . . ./. . . ./. . . 2",
    "2 . . ./. 64 . ./. . 64 ./. . . .",
    "16 8 16 8/8 32 4 16/16 4 32 8/4 16 8 .",
];

#[test]
fn games_take_a_books_positions_in_turn_and_end_at_the_goal() {
    let sandbox = with_config(format!("book = 'book.txt'\ngoal.tile_sum = 280\n{TWO_AGENTS}"));
    sandbox.write("book.txt", BOOK.join("\n"));
    sandbox.succeed("run e.toml --out whole");
    let rows = games(&sandbox, "whole");
    for row in &rows {
        assert_eq!(row["start"], rows[row["game"].parse::<usize>().unwrap() % 3]["start"]);
        let last = Board::parse(&row["final_board"], Size::STANDARD).unwrap();
        match row["success"].as_str() {
            "1" => assert!((280..=282).contains(&last.tile_sum())),
            _ => assert!(last.tile_sum() < 280 && last.is_game_over(Size::STANDARD)),
        }
    }
    assert!((1.0..12.0).contains(&totals(&rows, "success").into_values().sum::<f64>()));

    for line in ["--games 2 --shard 0/2 --out a", "--shard 0/2 --out a", "--shard 1/2 --out b"] {
        sandbox.succeed(format!("run e.toml {line}"));
    }
    sandbox.succeed("merge a b --out m");
    assert_eq!(games(&sandbox, "m"), rows);

    sandbox.write("book.txt", BOOK.join("\r\n").replace('.', "0"));
    assert_contains(&sandbox.messages("run e.toml --out m", 0), "already complete");
    sandbox.write("book.txt", [BOOK[1], BOOK[0], BOOK[2]].join("\n"));
    sandbox.assert_refused("run e.toml --out m", "`book` was");
    let own_games = "run e.toml --out m --fresh --set book=m/games.csv";
    sandbox.assert_refused(own_games, "it is the book");

    fs::remove_file(sandbox.path("book.txt")).unwrap();
    let start =
        Board::parse(BOOK[rows[4]["start"].parse::<usize>().unwrap()], Size::STANDARD).unwrap();
    assert_eq!(replay(&sandbox, "m", &rows[4])[0]["board"], start.to_string());
    assert_replays_to(&sandbox, "m", &rows[4]);
}

#[test]
fn two_32768s_merge_unless_the_config_says_otherwise() {
    let sandbox = with_config(
        "games = 2\nbook = 'book.txt'\ngoal.moves = 5\n[agents.g]\nkind = 'greedy'\nevaluator.kind = 'zero'",
    );
    sandbox.write("book.txt", "32768 32768 . ./. . . ./. . . ./. . . 2");
    for (largest, setting, score) in
        [("32768", "--set largest_tile=32768", 0), ("65536", "", 65536)]
    {
        sandbox.succeed(format!("run e.toml {setting} --out {largest}"));
        for row in games(&sandbox, largest) {
            assert_eq!(row["max_tile"], largest);
            assert!((score..score + 100).contains(&row["score"].parse::<u64>().unwrap()));
            assert_eq!(row["final_board"].contains("65536"), score > 0);
            assert_replays_to(&sandbox, largest, &row);
        }
    }

    let play_on = "run e.toml --set book=65536/games.csv --out on";
    let capped = format!("{play_on} --set largest_tile=32768");
    sandbox.assert_refused(&capped, "`65536` is above 32768");
    sandbox.succeed(play_on);
    for row in &games(&sandbox, "on") {
        let before = &games(&sandbox, "65536")[row["start"].parse::<usize>().unwrap()];
        assert_eq!(replay(&sandbox, "on", row)[0]["board"], before["final_board"]);
        assert_replays_to(&sandbox, "on", row);
    }
}

#[test]
fn fewer_games_than_positions_sample_the_whole_book_by_their_seed() {
    let sandbox =
        with_config("games = 40\nbook = 'b.txt'\ngoal.moves = 1\nagents.a.kind = 'random'");
    sandbox.succeed("book --agent random --tile-sum 60 --positions 200 --out b.txt");
    let [one, two] = [1, 2].map(|seed| {
        sandbox.succeed(format!("run e.toml --seed {seed} --out {seed}"));
        let rows = games(&sandbox, &seed.to_string());
        Vec::from_iter(rows.iter().map(|row| row["start"].parse::<u32>().unwrap()))
    });
    assert_ne!(one, two);
    assert!((12..=28).contains(&one.iter().filter(|&&start| start >= 100).count()), "{one:?}");
}

#[test]
fn positions_of_another_size_are_refused() {
    let sandbox = with_config("games = 1\nagents.a.kind = 'random'");
    sandbox.succeed("book --agent random --size 3x3 --tile-sum 20 --positions 3 --out b.txt");
    sandbox.succeed("run e.toml --set size=4x3 --set goal.moves=9 --out small");
    for (line, cause) in [
        ("run e.toml --set book=b.txt", "b.txt, line 1: the file holds 3x3 positions"),
        ("analyze --boards b.txt", "holds 3x3 positions, but the size is 4x4"),
        ("run e.toml --set book=small/games.csv", "line 2: the file holds 4x3 positions"),
    ] {
        sandbox.assert_refused(line, cause);
    }
}
