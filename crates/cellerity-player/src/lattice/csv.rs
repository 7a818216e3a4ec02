//! The densities over time, as the lines of a CSV file.

use cellerity::ecology::{Lattice, Model};

use crate::text::on_one_line;

/// The first line, with a column for each species and one for the background.
pub fn header(model: &Model) -> String {
    format!("time,{},{},record\n", model.names().join(","), model.background())
}

/// How the run is made, as a cell. A comment line would trip most readers of CSV.
pub fn record(lattice: &Lattice) -> String {
    // It has no quotation mark, since a model's names are letters and digits.
    format!("\"{}\"", on_one_line(&lattice.record()))
}

/// The line for one time, on a lattice of so many open sites. Most rows have an empty `record`.
pub fn row(time: f64, densities: &[f64], sites: f64, record: &str) -> String {
    let empty = ((1.0 - densities.iter().sum::<f64>()) * sites).round().abs() / sites;
    let numbers = [&time].into_iter().chain(densities).chain([&empty]);
    let numbers: String = numbers.map(|number| format!("{number},")).collect();
    format!("{numbers}{record}\n")
}
