//! Networks of small boards and of other spawns, where the solver knows the truth.

use std::sync::Arc;

use engine::{Game, Rules};
use search::learning::Network;
use search::solver::{Solution, solve};
use search::{Need, NetworkSource, Registry, Setup};

use super::{recipe, train, try_recipe};

/// The root mean square of the network's error, over the afterstates of perfect play.
fn true_error(network: &Network, solution: &Solution, rules: Rules) -> f64 {
    let mut squares = Vec::new();
    for number in 0..200 {
        let mut game = Game::new(rules, 1, number);
        while !game.is_over() {
            let exact = solution.move_values(game.board()).unwrap();
            let exact = |slide: &engine::Slide| exact[slide.direction as usize].unwrap();
            let slides = game.board().slides(rules.size);
            let best = slides.max_by(|a, b| exact(a).total_cmp(&exact(b))).unwrap();
            let guess = best.reward as f32 + network.value(best.after);
            squares.push((f64::from(guess) - exact(&best)).powi(2));
            game.play(best.direction).unwrap();
        }
    }
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

fn rules(size: &str, four_chance: &str) -> Rules {
    Rules::from(crate::size(size)).with_four_chance(four_chance.parse().unwrap())
}

#[test]
fn a_small_network_learns_the_exact_values_of_its_own_game() {
    // The first pattern is the whole board, so it can hold the exact values.
    for (size, cells, share) in
        [("2x2", "0145", 0.03), ("3x2", "small", 0.3), ("2x3", "small", 0.3)]
    {
        let [usual, fours] = ["0.1", "1"].map(|chance| {
            let settings =
                format!("moves=1000000 size={size} four_chance={chance} method=td initial=1500");
            (train(recipe(cells, &settings), 1), rules(size, chance))
        });
        for ((own, rules), (other, _)) in [(&usual, &fours), (&fours, &usual)] {
            let solution = solve(*rules, &|_| true).unwrap();
            let [own, other] = [own, other].map(|network| true_error(network, &solution, *rules));
            let score = solution.optimal_score();
            assert!(own < share * score && 2.0 * own < other, "{rules}: {own}, {other} of {score}");
        }
    }
}

#[test]
fn a_named_set_is_cut_to_the_board_and_other_patterns_must_fit_it() {
    assert_eq!(recipe("small", "size=3x3").get("patterns"), Some("0124 4568 01245 45689"));
    let refusal = |patterns, settings| try_recipe(patterns, settings).unwrap_err().to_string();
    assert!(refusal("0123", "size=3x3").contains("leaves the cells of 3x3: 01245689a"));
    assert!(refusal("01", "four_chance=0.5 endgame=tiny").contains("not of 4x4 with four_chance"));
}

#[test]
fn a_network_of_other_rules_is_refused_unless_they_are_the_agents_model() {
    let mut setup = Setup::default();
    let network = train(recipe("012", "episodes=5 size=3x3 four_chance=0.5"), 1);
    setup.provide(Need::Network(NetworkSource::File("n".into())), Arc::new(network));
    let refusal = |model: &str, rules: Rules| {
        let spec = format!("expectimax:{model}evaluator.kind=ntuple,evaluator.weights=n");
        let blueprint = Registry::default().configure(&spec.parse().unwrap(), rules).unwrap();
        blueprint.player(&setup).err().map(|error| error.to_string())
    };
    assert_eq!(refusal("", rules("3x3", "0.5")), None);
    assert_eq!(refusal("model.four_chance=0.5,", rules("3x3", "0.1")), None);
    assert_eq!(refusal("model.four_chance=0.1,", rules("3x3", "0.5")), None);
    for other in [rules("3x3", "0.1"), rules("4x4", "0.5")] {
        let message = refusal("", other).unwrap();
        assert!(
            message.contains("`n` was trained on 3x3 with four_chance = 0.5, not on"),
            "{message}"
        );
    }
}
