//! Training from an `initial` value, and `from` another network.

use engine::{Afterstate, agent_rng};
use rand::Rng;
use search::learning::{LearnError, Network, Recipe, Trainer};

use super::{ANY_MEMORY, bytes_of, finish, recipe, train, train_block, try_recipe};

const NETWORK_3: &[u8] = include_bytes!("../../fixtures/network-v3.bin");

fn afterstates() -> impl Iterator<Item = Afterstate> {
    let mut rng = agent_rng(1, 0);
    (0..300)
        .map(move |_| Afterstate::from_bits(rng.next_u64() & rng.next_u64() & (u64::MAX / 15 * 7)))
}

fn continuing(origin: &Network, settings: &[(&str, &str)]) -> Result<Trainer, LearnError> {
    let recipe = Recipe::starting_from(&bytes_of(origin)[..], settings.iter().copied())?;
    Trainer::starting_from(Some(origin), recipe, ANY_MEMORY)
}

#[test]
fn every_position_starts_with_the_initial_value_also_beside_redundant_tables() {
    let recipe = recipe("01234 45689 0f", "moves=9 initial=48000");
    let network = Trainer::new(recipe, ANY_MEMORY).unwrap().into_network();
    assert!(afterstates().all(|after| network.value(after) == 48_000.0));
}

#[test]
fn a_training_starts_with_the_values_of_its_origin_in_any_patterns_that_hold_them() {
    let origin = train(recipe("0123 0145 56", "episodes=100"), 1);
    // The last two hold the line turned, and the pair only within a square.
    for patterns in ["0123 0145 56", "56 0145 0123 4567", "01234 01245 456", "37bfe 569a 0145"] {
        let trainer = continuing(&origin, &[("patterns", patterns), ("moves", "9")]).unwrap();
        let network = trainer.into_network();
        assert_eq!(network.recipe().meaning(), origin.recipe().meaning());
        for after in afterstates() {
            let (found, expected) = (network.value(after), origin.value(after));
            assert!(expected != 0.0 && (found - expected).abs() < 0.05, "{patterns}: {found}");
        }
    }
}

#[test]
fn a_continued_training_plays_well_at_once_and_resumes_without_its_origin() {
    let origin = train(recipe("0123 0145", "episodes=500"), 1);
    let start = || continuing(&origin, &[("episodes", "1010"), ("seed", "2")]).unwrap();
    let early = |scores: Vec<u64>| scores[..30].iter().sum::<u64>();
    let mut fresh = Trainer::new(recipe("0123 0145", "episodes=30 seed=2"), ANY_MEMORY).unwrap();
    let mut trainer = start();
    assert!(2 * early(train_block(&mut trainer)) > 3 * early(train_block(&mut fresh)));

    let mut checkpoint = Vec::new();
    trainer.write_checkpoint(&mut checkpoint).unwrap();
    let resumed = finish(Trainer::read_checkpoint(&checkpoint[..], ANY_MEMORY).unwrap(), 1);
    assert_eq!(resumed.recipe().get("from"), Some(origin.hash()));
    assert!(bytes_of(&resumed) == bytes_of(&finish(trainer, 1)));
}

#[test]
fn a_start_that_would_change_what_the_values_mean_is_refused() {
    let origin = train(recipe("0123 05", "episodes=10"), 1);
    for (setting, cause) in [
        (("reward", "constant"), "trained with reward score, not constant"),
        (("size", "3x3"), "trained with size 4x4, not 3x3"),
        (("patterns", "01234"), "the pattern `05` of `from` lies within none"),
        (("initial", "5"), "`initial` and `from` both"),
    ] {
        let message = continuing(&origin, &[setting]).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let recipe = try_recipe("0123 05", &format!("from={}", origin.hash())).unwrap();
    assert!(matches!(Trainer::new(recipe, ANY_MEMORY), Err(LearnError::Unsuitable(_))));
}

#[test]
fn version_3_files_still_open_and_their_recipe_still_gives_them() {
    let network = Network::read(NETWORK_3, ANY_MEMORY).unwrap();
    assert_eq!(network.recipe().rules().to_string(), "3x2 with four_chance = 0.5");
    assert_eq!(network.recipe().get("initial"), Some("500"));
    assert!(bytes_of(&train(network.recipe().clone(), 1)) == NETWORK_3);
}
