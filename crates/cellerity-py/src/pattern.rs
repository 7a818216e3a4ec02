//! Cells as a value, with all else that a file holds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use cellerity::{
    Coordinate, Count, Format, Metadata, Options, PatternFile, Rect, Snapshot, Transform,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::{Report, abandonable, detached, watched_and_abandonable};
use crate::drawing::Drawing;
use crate::error::raise;
use crate::files;
use crate::grids::Grids;
use crate::number::{Area, Int, area, rect};
use crate::rows::RowIterator;
use crate::rule::Rule;

/// Its cells always fit its rule.
#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Pattern(pub(crate) Arc<PatternFile>);

/// The name, the author and the comments.
type Notes = (Option<String>, Option<String>, Vec<String>);

type Cell = (Int<Coordinate>, Int<Coordinate>, u8);

/// Whether any work on these cells is over in a moment.
pub(crate) fn is_small(area: Option<&Rect>) -> bool {
    area.is_none_or(|area| area.width <= 1024 && area.height <= 1024)
}

/// An angle, or the name of a mirror.
pub(crate) fn transform_name(transform: Transform) -> &'static str {
    match transform {
        Transform::Identity => "0",
        Transform::Rotate90 => "90",
        Transform::Rotate180 => "180",
        Transform::Rotate270 => "270",
        Transform::MirrorLeftRight => "left-right",
        Transform::MirrorTopBottom => "top-bottom",
        Transform::MirrorDiagonal => "diagonal",
        Transform::MirrorAntidiagonal => "antidiagonal",
    }
}

impl Pattern {
    pub(crate) fn checked(file: PatternFile) -> PyResult<Self> {
        raise(file.check())?;
        // Found now, without the GIL, and kept.
        file.pattern.bounding_box();
        Ok(Self(Arc::new(file)))
    }

    pub(crate) fn is_large(&self) -> bool {
        !is_small(self.0.pattern.bounding_box().as_ref())
    }

    /// A copy of the file with other cells. They are another thing, so the name and the author go.
    fn remade(
        &self,
        py: Python,
        may_be_long: bool,
        cells: impl FnOnce(&cellerity::Pattern) -> cellerity::Pattern + Send + 'static,
    ) -> PyResult<Self> {
        let mut file = PatternFile::clone(&self.0);
        (file.metadata.name, file.metadata.author) = (None, None);
        abandonable(py, may_be_long, move |_| {
            file.pattern = cells(&file.pattern);
            Self::checked(file)
        })
    }

