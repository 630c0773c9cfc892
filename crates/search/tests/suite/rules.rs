//! The rules of MCTS against the solver, and rules from outside the crate.

use engine::{Board, Move, Rng, Size};
use search::mcts::{Backup, Chance, Moves, Root, Selection, Spawns, Visit};
use search::{AgentError, Registry, Setup};

use crate::{MIDGAME, analyze, board, play, player, player_with, size, solution, values, visits};

/// The mean regret of a game on 2x2.
fn mean_regret(spec: &str) -> f64 {
    let (solution, mut player) = (solution("2x2"), player(spec, size("2x2")));
    let mut total = 0.0;
    for number in 0..20 {
        play(&mut player, size("2x2"), number, |board, decision| {
            total += solution.regret(board, decision.direction).unwrap();
        });
    }
    total / 20.0
}

#[test]
fn every_rule_plays_almost_perfectly_where_it_can_see_the_whole_game() {
    let by_chance = mean_regret("random");
    for rules in [
        "selection=gumbel,root=gumbel,backup=max",
        "selection=gumbel,root=gumbel",
        "selection=thompson",
        "selection=boltzmann,backup=max",
        "selection=boltzmann,backup=softmax,tau=0.005",
        "chance=widening,widening=0.3,widening_constant=3",
    ] {
        let regret =
            mean_regret(&format!("mcts:{rules},rollouts=2,leaves=1,budget.simulations=3000"));
        assert!(regret < by_chance / 25.0, "{rules}: {regret}, against {by_chance} by chance");
    }
}

#[test]
fn reuse_and_sharing_leave_the_values_exact_and_the_moves_perfect() {
    let (solution, size) = (solution("2x2"), size("2x2"));
    // Values start from zero here, so a good move that is tried too little can stay hidden.
    for settings in [
        "expand=spawns,siblings=false",
        "expand=spawns,siblings=true",
        "expand=spawns,reuse=false",
        "expand=board",
        "expand=move",
    ] {
        let spec =
            format!("mcts:evaluator.kind=zero,{settings},exploration=2,budget.simulations=40000");
        let mut player = player(&spec, size);
        for number in 0..4 {
            play(&mut player, size, number, |board, decision| {
                assert!(
                    solution.regret(board, decision.direction).unwrap() < 1e-3,
                    "{spec} on {board}"
                );
                // A move that is seldom tried may lag behind, since values here start from zero.
                let pairs = values(decision).into_iter().zip(solution.move_values(board).unwrap());
                for (direction, (found, exact)) in Move::ALL.into_iter().zip(pairs) {
                    let Some((found, exact)) = found.zip(exact) else { continue };
                    let least = if direction == decision.direction { 0.99 * exact } else { 0.0 };
                    assert!(
                        (least..=exact + 1e-3).contains(&found),
                        "{spec} on {board}: {found}, not {exact}"
                    );
                }
            });
        }
    }
}

#[test]
fn noise_and_temperature_vary_the_play_between_games() {
    let outcomes = |settings: &str| {
        let spec = format!("mcts:evaluator.kind=heuristic,selection=puct,{settings}");
        let mut player = player(&spec, Size::STANDARD);
        let decisions = Vec::from_iter((0..20).map(|game| {
            player.start_game(1, game).unwrap();
            player.choose(board(MIDGAME)).unwrap().0
        }));
        let first = decisions[0];
        let any = |differs: &dyn Fn(&search::Decision) -> bool| decisions.iter().any(differs);
        [any(&|it| visits(it) != visits(&first)), any(&|it| it.direction != first.direction)]
    };
    assert_eq!(outcomes(""), [false, false]);
    assert!(outcomes("root_noise=0.5")[0]);
    assert_eq!(outcomes("final_temperature=2"), [false, true]);
}

#[test]
fn a_gumbel_root_halves_and_plays_a_finalist() {
    let (decision, _) =
        analyze("mcts:root=gumbel,leaves=1,rollouts=1,expand=move,budget.simulations=800", MIDGAME);
    let mut counts = visits(&decision);
    let played = counts[decision.direction as usize];
    counts.sort();
    assert!(
        counts[1].abs_diff(100) < 6 && counts[2].abs_diff(300) < 6 && played >= counts[2],
        "{counts:?}"
    );
}

