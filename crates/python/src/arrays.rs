//! Boards to and from numpy's `(n, height, width)` arrays of exponents.

use std::fmt::Display;

use engine::{Afterstate, Rules, Size, WideBoard};
use numpy::ndarray::{Array2, Array3};
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArray3};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub(crate) type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub(crate) type Matrix<'py, T> = Bound<'py, PyArray2<T>>;
pub(crate) type Grids<'py> = Bound<'py, PyArray3<u8>>;

/// A `ValueError` with this message.
pub(crate) fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn parse_size(text: &str) -> PyResult<Size> {
    text.parse().map_err(refusal)
}

pub(crate) fn rules_of(size: Size, four_chance: f64, largest_tile: u32) -> PyResult<Rules> {
    let mut rules = Rules::from(size);
    rules.four_chance = four_chance.to_string().parse().map_err(refusal)?;
    rules.largest_tile = largest_tile.to_string().parse().map_err(refusal)?;
    Ok(rules)
}

/// Boards that have been copied out of an array, so that no lock is needed to read them.
pub(crate) struct Boards {
    pub(crate) size: Size,
    pub(crate) all: Vec<WideBoard>,
}

impl<'py> FromPyObject<'_, 'py> for Boards {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArray3<u8> = object.extract()?;
        let (height, width) = (array.shape()[1], array.shape()[2]);
        let size =
            Size::new(width, height).ok_or_else(|| refusal("a side is from 2 to 4 cells"))?;
        let pack = |cells: &[u8]| {
            let mut rows = [[0; 4]; 4];
            for (row, given) in rows.iter_mut().zip(cells.chunks_exact(width)) {
                row[..width].copy_from_slice(given);
            }
            WideBoard::from_exponents(rows).ok_or_else(|| refusal("an exponent is at most 16"))
        };
        let all = array.as_slice()?.chunks_exact(height * width).map(pack);
        Ok(Self { size, all: all.collect::<PyResult<_>>()? })
    }
}

impl Boards {
    /// For code that knows no tile above 32768.
    pub(crate) fn afterstates(&self) -> PyResult<Vec<Afterstate>> {
        let narrow = |board: &WideBoard| Some(Afterstate::from_bits(board.to_board()?.bits()));
        let all: Option<_> = self.all.iter().map(narrow).collect();
        all.ok_or_else(|| refusal("the largest tile here is 32768"))
    }
}

/// The exponents of `boards`, ready to be handed to numpy without a copy.
pub(crate) fn unpack(size: Size, boards: impl ExactSizeIterator<Item = WideBoard>) -> Array3<u8> {
    crop(size, boards.map(exponents).collect())
}

/// Drops the cells that a small board does not have.
pub(crate) fn crop(size: Size, boards: Vec<[u8; 16]>) -> Array3<u8> {
    let shape = (boards.len(), size.height(), size.width());
    let mut grids = boards.into_flattened();
    if size != Size::STANDARD {
        let mut cells = (0..16).cycle();
        grids.retain(|_| cells.next().is_some_and(|at| at / 4 < shape.1 && at % 4 < shape.2));
    }
    Array3::from_shape_vec(shape, grids).expect("each board has as many cells as its size")
}

pub(crate) fn unpack_afterstates(size: Size, afterstates: &[Afterstate]) -> Array3<u8> {
    unpack(size, afterstates.iter().map(|after| after.as_board().into()))
}

#[inline(always)]
pub(crate) fn exponents(board: WideBoard) -> [u8; 16] {
    let Some(board) = board.to_board() else {
        return std::array::from_fn(|cell| board.exponent(cell / 4, cell % 4));
    };
    // Each step moves the upper half of every group of nibbles away from the lower half.
    let spread = |nibbles: u32| {
        let pairs = (u64::from(nibbles) | u64::from(nibbles) << 16) & 0x0000_FFFF_0000_FFFF;
        let bytes = (pairs | pairs << 8) & 0x00FF_00FF_00FF_00FF;
        u128::from((bytes | bytes << 4) & 0x0F0F_0F0F_0F0F_0F0F)
    };
    (spread(board.bits() as u32) | spread((board.bits() >> 32) as u32) << 64).to_le_bytes()
}

/// An `(n, 4)` array with a column for each move.
pub(crate) fn by_move<T: Element>(py: Python<'_>, rows: Vec<[T; 4]>) -> Matrix<'_, T> {
    Array2::from(rows).into_pyarray(py)
}
