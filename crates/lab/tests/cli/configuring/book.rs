//! Books of start positions: from `lab book`, from a recipe, and from a file.

use std::fs;

use engine::{Board, Game, Size};
use search::{Registry, Setup};

use crate::support::*;

const COLLECT: &str = "book --agent random --tile-sum 300 --positions 12 --out";
const RECIPE: &str = "book = { agent = 'random', tile_sum = 300, positions = 12 }";
const AGENT: &str = "games = 24\ngoal.moves = 5\n[agents.a]\nkind = 'random'\n";

fn positions(text: &str) -> Vec<Board> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_book_holds_the_first_games_that_come_so_far_on_any_number_of_threads() {
    let blueprint = Registry::default().configure(&"random".parse().unwrap(), Size::STANDARD);
    let mut player = blueprint.unwrap().player(&Setup::default()).unwrap();
    let position = |number| {
        let mut game = Game::new(Size::STANDARD, 0, number);
        player.start_game(0, number).unwrap();
        while !game.is_over() && game.board().tile_sum() < 300 {
            game.play(player.choose(game.board()).unwrap().0.direction).unwrap();
        }
        (!game.is_over()).then_some(game.board())
    };
    let expected = Vec::from_iter((0..).filter_map(position).take(12));

    let sandbox = Sandbox::new();
    for threads in [1, 3] {
        sandbox.succeed(format!("{COLLECT} b.txt --threads {threads}"));
        assert_eq!(positions(&sandbox.read("b.txt")), expected);
    }
}

#[test]
fn positions_before_a_loss_are_neither_safe_nor_lost_and_the_same_on_any_number_of_threads() {
    let sandbox = with_config("book = 'all.txt'\ngoal.moves = 12\nagents.a.kind = 'random'");
    let books = [1, 3].map(|threads| {
        let collect = "book --agent random --moves-before-loss 6 --positions 20 --out b.txt";
        sandbox.succeed(format!("{collect} --threads {threads}"));
        positions(&sandbox.read("b.txt"))
    });
    assert_eq!((books[0].len(), &books[0]), (20, &books[1]));

    sandbox.write("whole.toml", "games = 20\nseed = 0\nagents.a.kind = 'random'");
    sandbox.succeed("run whole.toml --out whole");
    sandbox.succeed("export whole --out moves.csv");
    let moves = sandbox.read("moves.csv");
    let rows = Vec::from_iter(moves.lines().skip(1).map(|row| Vec::from_iter(row.split(','))));
    let all = rows.chunk_by(|a, b| a[1] == b[1]).map(|game| game[game.len() - 6][3]);
    let (all, tries) = (Vec::from_iter(all), format!("run e.toml --games 120 --seed {}", u64::MAX));
    sandbox.write("all.txt", all.join("\n"));

    // The same six tries of each position that the collector makes, once the shuffle is undone.
    sandbox.succeed(format!("{tries} --out order"));
    let mut listed = all.clone();
    for (row, board) in games(&sandbox, "order").iter().zip(&all) {
        listed[row["start"].parse::<usize>().unwrap()] = board;
    }
    sandbox.write("all.txt", listed.join("\n"));
    sandbox.succeed(format!("{tries} --out r"));
    let mut survivals = [0; 20];
    for row in games(&sandbox, "r").iter().filter(|row| row["success"] == "1") {
        survivals[row["game"].parse::<usize>().unwrap() % 20] += 1;
    }
    let counted = positions(&all.join("\n")).into_iter().zip(survivals);
    let kept = Vec::from_iter(counted.filter(|it| (1..=3).contains(&it.1)).map(|it| it.0));
    assert!((1..20).contains(&kept.len()), "of six tries: {survivals:?}");
    assert_eq!(books[0][..kept.len()], kept);
}

#[test]
fn a_recipe_is_collected_once_and_plays_as_the_same_book_from_a_file() {
    let sandbox = with_config(format!("{RECIPE}\n{AGENT}"));
    assert_contains(&sandbox.messages("run e.toml --out r", 0), "Collecting the book");
    assert!(!sandbox.messages("run e.toml --out s --seed 9", 0).contains("Collecting"));

    sandbox.write("inner/e.toml", format!("book = 'b.txt'\n{AGENT}"));
    sandbox.succeed(format!("{COLLECT} inner/b.txt"));
    sandbox.succeed("run inner/e.toml --out f");
    assert_eq!(games(&sandbox, "f"), games(&sandbox, "r"));

    let entry = fs::read_dir(sandbox.path("cache")).unwrap().next().unwrap().unwrap();
    let (file, whole) = (entry.path().join("book.txt"), sandbox.read("inner/b.txt"));
    fs::write(&file, &whole[..=whole.trim_end().rfind('\n').unwrap()]).unwrap();
    assert_contains(&sandbox.messages("run e.toml --out r", 0), "is damaged");
    assert_eq!(fs::read_to_string(file).unwrap(), whole);
}

#[test]
fn a_book_of_the_first_format_is_still_found_in_the_cache() {
    let sandbox = with_config(format!("largest_tile = 32768\n{RECIPE}\n{AGENT}"));
    let stored = fs::read_dir(fixture("book-v1")).unwrap().next().unwrap().unwrap();
    let text = fs::read_to_string(stored.path().join("book.txt")).unwrap();
    sandbox.write(&format!("cache/{}/book.txt", stored.file_name().display()), &text);
    assert!(!sandbox.messages("run e.toml --out r", 0).contains("Collecting"));
    let hash = text.lines().next().unwrap().trim_end_matches('.').rsplit(' ').next().unwrap();
    assert_contains(&sandbox.read("r/manifest.json"), hash);
}

#[test]
fn a_book_that_cannot_be_collected_or_played_is_refused() {
    let sandbox = with_config(format!("book = 'b.txt'\n{AGENT}"));
    sandbox.assert_refused("run e.toml", "b.txt");
    sandbox.assert_refused(format!("{COLLECT} e.toml"), "e.toml");
    sandbox.assert_refused(
        "book --agent random --tile-sum 9000 --positions 5 --out b.txt",
        "in 0 of 100 games",
    );

    sandbox.write("b.txt", "2 2/4 8\n2 4/4 2\n");
    sandbox.assert_refused("run e.toml --set size=2x2", "position 1, 0x");
    sandbox.assert_refused(
        "run e.toml --set size=2x2 --set goal={tile=8}",
        "already at the goal, the tile 8",
    );
}
