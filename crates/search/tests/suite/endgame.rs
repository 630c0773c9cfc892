use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use engine::{Afterstate, Board, FourChance, Game, Move, Rules, Size, Symmetry, WideBoard};
use search::endgame::{Chances, Course, TableSet, Tables};
use search::solver::SolveError;
use search::{Need, Player, Registry, Setup};

use crate::{board, player_with, size};

const SIZE: Size = Size::STANDARD;
/// Positions of the tiny set: one such as good play meets, and one that is neither safe nor lost.
const USUAL: &str = "4096 2048 256 2/1024 512 128 4/4 8 2 ./2 . . .";
const CRAMPED: &str = "4096 2048 256 4/1024 512 32 2/8 2 16 4/2 4 . .";
/// Eleven large tiles leave so few positions on the way to a 16 that all can be listed.
const CROWDED: &str = "32768 16384 8192 4096/2048 1024 512 256/128 64 32 4/2 . . .";

pub(crate) static TINY: LazyLock<Arc<Tables>> =
    LazyLock::new(|| solved(TableSet::Tiny.blank().unwrap()).into());

fn unsolved(budget: u64, four_chance: FourChance) -> Tables {
    let start = Some(Afterstate::from_bits(0x0001_2FFF_FFFF_FFFF));
    let course = Course { large: 11, goal: 4, from: 0, shares: &[1], formation: &[], start };
    Tables::new(course, budget, four_chance).unwrap()
}

fn solved(tables: Tables) -> Tables {
    tables.finished(&|_| true).unwrap()
}

/// The chance of making a 16 under the real rules, with the real tiles.
struct Recursion(Rules, HashMap<Afterstate, f64>);

impl Recursion {
    fn chance(&mut self, board: Board, direction: Move) -> Option<f64> {
        let after = board.slide(SIZE, direction)?.after;
        if after.as_board().tiles(SIZE).concat().contains(&16) {
            return Some(1.0);
        } else if let Some(&known) = self.1.get(&after) {
            return Some(known);
        }
        let mut mean = 0.0;
        for outcome in after.outcomes(self.0).filter(|outcome| outcome.probability > 0.0) {
            let chances = Move::ALL.map(|next| self.chance(outcome.board, next));
            mean += outcome.probability * chances.into_iter().flatten().fold(0.0, f64::max);
        }
        self.1.insert(after, mean);
        Some(mean)
    }
}

/// The true chance less the table's bound, for each move of some games of careless play.
fn shortfalls(table: &Tables, four_chance: FourChance) -> Vec<f64> {
    let rules = Rules::STANDARD.with_four_chance(four_chance);
    let (mut recursion, mut shortfalls) = (Recursion(rules, HashMap::new()), Vec::new());
    for number in 0..200 {
        let start = Afterstate::from_bits(board(CROWDED).bits());
        let start = start.spawn(rules, &mut engine::agent_rng(1, number));
        let mut game = Game::from_board(rules, start, 1, number);
        while !game.is_over() && !game.board().tiles(SIZE).concat().contains(&16) {
            let bounds = table.chances(game.board()).map(|chances| chances.moves);
            let legal = Vec::from_iter(game.board().legal_moves(SIZE));
            for &direction in &legal {
                let bound = bounds.map_or(0.0, |bounds| bounds[direction as usize].unwrap());
                let truth = recursion.chance(game.board(), direction).unwrap();
                shortfalls.extend((truth > 0.0 || bound > 0.0).then_some(truth - bound));
            }
            game.play(legal[(number as usize + shortfalls.len()) % legal.len()]).unwrap();
        }
    }
    assert!(shortfalls.len() > 300, "only {} moves tested anything", shortfalls.len());
    shortfalls
}

