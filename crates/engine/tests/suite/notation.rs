use engine::{Board, FourChance, Move, Size};
use proptest::prelude::*;

use crate::{any_board, seeded};

#[test]
fn every_form_gives_the_same_board() {
    for text in [
        "2 2 . ./. . . ./. 4 . ./. . . 8",
        "2,2,0,0\r\n0,0,0,0\r\n\r\n0, 4, 0, 0\r\n0\t0\t0\t8\r\n",
        " [[2,2,0,0], [0,0,0,0],\n [0,4,0,0], [0,0,0,8] ] ",
        "0x3000002000000011",
    ] {
        assert_eq!(text.parse(), Ok(Board::from_bits(0x3000_0020_0000_0011)), "{text}");
    }
}

#[test]
fn boards_are_read_as_other_programs_print_them() {
    let rule = "+----+----+----+----+";
    for text in [
        "+------------+\n|  8  8  2  0|\n|  4  0  0  0|\n|  0  0  0  0|\n|  0  0  0  2|\n+------------+\n",
        &format!(
            "{rule}\n| 8 | 8 | 2 |  |\n{rule}\n| 4 | | | |\n{rule}\n| | | | |\n{rule}\n| | | | 2 |"
        ),
        "┌─┬─┬─┬─┐\n│8│8│2│ │\n│4│ │ │ │\n├─┼─┼─┼─┤\n│ │ │ │ │\n│ │ │ │2│\n└─┴─┴─┴─┘",
        "8 | 8 | 2 | 0\n--|---|---|--\n4 | 0 | 0 | 0\n0 | 0 | 0 | 0\n0 | 0 | 0 | 2",
        "\u{feff}     8     8     2     0\n     4     0     0     0\n 0 0 0 0\n 0 0 0 2\n\n",
        "8 8 2 -\n4 - - -\n- - - -\n_ _ _ 2",
        "8;8;2;0\r\n4;0;0;0\r\n0;0;0;0\r\n0;0;0;2",
        "8 8 2 0 | 4 0 0 0 | 0 0 0 0 | 0 0 0 2",
        "8 8 2 0 4 0 0 0 0 0 0 0 0 0 0 2",
        "8\n8\n2\n0\n4\n0\n0\n0\n0\n0\n0\n0\n0\n0\n0\n2\n",
        "[8,8,2,0,4,0,0,0,0,0,0,0,0,0,0,2]",
        "[8. 8. 2. 0. 4. 0. 0. 0. 0. 0. 0.\n 0. 0. 0. 0. 2.]",
        "[8, 8, 2, 0]\n[4, 0, 0, 0]\n[0, 0, 0, 0]\n[0, 0, 0, 2]",
        "[[8 8 2 0]\n [4 0 0 0]\n [0 0 0 0]\n [0 0 0 2]]",
        "array([[8, 8, 2, 0],\n  [4, 0, 0, 0],\n  [0, 0, 0, 0],\n  [0, 0, 0, 2]], dtype=uint16)",
        "tensor([[[8., 8., 2., 0.], [4., 0., 0., 0.], [0., 0., 0., 0.], [0., 0., 0., 2.]]], device='cuda:0')",
        "[[np.int64(8), np.int64(8), 2, 0], [4, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, np.int64(2)]]",
        "[['8', '8', '2', None], [\"4\", null, null, null], [0, 0, 0, 0], [0, 0, 0, 2]],",
        "[\n [\n  8,\n  8,\n  2,\n  0\n ],\n [4,0,0,0],[0,0,0,0],[0,0,0,2]\n]",
        "((8, 8, 2, 0), (4, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 2))",
        "[(8, 8, 2, 0), (4, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 2)]",
        "{{8, 8, 2, 0}, {4, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 2}};",
        "[8 8 2 0; 4 0 0 0; 0 0 0 0; 0 0 0 2]",
        "8.0e+00 8.0e+00 2.0e+00 0.0e+00\n4 0 0 0\n0 0 0 0\n0 0 0 2",
        "\"8 8 2 ./4 . . ./. . . ./. . . 2\"",
        "'0x1000000000020133'",
    ] {
        assert_eq!(text.parse(), Ok(Board::from_bits(0x1000_0000_0002_0133)), "{text}");
    }
}

