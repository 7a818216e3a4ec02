//! Rows under rules of one dimension. Arrays cross as `grids` says.
#![expect(unsafe_code)]

use std::ops::ControlFlow;

use cellerity::{Coordinate, Count, Grid, Row};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::analysis::{self, Identity};
use crate::call::{Report, Watch, detached, watched};
use crate::error::raise;
use crate::number::{Area, Int, area};
use crate::rule::Rule;
use crate::shared::{Access, Shared};
use crate::universe::{Options, Universe};

/// An array for results, in C order, with the axes (frame, run, x).
#[derive(FromPyObject)]
pub(crate) enum Frames<'py> {
    Bytes(Bound<'py, PyArray3<u8>>),
    Shorts(Bound<'py, PyArray3<u16>>),
    Words(Bound<'py, PyArray3<u32>>),
    Longs(Bound<'py, PyArray3<u64>>),
}

/// Copies a row of states to a frame and a run.
type Store<'a> = Box<dyn FnMut([usize; 2], &[u8]) + Send + 'a>;

struct Output<'a> {
    store: Store<'a>,
    frames: usize,
    width: usize,
}

impl Frames<'_> {
    fn open(&self) -> PyResult<Output<'_>> {
        fn of<'a, T: numpy::Element + From<u8> + Send>(
            array: &'a Bound<PyArray3<T>>,
        ) -> PyResult<Output<'a>> {
            let &[frames, runs, width] = array.shape() else { unreachable!("it has three axes") };
            // SAFETY: the reference keeps the memory, and the array is new, so that nothing else has it.
            let cells = unsafe { array.as_slice_mut() }?;
            let store = move |[frame, run]: [usize; 2], states: &[u8]| {
                let row = &mut cells[(frame * runs + run) * width..][..width];
                row.iter_mut().zip(states).for_each(|(cell, &state)| *cell = state.into());
            };
            Ok(Output { store: Box::new(store), frames, width })
        }
        match self {
            Self::Bytes(array) => of(array),
            Self::Shorts(array) => of(array),
            Self::Words(array) => of(array),
            Self::Longs(array) => of(array),
        }
    }
}