#[test]
fn with_room_for_every_position_the_bounds_are_those_of_a_plain_recursion() {
    for four_chance in [0.0, 0.1, 0.5].map(|chance| FourChance::new(chance).unwrap()) {
        let shortfalls = shortfalls(&solved(unsolved(2_000_000, four_chance)), four_chance);
        assert!(shortfalls.iter().all(|it| (-1e-12..1e-5).contains(it)), "{four_chance}");
    }
}

#[test]
fn with_little_room_they_fall_short_but_are_never_too_high() {
    let table = solved(unsolved(300, FourChance::STANDARD));
    let shortfalls = shortfalls(&table, FourChance::STANDARD);
    assert!(table.positions() <= 300);
    assert!(shortfalls.iter().all(|&shortfall| shortfall > -1e-12));
    assert!(shortfalls.iter().any(|&shortfall| shortfall > 0.001));
}

#[test]
fn a_course_of_two_goals_proves_each_of_its_stretches() {
    let start = Some(Afterstate::from_bits(0x0001_22FF_FFFF_FFFF));
    let course = Course { large: 10, goal: 4, from: 0, shares: &[1, 1], formation: &[], start };
    let tables = solved(Tables::new(course, 500_000, FourChance::STANDARD).unwrap());
    let mut recursion = Recursion(Rules::STANDARD, HashMap::new());
    let first = "32768 16384 8192 4096/2048 1024 512 256/128 64 4 4/2 2 . .";
    // The first goal has been made, and stands for any large tile.
    let second = "32768 16384 8192 4096/2048 1024 512 256/128 64 32 2/4 2 . .";
    for position in [first, second].map(board) {
        let chances = tables.chances(position).unwrap();
        let (direction, bound) = (chances.best(), chances.of_best());
        let truth = recursion.chance(position, direction).unwrap();
        assert!(truth > 0.1 && (-1e-12..1e-3).contains(&(truth - bound)), "{bound}, not {truth}");
    }
}

#[test]
fn they_serve_every_orientation_and_any_large_tiles() {
    let upright = TINY.chances(board(CRAMPED)).unwrap();
    for large in [CRAMPED, "128 32768 16384 4/8192 256 64 2/8 2 16 4/2 4 . ."] {
        for symmetry in Symmetry::all(SIZE) {
            let turned = TINY.chances(symmetry.board(board(large), SIZE)).unwrap();
            let moves =
                Move::ALL.map(|direction| turned.moves[symmetry.direction(direction) as usize]);
            assert_eq!((moves, turned.tile), (upright.moves, 32));
        }
    }
}

#[test]
fn they_are_silent_outside_their_stretch() {
    for (position, reason) in [
        ("4096 2048 256 4/1024 512 16 2/8 2 4 8/2 4 . .", "five large tiles"),
        ("4096 2048 256 4/1024 512 256 2/8 2 16 4/2 4 . .", "large tiles that can merge"),
        ("4096 2048 256 4/1024 512 64 2/8 2 32 4/2 4 . .", "the goal is made"),
        ("4096 2048 256 16/1024 512 64 16/16 16 16 16/16 16 16 16", "far past the goal"),
        ("4096 2048 256 4/1024 512 64 2/8 2 16 4/2 4 8 2", "the game is over"),
    ] {
        assert_eq!(TINY.chances(board(position)), None, "{reason}");
    }
}

/// Plays by the bounds alone. The share of games that make the goal must be at least the bound.
fn assert_games_bear_the_bound_out(chances: impl Fn(Board) -> Option<Chances>, start: Board) {
    const GAMES: u64 = 1000;
    let predicted = chances(start).unwrap();
    let large = |board: Board| {
        board.tiles(SIZE).concat().iter().filter(|&&tile| tile >= predicted.tile).count()
    };
    let succeeds = |&number: &u64| {
        let mut game = Game::from_board(SIZE, start, 1, number);
        while let Some(chances) = chances(game.board()) {
            game.play(chances.best()).unwrap();
        }
        large(game.board()) > large(start)
    };
    let rate = (0..GAMES).filter(succeeds).count() as f64 / GAMES as f64;
    let bound = predicted.of_best();
    let error = (bound * (1.0 - bound) / GAMES as f64).sqrt();
    println!("the bound is {bound:.4}, and {rate:.4} ± {:.4} of games succeed", 1.96 * error);
    assert!((0.5..1.0).contains(&bound) && rate > bound - 4.0 * error, "{rate}, not {bound}");
}

