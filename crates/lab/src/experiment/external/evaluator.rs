//! The `external` evaluator, and the lines that it exchanges with its program.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use engine::{Afterstate, Size};
use search::{AgentError, EvaluatorRecipe, ParamError, Params, Request, SharedEvaluator};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::answer::{self, Number};
use super::process::Process;
use super::{Program, passed_on};
use crate::base::text::human;

/// Raised when a field changes its meaning. A new field keeps the version.
const VERSION: u32 = 1;
/// More leaves than this take several requests.
const MAX_AFTERSTATES: usize = 1 << 16;
const MAX_ANSWER_BYTES: u64 = 16 << 20;

pub(super) fn configure(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    let program = Program::read(params)?;
    let (command, timeout) = (program.command.clone(), program.timeout);
    // The program's own parameters are those left once the recipe has read its `games`.
    let rest = Arc::new(OnceLock::new());
    let (known, four_chance) = (rest.clone(), params.rules().four_chance.get());
    let recipe = params.shared_evaluator(move |setup| {
        let process = Process::start(&command, MAX_ANSWER_BYTES, setup)?;
        Ok(External {
            process,
            timeout,
            four_chance,
            params: known.get().cloned().unwrap_or_default(),
        })
    })?;
    rest.get_or_init(|| passed_on(&params.rest()));
    program.check(params)?;
    Ok(recipe)
}

struct External {
    process: Process,
    timeout: Duration,
    four_chance: f64,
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
struct Answer {
    values: Vec<Number>,
    priors: Option<Vec<Number>>,
}

impl SharedEvaluator for External {
    fn evaluate(&mut self, request: Request<'_>) -> Result<(), AgentError> {
        let Request { size, afterstates, values, priors, .. } = request;
        let places = values.chunks_mut(MAX_AFTERSTATES).zip(priors.chunks_mut(MAX_AFTERSTATES));
        for (afterstates, (values, priors)) in afterstates.chunks(MAX_AFTERSTATES).zip(places) {
            self.process.ask(self.question(afterstates, size)?, self.timeout, |line| {
                let answer: Answer = answer::parse(line, r#"{"values":[1.5,2]}"#)?;
                VALUES.copy(&answer.values, afterstates, values)?;
                answer.priors.map_or(Ok(()), |given| PRIORS.copy(&given, afterstates, priors))
            })?;
        }
        Ok(())
    }
}

impl External {
    fn question(&self, afterstates: &[Afterstate], size: Size) -> serde_json::Result<String> {
        let boards = || afterstates.iter().map(|after| after.as_board());
        let question = Question {
            protocol: VERSION,
            boards: boards().map(|board| board.to_string()).collect(),
            tiles: boards().map(|board| board.tiles(size)).collect(),
            four_chance: self.four_chance,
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

impl List {
    /// An error continues a sentence about the program.
    fn copy(
        &self,
        given: &[Number],
        afterstates: &[Afterstate],
        to: &mut [f32],
    ) -> Result<(), String> {
        let Self { noun, least, wanted } = *self;
        if given.len() != afterstates.len() {
            let asked = human::counted(afterstates.len() as u64, "afterstate");
            return Err(format!("gave {} for {asked}", human::counted(given.len() as u64, noun)));
        }
        for ((place, &Number(number)), after) in to.iter_mut().zip(given).zip(afterstates) {
            *place = number as f32;
            if !(least..=f32::MAX).contains(place) {
                let after = after.as_board();
                return Err(format!(
                    "gave the afterstate {after} the {noun} {number:?}, not {wanted}"
                ));
            }
        }
        Ok(())
    }
}
