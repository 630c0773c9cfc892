//! What is true of the tree between moves, wherever its searches were stopped.

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use engine::{Board, Game, Size};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::agents::mcts::node::{MoveSet, UNOPENED};
use crate::agents::mcts::settings::Settings;
use crate::agents::mcts::single::Mcts;
use crate::agents::mcts::tree::{ROOT, Tree};
use crate::*;

/// How one call to the evaluator ends.
#[derive(Clone, Copy, Debug)]
enum Call {
    Whole,
    /// It stops after this share of its batch.
    Part(f32),
    /// It is whole, and the search starts no other.
    Last,
}

/// Gives made-up values and priors, and follows a script over and over.
struct Stopping {
    script: std::iter::Cycle<std::vec::IntoIter<Call>>,
}

impl Evaluator for Stopping {
    fn evaluate(&mut self, mut batch: Batch<'_>, turn: &mut Turn) -> Result<(), Stopped> {
        let count = batch.afterstates.len();
        let made_up = |after: engine::Afterstate| (after.bits() % 997) as f32;
        batch
            .priors
            .iter_mut()
            .zip(batch.afterstates)
            .for_each(|(prior, &it)| *prior = made_up(it));
        batch.reborrow().fill(made_up);
        match self.script.next().filter(|_| !turn.meter.is_unhurried) {
            Some(Call::Part(share)) => return Err(turn.stop_after((share * count as f32) as usize)),
            Some(Call::Last) => turn.meter.cancel.store(true, Ordering::Relaxed),
            _ => {}
        }
        Ok(())
    }
}

struct MadeUp;

impl PolicyValue for MadeUp {
    fn evaluate(&mut self, request: BoardRequest<'_>) -> Result<(), AgentError> {
        for (index, board) in request.boards.iter().enumerate() {
            request.values[index] = (board.bits() % 997) as f32;
            request.policies[index] = [3, 5, 7, 11].map(|it| (board.bits() % it) as f32);
        }
        Ok(())
    }
}

/// Lets the test see the tree of a player's agent.
struct Watched(Arc<Mutex<Option<Mcts>>>);

impl Agent for Watched {
    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let mut agent = self.0.lock().unwrap();
        let agent = agent.as_mut().unwrap();
        let verdict = agent.search(turn)?;
        let decision = verdict.map(|it| it.decision(&agent.state.settings, turn.rng));
        Ok(decision.or(turn.forced_move().map(Decision::new)).unwrap())
    }
}

fn watched(settings: &str, size: Size, script: Vec<Call>) -> Result<(Player, Watched), ParamError> {
    let agent = Arc::new(Mutex::new(None));
    let shared = agent.clone();
    let registry = Registry::default().with_evaluator("stopping", "", move |params| {
        if params.flag("boards", false, "")? {
            return params.policy_value(|_| Ok(MadeUp));
        }
        let script = script.clone();
        Ok(EvaluatorRecipe::new(move |_| {
            Ok(Stopping { script: script.clone().into_iter().cycle() })
        })
        .random())
    });
    let registry = registry.with_agent("mcts", "", move |params| {
        let (settings, rules, evaluator) = Settings::read(params)?;
        let valuer = evaluator.valuer(&Setup::default()).unwrap();
        *shared.lock().unwrap() = Some(Mcts::new(settings, rules.into(), valuer, 0));
        let shared = shared.clone();
        Ok(AgentRecipe::new(move |_| Ok(Watched(shared.clone()))))
    });
    let blueprint =
        registry.configure(&format!("mcts:evaluator.kind=stopping,{settings}").parse()?, size)?;
    Ok((blueprint.player(&Setup::default()).unwrap(), Watched(agent)))
}

/// Checks a board and all below it, and marks what it reaches.
fn check_board(tree: &Tree, index: usize, tiles: Board, is_shared: bool, reached: &mut [bool]) {
    let board = tree.nodes.boards[index];
    if std::mem::replace(&mut reached[index], true) {
        return assert!(is_shared);
    }
    assert!(!board.is_awaited() && (board.visits == 0 || !board.value.is_nan()), "{board:?}");
    if board.moves == UNOPENED {
        return assert!(board.visits == 0 || index == ROOT);
    }
    let set = &tree.nodes.sets[board.moves as usize];
    let fresh = MoveSet::new(tiles.slides(tree.size), &Meaning::default());
    assert_eq!((set.after, set.reward, set.legal), (fresh.after, fresh.reward, fresh.legal));
    let own = u32::from(!set.own_value.is_nan());
    let glances = board.samples * set.legal.len() as u32;
    assert!(
        set.legal.len() == 0 || own + set.visits.iter().sum::<u32>() == board.visits + glances,
        "{board:?} {set:?}"
    );
    for direction in set.legal {
        let (index, spawns) = (direction as usize, set.spawns(direction));
        assert_eq!(set.visits[index] == 0, set.worth[index].is_nan(), "{set:?}");
        let below: u32 = tree.nodes.boards[spawns.clone()].iter().map(|it| it.visits).sum();
        // A descent that expands every spawn ends at the move, with no visit below it.
        let expansion = tree.nodes.boards[spawns.clone()].first().map_or(0, |it| it.samples);
        assert!(
            is_shared || set.visits[index] == set.own_samples[index] + below + expansion,
            "{set:?}"
        );
        let outcomes = set.after[index].outcomes(tree.size);
        assert!(spawns.is_empty() || spawns.len() == outcomes.len());
        for (spawn, outcome) in spawns.zip(outcomes) {
            check_board(tree, spawn, outcome.board, is_shared, reached);
        }
    }
}

