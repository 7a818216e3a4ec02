//! Plots. A `chart` is laid out as lines and labels, which `marks` writes as either format.

mod chart;
#[cfg(feature = "jobs")]
mod ecology;
mod marks;
mod scale;

use std::io::Write;

use self::chart::{Chart, Series};
use self::scale::Scale;
use super::course::Course;
use super::palette::Palette;
use super::{PictureFormat, Renderer, schemes};
use crate::base::{Error, Result, Watch};
use crate::platform::memory;
use crate::universe::Universe;

/// The population of `start` over the course.
pub(super) fn write(
    renderer: &Renderer,
    start: &Universe,
    course: &Course,
    format: PictureFormat,
    output: &mut dyn Write,
    watch: Watch<f64>,
) -> Result<()> {
    chart::size(renderer, format)?;
    let (rule, palette) = (start.rule(), Palette::new(start.rule(), renderer.theme));
    let mut series = match rule.is_cyclic() {
        true => (0..=u8::MAX)
            .take(rule.states())
            .map(|state| Series::new(state.to_string(), palette.color(state)))
            .collect(),
        false => vec![Series::new(String::new(), schemes::ink(renderer.theme))],
    };
    // A short run from a vast generation is counted from there, or its ticks would all read alike.
    let is_relative = *start.generation() > (&course.generations + 1) * 1000;
    let mut generations = Vec::new();
    course.run(start, watch, 0.0..1.0, |universe, taken| {
        generations.push(if is_relative { taken } else { universe.generation() }.to_f64());
        if generations.len().is_power_of_two() {
            memory::check(16 * (generations.len() * series.len()) as u128, None)?;
        }
        let by_state = rule.is_cyclic().then(|| universe.state_counts()).flatten();
        let counts = by_state.unwrap_or_else(|| vec![universe.population()]);
        for (series, count) in series.iter_mut().zip(counts) {
            series.values.push(count.to_f64());
        }
        Ok(())
    })?;
    let values = series.iter().flat_map(|series| &series.values);
    if values.chain(&generations).any(|&value| value >= 1e300) {
        return Err(Error::Invalid("a plot has no room for numbers of 300 digits".into()));
    }

    let what = if rule.is_cyclic() { "Cells in each state" } else { "Population" };
    let steps = (course.step != 1).then(|| format!(", in steps of {}", course.step.abridged()));
    let steps = steps.unwrap_or_default();
    let chart = Chart {
        title: match &start.metadata().name {
            Some(name) => format!("{what}: {name}, {rule}"),
            None => format!("{what}: {rule}"),
        },
        x_label: match is_relative {
            true => format!("generations after {}{steps}", start.generation().abridged()),
            false => format!("generation{steps}"),
        },
        x: generations,
        scales: [Scale::Whole; 2],
        series,
    };
    chart.write(renderer, format, output)
}
