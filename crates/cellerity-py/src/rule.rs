//! A rule, with its topology.

use std::path::PathBuf;

use cellerity::Topology;
use pyo3::prelude::*;

use crate::call::abandonable;
use crate::error::raise;
use crate::number::{Area, area};

#[pyclass(module = "cellerity._native", frozen, eq, hash, str = "{0}")]
#[derive(PartialEq, Hash)]
pub(crate) struct Rule(pub(crate) cellerity::Rule);

/// Of text that is parsed in a moment.
const SHORT: usize = 1 << 16;

#[pymethods]
impl Rule {
    /// Text that is only a topology puts `instead_of` on it, or Life.
    #[staticmethod]
    fn load(py: Python, text: String, instead_of: Option<&Self>) -> PyResult<Self> {
        let old = instead_of.map_or_else(cellerity::Rule::life, |old| old.0.clone());
        let may_be_a_path =
            [".rule", ".table", ".tree"].iter().any(|it| text.to_lowercase().contains(it));
        abandonable(py, may_be_a_path, move |_| {
            raise(old.overridden(&text, &[PathBuf::new()]).map(Self))
        })
    }

    #[staticmethod]
    fn from_rule_file(py: Python, text: String) -> PyResult<Self> {
        abandonable(py, text.len() > SHORT, move |_| {
            raise(cellerity::Rule::from_rule_file(&text).map(Self))
        })
    }

    #[staticmethod]
    fn from_source(py: Python, source: String) -> PyResult<Self> {
        abandonable(py, source.len() > SHORT, move |_| {
            raise(cellerity::Rule::from_source(&source).map(Self))
        })
    }

    #[staticmethod]
    fn names() -> Vec<(&'static str, &'static str)> {
        cellerity::Rule::names().collect()
    }

    fn in_place_of(&self, old: &Self) -> Self {
        Self(self.0.clone().in_place_of(&old.0))
    }

    fn source(&self) -> String {
        self.0.source()
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    #[staticmethod]
    fn from_function(
        function: Bound<PyAny>,
        domain: (usize, String, usize),
        by: &str,
        weights: Vec<i32>,
    ) -> PyResult<Self> {
        crate::function::rule(function, (domain.0, &domain.1, domain.2), by, &weights).map(Self)
    }

    fn to_rule_file(&self, name: &str) -> PyResult<(String, Vec<String>)> {
        let (text, warnings) = raise(self.0.to_rule_file(name))?;
        Ok((text, warnings.iter().map(ToString::to_string).collect()))
    }

    fn second_order(&self) -> PyResult<Self> {
        raise(self.0.second_order().map(Self))
    }

    fn is_one_dimensional(&self) -> bool {
        self.0.is_one_dimensional()
    }

    fn is_second_order(&self) -> bool {
        self.0.is_second_order()
    }

    fn sides(&self) -> (Option<u64>, Option<u64>) {
        self.0.topology().sides().into()
    }

    fn wraps(&self) -> bool {
        self.0.topology().wraps()
    }

    fn on_row(&self, width: u64, wraps: bool) -> PyResult<Self> {
        let board = if wraps { Topology::ring } else { Topology::segment };
        Ok(Self(self.0.clone().with_topology(raise(board(width))?)))
    }

    fn colours(&self) -> usize {
        self.0.colours()
    }

    fn states(&self) -> usize {
        self.0.states()
    }

    fn is_cyclic(&self) -> bool {
        self.0.is_cyclic()
    }

    fn has_phases(&self) -> bool {
        self.0.has_phases()
    }

    fn is_reversible(&self) -> bool {
        self.0.is_reversible()
    }

    fn is_unbounded(&self) -> bool {
        self.0.topology() == Topology::UNBOUNDED
    }

    fn board(&self) -> Option<Area> {
        self.0.topology().area().map(area)
    }

    fn on_board(&self, width: u64, height: u64, wraps: bool) -> PyResult<Self> {
        let board = if wraps { Topology::torus } else { Topology::bounded_plane };
        Ok(Self(self.0.clone().with_topology(raise(board(width, height))?)))
    }
}