fn settings() -> impl Strategy<Value = String> {
    let rules = (
        select(&["ucb1", "polynomial", "puct", "gumbel", "thompson", "boltzmann"][..]),
        select(&["selection", "halving", "gumbel"][..]),
        select(&["mean", "max", "power_mean", "softmax"][..]),
        select(&["sampled", "running", "stratified", "widening"][..]),
        select(&["move", "board", "spawns"][..]),
    );
    let counts = (1..6, 1..4, select(&[16, 200, 100_000][..]), 5..400, any::<[bool; 6]>());
    let limits = (select(&["simulations", "descents"][..]), select(&[0, 0, 1, 3][..]));
    (rules, counts, limits).prop_map(|((selection, root, backup, chance, expand), counts, limits)| {
        let (leaves, rollouts, nodes, budget, flags) = counts;
        let ([reuse, sharing, overlap, siblings, root_first, boards], (limit, horizon)) = (flags, limits);
        let first = if expand == "move" { format!(",root_first={root_first}") } else { String::new() };
let of_evaluator = match boards && expand == "move" {
            true => "evaluator.boards=true".to_owned(),
            false => format!("expand={expand},rollouts={rollouts},overlap={overlap}{first}"),
        };
        let depth = if sharing { "sharing=true".to_owned() } else { format!("sharing=false,horizon={horizon}") };
        format!(
            "selection={selection},root={root},backup={backup},chance={chance},leaves={leaves},{depth},\
             max_nodes={nodes},budget.{limit}={budget},reuse={reuse},siblings={siblings},{of_evaluator}"
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_search_stopped_at_any_moment_leaves_a_sound_tree(
        settings in settings(),
        size in select(&["2x2", "3x2", "4x4"][..]),
        script in prop::collection::vec(prop_oneof![9 => Just(Call::Whole), 1 => (0.0..1.0_f32).prop_map(Call::Part)], 1..50),
    ) {
        let size = size.parse().unwrap();
        let Ok((mut player, agent)) = watched(&settings, size, script) else { return Err(TestCaseError::reject("senseless")) };
        let mut game = Game::new(size, 1, 0);
        while !game.is_over() && game.moves() < 25 {
            let (decision, _) = player.choose(game.board()).unwrap();
            let agent = agent.0.lock().unwrap();
            let (search, mut reached) = agent.as_ref().map(|it| (&it.state, vec![false; it.state.tree.nodes.boards.len()])).unwrap();
            check_board(&search.tree, ROOT, game.board(), search.settings.sharing, &mut reached);
            prop_assert!(!reached.contains(&false) && search.tree.node_count() <= search.settings.max_nodes as usize);
            game.play(decision.direction).unwrap();
        }
    }
}

#[test]
fn a_dropped_batch_leaves_the_tree_as_if_it_had_never_begun() {
    let board: Board = "128 64 32 8/4 16 8 ./2 . 4 2/. 2 . .".parse().unwrap();
    let tree_after = |settings: &str, script| {
        let (mut player, agent) = watched(settings, Size::STANDARD, script).unwrap();
        let work = player.analyze(board).unwrap().1;
        let nodes = format!("{:?}", agent.0.lock().unwrap().as_ref().unwrap().state.tree.nodes);
        (work.simulations, nodes)
    };
    for expand in ["move", "board", "spawns"] {
        for calls in 1..20 {
            let settings = format!("expand={expand},leaves=5,rollouts=1,budget.simulations=1e6");
            let ending_with =
                |last: &[Call]| tree_after(&settings, [&vec![Call::Whole; calls], last].concat());
            let dropped = ending_with(&[Call::Whole, Call::Part(0.0)]);
            assert!(dropped == ending_with(&[Call::Last]), "{expand}, {calls}");
        }
    }
}

#[test]
fn sharing_keeps_up_with_a_large_tree() {
    let settings =
        "expand=spawns,leaves=1,rollouts=1,exploration=100,budget.simulations=3e6,max_nodes=1e7";
    let (mut player, agent) = watched(settings, Size::STANDARD, vec![Call::Whole]).unwrap();
    player.analyze("128 64 32 8/4 16 8 ./2 . 4 2/. 2 . .".parse::<Board>().unwrap()).unwrap();
    let agent = agent.0.lock().unwrap();
    let sets = agent.as_ref().unwrap().state.tree.nodes.sets.iter();
    let moves = sets.flat_map(|set| set.legal.map(|it| (set.after[it as usize], set.spawns(it))));
    let opened = moves.filter(|(_, spawns)| !spawns.is_empty());
    let (afterstates, runs): (HashSet<_>, HashSet<_>) = opened.unzip();
    assert!(
        afterstates.len() > 50_000 && runs.len() < afterstates.len() * 105 / 100,
        "{} {}",
        afterstates.len(),
        runs.len()
    );
}
