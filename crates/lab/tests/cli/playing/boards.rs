//! Boards as people and programs write them, for `--board` and `--boards`.

use super::play::record;
use crate::support::*;

/// `8 8 2 ./4 . . ./. . . ./. . . 2`
const BOARD: &str = "0x1000000000020133";
const PRINTED: [&str; 8] = [
    "  8  8  2  0\n  4  0  0  0\n  0  0  0  0\n  0  0  0  2\n",
    "+---------+\n| 8 8 2 0|\n| 4 0 0 0|\n| 0 0 0 0|\n| 0 0 0 2|\n+---------+\n",
    "-----\n|8|8|2| |\n-----\n|4| | | |\n-----\n| | | | |\n-----\n| | | |2|\n-----\n",
    "[8,8,2,0,4,0,0,0,0,0,0,0,0,0,0,2]\n",
    "[[8 8 2 0]\n [4 0 0 0]\n [0 0 0 0]\n [0 0 0 2]]\n",
    "array([[8, 8, 2, 0],\n  [4, 0, 0, 0],\n  [0, 0, 0, 0],\n  [0, 0, 0, 2]], dtype=int32)\n",
    "[\n [8,8,2,0],\n [4,0,0,0],\n [0,0,0,0],\n [0,0,0,2]\n]\n",
    "8,8,2,0\n4,0,0,0\n0,0,0,0\n0,0,0,2\n",
];

fn boards(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let lines = sandbox.json_lines([&["analyze", "--json"], args].concat());
    lines.iter().map(|line| line["board"].as_str().unwrap().to_owned()).collect()
}

fn boards_in(sandbox: &Sandbox, text: &str) -> Vec<String> {
    sandbox.write("boards.txt", text);
    boards(sandbox, &["--boards=boards.txt"])
}

#[test]
fn printed_boards_are_read_alone_and_many_to_a_file() {
    let sandbox = Sandbox::new();
    for text in PRINTED {
        assert_eq!(boards(&sandbox, &["--board", text]), [BOARD], "{text}");
        assert_eq!(boards_in(&sandbox, text), [BOARD], "{text}");
    }
    for gap in ["", "\n", "# next\n"] {
        assert_eq!(boards_in(&sandbox, &PRINTED.join(gap).repeat(2)), [BOARD; 16], "{gap:?}");
    }
}

#[test]
fn json_lists_and_the_labs_own_lines_are_read() {
    let sandbox = Sandbox::new();
    let rows = "[[8,8,2,0],[4,0,0,0],[0,0,0,0],[0,0,0,2.0]]";
    assert_eq!(
        boards_in(&sandbox, &format!("[{rows},\n \"{BOARD}\", {}]", PRINTED[3])),
        [BOARD; 3]
    );
    let line = sandbox.succeed(["analyze", "--json", "--board", BOARD]);
    assert_eq!(boards_in(&sandbox, &line.repeat(2)), [BOARD; 2]);
}

#[test]
fn a_table_gives_its_column_of_boards() {
    let sandbox = Sandbox::new();
    let finals: Vec<_> = record(&sandbox).iter().map(|row| row[9].to_owned()).collect();
    assert_eq!(boards(&sandbox, &["--boards=out/games.csv"]), finals);
    assert_eq!(boards_in(&sandbox, &format!("{BOARD} # first, board\n{BOARD}")), [BOARD; 2]);
    let saved = format!("Run 3\n\nAgent;Final Board\n\"a;#1\";{BOARD}\n;\nb;{BOARD}\n");
    assert_eq!(boards_in(&sandbox, &saved), [BOARD; 2]);
}

#[test]
fn a_bad_board_is_refused_with_its_line_and_rows_are_never_joined_across_boards() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("2 0 0 0\n0 0 0 0\n0 0 0 0\n\n".repeat(4), "line 1: a 4x4 board has 16 cells"),
        (PRINTED[0].to_owned() + &PRINTED[0].replace('4', "5"), "line 5: row 2, column 1"),
        (format!("{BOARD}\n3310200000000001\n{BOARD}\n"), "line 2: `3310200000000001` has no `0x`"),
        (format!("game,board\n0,{BOARD}\n\n1,0x12\n"), "line 4: `0x12`"),
        (format!("game,board\n0,{BOARD}\n1,\n"), "line 3: the row has no board"),
        (format!("[\"{BOARD}\", [2]]"), "board 2"),
    ] {
        sandbox.write("boards.txt", text);
        sandbox.assert_refused("analyze --boards=boards.txt", message);
    }
}
