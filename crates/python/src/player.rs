//! Asking an agent about boards.

use std::sync::{Mutex, PoisonError};

use engine::{Game, Rules};
use lab::Advisor;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use search::{Decision, Estimate, TreeNode, TreeStep, Unit, Work};

use crate::arrays::{Boards, Matrix, Vector, by_move, parse_size, rules_of, unpack};
use crate::experiments::{Source, lab_of};
use crate::host::Host;
use crate::kinds::Kind;

/// `None` for a board whose game is over.
type Answer = Option<(Decision, Work)>;

/// The actions, each move's value and visits, and the simulations.
type Answers<'py> = (Vector<'py, i64>, Matrix<'py, f64>, Matrix<'py, i64>, Vector<'py, i64>);

/// One agent, and the rules that it plays by.
#[pyclass(module = "lab2048._native")]
pub(crate) struct Player {
    advisor: Mutex<Advisor>,
    rules: Rules,
    host: Host,
}

#[pymethods]
impl Player {
    /// `agent` is a spec for these `rules`, or else a name in the config of `source`.
    #[new]
    fn new(
        py: Python<'_>,
        agent: &str,
        rules: (String, f64, u32),
        source: Option<Source>,
        kinds: Vec<Kind>,
        listener: Py<PyAny>,
    ) -> PyResult<Self> {
        let (rules, host) =
            (rules_of(parse_size(&rules.0)?, rules.1, rules.2)?, Host::new(Some(listener)));
        let lab = lab_of(&host, kinds);
        let (advisor, rules) = host.serve(py, || {
            let Some(source) = source else { return Ok((lab.advisor(agent, rules)?, rules)) };
            let plan = lab.plan(&source.config()?)?;
            Ok((lab.advisor_of(&plan, agent)?, plan.rules()))
        })?;
        Ok(Self { advisor: Mutex::new(advisor), rules, host })
    }

    /// The size, the chance of a 4 and the largest tile.
    fn rules(&self) -> (String, f64, u32) {
        (self.rules.size.to_string(), self.rules.four_chance.get(), self.rules.largest_tile.tile())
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
        let game = |board| Game::from_wide_board(self.rules, board, 0, 0);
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

    /// The tree behind the answer about a single board, made of instances of the class `node`.
    fn tree(&mut self, node: &Bound<'_, PyAny>, max_nodes: usize) -> PyResult<Option<Py<PyAny>>> {
        let advisor = self.advisor.get_mut().unwrap_or_else(PoisonError::into_inner);
        let root = node.py().detach(move || advisor.tree(max_nodes));
        root.map(|root| instance(node, root, self.rules)).transpose()
    }
}

fn instance(class: &Bound<'_, PyAny>, node: TreeNode, rules: Rules) -> PyResult<Py<PyAny>> {
    let TreeNode { step, board, value, visits, children, hidden_children, .. } = node;
    let (action, reward, probability) = match step {
        TreeStep::Move { direction, reward, .. } => (Some(direction as u8), reward, None),
        TreeStep::Spawn { probability, .. } => (None, 0.0, Some(probability)),
        _ => (None, 0.0, None),
    };
    let board =
        unpack(rules.size, [board.into()].into_iter()).into_pyarray(class.py()).get_item(0)?;
    let children = children.into_iter().map(|child| instance(class, child, rules));
    let children = children.collect::<PyResult<Vec<_>>>()?;
    let fields = (board, action, reward, probability, value, visits, hidden_children, children);
    Ok(class.call1(fields)?.unbind())
}
