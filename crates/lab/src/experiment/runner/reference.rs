//! Asking a study's reference about each position of a book, once. The cache keeps its answers.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use engine::Game;
use search::learning::Network;
use search::{AgentError, Player};
use serde_json::json;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Examiner;
use super::game::without_panic;
use super::judge::{Answer, Judge};
use crate::base::error::{Error, Result};
use crate::base::files::Notebook;
use crate::base::text::human;
use crate::base::threads::{self, lock};
use crate::experiment::book::Book;
use crate::experiment::folder::StudyEntry;
use crate::experiment::resources::cache::{self, Found};

/// Another format would take another name.
const FILE: &str = "answers-1.jsonl";
/// It is no experiment's, so that a reference does not share its luck with an agent like it.
const SEED: u64 = u64::MAX;

/// By the text of the board.
type Answers = Notebook<String, Answer>;

/// The reference is the only variant of the examiner's plan.
pub(super) fn consult(examiner: &Examiner, book: &Book) -> Result<Judge> {
    let Examiner { plan, setup, machine, watch, .. } = *examiner;
    let reference = plan.variants[0].clone();
    machine.check_memory(plan)?;
    let folder =
        cache::entry(&format!("reference-{:016x}", xxh3_64(identity(examiner)?.as_bytes())))?;
    let file = folder.join(FILE);
    let read = || {
        let answers = Answers::read(&file);
        let is_whole =
            book.positions.iter().all(|it| answers.entries.contains_key(&it.to_string()));
        Ok(if is_whole { Found::Sound(answers) } else { Found::Missing })
    };
    let answers = cache::read_or_build(&folder, watch, read, || complete(examiner, book, &file))?;

    let meaning = reference.blueprint.meaning(setup).map_err(Error::failed)?;
    let mut hash = Xxh3::new();
    for board in &book.positions {
        hash.update(json!(answers.entries[&board.to_string()]).to_string().as_bytes());
    }
    let entry = StudyEntry {
        reference: reference.name.clone(),
        unit: meaning.unit.name().into(),
        hash: format!("{:016x}", hash.digest()),
    };
    Ok(Judge { reference, meaning, answers: answers.entries, entry })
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

/// Asks for what the file lacks.
fn complete(examiner: &Examiner, book: &Book, path: &Path) -> Result<Answers> {
    let Examiner { plan, setup, machine, watch, .. } = *examiner;
    let (reference, mut answers) = (&plan.variants[0], Answers::read(path));
    let mut seen = HashSet::<_>::from_iter(answers.entries.keys().cloned());
    let mut missing = book.positions.clone();
    missing.retain(|board| seen.insert(board.to_string()));
    let positions = human::counted(missing.len() as u64, "position");
    watch.note(format!("Asking the reference about {positions} once, into {}", path.display()));

    let count = (machine.threads() / reference.blueprint.threads()).clamp(1, missing.len().max(1));
    let saved = Mutex::new((&mut answers, watch.counter(0, missing.len() as u64, "positions")));
    let missing = Mutex::new(missing.into_iter());
    let next = || lock(&missing).next();
    let work = || {
        let mut player = None;
        while let Some(board) = next() {
            let answer = without_panic(|| {
                let player = match &mut player {
                    Some(player) => player,
                    none => none.insert(reference.blueprint.player(setup)?),
                };
                ask(player, &Game::from_board(plan.rules, board, SEED, 0))
            });
            // A search that was cut short has no answer worth keeping.
            if setup.cancel.load(Ordering::Relaxed) {
                break;
            }
            let answer = answer.map_err(|cause| {
                let name = &reference.name;
                let message = format!("the reference `{name}` failed on board {board}: {cause}");
                Error::failed(message).caused_by(cause)
            })?;
            let (answers, counter) = &mut *lock(&saved);
            answers.add(vec![(board.to_string(), answer)])?;
            counter.advance(1);
        }
        Ok(())
    };
    let halt = |_: &Error| setup.cancel.store(true, Ordering::Relaxed);
    let outcomes = threads::pool(count)?.broadcast(|_| work().inspect_err(halt));
    drop(saved);
    watch.check().and(Result::from_iter(outcomes)).map(|()| answers)
}

/// The position seeds the search, so that its answer is the same in every book.
fn ask(player: &mut Player, position: &Game) -> Result<Answer, AgentError> {
    player.start_game(SEED, xxh3_64(&position.true_board().bits().to_le_bytes()) >> 32)?;
    Answer::of(&player.analyze(position)?.0, position)
}
