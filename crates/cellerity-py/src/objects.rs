//! The objects that a pattern has now.

use std::ops::ControlFlow;
use std::sync::Arc;

use cellerity::{Count, Match, Options, PatternFile, Piece, Target, common_name};
use pyo3::prelude::*;

use crate::call::watched_and_abandonable;
use crate::error::raise;
use crate::number::Int;
use crate::pattern::{Pattern, transform_name};
use crate::rows::RowIterator;

/// For work on these cells that can be cancelled, but cannot tell how far it has got.
fn on_cells<T: Send + 'static>(
    py: Python,
    cells: &Pattern,
    work: impl FnOnce(&PatternFile, &mut dyn FnMut() -> ControlFlow<()>) -> cellerity::Result<T>
    + Send
    + 'static,
) -> PyResult<T> {
    let file = Arc::clone(&cells.0);
    watched_and_abandonable(py, cells.is_large(), None, move |watch| {
        raise(work(&file, &mut || watch(&Count::default())))
    })
}

fn target(object: &Pattern, clearance: Option<u32>) -> Target {
    clearance.into_iter().fold(Target::new(PatternFile::clone(&object.0)), Target::with_clearance)
}

/// Some cells of `whole`. They can go beyond the edge of its torus, so they have no board.
fn part_of(whole: &PatternFile, cells: cellerity::Pattern) -> Pattern {
    let mut file = PatternFile::new(cells, whole.rule.clone());
    file.generation = whole.generation.clone();
    Pattern(Arc::new(file.with_rule(whole.rule.clone().with_topology(Default::default()))))
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Matches(cellerity::Matches, Arc<PatternFile>);

#[pymethods]
impl Matches {
    #[new]
    fn new(
        py: Python,
        cells: &Pattern,
        object: &Pattern,
        clearance: Option<u32>,
    ) -> PyResult<Self> {
        let target = target(object, clearance);
        let found = on_cells(py, cells, move |file, watch| {
            file.matches_with(&target, &Options::default(), watch)
        });
        Ok(Matches(found?, Arc::clone(&cells.0)))
    }

    fn count(&self) -> Int<Count> {
        Int(self.0.count().clone())
    }

    fn rows(&self) -> RowIterator {
        let whole = Arc::clone(&self.1);
        RowIterator::new(self.0.iter().map(
            move |Match { cells, phase, transform, displacement, .. }| {
                (
                    part_of(&whole, cells),
                    phase,
                    transform.map(transform_name),
                    displacement.map(<(_, _)>::from),
                )
            },
        ))
    }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Split(cellerity::Split, Arc<PatternFile>);

#[pymethods]
impl Split {
    #[new]
    fn new(py: Python, cells: &Pattern) -> PyResult<Self> {
        let split = on_cells(py, cells, |file, watch| file.split_with(&Options::default(), watch));
        Ok(Split(split?, Arc::clone(&cells.0)))
    }

    fn objects(&self) -> Vec<(String, Option<&'static str>, Int<Count>)> {
        let object = |(code, count): &(String, Count)| {
            (code.clone(), common_name(code, &self.1.rule), Int(count.clone()))
        };
        self.0.objects().iter().map(object).collect()
    }

    fn active(&self) -> Int<Count> {
        Int(self.0.active().clone())
    }

    fn rest(&self) -> Pattern {
        part_of(&self.1, self.0.rest().clone())
    }

    fn rows(&self) -> RowIterator {
        let whole = Arc::clone(&self.1);
        RowIterator::new(self.0.iter().map(
            move |Piece { cells, apgcode, period, displacement, .. }| {
                let code = apgcode.map(|code| code.to_string());
                (part_of(&whole, cells), code, period, displacement.map(<(_, _)>::from))
            },
        ))
    }
}

#[pyfunction]
pub(crate) fn substitute(
    py: Python,
    cells: &Pattern,
    old: &Pattern,
    new: &Pattern,
    offset: [i32; 2],
    clearance: Option<u32>,
) -> PyResult<Pattern> {
    let (old, new) = (target(old, clearance), Arc::clone(&new.0));
    let edited = on_cells(py, cells, move |file, watch| {
        file.replaced_with(&old, &new, offset, &Options::default(), watch)
    });
    Ok(Pattern(edited?.0.into()))
}

#[pyfunction]
pub(crate) fn rewind(
    py: Python,
    cells: &Pattern,
    generations: Int<Count>,
    check: bool,
) -> PyResult<Pattern> {
    let earlier = on_cells(py, cells, move |file, watch| {
        file.rewound_with(generations.0, check, &Options::default(), watch)
    });
    Ok(Pattern(earlier?.into()))
}

#[pyfunction]
pub(crate) fn canonical(py: Python, cells: &Pattern) -> PyResult<Pattern> {
    let form = on_cells(py, cells, |file, watch| file.canonical_with(&Options::default(), watch));
    Ok(Pattern(form?.into()))
}