#[test]
fn games_bear_the_bound_out() {
    for start in [USUAL, CRAMPED] {
        assert_games_bear_the_bound_out(|board| TINY.chances(board), board(start));
    }
}

/// The exact chance is from `experiments/bc_gpu/FREE10_RESULTS.md` in the repository
/// game-difficulty/2048EndgameTablebase, whose authors solved 239 billion positions for it.
#[test]
#[ignore = "takes many minutes"]
fn the_bound_for_a_512_is_just_below_its_published_chance() {
    let start = Afterstate::from_bits(0x000F_0021_F2FF_03FF);
    let formation = &[0, 1, 4, 5, 3, 7, 2, 6, 10, 9];
    let course = Course { large: 6, goal: 9, from: 0, shares: &[1], formation, start: Some(start) };
    let table = solved(Tables::new(course, 50_000_000, FourChance::STANDARD).unwrap());
    let real = board("32768 16384 8 ./8192 4096 4 2048/2 4 . ./1024 . . .");
    let spawns = Afterstate::from_bits(real.bits()).outcomes(SIZE);
    let best = |board| table.chances(board).unwrap().of_best();
    let bound: f64 = spawns.map(|spawn| spawn.probability * best(spawn.board)).sum();
    println!("the bound for the published position is {bound:.4}");
    assert!((0.855..=0.862_595).contains(&bound));
    let later = board("32768 16384 8 1024/8192 4096 4 2048/2 4 2 ./. . . .");
    assert_games_bear_the_bound_out(|board| table.chances(board), later);
}

fn aided(spec: &str) -> Player {
    let mut setup = Setup::default();
    setup.provide(Need::Endgame("tiny"), TINY.clone());
    player_with(&Registry::default(), spec, SIZE, &setup)
}

#[test]
fn an_agent_plays_from_the_tables_where_they_apply_and_searches_elsewhere() {
    let best = TINY.advice(board(USUAL)).unwrap();
    for kind in ["mcts", "expectimax", "flat"] {
        let mut player = aided(&format!("{kind}:budget.simulations=20,endgame=tiny,downgrade=256"));
        let (decision, work) = player.choose(board(USUAL)).unwrap();
        assert_eq!((decision.direction, work.simulations), (best, 0));
        let (decision, _) = player.analyze(board(USUAL)).unwrap();
        assert!(decision.direction == best && decision.estimates[best as usize].is_some());
        assert!(player.choose(board(crate::MIDGAME)).unwrap().1.simulations > 0);
    }
}

#[test]
fn a_search_takes_over_where_the_tables_prove_nothing() {
    let scattered = board("4096 2 4 2048/8 256 2 4/2 4 512 8/1024 2 . 64");
    assert_eq!(TINY.advice(scattered), None);
    assert!(
        aided("flat:budget.simulations=20,endgame=tiny").choose(scattered).unwrap().1.steps > 0
    );
}

