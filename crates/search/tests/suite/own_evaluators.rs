//! Evaluators from outside the crate: failing, giving priors, stating their meaning, and shared.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex};

use engine::{Afterstate, Game, Move, Size};
use search::*;

use crate::{MIDGAME, board, play, player_with, size, values, visits};

const SEARCHERS: [&str; 4] =
    ["greedy:", "flat:", "mcts:budget.simulations=100,", "expectimax:budget.depth=2,"];

#[derive(Clone, Copy)]
struct Scripted(fn(Batch<'_>, &mut Turn) -> Result<(), Stopped>);

impl Evaluator for Scripted {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        self.0(batch, turn)
    }
}

fn player_of(searcher: &str, evaluator: Scripted) -> Player {
    let configure = move |_: &mut Params| Ok(EvaluatorRecipe::new(move |_| Ok(evaluator)));
    let registry = Registry::default().with_evaluator("own", "", configure);
    player_with(
        &registry,
        &format!("{searcher}evaluator.kind=own"),
        Size::STANDARD,
        &Setup::default(),
    )
}

#[test]
fn a_failure_or_a_senseless_value_is_the_error_of_the_move() {
    fn all(batch: Batch<'_>, value: f32) -> Result<(), Stopped> {
        batch.values.fill(value);
        Ok(())
    }
    for (evaluator, cause) in [
        (Scripted(|_, turn| Err(turn.fail("the disk is gone"))), "the disk is gone"),
        (Scripted(|batch, _| all(batch, f32::NAN)), "the value NaN"),
        (Scripted(|batch, _| all(batch, f32::INFINITY)), "the value inf"),
        (Scripted(|_, _| Err(Stopped)), "the evaluator stopped"),
    ] {
        for searcher in SEARCHERS {
            let error = player_of(searcher, evaluator).choose(board(MIDGAME)).expect_err(searcher);
            assert!(error.to_string().contains(cause), "{searcher} {error}");
        }
    }
}

#[test]
fn priors_steer_the_search_and_are_checked() {
    fn favouring(batch: Batch<'_>, direction: Move, weight: f32) -> Result<(), Stopped> {
        let favourite = board(MIDGAME).slide(Size::STANDARD, direction).unwrap().after;
        for (prior, &after) in batch.priors.iter_mut().zip(batch.afterstates) {
            *prior = if after == favourite { weight } else { 1.0 };
        }
        batch.values.fill(1e6);
        Ok(())
    }
    for rule in ["puct", "gumbel,value_scale=0"] {
        let spec = format!("mcts:selection={rule},");
        let counts =
            |evaluator| visits(&player_of(&spec, evaluator).analyze(board(MIDGAME)).unwrap().0);
        let up = counts(Scripted(|batch, _| favouring(batch, Move::Up, 100.0)));
        let down = counts(Scripted(|batch, _| favouring(batch, Move::Down, 100.0)));
        assert!(up[0] > 10 * up[2] && down[2] > 10 * down[0], "{rule}: {up:?}, {down:?}");
        let mut negative = player_of(&spec, Scripted(|batch, _| favouring(batch, Move::Up, -1.0)));
        assert!(negative.choose(board(MIDGAME)).unwrap_err().to_string().contains("the prior -1"));
    }
}

#[test]
fn values_are_read_from_what_a_lost_game_is_worth() {
    let registry = Registry::default().with_evaluator("own", "", |params| {
        let offset = params.number("offset", 0.0, -1e4..=1e4, "")? as f32;
        let mut meaning = Meaning::default();
        meaning.lost = params.number("lost", 0.0, -1e4..=1e4, "")? as f32;
        Ok(EvaluatorRecipe::new(move |_| Ok(Offset(offset))).with_meaning(meaning))
    });
    let player = |searcher: &str, settings: &str| {
        let spec = format!("{searcher}evaluator.kind=own,{settings}");
        player_with(&registry, &spec, size("3x3"), &Setup::default())
    };
    for searcher in SEARCHERS {
        let mut shifted = player(searcher, "evaluator.offset=-2048,evaluator.lost=-2048");
        shifted.start_game(1, 0).unwrap();
        play(&mut player(searcher, ""), size("3x3"), 0, |board, decision| {
            let (other, _) = shifted.choose(board).unwrap();
            assert_eq!(other.direction, decision.direction, "{searcher}");
            assert_eq!(values(&other), values(decision).map(|it| Some(it? - 2048.0)));
        });
        let opening = Game::new(size("3x3"), 1, 0);
        let error = player(searcher, "evaluator.offset=-2048").choose(&opening).unwrap_err();
        assert!(error.to_string().contains("Set the evaluator's `lost`"), "{error}");
    }
}

struct Offset(f32);

impl Evaluator for Offset {
    fn evaluate(&mut self, batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        batch.fill(|after| self.0 + 100.0 * after.as_board().empty_count(turn.size()) as f32);
        Ok(())
    }
}

/// Counts empty cells, notes the size of each call, and fails at the call of this number.
struct Room(Arc<Mutex<Vec<usize>>>, usize);

impl SharedEvaluator for Room {
    fn evaluate(&mut self, request: Request<'_>) -> Result<(), AgentError> {
        let room = |after: &Afterstate| after.as_board().empty_count(request.size) as f32;
        for (index, after) in request.afterstates.iter().enumerate() {
            (request.values[index], request.priors[index]) = (100.0 * room(after), room(after));
        }
        let mut calls = self.0.lock().unwrap();
        calls.push(request.afterstates.len());
        if calls.len() == self.1 { Err("out of tape".into()) } else { Ok(()) }
    }
}

fn sharing(
    spec: &str,
    players: usize,
    failing_call: usize,
) -> (Vec<Player>, Arc<Mutex<Vec<usize>>>) {
    let calls = Arc::<Mutex<Vec<usize>>>::default();
    let noted = calls.clone();
    let registry = Registry::default().with_evaluator("room", "", move |params| {
        let noted = noted.clone();
        params.shared_evaluator(move |_| Ok(Room(noted.clone(), failing_call)))
    });
    let spec = format!("{spec}evaluator.kind=room").parse().unwrap();
    let blueprint = registry.configure(&spec, size("3x3")).unwrap();
    assert_eq!(blueprint.games_in_flight(2), 256);
    assert_eq!(blueprint.games_in_flight(128), 64, "their stacks must fit the system's mappings");
    ((0..players).map(|_| blueprint.player(&Setup::default()).unwrap()).collect(), calls)
}

fn play_all(players: &mut [Player]) -> Vec<Result<Game, String>> {
    let (next, games) = (Cell::new(0), RefCell::new(vec![Err(String::new()); players.len()]));
    let task = |seat: &mut Seat<'_>| {
        let number = next.replace(next.get() + 1);
        let mut game = Game::new(size("3x3"), 1, number);
        let mut outcome = seat.start_game(1, number);
        while outcome.is_ok() && !game.is_over() {
            outcome = seat.choose(&game).map(|(it, _)| _ = game.play(it.direction));
        }
        games.borrow_mut()[number as usize] = outcome.map(|()| game).map_err(|it| it.to_string());
    };
    play_together(players, task).unwrap();
    games.into_inner()
}

