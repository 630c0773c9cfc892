//! Python code in the place of an evaluator or an agent.
//!
//! The adapters in `_adapters.py` check what the user's code returns, before it arrives here.

use std::sync::Arc;

use engine::{LargestTile, Move, Rules, Size};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use search::{Agent, AgentError, Decision, GameStart, Turn};
use search::{BoardRequest, PolicyValue, Request, SharedEvaluator};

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
    pub(crate) caller: Caller,
    /// Makes the object, from the arguments and a seed.
    start: Arc<Py<PyAny>>,
    arguments: Vec<(String, Argument)>,
    pub(crate) size: Size,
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

    /// A new object.
    pub(crate) fn start(&self, py: Python<'_>, seed: u64) -> PyResult<Py<PyAny>> {
        self.start.call1(py, (self.arguments.clone(), seed))
    }

    fn call<T: Send + 'static>(
        &mut self,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, AgentError> {
        let object = match &self.object {
            Some(object) => object.clone(),
            None => {
                let this = self.clone();
                let object = self.caller.call(move |py| this.start(py, this.seed))?;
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

impl PolicyValue for Callback {
    fn evaluate(&mut self, request: BoardRequest<'_>) -> Result<(), AgentError> {
        let boards = unpack(request.size, request.boards.iter().map(|&board| board.into()));
        let (values, policies) = self.call(|evaluate| {
            let answer = evaluate.call1((boards.into_pyarray(evaluate.py()),))?;
            let (values, policies): (PyReadonlyArray1<f32>, PyReadonlyArray2<f32>) =
                answer.extract()?;
            Ok((values.to_vec()?, policies.to_vec()?))
        })?;
        request.values.copy_from_slice(&values);
        request.policies.as_flattened_mut().copy_from_slice(&policies);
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