/// The evaluator tells no position from another, so only the tables can.
#[test]
fn a_search_sees_the_tables_values_on_the_scale_of_its_evaluator() {
    let flat =
        "evaluator.kind=heuristic,evaluator.alive=100000,evaluator.growth=1,evaluator.power=0";
    let weights =
        "empty merges merge_mass monotonicity chain stairs edge mass row_corner column_corner";
    let zeros = String::from_iter(weights.split(' ').map(|name| format!(",evaluator.{name}=0")));
    let values = |more: &str| {
        let mut player = aided(&format!("greedy:{flat}{zeros}{more}"));
        player.analyze(board(USUAL)).unwrap().0.estimates.map(|it| it.map(|it| it.value))
    };
    let best = TINY.advice(board(USUAL)).unwrap() as usize;
    assert!(values("").into_iter().flatten().all(|value| value == 100_000.0));
    for downgrade in ["never", "256"] {
        let probed = values(&format!(",endgame=tiny,downgrade={downgrade}"));
        assert!((100_450.0..100_501.0).contains(&probed[best].unwrap()), "{probed:?}");
        assert_eq!(probed.into_iter().flatten().reduce(f64::max), probed[best]);
    }
}

#[test]
fn the_tables_serve_beside_a_65536() {
    let wide = [[16, 15, 14, 1], [13, 12, 5, 2], [2, 3, 1, 0], [1, 0, 0, 0]];
    let game = Game::from_board(SIZE, WideBoard::from_exponents(wide).unwrap(), 1, 0);
    let (mut player, expected) = (aided("random:endgame=tiny"), TINY.chances(board(USUAL)));
    assert_eq!(player.chances(&game), expected);
    assert_eq!(player.choose(&game).unwrap().0.direction, TINY.advice(board(USUAL)).unwrap());
}

#[test]
fn the_parameter_asks_for_its_tables_and_for_the_standard_board() {
    let configure =
        |size| Registry::default().configure(&"greedy:endgame=small".parse().unwrap(), size);
    let blueprint = configure(SIZE).unwrap();
    assert_eq!(blueprint.needs(), [Need::Endgame("small")]);
    assert!(blueprint.player(&Setup::default()).is_err());
    assert!(configure(size("3x3")).err().unwrap().to_string().contains("4x4 only"));

    let other = Rules::STANDARD.with_four_chance("0.5".parse().unwrap());
    let under_other = |spec: &str| Registry::default().configure(&spec.parse().unwrap(), other);
    let refusal = under_other("greedy:endgame=small").err().unwrap().to_string();
    assert!(refusal.contains("not 4x4 with four_chance = 0.5"), "{refusal}");
    assert!(under_other("greedy:endgame=small,model.four_chance=0.1").is_ok());
}

fn stored(table: &Tables) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn version_2_reads_back_and_any_damage_is_noticed() {
    let bytes = include_bytes!("../fixtures/endgame-v2.bin");
    let read = |bytes: &[u8]| unsolved(300, FourChance::STANDARD).read(bytes);
    let table = read(bytes).unwrap();
    assert!(table.is_finished() && table.chances(board(CROWDED)).is_some());
    assert_eq!(stored(&table), bytes);
    for place in [0, 8, 16, 64, 72, bytes.len() / 2, bytes.len() - 1] {
        let mut altered = bytes.to_vec();
        altered[place] ^= 0x10;
        assert!(read(&altered).is_err() && read(&bytes[..place]).is_err(), "{place}");
    }
    for other in [unsolved(301, FourChance::STANDARD), unsolved(300, FourChance::new(0.5).unwrap())]
    {
        assert!(matches!(other.read(&bytes[..]), Err(SolveError::Damaged(_))));
    }
}

#[test]
fn neither_threads_nor_storing_between_passes_change_a_byte() {
    let fresh = || TableSet::Tiny.blank().unwrap();
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (mut table, three) = (fresh(), pool(3));
    while !table.is_finished() {
        table = three.install(|| table.improved(&|_| true)).unwrap();
        table = fresh().read(&stored(&table)[..]).unwrap();
    }
    assert!(stored(&table) == stored(&pool(1).install(|| solved(fresh()))));
}

#[test]
fn building_reports_its_progress_and_can_be_cancelled() {
    let report = |progress: search::solver::Progress| progress.done < progress.total / 4;
    let built = TableSet::Tiny.blank().unwrap().finished(&report);
    assert!(matches!(built, Err(SolveError::Cancelled)));
}
