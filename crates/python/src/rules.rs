//! Python code in the place of a rule of MCTS.
//!
//! The questions of all games in flight cross to Python together, as rows of numbers that
//! `_adapters.py` takes apart.

use std::sync::{Arc, OnceLock};

use engine::{Afterstate, Move, Rng};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rand::Rng as _;
use search::mcts::{Backup, Chance, Moves, Selection, Spawn, Spawns, Visit};
use search::{AgentError, Batched, ParamError, Params};

use crate::arrays::unpack_afterstates;
use crate::callbacks::Callback;

/// An afterstate has at most 15 empty cells.
const MOST_SPAWNS: usize = 30;

/// What a rule's class says of itself.
#[derive(Clone, Copy, FromPyObject)]
pub(crate) struct Traits {
    /// Whether one instance serves all games.
    batched: bool,
    uses_priors: bool,
    observes: bool,
    has_value: bool,
    sees_every_spawn: bool,
}

/// An instance of the class, which is made when it is first asked.
type Instance = Arc<OnceLock<Py<PyAny>>>;

struct Question {
    instance: Instance,
    /// For its random draws. A question about a value has none, and gives 0.
    seed: u64,
    afterstates: Vec<Afterstate>,
    numbers: Vec<f32>,
}

type Method = Batched<Arc<Question>, f32>;

pub(crate) struct Rule {
    callback: Callback,
    traits: Traits,
    /// The method that picks a move or a spawn, and the one that gives a value.
    choice: Method,
    value: Method,
    instance: Instance,
    /// A copy, which leaves the search's own draws as they are under a built-in rule.
    rng: Option<Rng>,
}

/// Each game gets a copy.
impl Clone for Rule {
    fn clone(&self) -> Self {
        let Self { callback, traits, choice, value, instance, .. } = self;
        let instance = if traits.batched { instance.clone() } else { Instance::default() };
        let (callback, choice, value) = (callback.clone(), choice.clone(), value.clone());
        Self { callback, traits: *traits, choice, value, instance, rng: None }
    }
}

impl Rule {
    pub(crate) fn new(
        params: &mut Params,
        callback: Callback,
        traits: Traits,
    ) -> Result<Self, ParamError> {
        let mut method = |name: &'static str| {
            let callback = Arc::new(callback.clone());
            params.batched(move |questions: &[Arc<Question>], answers: &mut Vec<f32>| {
                let (host, questions) = (callback.clone(), questions.to_vec());
                answers.extend(callback.caller.call(move |py| ask(py, &host, name, &questions))?);
                Ok(())
            })
        };
        let (choice, value) = (method("choice")?, method("value")?);
        Ok(Self { callback, traits, choice, value, instance: Instance::default(), rng: None })
    }

    fn seed(&mut self, rng: &Rng) -> u64 {
        self.rng.get_or_insert_with(|| rng.clone()).next_u64()
    }

    fn about_moves(&self, moves: &Moves<'_>, seed: u64) -> Arc<Question> {
        let (mut afterstates, mut legal) = (vec![Afterstate::default(); 4], [0.0; 4]);
        for candidate in moves.iter() {
            let index = candidate.direction() as usize;
            (afterstates[index], legal[index]) = (candidate.afterstate(), 1.0);
        }
        let scaled = moves.if_legal(moves.scaled_worths(), f32::NAN);
        let mut numbers = [legal, moves.visits(), moves.worths(), scaled, moves.priors()].concat();
        numbers.extend([moves.depth() as f32, moves.own_value().unwrap_or(f32::NAN)]);
        Arc::new(Question { instance: self.instance.clone(), seed, afterstates, numbers })
    }

    fn about_spawns(&self, spawns: &Spawns<'_>, seed: u64) -> Arc<Question> {
        let mut columns = [[0.0; MOST_SPAWNS], [0.0; MOST_SPAWNS], [f32::NAN; MOST_SPAWNS]];
        for (index, Spawn { probability, visits, value, .. }) in spawns.iter().enumerate() {
            (columns[0][index], columns[1][index]) = (probability, visits);
            columns[2][index] = value.unwrap_or(f32::NAN);
        }
        let (mut numbers, afterstates) = (columns.concat(), vec![spawns.afterstate()]);
        numbers.extend(<[f32; 2]>::from(spawns.own_value().unwrap_or((f32::NAN, 0.0))));
        Arc::new(Question { instance: self.instance.clone(), seed, afterstates, numbers })
    }
}

