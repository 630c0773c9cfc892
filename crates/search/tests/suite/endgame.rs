use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use engine::{Board, Game, Move, Rng, Size, Symmetry, WideBoard, agent_rng};
use rand::RngExt as _;
use search::endgame::{TableSet, Tables};
use search::solver::SolveError;
use search::{Need, Player, Registry, Setup};
use xxhash_rust::xxh3::xxh3_64;

use crate::{board, player_with, size};

const SIZE: Size = Size::STANDARD;
/// A position of the tiny set that is neither safe nor lost.
const CRAMPED: &str = "4096 2048 256 4/1024 512 32 2/8 2 16 4/2 4 . .";

pub(crate) static TINY: LazyLock<Arc<Tables>> =
    LazyLock::new(|| Tables::build(TableSet::Tiny, &|_| true).unwrap().into());

/// The rules of the tiny set, played with the real locked tiles.
#[derive(Default)]
struct Recursion(HashMap<Board, f64>);

impl Recursion {
    const LIMITS: [u32; 16] = [0, 0, 0, 16, 0, 0, 0, 16, 16, 16, 16, 16, 8, 8, 8, 8];

    fn chance(&mut self, board: Board, direction: Move) -> Option<f64> {
        let after = board.slide(SIZE, direction)?.after;
        let (old, new) = (board.tiles(SIZE).concat(), after.as_board().tiles(SIZE).concat());
        let (locked, free): (Vec<_>, Vec<_>) = (0..16).partition(|&cell| Self::LIMITS[cell] == 0);
        let count = |tile| free.iter().filter(|&&cell| new[cell] == tile).count();
        if locked.iter().any(|&cell| old[cell] != new[cell]) {
            return Some(0.0);
        } else if new[7] == 32 || new[10] == 32 {
            return Some(1.0);
        } else if free.iter().any(|&cell| new[cell] > Self::LIMITS[cell])
            || count(16) > 4
            || free.iter().map(|&cell| new[cell]).sum::<u32>() > 32 + 64
        {
            return Some(0.0);
        }
        if let Some(&known) = self.0.get(&after.as_board()) {
            return Some(known);
        }
        let mut mean = 0.0;
        for outcome in after.outcomes(SIZE) {
            let chances = Move::ALL.map(|next| self.chance(outcome.board, next));
            mean += outcome.probability * chances.into_iter().flatten().fold(0.0, f64::max);
        }
        self.0.insert(after.as_board(), mean);
        Some(mean)
    }
}

fn random_position(rng: &mut Rng) -> Board {
    let corner = board("4096 2048 256 ./1024 512 128 ./. . . ./. . . .");
    let free = (0..16).filter(|&cell| Recursion::LIMITS[cell] > 0);
    let tiles =
        free.map(|cell| rng.random_range(0..=Recursion::LIMITS[cell].ilog2() as u64) << (4 * cell));
    Board::from_bits(corner.bits() | tiles.sum::<u64>())
}

#[test]
fn the_tables_agree_with_a_plain_recursion() {
    let (mut recursion, mut rng, mut uncertain) = (Recursion::default(), agent_rng(1, 0), 0);
    for _ in 0..2000 {
        let position = random_position(&mut rng);
        let found = TINY.chances(position);
        for direction in Move::ALL {
            let expected = recursion.chance(position, direction);
            let chance =
                found.map_or(expected.and(Some(0.0)), |found| found.moves[direction as usize]);
            assert_eq!(chance.is_some(), expected.is_some(), "{position} {direction}");
            let (chance, expected) = (chance.unwrap_or(0.0), expected.unwrap_or(0.0));
            assert!(
                (chance - expected).abs() < 1e-5,
                "{position} {direction}: {chance}, not {expected}"
            );
            uncertain += usize::from(0.01 < chance && chance < 0.99);
        }
    }
    assert!(uncertain > 500, "only {uncertain} moves tested anything");
}

