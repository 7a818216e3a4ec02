//! The population over time, as CSV on standard output.

use anyhow::{Result, ensure};
use cellerity::{Count, Rule, Universe};

use crate::output::rows::Rows;

pub(super) fn parse_interval(text: &str) -> Result<Count> {
    let interval = text.parse()?;
    ensure!(interval > 0, "expected a whole number from 1 up");
    Ok(interval)
}

pub(super) struct Series {
    pub(super) interval: Count,
    /// A cyclic rule's colours each get a column.
    states: usize,
    pub(super) rows: Rows,
    last_row: Option<Count>,
}

impl Series {
    pub(super) fn new(interval: Count, rule: &Rule) -> Self {
        let states = if rule.is_cyclic() { rule.states() } else { 0 };
        Series { interval, states, rows: Rows::new(), last_row: None }
    }

    /// Prints a row, unless this generation has one already.
    pub(super) fn record(&mut self, universe: &Universe) {
        let generation = universe.generation();
        let mut text = match self.last_row.replace(generation.clone()) {
            Some(last) if last == *generation => return,
            Some(_) => String::new(),
            None => header(self.states),
        };
        let counts = (self.states > 0).then(|| universe.state_counts()).flatten();
        text += &csv_row(generation, &universe.population(), &counts.unwrap_or_default());
        self.rows.print(&text);
    }
}

/// `states` is how many of them have a column.
pub(super) fn header(states: usize) -> String {
    let names: String = (0..states).map(|state| format!(",state_{state}")).collect();
    format!("generation,population{names}\n")
}

pub(super) fn csv_row(generation: &Count, population: &Count, counts: &[Count]) -> String {
    let counts: String = counts.iter().map(|count| format!(",{count}")).collect();
    format!("{generation},{population}{counts}\n")
}