fn ask(
    py: Python<'_>,
    callback: &Callback,
    method: &str,
    questions: &[Arc<Question>],
) -> PyResult<Vec<f32>> {
    let instances = questions.iter().map(|it| made(py, callback, &it.instance));
    let instances = instances.collect::<PyResult<Vec<_>>>()?;
    let afterstates = Vec::from_iter(questions.iter().flat_map(|it| &it.afterstates).copied());
    let afterstates = unpack_afterstates(callback.size, &afterstates).into_pyarray(py);
    let numbers = Vec::from_iter(questions.iter().flat_map(|it| &it.numbers).copied());
    let seeds = PyArray1::from_iter(py, questions.iter().map(|it| it.seed));
    let first = instances[0].clone();
    let arguments = (method, instances, afterstates, numbers.into_pyarray(py), seeds);
    let answers: PyReadonlyArray1<f32> = first.call_method1("answer_all", arguments)?.extract()?;
    Ok(answers.to_vec()?)
}

fn made<'py>(
    py: Python<'py>,
    callback: &Callback,
    instance: &Instance,
) -> PyResult<Bound<'py, PyAny>> {
    if let Some(object) = instance.get() {
        return Ok(object.bind(py).clone());
    }
    let object = callback.start(py, 0)?;
    Ok(instance.get_or_init(|| object).bind(py).clone())
}

// A question goes unanswered if its call has failed. That error is then the one that is reported.

impl Selection for Rule {
    fn select(&mut self, moves: &Moves<'_>, rng: &mut Rng) -> Result<Move, AgentError> {
        let seed = self.seed(rng);
        let action = moves.ask(&self.choice, self.about_moves(moves, seed));
        Ok(Move::ALL[action.ok_or("the rule gave no move")? as usize])
    }

    fn observe(&mut self, visit: Visit<'_>) -> Result<(), AgentError> {
        if !self.traits.observes {
            return Ok(());
        }
        let afterstate = unpack_afterstates(self.callback.size, &[visit.afterstate]);
        let Visit { direction, depth, outcome, scaled_outcome, visits, .. } = visit;
        let numbers = (direction as u8, depth, outcome, scaled_outcome, visits);
        let (callback, instance) = (self.callback.clone(), self.instance.clone());
        self.callback.caller.call(move |py| {
            let rule = made(py, &callback, &instance)?;
            rule.call_method1("observe", (afterstate.into_pyarray(py), numbers)).map(drop)
        })
    }

    fn uses_priors(&self) -> bool {
        self.traits.uses_priors
    }
}

impl Backup for Rule {
    fn value(&self, moves: &Moves<'_>) -> f32 {
        moves.ask(&self.value, self.about_moves(moves, 0)).unwrap_or(f32::NAN)
    }
}

impl Chance for Rule {
    fn pick(&mut self, spawns: &Spawns<'_>, rng: &mut Rng) -> usize {
        let seed = self.seed(rng);
        let index = spawns.ask(&self.choice, self.about_spawns(spawns, seed));
        index.map_or(usize::MAX, |index| index as usize)
    }

    fn value(&self, spawns: &Spawns<'_>) -> Option<f32> {
        let mean = spawns.mean_by_visits()?;
        if !self.traits.has_value {
            return Some(mean);
        }
        Some(spawns.ask(&self.value, self.about_spawns(spawns, 0)).unwrap_or(f32::INFINITY))
    }

    fn sees_every_spawn(&self) -> bool {
        self.traits.sees_every_spawn
    }
}
