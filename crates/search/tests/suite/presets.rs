//! The published algorithms, and the settings that they need.

#[path = "../../examples/plain_mcts.rs"]
mod plain_mcts;

use engine::{Game, Move, Rules, Size};
use search::{Decision, Registry, Setup, TreeNode, TreeStep};

use crate::{MIDGAME, analyze, board, mctx, play, player, player_with, size, values, visits};

const PRESETS: [&str; 5] = ["uct", "power_uct", "ments", "alphazero", "gumbel"];

fn agree(a: &Decision, b: &Decision, tolerance: f64) -> bool {
    let is_near = |pair: (Option<f64>, Option<f64>)| match pair {
        (Some(a), Some(b)) => (a - b).abs() <= tolerance * a.abs().max(1.0),
        (a, b) => a == b,
    };
    a.direction == b.direction
        && visits(a) == visits(b)
        && values(a).into_iter().zip(values(b)).all(is_near)
}

#[test]
fn uct_agrees_with_the_textbook_in_its_root_visits_and_values() {
    let (registry, mut searches, mut differences) = (plain_mcts::registry(), 0, 0);
    for (of, settings) in [
        ("4x4", "budget.descents=100,exploration=300"),
        ("4x4", "budget.descents=3,exploration=300"),
        ("3x3", "budget.descents=400,exploration=77,model.four_chance=0.5"),
        ("3x2", "budget.descents=300,exploration=31"),
        ("3x3", "budget.descents=300,exploration=777,evaluator.kind=heuristic,discount=0.9"),
    ] {
        let mut players = ["mcts:preset=uct,", "plain:"].map(|kind| {
            player_with(&registry, &format!("{kind}{settings}"), size(of), &Setup::default())
        });
        let mut boards = Vec::new();
        for number in 0..3 {
            play(&mut player("random", size(of)), size(of), number, |board, _| boards.push(board));
        }
        for (seed, &board) in (0..100).zip(boards.iter().rev().cycle()) {
            let [fast, plain] = players.each_mut().map(|player| {
                player.start_game(seed, 0).unwrap();
                player.analyze(board).unwrap().0
            });
            searches += 1;
            differences += usize::from(!agree(&fast, &plain, 1e-4));
        }
    }
    // They round their sums differently. Where that turns a tie, all later draws differ.
    assert!(searches == 500 && differences <= 5, "{differences} of {searches}");
}

#[test]
fn a_preset_with_stratified_spawns_values_whole_boards() {
    for (evaluator, expand) in [("heuristic", "board"), ("net", "move")] {
        let configured = |more: &str| {
            let spec =
                format!("mcts:preset=uct,chance=stratified,evaluator.kind={evaluator}{more}");
            let blueprint = mctx::registry().configure(&spec.parse().unwrap(), Size::STANDARD);
            Vec::from_iter(blueprint.unwrap().parameters().iter().map(|it| it.value.clone()))
        };
        assert_eq!(configured(""), configured(&format!(",expand={expand}")));
    }
}

#[test]
fn a_preset_makes_one_evaluation_a_descent_and_does_not_follow_its_evaluator() {
    for preset in PRESETS {
        let settings = ["rollout", "heuristic", "net"].map(|evaluator| {
            let spec =
                format!("mcts:preset={preset},budget.descents=100,evaluator.kind={evaluator}");
            let mut player =
                player_with(&mctx::registry(), &spec, Size::STANDARD, &Setup::default());
            let (decision, work) = player.analyze(board(MIDGAME)).unwrap();
            assert_eq!(
                (work.descents, visits(&decision).iter().sum::<u64>()),
                (100, 100),
                "{spec}"
            );
            assert_eq!(work.simulations, 100 + u64::from(evaluator == "net"), "{spec}");
            let blueprint =
                mctx::registry().configure(&spec.parse().unwrap(), Size::STANDARD).unwrap();
            let mut parameters = blueprint.parameters().to_vec();
            // These say nothing about an evaluator that they do not apply to.
            let is_idle =
                |path: &str| ["rollouts", "overlap", "root_first", "games"].contains(&path);
            parameters.retain(|it| !it.path.starts_with("evaluator.") && !is_idle(&it.path));
            parameters
        });
        assert!(settings[0] == settings[1] && settings[1] == settings[2], "{preset}");
    }
}

#[test]
fn every_search_keeps_a_budget_of_descents() {
    for spec in ["mcts:", "mcts:evaluator.kind=heuristic,", "mcts:siblings=true,", "flat:"] {
        let (_, work) = analyze(&format!("{spec}budget.descents=100"), MIDGAME);
        assert_eq!(work.descents, 100, "{spec}");
        assert_eq!(work.simulations > 1000, spec != "flat:", "{spec}");
    }
    assert!(analyze("expectimax:budget.descents=500", MIDGAME).1.descents < 650);
}

fn deepest_move(node: &TreeNode) -> u32 {
    let below = node.children.iter().map(deepest_move).max().unwrap_or(0);
    below + u32::from(matches!(node.step, TreeStep::Move { .. }))
}

#[test]
fn the_tree_ends_at_its_horizon() {
    for search in ["preset=uct", "rollouts=2", "evaluator.kind=heuristic", "evaluator.kind=net"] {
        for horizon in [1, 2, 3] {
            let spec = format!("mcts:{search},horizon={horizon},budget.descents=1000");
            let mut player =
                player_with(&mctx::registry(), &spec, Size::STANDARD, &Setup::default());
            let depth = player.analyze(board(MIDGAME)).unwrap().0.tree.unwrap().depth;
            assert_eq!(
                [depth, deepest_move(&player.tree(usize::MAX).unwrap())],
                [horizon; 2],
                "{spec}"
            );
        }
    }
}