    /// The answer to a question about the cells alone.
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        other: &Self,
        question: fn(&cellerity::Pattern, &cellerity::Pattern) -> T,
    ) -> PyResult<T> {
        let [ours, theirs] = [self, other].map(|it| it.0.pattern.clone());
        abandonable(py, self.is_large() || other.is_large(), move |_| Ok(question(&ours, &theirs)))
    }
}

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn from_cells(cells: &Bound<PyAny>, rule: &Rule) -> PyResult<Self> {
        let mut failure = None;
        let cell = |item: PyResult<Bound<PyAny>>| {
            let (Int(x), Int(y), state): Cell = item?.extract()?;
            PyResult::Ok((x, y, state))
        };
        let read =
            cells.try_iter()?.map_while(|item| cell(item).map_err(|e| failure = Some(e)).ok());
        let pattern = cellerity::Pattern::from_cell_states(read);
        let file = PatternFile::new(failure.map_or(raise(pattern), Err)?, rule.0.clone());
        detached(cells.py(), || Self::checked(file))
    }

    /// It takes the one grid out of `grids`.
    #[staticmethod]
    fn from_grid(py: Python, grids: &mut Grids, rule: &Rule) -> PyResult<Self> {
        let (grid, rule) = (grids.0.remove(0), rule.0.clone());
        abandonable(py, grid.width() * grid.height() > 1 << 20, move |_| {
            Self::checked(raise(PatternFile::from_grid(&grid, rule))?)
        })
    }

    fn grid(&self, py: Python, area: Area) -> PyResult<Grids> {
        let (pattern, area) = (self.0.pattern.clone(), rect(area));
        abandonable(py, self.is_large(), move |_| Ok(Grids(vec![raise(pattern.to_grid(&area))?])))
    }

    fn cells(&self, with_states: bool) -> RowIterator {
        let cells = self.0.pattern.cell_states();
        match with_states {
            true => RowIterator::new(cells.map(|(x, y, state)| (Int(x), Int(y), state))),
            false => RowIterator::new(cells.map(|(x, y, _)| (Int(x), Int(y)))),
        }
    }

    fn get(&self, x: Int<Coordinate>, y: Int<Coordinate>) -> u8 {
        self.0.pattern.get(x.0, y.0)
    }

    fn population(&self) -> Int<Count> {
        Int(self.0.population())
    }

    fn bounding_box(&self) -> Option<Area> {
        self.0.pattern.bounding_box().map(area)
    }

    fn rule(&self) -> Rule {
        Rule(self.0.rule.clone())
    }

    fn generation(&self) -> Int<Count> {
        Int(self.0.generation.clone())
    }

    fn is_in_odd_phase(&self) -> bool {
        self.0.is_in_odd_phase()
    }

    fn notes(&self) -> Notes {
        let Metadata { name, author, comments, .. } = self.0.metadata.clone();
        (name, author, comments)
    }

    fn replaced(&self, rule: &Rule, generation: Int<Count>, notes: Notes) -> PyResult<Self> {
        let old = PatternFile::new(self.0.pattern.clone(), self.0.rule.clone());
        let mut file = old.with_rule(rule.0.clone());
        (file.metadata.name, file.metadata.author, file.metadata.comments) = notes;
        file.generation = generation.0;
        Self::checked(file)
    }

    fn translated(&self, right: Int<Coordinate>, down: Int<Coordinate>) -> PyResult<Self> {
        let mut file = PatternFile::clone(&self.0);
        file.pattern = file.pattern.translated(right.0, down.0);
        Self::checked(file)
    }

    /// `way` is an angle, or the name of a mirror.
    fn transformed(&self, py: Python, way: &str) -> PyResult<Self> {
        let transform =
            Transform::ALL.into_iter().find(|&transform| transform_name(transform) == way);
        let transform =
            transform.ok_or_else(|| PyValueError::new_err("there is no such transform"))?;
        let file = Arc::clone(&self.0);
        abandonable(py, self.is_large(), move |_| {
            Self::checked(raise(file.transformed(transform))?)
        })
    }

    fn cropped(&self, py: Python, area: Area) -> PyResult<Self> {
        self.remade(py, self.is_large(), move |cells| cells.cropped(&rect(area)))
    }

    fn combined(&self, py: Python, operator: char, other: &Self) -> PyResult<Self> {
        let combine = match operator {
            '|' => cellerity::Pattern::union,
            '&' => cellerity::Pattern::intersection,
            '-' => cellerity::Pattern::difference,
            '^' => cellerity::Pattern::symmetric_difference,
            _ => return Err(PyValueError::new_err("there is no such operator")),
        };
        let theirs = other.0.pattern.clone();
        self.remade(py, self.is_large() || other.is_large(), move |ours| combine(ours, &theirs))
    }

    fn has_same_cells(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.ask(py, other, |ours, theirs| ours == theirs)
    }

    fn is_subset(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.ask(py, other, cellerity::Pattern::is_subset)
    }

    fn hash_of_cells(&self, py: Python) -> PyResult<u64> {
        self.ask(py, self, |cells, _| {
            let mut hasher = DefaultHasher::new();
            cells.hash(&mut hasher);
            hasher.finish()
        })
    }

    /// With the warnings.
    fn text(&self, py: Python, format: &str) -> PyResult<(String, Vec<String>)> {
        let (file, format) = (Arc::clone(&self.0), raise(format.parse::<Format>())?);
        abandonable(py, self.is_large(), move |call| {
            files::to_text(call, |output| file.write(output, format))
        })
    }

    /// A still needs no rule that can be run. `report` is given the thousandths done.
    fn draw(&self, py: Python, drawing: &Drawing, report: Report) -> PyResult<Vec<u8>> {
        let (file, drawing) = (Arc::clone(&self.0), drawing.clone());
        watched_and_abandonable(py, true, report, move |watch| {
            drawing.draw(&*raise(Snapshot::from_pattern_file(&file, &Options::default()))?, watch)
        })
    }

    /// Returns the warnings.
    fn save(&self, py: Python, path: PathBuf, format: Option<String>) -> PyResult<Vec<String>> {
        let file = Arc::clone(&self.0);
        abandonable(py, true, move |call| {
            files::save_pattern(call, &path, format, |output, format| file.write(output, format))
        })
    }
}
