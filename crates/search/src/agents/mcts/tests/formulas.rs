//! Each built-in rule against its formula, on numbers worked by hand.

use engine::{Afterstate, Size, agent_rng};

use super::{Sibling, with_moves};
use crate::agents::mcts::context::Context;
use crate::agents::mcts::node::{BoardNode, UNKNOWN};
use crate::agents::mcts::settings::{RuleSet, Settings};
use crate::agents::mcts::spawns::Spawns;
use crate::contract::params::Kinds;
use crate::contract::params::Params;

fn rules(settings: &str) -> RuleSet {
    let (mut kinds, spec) =
        (Kinds::default(), format!("mcts:evaluator.kind=zero,{settings}").parse().unwrap());
    crate::agents::register(&mut kinds);
    crate::values::register(&mut kinds);
    let mut params = Params::new(&kinds, &spec, Size::STANDARD.into());
    let rules = Settings::read(&mut params).unwrap().1.fresh();
    params.finish(&[], &|_| Vec::new()).unwrap();
    rules
}

fn at(worth: f32, visits: u32) -> Sibling {
    Sibling { worth, own_worth: worth, visits, ..Sibling::default() }
}

/// How often a selection rule takes the second of the moves, at a scale of 10.
fn share_of_second(settings: &str, siblings: &[Sibling]) -> f32 {
    let (mut rule, mut rng) = (rules(settings).selection, agent_rng(1, 0));
    with_moves(siblings, 10.0, |moves| {
        let picks = (0..10_000).filter(|_| rule.select(moves, &mut rng).unwrap() as usize == 1);
        picks.count() as f32 / 10_000.0
    })
}

#[test]
fn upper_bounds_switch_moves_where_their_formulas_say() {
    let policy = |sibling, prior| Sibling { prior, ..sibling };
    let steady = |worth, visits| Sibling { variance: 5.0, ..at(worth, visits) };
    // The scaled worths differ by 0.1, so the switch is at 0.1 over the difference of the bonuses.
    for (rule, siblings, switch) in [
        ("ucb1", [at(10.0, 90), at(9.0, 10)], 0.1 / 0.4524),
        ("ucb1_tuned", [at(10.0, 90), at(9.0, 10)], 0.1 / 0.2262),
        ("ucb1_tuned", [steady(10.0, 9000), steady(9.0, 1000)], 0.1 / (0.041_36 - 0.009_87)),
        ("polynomial", [at(10.0, 72), at(9.0, 9)], 0.1 / (1.0 - 0.353_55)),
        (
            "puct,puct_base=101",
            [policy(at(10.0, 99), 1.0), policy(at(-10.0, 1), 1.0)],
            2.0 / 2.45 - 2.0_f32.ln(),
        ),
        ("puct", [policy(at(10.0, 99), 1.0), policy(at(9.0, 1), 3.0)], 0.1 / (3.75 - 0.025)),
    ] {
        let share = |factor: f32| {
            share_of_second(&format!("selection={rule},exploration={}", factor * switch), &siblings)
        };
        assert_eq!([share(0.99), share(1.01)], [0.0, 1.0], "{rule}");
    }
}

#[test]
fn an_untried_move_goes_first_only_without_priors() {
    let siblings =
        [Sibling { prior: 0.99, ..at(10.0, 3) }, Sibling { prior: 0.01, ..at(UNKNOWN, 0) }];
    for (rule, share) in
        [("ucb1", 1.0), ("ucb1_tuned", 1.0), ("thompson", 1.0), ("puct", 0.0), ("gumbel", 0.0)]
    {
        assert_eq!(share_of_second(&format!("selection={rule}"), &siblings), share, "{rule}");
    }
}

#[test]
fn random_rules_draw_with_their_probabilities() {
    // The difference of the draws has the mean -0.1 and the deviation 0.1, and Φ(-1) is 0.1587.
    let noisy = [Sibling { variance: 3.0, ..at(10.0, 8) }, at(9.0, 2)];
    assert!((share_of_second("selection=thompson,exploration=0.1", &noisy) - 0.1587).abs() < 0.015);
    // λ is 1 / ln 101, and the softmax gives the second move 1 / (1 + e²).
    let share = share_of_second("selection=boltzmann,tau=0.05", &[at(10.0, 90), at(9.0, 10)]);
    assert!((share - (0.7833 * 0.1192 + 0.2167 / 2.0)).abs() < 0.015, "{share}");
}

