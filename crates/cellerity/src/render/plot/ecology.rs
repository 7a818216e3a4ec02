//! The charts of the stochastic lattice.

use std::io::Write;

use super::chart::{Chart, Series};
use super::scale::Scale;
use crate::base::{Error, Result};
use crate::ecology::{Model, Movement, Point, Sweep};
use crate::render::schemes::on_paper;
use crate::render::{PictureFormat, Renderer};

impl Renderer {
    /// Plots a sweep's extinction probabilities, with their intervals, against mobility. Only the size,
    /// the theme and the comment apply.
    pub fn write_sweep_plot(
        &self,
        sweep: &Sweep,
        format: PictureFormat,
        output: impl Write,
    ) -> Result<()> {
        self.check()?;
        of_sweep(sweep).write(self, format, output)
    }

    /// Plots a lattice's [`densities`](crate::ecology::Lattice::densities) over time. Each sample is a time
    /// and the densities then. Only the size, the theme and the comment apply.
    pub fn write_density_plot(
        &self,
        model: &Model,
        samples: &[(f64, Vec<f64>)],
        format: PictureFormat,
        output: impl Write,
    ) -> Result<()> {
        self.check()?;
        of_densities(model, samples)?.write(self, format, output)
    }
}

/// A line for each size. Where species differ in mobility, a point stands at the highest.
fn of_sweep(sweep: &Sweep) -> Chart {
    let plan = sweep.plan();
    let is_by_mobility = matches!(plan.movements[0], Movement::Mobility(_));
    let is_uneven =
        sweep.points().iter().any(|point| point.exchange().windows(2).any(|two| two[0] != two[1]));
    let across = |point: &Point| {
        let rates = if is_by_mobility { point.mobility() } else { point.exchange() };
        rates.iter().copied().fold(0.0, f64::max)
    };
    let mut x: Vec<_> = sweep.points().iter().map(across).collect();
    x.sort_by(f64::total_cmp);

    let sizes = sweep.points().chunks(plan.movements.len());
    let series = sizes.zip(on_paper(plan.sizes.len())).map(|(points, colour)| {
        let mut series = Series::new(format!("L={}", points[0].size()), colour);
        (series.values, series.intervals) = (vec![f64::NAN; x.len()], vec![[0.0; 2]; x.len()]);
        for point in points {
            let first = x.partition_point(|&x| x < across(point));
            let index = first + series.values[first..].iter().take_while(|y| !y.is_nan()).count();
            series.values[index] = point.extinction_probability().unwrap_or(f64::NAN);
            series.intervals[index] = point.interval();
        }
        series
    });
    let (extinction, time) = (plan.extinction(), plan.time);
    let rate = if is_by_mobility { "mobility" } else { "exchange rate" };
    Chart {
        title: format!("Probability of {extinction} by time {time}, with 95% intervals"),
        x_label: if is_uneven { format!("highest {rate}") } else { rate.into() },
        scales: [if x[0] > 0.0 { Scale::Logarithmic } else { Scale::Real }, Scale::Probability],
        series: series.collect(),
        x,
    }
}

fn of_densities(model: &Model, samples: &[(f64, Vec<f64>)]) -> Result<Chart> {
    model.check()?;
    let is_fit = |(time, densities): &(f64, Vec<f64>)| {
        (0.0..1e300).contains(time)
            && densities.len() == model.species()
            && densities.iter().all(|density| (0.0..=1.0).contains(density))
    };
    if samples.is_empty() || !samples.iter().all(is_fit) || !samples.is_sorted_by_key(|at| at.0) {
        return Err(Error::Invalid(
            "a plot needs times in order, each with a density from 0 to 1 for each species".into(),
        ));
    }
    let names = model.names().into_iter().zip(on_paper(model.species()));
    let series = names.enumerate().map(|(species, (name, colour))| {
        let mut series = Series::new(name, colour);
        series.values = samples.iter().map(|(_, densities)| densities[species]).collect();
        series
    });
    Ok(Chart {
        title: "Density of each species".into(),
        x_label: "time".into(),
        x: samples.iter().map(|&(time, _)| time).collect(),
        scales: [Scale::Real; 2],
        series: series.collect(),
    })
}
