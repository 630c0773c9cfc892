//! Asking an agent about boards.

use std::sync::{Mutex, PoisonError};

use engine::{Game, LargestTile, Size, WideBoard};
use lab::Advisor;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use search::{Decision, Estimate, TreeNode, TreeStep, Unit, Work};

use crate::arrays::{Boards, Grids, Matrix, Vector, by_move, parse_largest, parse_size, unpack};
use crate::experiments::{Source, lab_of};
use crate::host::Host;
use crate::kinds::Kind;

/// `None` for a board whose game is over.
type Answer = Option<(Decision, Work)>;

/// The actions, each move's value and visits, and the simulations.
type Answers<'py> = (Vector<'py, i64>, Matrix<'py, f64>, Matrix<'py, i64>, Vector<'py, i64>);

/// A node's parent, action, reward, probability, value, visits and number of hidden children.
type Row = (Option<usize>, Option<u8>, f64, Option<f64>, f64, u64, usize);

/// One agent, and the rules that it plays by.
#[pyclass(module = "lab2048._native")]
pub(crate) struct Player {
    advisor: Mutex<Advisor>,
    size: Size,
    largest: LargestTile,
    host: Host,
}

#[pymethods]
impl Player {
    /// `agent` is a spec for these `rules`, or else a name in the config of `source`.
    #[new]
    fn new(
        py: Python<'_>,
        agent: &str,
        rules: (String, i64),
        source: Option<Source>,
        kinds: Vec<Kind>,
        listener: Py<PyAny>,
    ) -> PyResult<Self> {
        let (size, largest) = (parse_size(&rules.0)?, parse_largest(rules.1)?);
        let host = Host::new(Some(listener));
        let lab = lab_of(&host, kinds);
        let (advisor, size, largest) = host.serve(py, || {
            let Some(source) = source else {
                return Ok((lab.advisor(agent, size)?, size, largest));
            };
            let plan = lab.plan(&source.config()?)?;
            Ok((lab.advisor_of(&plan, agent)?, plan.size(), plan.largest_tile()))
        })?;
        Ok(Self { advisor: Mutex::new(advisor), size, largest, host })
    }

    /// The size and the largest tile.
    fn rules(&self) -> (String, u32) {
        (self.size.to_string(), self.largest.tile())
    }

    fn unit(&mut self) -> &'static str {
        match self.advisor.get_mut().unwrap_or_else(PoisonError::into_inner).unit() {
            Unit::Score => "score",
            Unit::Lifetime => "lifetime",
            _ => "merit",
        }
    }

    fn analyze<'py>(
        &mut self,
        py: Python<'py>,
        boards: Boards,
        seed: u64,
    ) -> PyResult<Answers<'py>> {
        let game = |it| Game::from_wide_board(self.size, it, 0, 0).with_largest_tile(self.largest);
        let games = Vec::from_iter(boards.all.into_iter().map(game));
        let advisor = self.advisor.get_mut().unwrap_or_else(PoisonError::into_inner);
        let answers = self.host.serve(py, || advisor.analyze(&games, seed))?;
        let each = || answers.iter().copied();
        let estimates = |answer: Answer| answer.map_or([None; 4], |it| it.0.estimates);
        let value = |estimate: Option<Estimate>| estimate.map_or(f64::NAN, |it| it.value);
        let visits = |estimate: Option<Estimate>| estimate.map_or(0, |it| it.visits as i64);
        let actions = each().map(|answer| answer.map_or(-1, |it| it.0.direction as i64));
        let simulations = each().map(|answer| answer.map_or(0, |it| it.1.simulations as i64));
        Ok((
            Vec::from_iter(actions).into_pyarray(py),
            by_move(py, each().map(|answer| estimates(answer).map(value)).collect()),
            by_move(py, each().map(|answer| estimates(answer).map(visits)).collect()),
            Vec::from_iter(simulations).into_pyarray(py),
        ))
    }

    /// The tree behind the answer about a single board, with each node after its parent.
    fn tree<'py>(&mut self, py: Python<'py>, max_nodes: usize) -> (Grids<'py>, Vec<Row>) {
        let advisor = self.advisor.get_mut().unwrap_or_else(PoisonError::into_inner);
        let (mut boards, mut rows) = (Vec::<WideBoard>::new(), Vec::new());
        let root = py.detach(move || advisor.tree(max_nodes));
        let mut due = Vec::from_iter(root.map(|root| (None, root)));
        while let Some((parent, node)) = due.pop() {
            let TreeNode { step, board, value, visits, children, hidden_children, .. } = node;
            let (action, reward, probability) = match step {
                TreeStep::Move { direction, reward, .. } => (Some(direction as u8), reward, None),
                TreeStep::Spawn { probability, .. } => (None, 0.0, Some(probability)),
                _ => (None, 0.0, None),
            };
            due.extend(children.into_iter().rev().map(|child| (Some(rows.len()), child)));
            boards.push(board.into());
            rows.push((parent, action, reward, probability, value, visits, hidden_children));
        }
        (unpack(self.size, boards.into_iter()).into_pyarray(py), rows)
    }
}
