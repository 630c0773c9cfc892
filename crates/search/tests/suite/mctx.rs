//! `alphazero` and `gumbel` against the trees that `fixtures/make_mctx_trees.py` got from mctx.

use engine::{Rng, Size};
use search::mcts::{Chance, Spawns};
use search::{AgentError, BoardRequest, PolicyValue, Registry, Setup, TreeNode, TreeStep};
use serde_json::Value as Json;

use crate::{board, player_with};

fn made_up(bits: u64, purpose: u64) -> u64 {
    let mix = |mixed: u64| (mixed ^ mixed >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(bits + purpose)) >> 48
}

#[derive(Clone)]
pub(crate) struct MadeUp;

impl PolicyValue for MadeUp {
    fn evaluate(&mut self, request: BoardRequest<'_>) -> Result<(), AgentError> {
        for (index, board) in request.boards.iter().enumerate() {
            let number = |purpose| made_up(board.bits(), purpose) as f32;
            request.values[index] = number(0) / 512.0;
            request.policies[index] = [1, 2, 3, 4].map(|it| (1.0 + number(it)).powi(2));
        }
        Ok(())
    }
}

/// mctx has no chance nodes in these searches, so each afterstate gets one spawn for good.
impl Chance for MadeUp {
    fn pick(&mut self, spawns: &Spawns<'_>, _: &mut Rng) -> usize {
        made_up(spawns.afterstate().bits(), 5) as usize % spawns.iter().len()
    }
}

pub(crate) fn registry() -> Registry {
    Registry::default()
        .with_evaluator("net", "", |params| params.policy_value(|_| Ok(MadeUp)))
        .with_chance("fixed", "", |_| Ok(MadeUp))
}

/// Every move that was tried: its path from the root, its visits and its worth.
fn edges(board: &TreeNode, path: &str, discount: f64, all: &mut Vec<(String, u64, f64)>) {
    for slid in &board.children {
        let TreeStep::Move { direction, reward, .. } = slid.step else { panic!("{slid:?}") };
        let path = format!("{path}{}", &"URDL"[direction as usize..][..1]);
        all.push((path.clone(), slid.visits, reward + discount * slid.value));
        slid.children.iter().for_each(|spawned| edges(spawned, &path, discount, all));
    }
}

#[test]
fn the_presets_build_the_trees_of_mctx() {
    let cases: Vec<Json> =
        serde_json::from_str(include_str!("../fixtures/mctx-trees.json")).unwrap();
    assert_eq!(cases.len(), 72);
    let is_near = |ours: f64, theirs: &Json| (ours - theirs.as_f64().unwrap()).abs() < 2e-3;
    for case in cases {
        let [settings, position] = ["spec", "board"].map(|key| case[key].as_str().unwrap());
        let spec = format!("mcts:evaluator.kind=net,chance=fixed,{settings}");
        let mut player = player_with(&registry(), &spec, Size::STANDARD, &Setup::default());
        let (decision, work) = player.analyze(board(position)).unwrap();
        let (mut ours, discount) = (Vec::new(), settings.rsplit('=').next().unwrap());
        edges(&player.tree(usize::MAX).unwrap(), "", discount.parse().unwrap(), &mut ours);
        let theirs = case["edges"].as_array().unwrap();
        let is_same = |((path, visits, worth), theirs): (&(String, u64, f64), &Json)| {
            theirs[0] == *path && theirs[1] == *visits && is_near(*worth, &theirs[2])
        };
        assert!(
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_same),
            "{ours:?} {case}"
        );
        let mut shares = decision.policy.unwrap().into_iter().enumerate();
        assert!(shares.all(|(it, share)| is_near(share.into(), &case["policy"][it])), "{case}");
        assert!(is_near(decision.value().unwrap(), &case["value"]), "{case}");
        assert!(case["move"].is_null() || case["move"] == decision.direction as usize, "{case}");
        assert_eq!(work.simulations, work.descents + 1, "one call a descent, and one for the root");
    }
}
