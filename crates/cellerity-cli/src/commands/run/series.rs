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
        let mut text = String::new();
        match self.last_row.replace(generation.clone()) {
            Some(last) if last == *generation => return,
            Some(_) => {}
            None => {
                text += "generation,population";
                text.extend(
                    (0..self.states).map(|state| format!(",state_{state}")).chain(["\n".into()]),
                );
            }
        }
        text += &format!("{generation},{}", universe.population());
        let counts = (self.states > 0).then(|| universe.state_counts()).flatten();
        text.extend(counts.iter().flatten().map(|count| format!(",{count}")).chain(["\n".into()]));
        self.rows.print(&text);
    }
}
