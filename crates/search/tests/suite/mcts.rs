use engine::{Afterstate, Board, Size};
use search::{Batch, Evaluator, EvaluatorRecipe, Registry, Setup, Stopped, TreeNode, Turn};

use crate::{MIDGAME, analyze, board, play, player, player_with, size, solution, values, visits};

const TEXTBOOK: &str =
    "mcts:leaves=1,rollouts=1,evaluator.objective=score,chance=sampled,reuse=false,sharing=false";

#[test]
fn four_simulations_visit_four_moves_once_each() {
    for spec in ["mcts:leaves=16", TEXTBOOK, "mcts:selection=puct", "mcts:root=selection"] {
        let (decision, _) = analyze(&format!("{spec},budget.simulations=4"), MIDGAME);
        assert_eq!(visits(&decision), [1; 4], "{spec}");
        assert!(values(&decision).iter().all(|value| value.unwrap().is_finite()), "{spec}");
    }
}

#[test]
fn equal_returns_and_no_exploration_still_give_a_move() {
    // No merge is in reach of ten simulations, so every return is 0.
    let position = "128 64 32 8/. . . ./. 256 . ./. . . .";
    for scaling in ["none", "root", "min_max"] {
        let spec = format!(
            "mcts:evaluator.kind=zero,expand=move,budget.simulations=10,exploration=0,scaling={scaling}"
        );
        let (decision, _) = analyze(&spec, position);
        assert_eq!(values(&decision)[decision.direction as usize], Some(0.0));
    }
}

#[test]
fn the_tree_deepens_with_the_budget() {
    let depth =
        |n| analyze(&format!("{TEXTBOOK},budget.simulations={n}"), MIDGAME).0.tree.unwrap().depth;
    assert!(depth(4) == 1 && depth(300) > 2 && depth(30_000) > depth(300));
}

#[test]
fn halving_gives_two_finalists_most_of_the_visits() {
    let (decision, _) =
        analyze(&format!("{TEXTBOOK},root=halving,budget.simulations=400"), MIDGAME);
    let mut counts = visits(&decision);
    assert_eq!(counts[decision.direction as usize], 150);
    counts.sort();
    assert_eq!(counts, [50, 50, 150, 150]);
}

#[test]
fn the_final_choice_is_by_visits_or_by_value() {
    let mut disagreements = 0;
    for budget in 5..60 {
        let spec = format!("{TEXTBOOK},budget.simulations={budget},final");
        let [by_visits, by_value] =
            ["visits", "value"].map(|by| analyze(&format!("{spec}={by}"), MIDGAME).0);
        assert_eq!(
            Some(visits(&by_visits)[by_visits.direction as usize]),
            visits(&by_visits).into_iter().max()
        );
        let best = values(&by_value).into_iter().flatten().reduce(f64::max);
        assert_eq!(values(&by_value)[by_value.direction as usize], best);
        disagreements += usize::from(by_visits.direction != by_value.direction);
    }
    assert!(disagreements > 0);
}

/// Weighs each tile by its place, times a factor.
struct Scaled(f32);

impl Evaluator for Scaled {
    fn evaluate(&mut self, batch: Batch<'_>, _: &mut Turn) -> Result<(), Stopped> {
        batch.fill(|after: Afterstate| {
            let weighed =
                |cell: usize| after.as_board().tile(cell / 4, cell % 4) as f32 * cell as f32;
            self.0 * (0..16).map(weighed).sum::<f32>()
        });
        Ok(())
    }
}

#[test]
fn normalised_selection_ignores_the_unit_of_returns() {
    let registry = |factor: f32| {
        let configure =
            move |_: &mut search::Params| Ok(EvaluatorRecipe::new(move |_| Ok(Scaled(factor))));
        Registry::default().with_evaluator("scaled", "", configure)
    };
    let counts = |scaling: &str, factor: f32| {
        // Beside values this large, the rewards vanish in rounding.
        let registry = registry(factor * 2.0_f32.powi(32));
        let spec = format!("mcts:evaluator.kind=scaled,expand=move,scaling={scaling}");
        let mut player = player_with(&registry, &spec, Size::STANDARD, &Setup::default());
        visits(&player.analyze(board(MIDGAME)).unwrap().0)
    };
    for scaling in
        ["root,exploration=1", "min_max,exploration=1", "root,exploration=1,selection=ucb1_tuned"]
    {
        assert_eq!(counts(scaling, 1.0), counts(scaling, 1024.0), "{scaling}");
    }
    assert_ne!(
        counts("none,exploration=1e9", 2.0_f32.powi(-12)),
        counts("none,exploration=1e9", 0.25)
    );
}

#[test]
fn a_capped_tree_is_reported_and_its_values_stay_sound() {
    let (free, _) = analyze("flat:budget.simulations=40000,halving=false", MIDGAME);
    let (capped, work) =
        analyze("mcts:max_nodes=100,budget.simulations=1000000,evaluator.objective=score", MIDGAME);
    let tree = capped.tree.unwrap();
    assert!(tree.capped && tree.nodes <= 100 && work.simulations == 1_000_000, "{tree:?}");
    let best = capped.direction as usize;
    let ratio = values(&capped)[best].unwrap() / values(&free)[best].unwrap();
    assert!((0.97..1.2).contains(&ratio), "{ratio}");
    assert!(!analyze("mcts", MIDGAME).0.tree.unwrap().capped);
}

