//! `cellerity._native`: the library's values and calls, as they are. The Python modules beside it
//! check arguments and give these their public form. `_native.pyi` has the signatures.
//!
//! The public classes are Python, so that editors see their types and docstrings. They hold what is
//! particular to Python: slices, dtypes, dataclasses and pickles. The package imports its parts when a name
//! is first used, so that the `cellerity` script does not load NumPy.
//!
//! A pickle names only `cellerity.Pattern` and the like. Its state starts with a version, and holds
//! macrocell, `Rule::source`, or the JSON of a search or a sweep. The dataclasses have no version, so a
//! field that is added to one needs a default.

mod analysis;
mod call;
mod checkpoint;
mod collide;
mod drawing;
mod ecology;
mod error;
mod files;
mod find;
mod function;
mod grids;
mod line;
mod number;
mod objects;
mod pattern;
mod rows;
mod rule;
mod rulespace;
mod search;
mod shared;
mod universe;
mod warnings;

/// The native part of Cellerity. Nothing here is public.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::exceptions::PyRuntimeError;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::checkpoint::Checkpoint;
    #[pymodule_export]
    use crate::collide::Collisions;
    #[pymodule_export]
    use crate::drawing::{Drawing, save_bytes};
    #[pymodule_export]
    use crate::ecology::{Model, Run, Sweep};
    #[pymodule_export]
    use crate::files::{load, parse, pattern_folder, pattern_names};
    #[pymodule_export]
    use crate::find::Finder;
    #[pymodule_export]
    use crate::grids::Grids;
    #[pymodule_export]
    use crate::line::{Line, run_rows};
    #[pymodule_export]
    use crate::objects::{Matches, Split, canonical, rewind, substitute};
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::rows::RowIterator;
    #[pymodule_export]
    use crate::rule::Rule;
    #[pymodule_export]
    use crate::rulespace::{RuleSpace, rule_range};
    #[pymodule_export]
    use crate::search::{Search, SearchWatcher};
    #[pymodule_export]
    use crate::universe::{Options, Universe};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn widget_module() -> PyResult<String> {
        cellerity_web::check_engine().map_err(PyRuntimeError::new_err)?;
        Ok(cellerity_web::widget_module())
    }

    #[pyfunction]
    fn boundary_wraps(name: &str) -> PyResult<bool> {
        crate::error::raise(cellerity::Topology::boundary_wraps(name))
    }

    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) {
        py.detach(|| cellerity_cli::main(arguments))
    }
}