#[test]
fn they_serve_every_orientation_and_any_locked_values() {
    let upright = TINY.chances(board(CRAMPED)).unwrap();
    for locked in [CRAMPED, "128 32768 16384 4/8192 256 64 2/8 2 16 4/2 4 . ."] {
        for symmetry in Symmetry::all(SIZE) {
            let turned = TINY.chances(symmetry.board(board(locked), SIZE)).unwrap();
            let moves =
                Move::ALL.map(|direction| turned.moves[symmetry.direction(direction) as usize]);
            assert_eq!((moves, turned.tile), (upright.moves, 32));
        }
    }
}

#[test]
fn they_are_silent_outside_their_formation() {
    for (position, reason) in [
        ("4096 2048 256 128/1024 512 4 2/8 2 16 4/2 4 . .", "another shape"),
        ("4096 2048 256 4/1024 512 16 2/8 2 4 8/2 4 . .", "a locked tile below the goal"),
        ("4096 2048 256 4/64 512 128 2/8 2 16 4/2 4 . .", "the smallest is far from the goal"),
        ("4096 2048 256 4/1024 512 256 2/8 2 16 4/2 4 . .", "locked tiles that can merge"),
        ("4096 2048 256 4/1024 512 64 2/8 2 32 4/2 4 . .", "the goal is made"),
        ("4096 2048 256 4/1024 512 64 2/8 2 16 4/2 4 8 2", "the game is over"),
    ] {
        assert_eq!(TINY.chances(board(position)), None, "{reason}");
    }
}

/// Plays by the tables alone, and holds the share of games that make the goal to their chance.
fn assert_games_succeed_as_predicted(tables: &Tables, start: &str, games: u64) {
    let predicted = tables.chances(board(start)).unwrap();
    let goals = |board: Board| {
        board.tiles(SIZE).concat().iter().filter(|&&tile| tile == predicted.tile).count()
    };
    let succeeds = |&number: &u64| {
        let mut game = Game::from_board(SIZE, board(start), 1, number);
        while let Some(chances) = tables.chances(game.board()) {
            game.play(chances.best()).unwrap();
            if goals(game.board()) > goals(board(start)) {
                return true;
            }
        }
        false
    };
    let (rate, chance) =
        ((0..games).filter(succeeds).count() as f64 / games as f64, predicted.of_best());
    let error = (chance * (1.0 - chance) / games as f64).sqrt();
    println!("predicted {chance:.4}; {rate:.4} ± {:.4} in {games} games", 1.96 * error);
    assert!(error > 0.0 && (rate - chance).abs() < 4.0 * error, "{rate}, not {chance}");
}

#[test]
fn games_succeed_as_often_as_predicted() {
    assert_games_succeed_as_predicted(&TINY, CRAMPED, 20_000);
}

#[test]
#[ignore = "takes several minutes of CPU time and 4 GB"]
fn games_for_a_512_succeed_as_often_as_predicted() {
    let tables = Tables::build(TableSet::Small, &|_| true).unwrap();
    assert_games_succeed_as_predicted(
        &tables,
        "16384 8192 1024 2/4096 2048 512 4/2 4 8 ./4 2 . .",
        20_000,
    );
}

fn aided(spec: &str) -> Player {
    let mut setup = Setup::default();
    setup.provide(Need::Endgame("tiny"), TINY.clone());
    player_with(&Registry::default(), spec, SIZE, &setup)
}

#[test]
fn an_agent_plays_from_the_tables_where_they_apply_and_searches_elsewhere() {
    let best = TINY.chances(board(CRAMPED)).unwrap().best();
    for kind in ["mcts", "expectimax", "flat"] {
        let mut player = aided(&format!("{kind}:budget.simulations=20,endgame=tiny,downgrade=256"));
        let (decision, work) = player.choose(board(CRAMPED)).unwrap();
        assert_eq!((decision.direction, work.simulations), (best, 0));
        let (decision, _) = player.analyze(board(CRAMPED)).unwrap();
        assert!(decision.direction == best && decision.estimates[best as usize].is_some());
        assert!(player.choose(board(crate::MIDGAME)).unwrap().1.simulations > 0);
    }
}