#[test]
fn reuse_starts_a_move_with_the_visits_of_the_last() {
    let most_visits = |reuse: bool| {
        let mut most = 0;
        let mut player =
            player(&format!("mcts:budget.simulations=300,rollouts=2,reuse={reuse}"), size("3x3"));
        play(&mut player, size("3x3"), 0, |_, decision| {
            most = most.max(visits(decision).iter().sum())
        });
        most
    };
    assert_eq!(most_visits(false), 300);
    assert!(most_visits(true) > 400);
}

#[test]
fn sharing_holds_a_small_game_in_a_small_tree() {
    let nodes = |sharing: bool| {
        let mut player = player(
            &format!("mcts:budget.simulations=20000,rollouts=1,sharing={sharing}"),
            size("2x2"),
        );
        player.analyze(Board::from_bits(0x11)).unwrap().0.tree.unwrap().nodes
    };
    assert!(nodes(true) * 3 < nodes(false));
}

#[test]
fn root_values_converge_to_the_exact_ones() {
    let solution = solution("2x2");
    let opening = Board::parse("2 4/. .", size("2x2")).unwrap();
    let rules = ["ucb1", "ucb1_tuned", "puct"].into_iter().flat_map(|selection| {
        ["mean", "max", "power_mean"].map(|backup| format!("selection={selection},backup={backup}"))
    });
    let others =
        ["chance=sampled", "chance=widening", "expand=spawns", "sharing=false", "root=halving"];
    for rule in rules.chain(others.map(|other| format!("backup=max,{other}"))) {
        let error = |budget: u32| {
            // UCB1-Tuned's bonus is at most half of UCB1's, and a maximum loses nothing by exploring.
            let exploration = if rule.contains("mean") { 1 } else { 4 };
            let spec = format!(
                "mcts:{rule},rollouts=1,exploration={exploration},budget.simulations={budget}"
            );
            let (decision, _) = player(&spec, size("2x2")).analyze(opening).unwrap();
            let exact = solution.move_values(opening).unwrap()[decision.direction as usize];
            (values(&decision)[decision.direction as usize].unwrap() / exact.unwrap() - 1.0).abs()
        };
        // Sampled spawns add noise, which takes longer to average out.
        let enough = if rule.contains("sampled") { 600_000 } else { 200_000 };
        let (early, late) = (error(100), error(enough));
        // A mean includes the exploring visits, whose share falls only as ln N / N at every level.
        // Without sharing, each path has to learn the same positions again.
        let tolerance = if rule.contains("mean") || rule.contains("sharing") { 0.08 } else { 0.01 };
        assert!(late < tolerance && late < early / 3.0, "{rule}: {early}, then {late}");
    }
}

#[test]
fn the_view_holds_the_most_visited_nodes() {
    fn count(node: &TreeNode) -> usize {
        1 + node.children.iter().map(count).sum::<usize>()
    }
    let mut player = player("mcts:budget.simulations=4000,sharing=false", Size::STANDARD);
    let (decision, _) = player.analyze(board(MIDGAME)).unwrap();
    let root = player.tree(20).unwrap();
    assert_eq!((count(&root), root.visits, root.board), (20, 4000, board(MIDGAME)));
    assert!(root.children.iter().map(|child| child.visits).eq(visits(&decision)));
    assert!(root.children.iter().any(|child| child.hidden_children > 0));
}

#[test]
fn trees_differ_join_at_the_root_and_play_alike_on_any_number_of_threads() {
    for search in ["preset=uct", "evaluator.kind=heuristic"] {
        let with = |trees: u64, threads| {
            let mut setup = Setup::default();
            setup.threads_a_player = Some(threads);
            let spec = format!("mcts:{search},budget.descents=40,trees={trees}");
            player_with(&Registry::default(), &spec, Size::STANDARD, &setup)
        };
        let [(one, _), (three, work)] =
            [1, 3].map(|it| with(it, 3).analyze(board(MIDGAME)).unwrap());
        let total = |decision| visits(decision).iter().sum::<u64>();
        assert_eq!((work.descents, total(&three)), (120, 3 * total(&one)), "{search}");
        assert_ne!(values(&three), values(&one), "{search}");
        let games = [1, 2, 3].map(|threads| {
            let (mut player, mut game) =
                (with(3, threads), engine::Game::new(Size::STANDARD, 1, 0));
            let step =
                |_| player.choose(&game).map(|(it, _)| (game.play(it.direction), it)).unwrap();
            Vec::from_iter((0..30).map(step))
        });
        assert!(games[0] == games[1] && games[1] == games[2], "{search}");
    }
}

#[test]
fn timed_trees_are_refused_without_a_thread_each() {
    let mut setup = Setup::default();
    setup.threads_a_player = Some(1);
    let spec = "mcts:trees=2,budget.time=1ms".parse().unwrap();
    let refusal =
        Registry::default().configure(&spec, Size::STANDARD).unwrap().player(&setup).err();
    assert!(refusal.unwrap().to_string().contains("needs 2 threads"));
}