#[test]
fn a_bad_board_is_refused_with_its_cell_or_count() {
    for (text, cause) in [
        ("2 2 . ./. 65536 . ./. . . ./. . . .", "row 2, column 2: `65536` is above 32768"),
        ("2 2 . ./. . . ./. . . 3/. . . .", "row 3, column 4: `3` is not a tile"),
        ("1 2 . ./. . . ./. . . ./. . . .", "row 1, column 1: `1` is not a tile"),
        ("2 2 . ./. . ./. . . ./. . . .", "has 15 cells, with 3 in row 2"),
        ("2 2 . . . . . . . . . . . . .", "15 cells in 1 row"),
        ("[2 2 0 0 0; 0 0 0; 0 0 0 0; 0 0 0 0]", "with 5 in row 1"),
        ("[2,2,0,0,0,0,2.5,0,0,0,0,0,0,0,0,0]", "row 2, column 3: `2.5` is not a tile"),
        ("[[3,3,1,0],[2,0,0,0],[0,0,0,0],[0,0,0,1]]", "exponents"),
        ("Score: 4\n2 2 . .\n. . . .\n. . . .\n. . . .", "`Score:` is not a tile"),
        ("2 [2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0]", "outside its brackets"),
        ("[2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0] 2", "outside its brackets"),
        ("3310200000000001", "top-left cell first, it is `8 8 2 ./4 . . ./. . . ./. . . 2`"),
        ("1000000000020133", "write 0x1000000000020133"),
        ("", "has 0 cells"),
        ("0x11", "2 characters follow"),
        ("0x+000000000000011", "16 hex digits"),
        ("[[2,2,0,0],[0,0,0,0]", "brackets"),
    ] {
        let message = text.parse::<Board>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    let outside = Board::parse("0x0000000000001000", "3x3".parse().unwrap());
    assert!(outside.unwrap_err().to_string().contains("outside a 3x3 board"));
}

#[test]
fn moves_and_sizes_have_names() {
    assert_eq!(Move::ALL.map(Move::name), ["up", "right", "down", "left"]);
    assert_eq!(Move::ALL.map(|direction| direction.name().parse::<Move>().unwrap()), Move::ALL);
    assert_eq!("3x2".parse().map(|size: Size| (size.width(), size.height())), Ok((3, 2)));
    for text in ["5x5", "1x4", "3", "x", "3x3x3"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
}

#[test]
fn a_chance_is_a_number_from_0_to_1() {
    for (text, shown) in [("0.10", "0.1"), (" .5", "0.5"), ("1.0", "1"), ("-0", "0")] {
        assert_eq!(text.parse::<FourChance>().unwrap().to_string(), shown);
    }
    for text in ["-0.1", "1.01", "10%", "0,1", "NaN", "inf", ""] {
        assert!(text.parse::<FourChance>().unwrap_err().to_string().contains("from 0 to 1"));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn what_is_written_reads_back((size, board) in any_board()) {
        for text in [board.to_string(), board.grid(size), format!("{:?}", board.tiles(size))] {
            prop_assert_eq!(Board::parse(&text, size), Ok(board));
        }
    }

    #[test]
    fn any_text_is_a_board_or_an_error_with_a_cause(text in r"(0x)?[\[\](){}|│;/,. 0248é\n-]{0,40}") {
        match text.parse::<Board>() {
            Ok(board) => prop_assert_eq!(board.to_string().parse(), Ok(board)),
            Err(error) => prop_assert!(error.to_string().len() > 20),
        }
    }
}
