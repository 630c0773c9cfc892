mod obvious;
mod other_games;
mod starts;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use engine::{Afterstate, Board, Size, agent_rng};
use rand::Rng;
use search::learning::{LearnError, Network, Recipe, Trainer};
use search::{NetworkSource, Player, Registry, Setup, Unit};

use crate::{board, mean_score, player_with};

const ANY_MEMORY: u64 = 1 << 32;
const NETWORK: &[u8] = include_bytes!("../../fixtures/network-v1.bin");
const CHECKPOINT: &[u8] = include_bytes!("../../fixtures/checkpoint-v1.bin");
const NETWORK_2: &[u8] = include_bytes!("../../fixtures/network-v2.bin");
const CHECKPOINT_2: &[u8] = include_bytes!("../../fixtures/checkpoint-v2.bin");

/// The `settings` are `name=value`, with spaces between them.
fn try_recipe(patterns: &str, settings: &str) -> Result<Recipe, LearnError> {
    let settings = settings.split(' ').filter_map(|setting| setting.split_once('='));
    Recipe::new(settings.chain([("patterns", patterns)]))
}

fn recipe(patterns: &str, settings: &str) -> Recipe {
    try_recipe(patterns, settings).unwrap()
}

fn train_block(trainer: &mut Trainer) -> Vec<u64> {
    trainer.train_block(1, &AtomicBool::new(false)).unwrap()
}

fn finish(mut trainer: Trainer, threads: usize) -> Network {
    while !trainer.train_block(threads, &AtomicBool::new(false)).unwrap().is_empty() {}
    trainer.into_network()
}

fn train(recipe: Recipe, threads: usize) -> Network {
    finish(Trainer::new(recipe, ANY_MEMORY).unwrap(), threads)
}

fn bytes_of(network: &Network) -> Vec<u8> {
    let mut bytes = Vec::new();
    network.write(&mut bytes).unwrap();
    bytes
}

fn player_of(network: &Arc<Network>, agent: &str) -> Player {
    let mut setup = Setup::default();
    setup.provide(search::Need::Network(NetworkSource::Recipe("n".into())), network.clone());
    let spec = format!("{agent}evaluator.kind=ntuple,evaluator.network=n");
    player_with(&Registry::default(), &spec, Size::STANDARD, &setup)
}

fn score(network: &Arc<Network>, agent: &str, games: u64) -> f64 {
    mean_score(&mut player_of(network, agent), games)
}

#[test]
fn both_methods_learn_and_search_improves_on_them() {
    for (method, threads) in [("episodes=1000 method=td", 1), ("moves=1000000", 2)] {
        let network = Arc::new(train(recipe("0123 4567 0145 1256", method), threads));
        let greedy = score(&network, "greedy:", 60);
        assert!(greedy > 6000.0, "{method}: {greedy}");
        for agent in ["mcts:budget.simulations=200,", "expectimax:budget.depth=3,"] {
            let searched = score(&network, agent, 10);
            assert!(searched > 1.3 * greedy, "{method}, {agent}: {searched} against {greedy}");
        }
    }
}

/// The index as the manual describes it, one bit at a time.
fn obvious_index(board: Board, cells: &[usize]) -> usize {
    let mut digits: Vec<_> =
        cells.iter().map(|cell| usize::from(board.exponent(cell / 4, cell % 4))).collect();
    for first in 0..cells.len() / 2 {
        let last = first + cells.len().div_ceil(2);
        let (a, b) = (digits[first], digits[last]);
        (digits[first], digits[last]) = (a % 4 + 4 * (b % 4), a / 4 + 4 * (b / 4));
    }
    digits.iter().rev().fold(0, |index, digit| 16 * index + digit)
}

#[test]
fn a_value_is_the_sum_of_the_stored_weights_over_all_symmetries() {
    let patterns: [&[usize]; 5] =
        [&[5], &[0, 15], &[1, 2, 6], &[0, 1, 4, 5, 9], &[0, 1, 2, 5, 9, 10]];
    let network = train(recipe("5 0f 126 01459 01259a", "episodes=50"), 1);
    let bytes = bytes_of(&network);
    let tensors = safetensors::SafeTensors::deserialize(&bytes).unwrap();
    let weights = tensors.tensor("weights").unwrap().data().as_chunks().0;
    let mut rng = agent_rng(1, 0);
    for _ in 0..500 {
        let board = Board::from_bits(rng.next_u64() & rng.next_u64() & 0x7777_7777_7777_777F);
        let (mut expected, mut offset) = (0.0, 0);
        for cells in patterns {
            let indices =
                board.symmetries(Size::STANDARD).map(|view| offset + obvious_index(view, cells));
            expected += indices.map(|index| f32::from_le_bytes(weights[index])).iter().sum::<f32>();
            offset += 1 << (4 * cells.len());
        }
        let found = network.value(Afterstate::from_bits(board.bits()));
        assert!(
            expected != 0.0 && (found - expected).abs() < 0.05,
            "{board}: {found}, not {expected}"
        );
    }
}

