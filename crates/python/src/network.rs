//! Reading and writing the weights of n-tuple networks.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use search::learning;

use crate::arrays::{Boards, Vector, refusal};
use crate::host::exception;

/// A network as it was read. Python keeps the weights that can be changed.
#[pyclass(frozen, module = "lab2048._native")]
pub(crate) struct Network(pub(crate) learning::Network);

#[pymethods]
impl Network {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| lab::read_network(path)).map(Self).map_err(exception)
    }

    fn weights<'py>(&self, py: Python<'py>) -> Vector<'py, f32> {
        PyArray1::from_slice(py, self.0.weights())
    }

    /// The patterns, the reward, the size and the tile from which boards are downgraded.
    fn recipe(&self) -> (Option<&str>, Option<&str>, Option<&str>, Option<u32>) {
        let recipe = self.0.recipe();
        (
            recipe.get("patterns"),
            recipe.get("reward"),
            recipe.get("size"),
            recipe.meaning().downgrade,
        )
    }

    /// The places of the weights of each afterstate in turn.
    fn indices<'py>(&self, py: Python<'py>, afterstates: Boards) -> PyResult<Vector<'py, i64>> {
        let afterstates = afterstates.afterstates()?.into_iter();
        let indices =
            || Vec::from_iter(afterstates.flat_map(|after| self.0.indices(after)).map(i64::from));
        Ok(py.detach(indices).into_pyarray(py))
    }

    fn save(&self, py: Python<'_>, weights: PyReadonlyArray1<f32>, path: PathBuf) -> PyResult<()> {
        // Other Python threads could change the array, so the lock is held while it is copied.
        let network = self.0.with_weights(weights.as_slice()?).map_err(refusal)?;
        py.detach(|| lab::write_network(&network, path)).map_err(exception)
    }
}