/// Notes each move's visits itself, and checks them against the tree's.
#[derive(Clone)]
struct Auditor;

impl Selection for Auditor {
    fn select(&mut self, moves: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        // Each move's first visit is its evaluation with the rest of its board.
        match moves.iter().all(|it| it.notes()[2] + 1.0 == it.visits()) {
            true => Ok(moves.best_by(|it| -it.visits())),
            false => Err("the notes are out of step".into()),
        }
    }

    fn observe(&mut self, mut visit: Visit<'_>) -> Result<(), AgentError> {
        visit.notes()[2] += visit.visits as f32;
        Ok(())
    }
}

#[test]
fn notes_follow_their_moves_through_reuse_and_sharing() {
    let registry = Registry::default().with_selection("auditor", "", |_| Ok(Auditor));
    let spec = "mcts:selection=auditor,evaluator.kind=zero,budget.simulations=500";
    let mut player = player_with(&registry, spec, size("3x3"), &Setup::default());
    assert!(play(&mut player, size("3x3"), 0, |_, _| ()).moves() > 20);
}

/// Breaks every contract.
#[derive(Clone)]
struct Rogue;

impl Selection for Rogue {
    fn select(&mut self, _: &Moves<'_>, _: &mut Rng) -> Result<Move, AgentError> {
        Ok(Move::Up)
    }
}

impl Root for Rogue {
    fn select(&mut self, _: &Moves<'_>, _: f32, _: &mut Rng) -> Option<Move> {
        Some(Move::Up)
    }
}

impl Backup for Rogue {
    fn value(&self, _: &Moves<'_>) -> f32 {
        f32::NAN
    }
}

impl Chance for Rogue {
    fn pick(&mut self, _: &Spawns<'_>, _: &mut Rng) -> usize {
        99
    }
}

#[test]
fn a_rule_that_breaks_its_contract_gets_an_error() {
    let registry = Registry::default()
        .with_selection("rogue", "", |_| Ok(Rogue))
        .with_root("rogue", "", |_| Ok(Rogue))
        .with_backup("rogue", "", |_| Ok(Rogue))
        .with_chance("rogue", "", |_| Ok(Rogue));
    for (rule, cause) in [
        ("selection", "up, which is illegal"),
        ("root", "up, which is illegal"),
        ("backup", "not finite"),
        ("chance", "spawn 99"),
    ] {
        let spec = format!("mcts:evaluator.kind=zero,{rule}=rogue");
        let mut player = player_with(&registry, &spec, Size::STANDARD, &Setup::default());
        let error = player.choose(Board::from_bits(0x21)).unwrap_err().to_string();
        assert!(error.contains(cause), "{rule}: {error}");
    }
}

#[derive(Clone)]
struct Patient;

impl Root for Patient {
    fn select(&mut self, _: &Moves<'_>, _: f32, _: &mut Rng) -> Option<Move> {
        None
    }

    fn needs_results(&self, _: f32) -> bool {
        true
    }
}

/// The values that a search of 800 rollouts finds.
fn values_under(settings: &str) -> [Option<f64>; 4] {
    let registry = Registry::default().with_root("patient", "", |_| Ok(Patient));
    let spec = format!("mcts:budget.simulations=800,{settings}");
    let mut player = player_with(&registry, &spec, Size::STANDARD, &Setup::default());
    values(&player.analyze(board(MIDGAME)).unwrap().0)
}

#[test]
fn a_root_that_always_needs_results_makes_the_search_go_one_descent_at_a_time() {
    let one_at_a_time = values_under("root=selection,leaves=1,overlap=false");
    assert_eq!(values_under("root=patient,leaves=12,overlap=true"), one_at_a_time);
    assert_ne!(values_under("root=selection,leaves=12,overlap=true"), one_at_a_time);
}

#[test]
fn overlapping_batches_hold_only_a_small_share_of_the_budget() {
    for overlap in [false, true] {
        let [few, many] = [10, 100].map(|leaves| {
            values_under(&format!("root=selection,leaves={leaves},overlap={overlap}"))
        });
        assert_eq!(few == many, overlap);
    }
}
