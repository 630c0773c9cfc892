//! The `external` agent, and the lines that it exchanges with its program.

use std::collections::HashMap;
use std::sync::Arc;

use engine::Move;
use search::{Agent, AgentError, AgentRecipe, Budget, Decision, GameStart, Turn};
use search::{ParamError, Params, Setup};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::answer::{self, Count, Number};
use super::process::Process;
use super::{Program, passed_on};
use crate::base::text::escape::quoted;

/// Raised when a field changes its meaning. A new field keeps the version.
const VERSION: u32 = 1;
const MAX_ANSWER_BYTES: u64 = 1 << 16;
/// Languages whose only number is a double read 53 bits exactly.
const SEED_MASK: u64 = (1 << 53) - 1;

pub(super) fn configure(params: &mut Params) -> Result<AgentRecipe, ParamError> {
    let program = Arc::new(Program::read(params)?);
    params.budget(Budget::UNLIMITED)?;
    let rest = params.rest();
    if let Some((path, _)) = rest.iter().find(|(p, _)| p.split('.').next() == Some("budget")) {
        let limits = "budget.descents, budget.simulations, budget.steps or budget.time";
        return Err(params.refuse(path, format!("is not a limit: use {limits}")));
    }
    program.check(params)?;
    Ok(AgentRecipe::new(move |setup| {
        Ok(External {
            process: Some(Process::start(&program.command, MAX_ANSWER_BYTES, setup)?),
            program: program.clone(),
            setup: setup.clone(),
            params: passed_on(&rest),
            game: 0,
            seed: 0,
            is_new_game: true,
        })
    }))
}

struct External {
    program: Arc<Program>,
    setup: Setup,
    params: Json,
    /// `None` from a failure until the next game.
    process: Option<Process>,
    game: u64,
    seed: u64,
    is_new_game: bool,
}

impl Agent for External {
    fn start_game(&mut self, start: &GameStart) -> Result<(), AgentError> {
        if self.process.is_none() {
            self.process =
                Some(Process::start(&self.program.command, MAX_ANSWER_BYTES, &self.setup)?);
        }
        (self.game, self.seed, self.is_new_game) = (start.game, start.seed & SEED_MASK, true);
        Ok(())
    }

    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        let mut process = self.process.take().ok_or("the program has been stopped")?;
        let patience = self.program.timeout + turn.budget().time.unwrap_or_default();
        let decision = process.ask(self.request(turn), patience, |line| read_answer(line, turn))?;
        (self.process, self.is_new_game) = (Some(process), false);
        Ok(decision)
    }
}

impl External {
    /// Every request stands alone, so that a program needs no state and no handshake.
    fn request(&self, turn: &Turn) -> String {
        let is_downgraded = self.params["downgrade"].is_u64();
        let board = if is_downgraded { turn.board().into() } else { turn.true_board() };
        let budget = turn.budget();
        let seconds = budget.time.map(|time| time.as_secs_f64());
        let request = json!({
            "protocol": VERSION,
            "board": board.to_string(),
            "tiles": board.tiles(turn.size()),
            "four_chance": turn.rules().four_chance.get(),
            "legal": legal_names(turn),
            "game": self.game,
            "new_game": self.is_new_game,
            "seed": self.seed,
            "budget": {
                "descents": budget.descents,
                "simulations": budget.simulations,
                "steps": budget.steps,
                "seconds": seconds,
            },
            "params": self.params,
        });
        format!("{request}\n")
    }
}

#[derive(Deserialize)]
struct Answer {
    #[serde(rename = "move")]
    direction: String,
    values: Option<HashMap<String, Number>>,
    visits: Option<HashMap<String, Option<Count>>>,
    descents: Option<Count>,
    simulations: Option<Count>,
    steps: Option<Count>,
}

/// Checks an answer and counts its work. An error continues a sentence about the program.
fn read_answer(line: &str, turn: &mut Turn) -> Result<Decision, String> {
    let answer: Answer = answer::parse(line, r#"{"move":"left"}"#)?;
    let legal = || turn.slides().map(|slide| slide.direction);
    let direction = legal().find(|direction| direction.name() == answer.direction);
    let direction = direction.ok_or_else(|| {
        let (chosen, legal) = (quoted(&answer.direction), legal_names(turn).join(", "));
        format!("chose {chosen}, which is illegal: the legal moves are {legal}")
    })?;

    let count = |count: Option<Count>| count.map_or(0, |Count(count)| count);
    let (values, visits) = (answer.values.unwrap_or_default(), answer.visits.unwrap_or_default());
    let estimate = |direction: Move| {
        let Number(value) = *values.get(direction.name())?;
        let visits = count(visits.get(direction.name()).copied().flatten());
        value.is_finite().then_some((direction, value, visits))
    };
    let mut decision = Decision::new(direction);
    if let Ok(valued) = Decision::best_of(legal().filter_map(estimate)) {
        decision.estimates = valued.estimates;
    }
    turn.count(count(answer.simulations), count(answer.steps));
    answer.descents.inspect(|descents| turn.count_descents(descents.0));
    Ok(decision)
}

fn legal_names(turn: &Turn) -> Vec<&'static str> {
    turn.slides().map(|slide| slide.direction.name()).collect()
}
