use std::fs;

use engine::{Board, Move, WideBoard};
use search::Decision;

use super::*;
use crate::experiment::folder::{Decisions, Judgement, Moves, Regret, Start, TreeMeans};

fn bundle(games: &[u64]) -> Bundle {
    let mut bundle = Bundle::new("树");
    let wide = WideBoard::from_bits(1 << 64 | 0x21f).unwrap();
    for &game in games {
        let (mut moves, mut decisions) = (Moves::default(), Decisions::default());
        for direction in Move::ALL.into_iter().cycle().take(game as usize) {
            moves.push(direction);
            let mut decision = Decision::best_of([(direction, -0.1, game)]).unwrap();
            decision.policy = (direction != Move::Down).then_some([0.1, 0.0, 0.2, 0.7]);
            decision.board_value = (direction != Move::Right).then_some(-0.3);
            decisions.push(&decision);
            assert_eq!(decisions.iter(&moves).last(), Some(decision));
        }
        let is_even = game % 2 == 0;
        let record = GameRecord {
            game,
            start: is_even.then_some(Start { number: game, board: wide }),
            score: 128,
            final_board: if is_even { wide } else { Board::from_bits(u64::MAX).into() },
            success: [None, Some(true), Some(false)][game as usize % 3],
            descents: is_even.then_some(game),
            simulations: 1 << 40,
            steps: 0,
            think_ns: 77,
            tree: is_even.then_some(TreeMeans { depth: 2.5, nodes: 1e6 }),
            regret: (game % 3 == 0).then_some(Regret { total: 0.1, optimal_share: 1.0 }),
            judgement: (game % 3 < 2).then_some(Judgement {
                value: is_even.then_some(-0.5),
                reference_value: 7.25,
                move_values: [Some(7.25), None, Some(0.0), None],
            }),
            moves,
            decisions,
        };
        bundle.push(record, &[0, 40, 3_600_000]);
    }
    bundle
}

fn write(folder: &Path, bundles: &[Bundle]) -> Journal {
    let (mut journal, _) = Journal::start(folder, None).unwrap();
    bundles.iter().for_each(|bundle| journal.append(bundle).unwrap());
    journal
}

fn bundles_of(journal: &Journal) -> Vec<Bundle> {
    journal.places().map(|place| journal.read(place).unwrap()).collect()
}

#[test]
fn damage_anywhere_costs_only_the_frame_that_it_touches() {
    let folder = tempfile::tempdir().unwrap();
    let bundles = [bundle(&[0, 2]), bundle(&[1, 3, 9])];
    let second = write(folder.path(), &bundles).places_of("树")[1].offset as usize;
    let path = folder.path().join(layout::JOURNAL);
    let whole = fs::read(&path).unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        bundles_of(&Journal::open(folder.path()).unwrap())
    };
    assert_eq!(read(&whole), bundles);
    assert_eq!(read(&[&whole[..], &[0; 4096]].concat()), bundles);
    assert_eq!(read(&[&whole[..], &whole[second..]].concat()), bundles, "a frame counts once");
    assert_eq!(read(&[&[0; 8], &whole[8..]].concat()), bundles);
    assert_eq!(read(&[&whole[..second], &[7; 70_000], &whole[second..]].concat()), bundles);
    for place in FIRST_LINE.len()..whole.len() {
        let is_in_second = place >= second;
        assert_eq!(read(&whole[..place]), bundles[..is_in_second.into()]);
        let mut flipped = whole.clone();
        flipped[place] ^= 1;
        assert_eq!(read(&flipped), bundles[usize::from(!is_in_second)..][..1]);
    }
}

#[test]
fn another_file_or_a_later_version_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (text, reason) in [("2048 lab journal 4\n", "newer"), ("Dear diary", "not a journal")] {
        fs::write(folder.path().join(layout::JOURNAL), text).unwrap();
        assert!(Journal::open(folder.path()).err().unwrap().to_string().contains(reason));
    }
}

#[test]
fn games_come_back_in_game_order() {
    let folder = tempfile::tempdir().unwrap();
    let journal = write(folder.path(), &[&[5, 7][..], &[0, 2, 6], &[8], &[1, 3, 4]].map(bundle));
    let games = Vec::from_iter(journal.games("树").map(|record| record.unwrap().game));
    assert_eq!(games, Vec::from_iter(0..9));
}