#[test]
fn games_that_share_an_evaluator_are_those_played_alone_in_far_fewer_calls() {
    for spec in SEARCHERS.into_iter().chain(["mcts:budget.simulations=100,selection=puct,"]) {
        let ((mut alone, single_calls), (mut together, calls)) =
            (sharing(spec, 1, 0), sharing(spec, 16, 0));
        for (number, game) in (0..).zip(play_all(&mut together)) {
            assert_eq!(
                game.unwrap(),
                play(&mut alone[0], size("3x3"), number, |_, _| ()),
                "{spec}"
            );
        }
        let [single_calls, calls] = [single_calls, calls].map(|it| it.lock().unwrap().clone());
        assert_eq!(calls.iter().sum::<usize>(), single_calls.iter().sum::<usize>());
        assert!(5 * calls.len() < single_calls.len(), "{spec}");
    }
}

#[test]
fn a_shared_failure_ends_every_game_that_waits() {
    let games = play_all(&mut sharing("greedy:", 4, 3).0);
    assert!(games.iter().all(Result::is_err) && games[0] == Err("out of tape".into()), "{games:?}");
}

/// A backup that asks a batched function for the maximum.
#[derive(Clone)]
struct Asking(Batched<[f32; 4], f32>);

impl mcts::Backup for Asking {
    fn value(&self, moves: &mcts::Moves<'_>) -> f32 {
        moves.ask(&self.0, moves.worths()).unwrap_or(f32::NAN)
    }
}

#[test]
fn one_call_serves_the_rules_of_all_games_and_its_failure_is_theirs() {
    let games_under = |backup: &str| {
        let registry = Registry::default().with_backup("asking", "", |params| {
            let least = params.integer("least", 1, 1..=100, "")? as usize;
            let mut is_first = true;
            let largest = params.batched(move |questions: &[[f32; 4]], answers| {
                answers.extend(questions.iter().map(|it| it.iter().copied().fold(0.0, f32::max)));
                let is_few = std::mem::take(&mut is_first) && questions.len() < least;
                if is_few { Err("too few".into()) } else { Ok(()) }
            });
            largest.map(Asking)
        });
        let spec = format!("mcts:evaluator.kind=heuristic,budget.simulations=50,backup={backup}");
        let blueprint = registry.configure(&spec.parse().unwrap(), size("3x3")).unwrap();
        play_all(&mut Vec::from_iter((0..8).map(|_| blueprint.player(&Setup::default()).unwrap())))
    };
    assert_eq!(games_under("asking,least=8"), games_under("max"));
    assert_eq!(games_under("asking,least=9")[0], Err("too few".into()));
}

#[test]
fn searches_that_share_the_lanes_play_the_games_that_they_would_alone() {
    for rollouts in
        ["", "evaluator.policy=guided,evaluator.depth=6,evaluator.finish.kind=heuristic"]
    {
        let spec = format!("mcts:preset=uct,budget.descents=20,{rollouts}").parse().unwrap();
        let blueprint = Registry::default().configure(&spec, size("3x3")).unwrap();
        assert!(blueprint.games_in_flight(1) >= 16);
        let mut players =
            Vec::from_iter((0..16).map(|_| blueprint.player(&Setup::default()).unwrap()));
        for (number, game) in (0..).zip(play_all(&mut players)) {
            assert_eq!(game.unwrap(), play(&mut players[0], size("3x3"), number, |_, _| ()));
        }
    }
}