#[test]
fn priors_are_the_evaluators_or_a_softmax_of_its_values() {
    let priors = |siblings: &[Sibling]| with_moves(siblings, 10.0, |moves| moves.priors());
    assert_eq!(
        priors(&[1.0, 3.0].map(|prior| Sibling { prior, ..at(5.0, 1) })),
        [0.25, 0.75, 0.0, 0.0]
    );
    assert!((priors(&[at(10.0 * 3.0_f32.ln(), 1), at(0.0, 1)])[0] - 0.75).abs() < 1e-6);
    assert_eq!(priors(&[at(7.0, 1), at(UNKNOWN, 0)]), [0.5, 0.5, 0.0, 0.0]);
}

#[test]
fn backups_match_their_formulas() {
    let siblings = [at(2.0, 3), at(UNKNOWN, 5), at(6.0, 1)];
    for (rule, expected) in [
        ("mean", 3.0),
        ("max", 6.0),
        ("power_mean,power=2", 12.0_f32.sqrt()),
        ("power_mean,power=1e6", 6.0),
        ("softmax,tau=0.2", 2.0 * (0.5 * (1.0_f32.exp() + 3.0_f32.exp())).ln()),
        ("softmax,tau=0.2,entropy_bonus=true", 2.0 * (1.0_f32.exp() + 3.0_f32.exp()).ln()),
    ] {
        let value = with_moves(&siblings, 10.0, |moves| {
            rules(&format!("backup={rule}")).backup.value(moves)
        });
        assert!((value - expected).abs() < 1e-4, "{rule}: {value}, not {expected}");
    }
}

fn with_spawns<T>(boards: &[BoardNode], look: impl FnOnce(&Spawns<'_>) -> T) -> T {
    let context = &Context { tile_chances: [0.9, 0.1], odds_of_two: 9.0, ..Context::default() };
    let (after, company) = (Afterstate::default(), &Default::default());
    let (own_value, own_samples, running_mean) = (2.0, 1, UNKNOWN);
    look(&Spawns { boards, after, own_value, own_samples, step: 1, running_mean, context, company })
}

#[test]
fn spawns_are_picked_by_each_rule() {
    let visits_after = |settings: &str, picks| {
        let (mut boards, mut rng) = ([BoardNode::UNSEEN; 4], agent_rng(1, 0));
        let mut rule = rules(settings).chance;
        (0..picks)
            .for_each(|_| boards[with_spawns(&boards, |it| rule.pick(it, &mut rng))].visits += 1);
        boards.map(|board| board.visits)
    };
    assert_eq!(visits_after("chance=stratified", 100), [45, 5, 45, 5]);
    let sampled = visits_after("chance=sampled", 10_000);
    assert!(sampled[0].abs_diff(4500) < 200 && sampled[3].abs_diff(500) < 90, "{sampled:?}");
    // 1000^0.1 is just under 2, and one more spawn than the limit gets in.
    for (constant, seen) in [(0.0, 1), (1.0, 2), (1.4, 3)] {
        let visits = visits_after(
            &format!("chance=widening,widening=0.1,widening_constant={constant}"),
            1000,
        );
        assert_eq!(visits.iter().filter(|&&visits| visits > 0).count(), seen);
    }
}

#[test]
fn spawns_average_by_visits_or_by_probability() {
    let seen = |value, visits| BoardNode { value, visits, ..BoardNode::UNSEEN };
    let boards = [seen(10.0, 1), seen(20.0, 2), BoardNode::UNSEEN, BoardNode::UNSEEN];
    assert_eq!(with_spawns(&boards, |it| it.mean_by_visits()), Some((10.0 + 40.0 + 2.0) / 4.0));
    assert_eq!(with_spawns(&boards, |it| it.mean_by_probability()), Some(4.5 + 1.0 + 1.0));
}
