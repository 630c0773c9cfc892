//! Asking a study's reference about each position of a book, once. The cache keeps its answers.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use engine::{Game, WideBoard};
use search::learning::Network;
use search::{AgentError, Player};
use serde_json::json;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Examiner;
use super::game::without_panic;
use super::judge::{Answer, Judge};
use crate::base::error::{Error, Result};
use crate::base::text::human;
use crate::base::threads;
use crate::experiment::book::Book;
use crate::experiment::folder::StudyEntry;
use crate::experiment::resources::cache::{self, Found};

/// A line for each position: its board, and the [`Answer`]. Another format would take another name.
const FILE: &str = "answers-1.jsonl";
/// It is no experiment's, so that a reference does not share its luck with an agent like it.
const SEED: u64 = u64::MAX;

type Answers = HashMap<WideBoard, Answer>;

/// The reference is the only variant of the examiner's plan.
pub(super) fn consult(examiner: &Examiner, book: &Book) -> Result<Judge> {
    let Examiner { plan, setup, machine, watch, .. } = *examiner;
    let reference = plan.variants[0].clone();
    machine.check_memory(plan)?;
    let folder =
        cache::entry(&format!("reference-{:016x}", xxh3_64(identity(examiner)?.as_bytes())))?;
    let file = folder.join(FILE);
    let read = || {
        let answers = stored(&file);
        let is_whole = book.positions.iter().all(|board| answers.contains_key(board));
        Ok(if is_whole { Found::Sound(answers) } else { Found::Missing })
    };
    let answers = cache::read_or_build(&folder, watch, read, || complete(examiner, book, &file))?;

    let meaning = reference.blueprint.meaning(setup).map_err(Error::failed)?;
    let mut hash = Xxh3::new();
    for board in &book.positions {
        hash.update(json!(answers[board]).to_string().as_bytes());
    }
    let entry = StudyEntry {
        reference: reference.name.clone(),
        unit: meaning.unit.name().into(),
        hash: format!("{:016x}", hash.digest()),
    };
    Ok(Judge { reference, meaning, answers, entry })
}

/// All that decides an answer, beside the position.
fn identity(examiner: &Examiner) -> Result<String> {
    let Examiner { plan, setup, .. } = *examiner;
    let reference = &plan.variants[0];
    let fingerprint = examiner.examine(|_| None)?.remove(0).fingerprint;
    let networks = reference.blueprint.needs().iter().flat_map(|need| setup.get::<Network>(need));
    let networks = Vec::from_iter(networks.map(|network| network.hash().to_owned()));
    // Another project may have an agent of its own under the same name.
    let is_own = !reference.is_built_in(plan.rules);
    let folder = plan.source.directory().canonicalize().ok().filter(|_| is_own);
    let code = (fingerprint.outline(), &fingerprint.code, folder);
    Ok(format!("{}, {}, {networks:?}, {code:?}", plan.rules, reference.identity()))
}

/// The position of a damaged line is asked again.
fn stored(file: &Path) -> Answers {
    let bytes = fs::read(file).unwrap_or_default();
    let entry = |line: &[u8]| {
        let (board, answer): (String, Answer) = serde_json::from_slice(line).ok()?;
        Some((board.parse().ok()?, answer))
    };
    bytes.split(|&byte| byte == b'\n').filter_map(entry).collect()
}

/// Asks for what the file lacks. Each answer is saved as it comes, so a kill loses none.
fn complete(examiner: &Examiner, book: &Book, path: &Path) -> Result<Answers> {
    let Examiner { plan, setup, machine, watch, .. } = *examiner;
    let (reference, mut answers, mut seen) = (&plan.variants[0], stored(path), HashSet::new());
    let mut missing = book.positions.clone();
    missing.retain(|board| !answers.contains_key(board) && seen.insert(*board));
    let positions = human::counted(missing.len() as u64, "position");
    watch.note(format!("Asking the reference about {positions} once, into {}", path.display()));
    let mut counter = watch.counter(0, missing.len() as u64, "positions");
    let file = File::options().append(true).create(true).open(path);
    let mut file = file.map_err(Error::writing(path))?;

    let (taken, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let work = |sender: mpsc::Sender<_>| {
        let mut player = None;
        while let Some(&board) = missing.get(taken.fetch_add(1, Ordering::Relaxed)) {
            let answer = without_panic(|| {
                let player = match &mut player {
                    Some(player) => player,
                    none => none.insert(reference.blueprint.player(setup)?),
                };
                ask(player, &Game::from_board(plan.rules, board, SEED, 0))
            });
            // A search that was cut short has no answer worth keeping.
            if setup.cancel.load(Ordering::Relaxed) || sender.send((board, answer)).is_err() {
                break;
            }
        }
    };
    let count = (machine.threads() / reference.blueprint.threads()).clamp(1, missing.len().max(1));
    let outcome = threads::pool(count)?.in_place_scope(|scope| {
        for sender in vec![sender; count] {
            scope.spawn(|_| work(sender));
        }
        let save = |(board, answer): (WideBoard, Result<Answer, AgentError>)| {
            let answer = answer.map_err(|cause| {
                let name = &reference.name;
                let message = format!("the reference `{name}` failed on board {board}: {cause}");
                Error::failed(message).caused_by(cause)
            })?;
            // The line end comes first, to close a line that a kill cut short.
            let line = format!("\n{}", json!((board.to_string(), answer)));
            file.write_all(line.as_bytes()).map_err(Error::writing(path))?;
            answers.insert(board, answer);
            counter.advance(1);
            Ok(())
        };
        receiver
            .into_iter()
            .try_for_each(save)
            .inspect_err(|_: &Error| setup.cancel.store(true, Ordering::Relaxed))
    });
    watch.check().and(outcome).map(|()| answers)
}

/// The position seeds the search, so that its answer is the same in every book.
fn ask(player: &mut Player, position: &Game) -> Result<Answer, AgentError> {
    player.start_game(SEED, xxh3_64(&position.true_board().bits().to_le_bytes()) >> 32)?;
    Answer::of(&player.analyze(position)?.0, position)
}