/// A move's exact worth when each later move weighs `discount` times the last. A `chooser` makes a
/// board's value of the worths of its moves.
fn recursion(rules: Rules, slide: engine::Slide, discount: f64, chooser: fn(&[f64]) -> f64) -> f64 {
    let value = |outcome: engine::Outcome| {
        let slides = outcome.board.slides(rules.size);
        let worths = Vec::from_iter(slides.map(|it| recursion(rules, it, discount, chooser)));
        if worths.is_empty() { 0.0 } else { outcome.probability * chooser(&worths) }
    };
    let outcomes = slide.after.outcomes(rules).filter(|it| it.probability > 0.0);
    f64::from(slide.reward) + discount * outcomes.map(value).sum::<f64>()
}

#[test]
fn searches_follow_their_discount_and_their_model() {
    let position = engine::Board::parse("8 4/. 4", size("2x2")).unwrap();
    let best: fn(&[f64]) -> f64 = |worths| worths.iter().copied().fold(0.0, f64::max);
    let at_random: fn(&[f64]) -> f64 = |worths| worths.iter().sum::<f64>() / worths.len() as f64;
    let tree = "mcts:evaluator.kind=zero,exploration=100,budget.descents=20000";
    let rollouts = "mcts:preset=uct,horizon=1,exploration=1e6,budget.descents=30000";
    let expectimax = "expectimax:evaluator.kind=zero,budget.depth=30,width=4,four_reduction=0";
    for (search, discount, chooser, tolerance) in [
        (tree, 0.8, best, 0.01),
        (tree, 0.0, best, 0.0),
        (rollouts, 0.8, at_random, 0.06),
        (rollouts, 1.0, at_random, 0.06),
        (expectimax, 1.0, best, 1e-4),
    ] {
        for chance in ["0", "0.5", "1"] {
            let rules = Rules::from(size("2x2")).with_four_chance(chance.parse().unwrap());
            let spec = if discount < 1.0 {
                format!("{search},discount={discount}")
            } else {
                search.into()
            };
            let believed = player(&format!("{spec},model.four_chance={chance}"), rules.size);
            let blueprint = Registry::default().configure(&spec.parse().unwrap(), rules).unwrap();
            for mut player in [believed, blueprint.player(&Setup::default()).unwrap()] {
                let found = values(&player.analyze(position).unwrap().0);
                for slide in position.slides(rules.size) {
                    let (found, exact) = (
                        found[slide.direction as usize].unwrap(),
                        recursion(rules, slide, discount, chooser),
                    );
                    assert!(
                        (found - exact).abs() <= tolerance * exact,
                        "{spec}, {chance}: {found}, not {exact}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_running_mean_lags_behind_the_values_below_it() {
    let worth = |chance: &str| {
        let spec = format!(
            "mcts:preset=uct,evaluator.kind=zero,backup=max,chance={chance},budget.descents=300"
        );
        let (decision, _) =
            player(&spec, size("2x2")).analyze(engine::Board::from_bits(0x21)).unwrap();
        decision.value().unwrap()
    };
    // Values rise from zero as the tree grows, and the running mean remembers the early ones.
    assert!((0.2..0.8).contains(&(worth("running") / worth("sampled"))));
}

#[test]
fn a_poor_prior_leaves_its_move_untried_and_any_agent_takes_a_network_of_boards() {
    let ask = |spec: &str| {
        let spec = format!("{spec}evaluator.kind=net");
        let mut player = player_with(&mctx::registry(), &spec, Size::STANDARD, &Setup::default());
        player.analyze(board(MIDGAME)).unwrap()
    };
    let (decision, _) = ask("mcts:preset=alphazero,budget.descents=10,");
    assert!(values(&decision).contains(&None), "{decision:?}");
    // The mean over all spawns, which many descents to a horizon of one move estimate.
    let ((greedy, work), (sampled, _)) =
        (ask("greedy:"), ask("mcts:preset=uct,horizon=1,exploration=1e6,budget.descents=20000,"));
    let spawns =
        board(MIDGAME).slides(Size::STANDARD).map(|it| it.after.outcomes(Size::STANDARD).len());
    assert_eq!(work.simulations, spawns.sum::<usize>() as u64);
    for direction in Move::ALL {
        let [exact, sampled] = [greedy, sampled].map(|it| values(&it)[direction as usize].unwrap());
        assert!((exact - sampled).abs() < 2.0, "{exact} and {sampled}");
    }
}

fn score(settings: &str) -> u64 {
    let mut player = player(
        &format!("mcts:evaluator.kind=heuristic,budget.simulations=200,{settings}"),
        Size::STANDARD,
    );
    let games = (0..3).map(|number| play(&mut player, Size::STANDARD, number, |_, _| ()));
    games.map(|game: Game| game.score()).sum::<u64>() / 3
}

#[test]
fn gumbel_and_softmax_play_well_at_their_defaults_and_at_any_tau() {
    assert!(score("selection=gumbel,root=gumbel") > 45_000);
    for tau in [0.1, 1.0] {
        let score = score(&format!("backup=softmax,tau={tau}"));
        assert!(score > 8_000, "{tau}: {score}");
    }
    for settings in
        ["tau=50", "tau=1,entropy_bonus=true", "tau=1,entropy_bonus=true,scaling=min_max"]
    {
        let spec = format!(
            "mcts:evaluator.kind=heuristic,backup=softmax,{settings},budget.simulations=5000"
        );
        let (decision, _) = analyze(&spec, MIDGAME);
        let most = 1e5 * (1.0 + 1.4 * f64::from(decision.tree.unwrap().depth));
        assert!((1e4..most).contains(&decision.value().unwrap()), "{settings}: {decision:?}");
    }
}
