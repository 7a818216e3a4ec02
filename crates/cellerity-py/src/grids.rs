//! Boards of one size at a bit a cell, on their way from an array or to one.
//!
//! Arrays are not entered in the `numpy` crate's table of borrows. NumPy's own writes ignore it, and
//! a forked child would inherit the entries of threads that it does not have.
//!
//! They cross as `uint8` in C order, and are read whole before anything is written, so `out` can overlap.
#![expect(unsafe_code)]

use cellerity::{Count, Grid};
use numpy::{PyArray3, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::call::{Report, detached, watched, watched_and_abandonable};
use crate::error::raise;
use crate::number::Int;
use crate::rule::Rule;
use crate::universe::Options;

#[pyclass(module = "cellerity._native")]
pub(crate) struct Grids(pub(crate) Vec<Grid>);

#[pymethods]
impl Grids {
    /// The array must be in C order.
    #[new]
    fn new(py: Python, array: &Bound<PyArray3<u8>>) -> PyResult<Self> {
        // SAFETY: the reference keeps the memory. As in any NumPy call, it is for the user to keep
        // other threads from writing to it.
        let states = unsafe { array.as_slice() }?;
        let &[boards, height, width] = array.shape() else {
            unreachable!("the array has three axes")
        };
        watched(py, None, |watcher| {
            let cells = width * height;
            let a_look = 1 + (1 << 20) / cells.max(64);
            let wanted =
                (0..boards).take_while(|at| at % a_look != 0 || watcher.look(|| ()).is_continue());
            let grids =
                wanted.map(|at| Grid::from_states(width, height, &states[at * cells..][..cells]));
            raise(grids.collect::<Result<_, _>>().map(Self))
        })
    }

    /// The array must be writable, in C order, and of the grids' shape. This is not stopped half way.
    fn copy_to(&self, py: Python, array: &Bound<PyArray3<u8>>) -> PyResult<()> {
        let cells = (array.shape()[1] * array.shape()[2]).max(1);
        // SAFETY: as in `new`, whose slice is gone by now.
        let boards = unsafe { array.as_slice_mut() }?.chunks_mut(cells);
        detached(py, || {
            self.0.iter().zip(boards).for_each(|(grid, states)| grid.read_states(states));
            Ok(())
        })
    }

    /// The grids are in generation `first`. If it fails, they are gone.
    fn advance(
        &mut self,
        py: Python,
        rule: &Rule,
        options: &Options,
        first: Int<Count>,
        generations: Int<Count>,
        report: Report,
    ) -> PyResult<()> {
        let (mut grids, rule, options) =
            (std::mem::take(&mut self.0), rule.0.clone(), options.0.clone());
        let is_large = grids.first().is_some_and(|grid| grid.width() * grid.height() > 1 << 22);
        self.0 = watched_and_abandonable(py, is_large, report, move |watch| {
            raise(cellerity::evolve_from(
                &mut grids,
                &rule,
                &first.0,
                generations.0,
                &options,
                watch,
            ))?;
            Ok(grids)
        })?;
        Ok(())
    }
}
