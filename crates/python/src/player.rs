//! Asking an agent about boards.

use std::sync::{Mutex, PoisonError};

use engine::{Game, Rules};
use lab::Advisor;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use search::{Decision, TreeNode, TreeStep, Work};

use crate::arrays::{Boards, by_move, parse_size, rules_of, unpack};
use crate::experiments::{Source, lab_of};
use crate::host::Host;
use crate::kinds::Kind;

type Count = fn(&(Decision, Work)) -> u64;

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
            Ok((lab.advisor_of(&plan, agent)?, plan.rules_of(agent)?))
        })?;
        Ok(Self { advisor: Mutex::new(advisor), rules, host })
    }

    /// The size, the chance of a 4 and the largest tile.
    fn rules(&self) -> (String, f64, u32) {
        (self.rules.size.to_string(), self.rules.four_chance.get(), self.rules.largest_tile.tile())
    }

    fn unit(&mut self) -> &'static str {
        self.advisor.get_mut().unwrap_or_else(PoisonError::into_inner).meaning().unit.name()
    }

    /// The arrays of an `Analysis`, by name.
    fn analyze<'py>(
        &mut self,
        py: Python<'py>,
        boards: Boards,
        seed: u64,
        keep_tree: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let game = |board| Game::from_board(self.rules, board, 0, 0);
        let games = Vec::from_iter(boards.all.into_iter().map(game));
        let advisor = self.advisor.get_mut().unwrap_or_else(PoisonError::into_inner);
        let ask = if keep_tree { Advisor::follow } else { Advisor::analyze };
        let answers = self.host.serve(py, || ask(advisor, &games, seed))?;

        let arrays = PyDict::new(py);
        let counts: [(&str, i64, Count); 5] = [
            ("action", -1, |it| it.0.direction as u64),
            ("descents", 0, |it| it.1.descents),
            ("simulations", 0, |it| it.1.simulations),
            ("depth", 0, |it| it.0.tree.map_or(0, |tree| tree.depth.into())),
            ("nodes", 0, |it| it.0.tree.map_or(0, |tree| tree.nodes)),
        ];
        for (name, when_over, count) in counts {
            let each =
                answers.iter().map(|it| it.as_ref().map_or(when_over, |it| count(it) as i64));
            arrays.set_item(name, Vec::from_iter(each).into_pyarray(py))?;
        }
        let decisions = || answers.iter().map(|it| it.map(|(decision, _)| decision));
        let estimates = || decisions().map(|it| it.map_or([None; 4], |it| it.estimates));
        let value = decisions().map(|it| it.and_then(|it| it.value()).unwrap_or(f64::NAN));
        arrays.set_item("value", Vec::from_iter(value).into_pyarray(py))?;
        let values = estimates().map(|row| row.map(|it| it.map_or(f64::NAN, |it| it.value)));
        arrays.set_item("values", by_move(py, values.collect()))?;
        let visits = estimates().map(|row| row.map(|it| it.map_or(0, |it| it.visits as i64)));
        arrays.set_item("visits", by_move(py, visits.collect()))?;
        let policy = decisions().map(|it| it.and_then(|it| it.policy).unwrap_or([f32::NAN; 4]));
        arrays.set_item("policy", by_move(py, policy.collect()))?;
        let meaning = advisor.meaning();
        let rewards = games.iter().map(|game| meaning.rewards(game.board(), game.size()));
        let rewards = rewards.map(|row| row.map(|it| it.unwrap_or(f32::NAN)));
        arrays.set_item("rewards", by_move(py, rewards.collect()))?;
        Ok(arrays)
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
    let (action, reward, prior, probability) = match step {
        TreeStep::Move { direction, reward, prior, .. } => {
            (Some(direction as u8), reward, prior, None)
        }
        TreeStep::Spawn { probability, .. } => (None, 0.0, None, Some(probability)),
        _ => (None, 0.0, None, None),
    };
    let board =
        unpack(rules.size, [board.into()].into_iter()).into_pyarray(class.py()).get_item(0)?;
    let children = children.into_iter().map(|child| instance(class, child, rules));
    let children = children.collect::<PyResult<Vec<_>>>()?;
    let fields =
        (board, action, reward, probability, value, visits, hidden_children, children, prior);
    Ok(class.call1(fields)?.unbind())
}