#[test]
fn one_thread_repeats_also_through_a_checkpoint() {
    for (patterns, budget) in [("01 45", "episodes=1200"), ("0 5", "moves=500000")] {
        let straight = train(recipe(patterns, budget), 1);
        let mut trainer = Trainer::new(recipe(patterns, budget), ANY_MEMORY).unwrap();
        assert_eq!(train_block(&mut trainer).len(), 1000);
        assert!(trainer.progress().0 < trainer.progress().1);
        let mut checkpoint = Vec::new();
        trainer.write_checkpoint(&mut checkpoint).unwrap();
        let resumed = finish(Trainer::read_checkpoint(&checkpoint[..], ANY_MEMORY).unwrap(), 1);
        assert_eq!(bytes_of(&resumed), bytes_of(&straight));
        let other = recipe(patterns, &format!("{budget} seed=2"));
        assert_ne!(train(other, 1).hash(), straight.hash());
    }
}

#[test]
fn a_budget_in_moves_is_used_up_and_only_the_games_under_way_exceed_it() {
    for (budget, threads) in [(1, 1), (100_000, 1), (100_000, 3)] {
        let recipe = recipe("01 45", &format!("moves={budget}"));
        let mut trainer = Trainer::new(recipe.clone(), ANY_MEMORY).unwrap();
        while !trainer.train_block(threads, &AtomicBool::new(false)).unwrap().is_empty() {}
        let most = budget + 2 * threads as u64 * 1500;
        assert!((budget..most).contains(&trainer.moves()), "{}", trainer.moves());
        assert_eq!(trainer.into_network().recipe().settings(), recipe.settings());
    }
}

#[test]
fn changed_weights_change_the_value_and_are_saved_as_edited() {
    let network = Network::read(NETWORK, ANY_MEMORY).unwrap();
    let after = Afterstate::from_bits(0x0001_0012_0123_1234);
    let mut weights = network.weights().to_vec();
    assert_eq!(bytes_of(&network.with_weights(&weights).unwrap()), NETWORK);

    network.indices(after).into_iter().for_each(|index| weights[index as usize] = 0.5);
    let saved = bytes_of(&network.with_weights(&weights).unwrap());
    let edited = Network::read(&saved[..], ANY_MEMORY).unwrap();
    assert_eq!((edited.value(after), edited.is_edited()), (8.0, true));
    assert_ne!(edited.hash(), network.hash());

    let refusal = |weights: &[f32]| network.with_weights(weights).err().unwrap().to_string();
    assert!(refusal(&weights[1..]).contains("has 512 weights, and 511 were given"));
    weights[7] = f32::NAN;
    assert!(refusal(&weights).contains("weight 7 is NaN"));
}

#[test]
fn a_plain_recipe_gives_the_file_that_it_gave_in_version_1() {
    assert_eq!(bytes_of(&train(recipe("01 45", "episodes=1000"), 1)), NETWORK);
    let resumed = finish(Trainer::read_checkpoint(CHECKPOINT, ANY_MEMORY).unwrap(), 1);
    assert_eq!(resumed.hash(), train(recipe("01 45", "episodes=1200"), 1).hash());
}

#[test]
fn recipes_keep_the_words_that_released_caches_file_them_under() {
    let recommended = "patterns 01 45, moves 9, method tc, rate 1, seed 1, cooling 0.2, \
        lambda 0.5, reward constant, downgrade 4096, restarts 2, corrected true, redundant true";
    assert_eq!(recipe("10,45", "moves=9 corner=false").to_string(), recommended);
    let steered = recipe("01 45", "moves=9 corner=false endgame=tiny");
    assert_eq!(steered.to_string(), format!("{recommended}, endgame tiny"));
    let plain = recipe("01 45", "episodes=9 method=td lambda=0.0 endgame=none");
    assert_eq!(plain.to_string(), "patterns 01 45, episodes 9, method td, rate 0.1, seed 1");
}

#[test]
fn version_1_files_still_open() {
    let network = Network::read(NETWORK, ANY_MEMORY).unwrap();
    assert_eq!(bytes_of(&network), NETWORK);
    assert_eq!(network.value(Afterstate::from_bits(0x0001_0012_0123_1234)), 6662.511);
    let trainer = Trainer::read_checkpoint(CHECKPOINT, ANY_MEMORY).unwrap();
    assert_eq!(trainer.progress(), (1000, 1200, "episodes"));
}

#[test]
fn version_2_files_still_open_and_their_recipe_still_gives_them() {
    let network = Network::read(NETWORK_2, ANY_MEMORY).unwrap();
    let settings = ["moves", "reward", "downgrade"].map(|name| network.recipe().get(name));
    assert_eq!(settings, ["1400000", "constant", "256"].map(Some));
    assert_eq!(bytes_of(&network), NETWORK_2);
    let trainer = Trainer::read_checkpoint(CHECKPOINT_2, ANY_MEMORY).unwrap();
    assert_eq!(trainer.episodes(), 1000);
    assert_eq!(bytes_of(&finish(trainer, 1)), NETWORK_2);
}

