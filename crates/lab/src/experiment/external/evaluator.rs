//! The external evaluators, and the lines that they exchange with their programs.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use engine::{Board, Rules};
use search::{AgentError, EvaluatorRecipe, Meaning, ParamError, Params, Setup};
use search::{BoardRequest, PolicyValue, Request, SharedEvaluator};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::answer::{self, Number};
use super::process::Process;
use super::{Program, passed_on};
use crate::base::text::human;

/// Raised when a field changes its meaning. A new field keeps the version.
const VERSION: u32 = 1;
/// More leaves than this take several requests.
const MAX_BOARDS: usize = 1 << 16;
const MAX_ANSWER_BYTES: u64 = 16 << 20;

type Start = Box<dyn Fn(&Setup) -> Result<External, AgentError> + Send + Sync>;

pub(super) fn of_afterstates(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    configure(params, |params, start| params.shared_evaluator(start))
}

pub(super) fn of_boards(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    configure(params, |params, start| params.policy_value(start))
}

fn configure(
    params: &mut Params,
    recipe: fn(&mut Params, Start) -> Result<EvaluatorRecipe, ParamError>,
) -> Result<EvaluatorRecipe, ParamError> {
    let program = Program::read(params)?;
    let (command, timeout, rules) = (program.command.clone(), program.timeout, params.rules());
    // The program's own parameters are those left once the recipe has read its `games`.
    let rest = Arc::new(OnceLock::new());
    let known = rest.clone();
    let start: Start = Box::new(move |setup| {
        let process = Process::start(&command, MAX_ANSWER_BYTES, setup)?;
        Ok(External { process, timeout, rules, params: known.get().cloned().unwrap_or_default() })
    });
    let recipe = recipe(params, start)?;
    rest.get_or_init(|| passed_on(&params.rest()));
    let meaning = params.meaning(Meaning::default())?;
    program.check(params)?;
    Ok(recipe.with_meaning(meaning))
}

struct External {
    process: Process,
    timeout: Duration,
    rules: Rules,
    params: Json,
}

#[derive(Serialize)]
struct Question<'a> {
    protocol: u32,
    boards: Vec<String>,
    tiles: Vec<Vec<Vec<u32>>>,
    four_chance: f64,
    params: &'a Json,
}

#[derive(Deserialize)]
struct OfAfterstates {
    values: Vec<Number>,
    priors: Option<Vec<Number>>,
}

#[derive(Deserialize)]
struct OfBoards {
    values: Vec<Number>,
    policy: Vec<[Number; 4]>,
}

impl SharedEvaluator for External {
    fn evaluate(&mut self, request: Request<'_>) -> Result<(), AgentError> {
        let Request { afterstates, values, priors, .. } = request;
        let boards = Vec::from_iter(afterstates.iter().map(|after| after.as_board()));
        let places = values.chunks_mut(MAX_BOARDS).zip(priors.chunks_mut(MAX_BOARDS));
        for (boards, (values, priors)) in boards.chunks(MAX_BOARDS).zip(places) {
            self.process.ask(self.question(boards)?, self.timeout, |line| {
                let answer: OfAfterstates = answer::parse(line, r#"{"values":[1.5,2]}"#)?;
                let asked = Asked { noun: "afterstate", boards };
                asked.copy(VALUES, &answer.values, values)?;
                answer.priors.map_or(Ok(()), |given| asked.copy(PRIORS, &given, priors))
            })?;
        }
        Ok(())
    }
}

impl PolicyValue for External {
    fn evaluate(&mut self, request: BoardRequest<'_>) -> Result<(), AgentError> {
        let BoardRequest { boards, values, policies, .. } = request;
        let places = values.chunks_mut(MAX_BOARDS).zip(policies.chunks_mut(MAX_BOARDS));
        for (boards, (values, policies)) in boards.chunks(MAX_BOARDS).zip(places) {
            self.process.ask(self.question(boards)?, self.timeout, |line| {
                let example = r#"{"values":[1.5],"policy":[[0.1,0.2,0.3,0.4]]}"#;
                let answer: OfBoards = answer::parse(line, example)?;
                let asked = Asked { noun: "board", boards };
                asked.copy(VALUES, &answer.values, values)?;
                asked.check_count("policy row", answer.policy.len())?;
                // The search checks the weights, once it has dropped those of illegal moves.
                for (place, row) in policies.iter_mut().zip(answer.policy) {
                    *place = row.map(|Number(weight)| weight as f32);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl External {
    fn question(&self, boards: &[Board]) -> serde_json::Result<String> {
        let question = Question {
            protocol: VERSION,
            boards: boards.iter().map(Board::to_string).collect(),
            tiles: boards.iter().map(|board| board.tiles(self.rules.size)).collect(),
            four_chance: self.rules.four_chance.get(),
            params: &self.params,
        };
        Ok(serde_json::to_string(&question)? + "\n")
    }
}

/// One of an answer's lists, and what its numbers may be.
struct List {
    noun: &'static str,
    least: f32,
    wanted: &'static str,
}

const VALUES: List = List { noun: "value", least: f32::MIN, wanted: "a finite 32-bit number" };
const PRIORS: List = List { noun: "prior", least: 0.0, wanted: "a finite weight of at least 0" };

/// What a request held. An error continues a sentence about the program.
struct Asked<'a> {
    noun: &'static str,
    boards: &'a [Board],
}

impl Asked<'_> {
    fn check_count(&self, noun: &str, given: usize) -> Result<(), String> {
        if given == self.boards.len() {
            return Ok(());
        }
        let asked = human::counted(self.boards.len() as u64, self.noun);
        Err(format!("gave {} for {asked}", human::counted(given as u64, noun)))
    }

    fn copy(&self, list: List, given: &[Number], to: &mut [f32]) -> Result<(), String> {
        let List { noun, least, wanted } = list;
        self.check_count(noun, given.len())?;
        for ((place, &Number(number)), board) in to.iter_mut().zip(given).zip(self.boards) {
            *place = number as f32;
            if !(least..=f32::MAX).contains(place) {
                let owner = self.noun;
                return Err(format!(
                    "gave the {owner} {board} the {noun} {number:?}, not {wanted}"
                ));
            }
        }
        Ok(())
    }
}
