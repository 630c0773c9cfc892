//! Python code in the place of an evaluator, an agent or a selection rule.
//!
//! The adapters in `extensions.py` check what the user's code returns, before it arrives here.

use std::sync::Arc;

use engine::{Afterstate, LargestTile, Move, Rng, Rules, Size};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rand::Rng as _;
use search::mcts::{Moves, Selection, Visit};
use search::{Agent, AgentError, Decision, GameStart, Request, SharedEvaluator, Turn};

use crate::arrays::{refusal, unpack, unpack_afterstates};
use crate::boards::slides_of;
use crate::host::Caller;

/// The value of a keyword argument that a config can set.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub(crate) enum Argument {
    Flag(bool),
    Integer(u32),
    Number(f64),
    Text(String),
}

/// A Python object that is made when it is first called.
#[derive(Clone)]
pub(crate) struct Callback {
    caller: Caller,
    /// Makes the object, from the arguments and a seed.
    start: Arc<Py<PyAny>>,
    arguments: Vec<(String, Argument)>,
    size: Size,
    seed: u64,
    object: Option<Arc<Py<PyAny>>>,
}

impl Callback {
    pub(crate) fn new(
        caller: Caller,
        start: Arc<Py<PyAny>>,
        arguments: Vec<(String, Argument)>,
        size: Size,
    ) -> Self {
        Self { caller, start, arguments, size, seed: 0, object: None }
    }

    fn call<T: Send + 'static>(
        &mut self,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        let object = match &self.object {
            Some(object) => object.clone(),
            None => {
                let (start, arguments) = (self.start.clone(), (self.arguments.clone(), self.seed));
                let object = self.caller.call(move |py| start.call1(py, arguments))?;
                self.object.insert(Arc::new(object)).clone()
            }
        };
        self.caller.call(move |py| call(object.bind(py)))
    }
}

fn action(answer: Bound<'_, PyAny>) -> PyResult<Move> {
    let number: usize = answer.extract()?;
    Move::ALL.get(number).copied().ok_or_else(|| refusal("an action is from 0 to 3"))
}

impl SharedEvaluator for Callback {
    fn evaluate(&mut self, request: Request<'_>) -> Result<(), AgentError> {
        let afterstates = unpack_afterstates(request.size, request.afterstates);
        let (values, priors) = self.call(|evaluate| {
            let answer = evaluate.call1((afterstates.into_pyarray(evaluate.py()),))?;
            let (values, priors): (PyReadonlyArray1<f32>, Option<PyReadonlyArray1<f32>>) =
                answer.extract()?;
            Ok((values.to_vec()?, priors.map(|priors| priors.to_vec()).transpose()?))
        })?;
        request.values.copy_from_slice(&values);
        priors.inspect(|priors| request.priors.copy_from_slice(priors));
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Chooser {
    pub(crate) callback: Callback,
    /// Whether it has asked for its large tiles to be halved.
    pub(crate) is_downgraded: bool,
}

impl Agent for Chooser {
    fn start_game(&mut self, start: &GameStart) -> Result<(), AgentError> {
        (self.callback.seed, self.callback.object) = (start.seed, None);
        Ok(())
    }

    fn choose(&mut self, turn: &mut Turn) -> Result<Decision, AgentError> {
        // The true tiles are other than a search's only where 32768s merge.
        let (board, largest) = match turn.true_board() {
            tiles if self.is_downgraded || tiles == turn.board().into() => {
                (turn.board().into(), LargestTile::Tile32768)
            }
            tiles => (tiles, LargestTile::Tile65536),
        };
        let slides = slides_of(board, Rules::from(turn.size()).with_largest_tile(largest));
        let (legal, four_chance) = (turn.slides().legal_mask(), turn.rules().four_chance.get());
        let boards = Vec::from_iter([board].into_iter().chain(slides.map(|(after, _)| after)));
        let boards = unpack(turn.size(), boards.into_iter());
        let rewards = slides.map(|(_, reward)| i64::from(reward));
        let direction = self.callback.call(move |agent| {
            let py = agent.py();
            let (boards, rewards) = (boards.into_pyarray(py), PyArray1::from_slice(py, &rewards));
            action(agent.call_method1("choose", (boards, rewards, legal, four_chance))?)
        })?;
        Ok(Decision::new(direction))
    }
}

#[derive(Clone)]
pub(crate) struct Rule {
    pub(crate) callback: Callback,
    pub(crate) uses_priors: bool,
    pub(crate) observes: bool,
}

impl Selection for Rule {
    fn select(&mut self, moves: &Moves<'_>, rng: &mut Rng) -> Result<Move, AgentError> {
        if self.callback.object.is_none() {
            // A copy leaves the search's own draws as they are under a built-in rule.
            self.callback.seed = rng.clone().next_u64();
        }
        let (mut afterstates, mut scaled, mut legal) =
            ([Afterstate::default(); 4], [f32::NAN; 4], 0);
        for candidate in moves.iter() {
            let index = candidate.direction() as usize;
            (afterstates[index], scaled[index]) =
                (candidate.afterstate(), candidate.scaled_worth());
            legal |= 1 << index;
        }
        let afterstates = unpack_afterstates(self.callback.size, &afterstates);
        let numbers = [moves.visits(), moves.worths(), scaled, moves.priors()];
        let depth = moves.depth();
        self.callback.call(move |rule| {
            let numbers = PyArray1::from_slice(rule.py(), numbers.as_flattened());
            let arguments = (afterstates.into_pyarray(rule.py()), numbers, legal, depth);
            action(rule.call_method1("select", arguments)?)
        })
    }

    fn observe(&mut self, visit: Visit<'_>) -> Result<(), AgentError> {
        if !self.observes {
            return Ok(());
        }
        let afterstate = unpack_afterstates(self.callback.size, &[visit.afterstate]);
        let Visit { direction, depth, outcome, scaled_outcome, visits, .. } = visit;
        let numbers = (direction as u8, depth, outcome, scaled_outcome, visits);
        self.callback.call(move |rule| {
            rule.call_method1("observe", (afterstate.into_pyarray(rule.py()), numbers)).map(drop)
        })
    }

    fn uses_priors(&self) -> bool {
        self.uses_priors
    }
}