impl Output<'_> {
    /// Fills one run's frames: the present row, and then one after each `step`. `watch` is told the generation.
    fn fill(
        &mut self,
        line: &mut cellerity::Line,
        run: usize,
        (left, step): (&Coordinate, &Count),
        watch: Watch,
    ) -> cellerity::Result<()> {
        /// A look at the clock takes as long as some hundreds of cells do.
        const CELLS_A_LOOK: usize = 1 << 16;
        let Output { store, frames, width } = self;
        store([0, run], &line.cells(left, *width)?);
        if *step > 1 {
            return (1..*frames).try_for_each(|frame| {
                line.advance_with(step, &mut *watch)?;
                store([frame, run], &line.cells(left, *width)?);
                watch(line.generation()).continue_value().ok_or(cellerity::Error::Cancelled)
            });
        }
        let (first, mut frame, a_look) =
            (line.generation().clone(), 0, 1 + CELLS_A_LOOK / (*width + 256));
        line.for_each_row(left, *width, *frames as u64 - 1, |states| {
            frame += 1;
            store([frame, run], states);
            if frame % a_look == 0 {
                watch(&(&first + frame as u64))
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// Fills the frames of many finite rows, which are the runs from `first_run` on. `watch` is told the generation.
    fn fill_together(
        &mut self,
        (rows, previous): (&[u8], Option<&[u8]>),
        (rule, options): (&cellerity::Rule, &cellerity::Options),
        first_run: usize,
        [first, step]: [&Count; 2],
        watch: Watch,
    ) -> cellerity::Result<()> {
        let (width, count) = (self.width, rows.len() / self.width);
        let grid = |states| Grid::from_states(width, count, states);
        let (mut rows, mut previous) = (grid(rows)?, previous.map(grid).transpose()?);
        if previous.is_none() && rule.is_second_order() {
            previous = Some(Grid::new(width, count)?);
        }
        let (mut states, mut reached) = (vec![0; width], Count::default());
        for frame in 0..self.frames {
            let steps = if frame == 0 { first } else { step };
            watch(&reached).continue_value().ok_or(cellerity::Error::Cancelled)?;
            let watch = |taken: &Count| watch(&(&reached + taken));
            cellerity::evolve_rows_with(&mut rows, previous.as_mut(), rule, steps, options, watch)?;
            reached += steps;
            for y in 0..count {
                rows.read_row(y, &mut states);
                (self.store)([frame, first_run + y], &states);
            }
        }
        Ok(())
    }
}

fn row_of(cells: &[u8], previous: Option<&[u8]>) -> cellerity::Result<Row> {
    previous
        .into_iter()
        .try_fold(Row::new(cells)?, |row, cells| Ok(row.with_previous(&Row::new(cells)?)))
}

/// Runs each row under each rule, from generation `first` on by `step`. `report` is given the mean generation.
#[pyfunction]
pub(crate) fn run_rows(
    start: (Bound<PyArray2<u8>>, Option<Bound<PyArray2<u8>>>),
    rules: Vec<PyRef<Rule>>,
    options: &Options,
    times: (Int<Count>, Int<Count>),
    frames: Frames,
    report: Report,
) -> PyResult<()> {
    let ((rows, previous), (Int(first), Int(step))) = (start, times);
    let (py, mut output) = (rows.py(), frames.open()?);
    // SAFETY: the references keep the memory, and it is for the user to keep other threads from writing to it.
    let (rows, previous) =
        unsafe { (rows.as_slice()?, previous.as_ref().map(|it| it.as_slice()).transpose()?) };
    let (rules, width): (Vec<_>, _) = (rules.iter().map(|rule| &rule.0).collect(), output.width);
    let (left, last) =
        (Coordinate::from(-(width as i64 / 2)), &first + &step * (output.frames as u64 - 1));
    let count = rows.len() / width;
    // Whichever are fewer, the frames or the rows, are taken one at a time.
    if output.frames < count && rules.iter().all(|rule| rule.topology().sides()[0].is_some()) {
        return watched(py, report, |watcher| {
            raise(rules.iter().enumerate().try_for_each(|(index, rule)| {
                let mean =
                    |reached: &Count| Int((&last * index as u64 + reached) / rules.len() as u64);
                let watch = &mut |reached: &Count| watcher.look(|| mean(reached));
                output.fill_together(
                    (rows, previous),
                    (rule, &options.0),
                    index * count,
                    [&first, &step],
                    watch,
                )
            }))
        });
    }
    watched(py, report, |watcher| {
        raise((0..rules.len() * count).try_for_each(|run| {
            let place = run % count * width..(run % count + 1) * width;
            let row = row_of(&rows[place.clone()], previous.map(|rows| &rows[place]))?;
            let mut line = cellerity::Line::new(&row, rules[run / count], &options.0)?;
            let mean = |reached: &Count| {
                Int((&last * run as u64 + reached) / (rules.len() * count) as u64)
            };
            let watch = &mut |reached: &Count| watcher.look(|| mean(reached));
            watch(line.generation()).continue_value().ok_or(cellerity::Error::Cancelled)?;
            line.advance_with(&first, &mut *watch)?;
            output.fill(&mut line, run, (&left, &step), watch)
        }))
    })
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Line(Shared<cellerity::Line>);

impl Line {
    fn read<T: Send>(
        &self,
        py: Python,
        at: impl FnOnce(&cellerity::Line) -> cellerity::Result<T> + Send,
    ) -> PyResult<T> {
        self.0.lend(py, Access::Read, |loan| detached(py, || raise(at(&*loan.read()?))))
    }

    /// `report` is given the generations that `work` has taken.
    fn run(
        &self,
        py: Python,
        report: Report,
        work: impl FnOnce(&mut cellerity::Line, Watch) -> cellerity::Result<()> + Send,
    ) -> PyResult<()> {
        self.0.lend(py, Access::Write, |loan| {
            watched(py, report, |watcher| {
                let line = &mut *loan.write()?;
                let first = line.generation().clone();
                raise(work(line, &mut |reached| watcher.look(|| Int(reached - &first))))
            })
        })
    }
}

#[pymethods]
impl Line {
    #[new]
    fn new(
        py: Python,
        start: (PyBackedBytes, Option<PyBackedBytes>, PyBackedBytes),
        generation: Int<Count>,
        rule: &Rule,
        options: &Options,
    ) -> PyResult<Self> {
        let line = || {
            let row = row_of(&start.0, start.1.as_deref())?.with_background(&Row::new(&start.2)?);
            Ok(cellerity::Line::new(&row, &rule.0, &options.0)?.with_generation(generation.0))
        };
        detached(py, || raise(line()).map(|line| Self(Shared::new(line))))
    }

    /// The states that some digits spell.
    #[staticmethod]
    fn parse(digits: &str) -> PyResult<Vec<u8>> {
        raise(Row::states_in(digits))
    }

    fn generation(&self, py: Python) -> PyResult<Int<Count>> {
        self.read(py, |line| Ok(Int(line.generation().clone())))
    }

    fn engine(&self, py: Python) -> PyResult<String> {
        self.read(py, |line| Ok(line.engine_kind().to_string()))
    }

    fn population(&self, py: Python) -> PyResult<Int<Count>> {
        self.read(py, |line| line.population().map(Int))
    }

    fn bounding_box(&self, py: Python) -> PyResult<Option<Area>> {
        self.read(py, |line| Ok(line.bounding_box()?.map(area)))
    }

    fn light_cone(&self, py: Python, generations: Int<Count>) -> PyResult<Area> {
        self.read(py, |line| line.light_cone(generations.0).map(area))
    }

    fn cells<'py>(
        &self,
        py: Python<'py>,
        left: Int<Coordinate>,
        width: usize,
        are_previous: bool,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let cells =
            if are_previous { cellerity::Line::previous_cells } else { cellerity::Line::cells };
        Ok(PyArray1::from_vec(py, self.read(py, |line| cells(line, left.0, width))?))
    }

    fn advance(&self, py: Python, generations: Int<Count>, report: Report) -> PyResult<()> {
        self.run(py, report, |line, watch| line.advance_with(generations.0, watch))
    }

    fn fill(
        &self,
        py: Python,
        frames: Frames,
        left: Int<Coordinate>,
        step: Int<Count>,
        report: Report,
    ) -> PyResult<()> {
        let mut output = frames.open()?;
        self.run(py, report, |line, watch| output.fill(line, 0, (&left.0, &step.0), watch))
    }

    fn diagram(&self, py: Python) -> PyResult<Universe> {
        self.read(py, |line| Ok(Universe::holding(line.diagram()?, false)))
    }

    fn usual_identify_limit(&self, py: Python) -> PyResult<u64> {
        self.read(py, |line| Ok(line.usual_identify_limit()))
    }

    fn identify(&self, py: Python, limit: u64, report: Report) -> PyResult<Identity> {
        let limits = cellerity::Limits::default().with_generations(limit);
        self.0.lend(py, Access::Read, |loan| {
            watched(py, report, |watcher| {
                let line = loan.read()?;
                Ok(analysis::fields(
                    raise(line.identify_with(&limits, |tried| watcher.look(|| tried)))?,
                    line.rule(),
                ))
            })
        })
    }
}