#[test]
fn a_search_takes_over_where_an_easy_goal_is_in_danger() {
    let (mut trusted, mut doubted, mut rng) = (0, 0, agent_rng(2, 0));
    for _ in 0..500 {
        let position = random_position(&mut rng);
        let Some(chances) = TINY.chances(position) else { continue };
        let is_safe = chances.of_best() >= 0.9;
        assert_eq!(TINY.advice(position), is_safe.then(|| chances.best()), "{position}");
        *if is_safe { &mut trusted } else { &mut doubted } += 1;
    }
    assert!(trusted > 20 && doubted > 20, "{trusted} and {doubted}");
}

#[test]
fn the_tables_serve_beside_a_65536() {
    let wide = [[16, 15, 14, 2], [13, 12, 5, 1], [3, 1, 4, 2], [1, 2, 0, 0]];
    let game = Game::from_board(SIZE, WideBoard::from_exponents(wide).unwrap(), 1, 0);
    let (mut player, expected) = (aided("random:endgame=tiny"), TINY.chances(board(CRAMPED)));
    assert_eq!(player.chances(&game), expected);
    assert_eq!(player.choose(&game).unwrap().0.direction, expected.unwrap().best());
}

#[test]
fn the_parameter_asks_for_its_tables_and_for_the_standard_board() {
    let configure =
        |size| Registry::default().configure(&"greedy:endgame=small".parse().unwrap(), size);
    let blueprint = configure(SIZE).unwrap();
    assert_eq!(blueprint.needs(), [Need::Endgame("small")]);
    assert!(blueprint.player(&Setup::default()).is_err());
    assert!(configure(size("3x3")).err().unwrap().to_string().contains("4x4 only"));

    let other = engine::Rules::STANDARD.with_four_chance("0.5".parse().unwrap());
    let under_other = |spec: &str| Registry::default().configure(&spec.parse().unwrap(), other);
    let refusal = under_other("greedy:endgame=small").err().unwrap().to_string();
    assert!(refusal.contains("not 4x4 with four_chance = 0.5"), "{refusal}");
    assert!(under_other("greedy:endgame=small,model.four_chance=0.1").is_ok());
}

fn stored(tables: &Tables) -> Vec<u8> {
    let mut bytes = Vec::new();
    tables.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn stored_tables_read_back_and_any_damage_is_noticed() {
    let bytes = stored(&TINY);
    assert_eq!(stored(&Tables::read(TableSet::Tiny, &bytes[..]).unwrap()), bytes);
    for place in [0, 8, 16, 24, bytes.len() / 2, bytes.len() - 1] {
        let mut altered = bytes.clone();
        altered[place] ^= 0x10;
        for damaged in [&altered[..], &bytes[..place]] {
            assert!(Tables::read(TableSet::Tiny, damaged).is_err(), "{place}");
        }
    }
    assert!(matches!(Tables::read(TableSet::Small, &bytes[..]), Err(SolveError::Damaged(_))));
}

/// The file is too large to keep as a fixture, and its hash stands for it.
#[test]
fn any_number_of_threads_writes_version_1_byte_for_byte() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let tables = pool.install(|| Tables::build(TableSet::Tiny, &|_| true)).unwrap();
    assert_eq!([&tables, &**TINY].map(|tables| xxh3_64(&stored(tables))), [0xe105574155f0c628; 2]);
}

#[test]
fn building_reports_its_progress_and_can_be_cancelled() {
    let built = Tables::build(TableSet::Tiny, &|progress| progress.done < progress.total / 4);
    assert!(matches!(built, Err(SolveError::Cancelled)));
}