#[test]
fn redundant_tables_are_added_in_without_changing_a_value() {
    let redundant = recipe("01234 45689", "episodes=40 redundant=true");
    // The second pattern holds the square on a side, transposed. Nothing holds the other two shapes.
    let spelled_out = train(recipe("01234 45689 0123 4589", "episodes=40"), 1);
    let network = train(redundant, 1);
    assert_eq!(network.weights().len(), 2 << 20);
    let mut rng = agent_rng(1, 0);
    for _ in 0..500 {
        let after = Afterstate::from_bits(rng.next_u64() & rng.next_u64() & 0x7777_7777_7777_777F);
        let (found, expected) = (network.value(after), spelled_out.value(after));
        assert!(expected != 0.0 && (found - expected).abs() < 0.05, "{found}, not {expected}");
    }
}

#[test]
fn agents_read_a_network_as_its_file_says() {
    let network = Arc::new(Network::read(NETWORK_2, ANY_MEMORY).unwrap());
    let late = board("4096 2048 16 16/8 4 2 ./2 . . ./. . . .");
    let slides = late.downgraded(256).slides(Size::STANDARD);
    let worths = slides.map(|slide| f64::from(32.0 + network.value(slide.after)));
    let mut greedy = player_of(&network, "greedy:");
    greedy.start_game(1, 0).unwrap();
    assert_eq!(greedy.meaning().unit, Unit::Lifetime);
    let (decision, _) = greedy.choose(late).unwrap();
    let values = decision.estimates.iter().flatten().map(|estimate| estimate.value);
    assert_eq!(values.collect::<Vec<_>>(), worths.collect::<Vec<_>>());
}

#[test]
fn a_cut_foreign_or_mismatched_file_is_refused_with_the_cause() {
    let replaced_in = |file: &[u8], from: &str, to: &str| {
        let at = file.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        [&file[..at], to.as_bytes(), &file[at + to.len()..]].concat()
    };
    let replaced = |from, to| replaced_in(NETWORK, from, to);
    for (bytes, cause) in [
        (NETWORK[..NETWORK.len() - 1].to_vec(), "cut short"),
        (b"agent,score\nrandom,1000\n".to_vec(), "not a safetensors file"),
        (CHECKPOINT.to_vec(), "its format is \"2048-ntuple-checkpoint\""),
        (replaced("\"format\"", "\"formax\""), "not written by `lab train`"),
        (replaced("version\":\"1", "version\":\"4"), "format version is 4"),
        (replaced_in(NETWORK_2, "\"256", "\"512"), "checksum does not match"),
        (replaced_in(NETWORK_2, "restarts", "restartz"), "`restarts` is missing"),
        (replaced("01 45", "02 45"), "checksum does not match"),
        (replaced("01 45", "01245"), "call for a `weights` tensor of 1048576"),
        ([&NETWORK[..NETWORK.len() - 1], &[1]].concat(), "checksum does not match"),
    ] {
        let message = Network::read(&bytes[..], ANY_MEMORY).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn no_change_to_a_header_makes_a_network_read_differently() {
    let sound = Network::read(NETWORK_2, ANY_MEMORY).unwrap();
    let reading = |network: &Network| {
        let recipe = network.recipe();
        (recipe.get("patterns").map(String::from), recipe.meaning(), network.weights().to_vec())
    };
    let mut accepted = 0;
    for at in 0..NETWORK_2.len() - 4 * sound.weights().len() {
        for byte in *b"019-e.\" \xFF" {
            let mut file = NETWORK_2.to_vec();
            file[at] = byte;
            if let Ok(network) = Network::read(&file[..], ANY_MEMORY) {
                assert_eq!(reading(&network), reading(&sound), "byte {at} as {byte}");
                accepted += usize::from(file != NETWORK_2);
            }
        }
    }
    assert!(accepted > 0, "a changed seed, for one, does no harm");
}

#[test]
fn what_cannot_be_trained_is_refused_before_allocating() {
    assert!(matches!(
        Trainer::new(recipe("8x6", "episodes=1"), 1 << 30),
        Err(LearnError::TooLarge { .. })
    ));
    assert!(matches!(Network::read(NETWORK, 100), Err(LearnError::TooLarge { .. })));
    for (text, cause) in [
        ("", "from 1 to 32 patterns"),
        ("0123 011", "`011` names a cell twice"),
        ("01234567", "the limit is 7"),
        ("smal", "did you mean `small`?"),
        (&"0123456 ".repeat(16), "one too many"),
    ] {
        assert!(try_recipe(text, "").unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn divergence_and_cancelling_are_errors() {
    let wild = recipe("0 1", "episodes=1000 method=td rate=8");
    let mut trainer = Trainer::new(wild, ANY_MEMORY).unwrap();
    assert!(matches!(trainer.train_block(1, &AtomicBool::new(true)), Err(LearnError::Cancelled)));
    assert!(matches!(trainer.train_block(1, &AtomicBool::new(false)), Err(LearnError::Diverged)));
}
