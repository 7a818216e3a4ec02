//! The charts of a sweep: lines against one parameter, or a phase diagram of two.

use std::io::Write;

use super::chart::{self, Chart, Series};
use super::heat_map::HeatMap;
use super::scale::Scale;
use crate::base::decimal::short;
use crate::base::{Error, Result, cold_sort, ensure, excerpt};
use crate::ecology::{Measure, Point, Sweep};
use crate::render::schemes::{of_species, on_paper};
use crate::render::{PictureFormat, Renderer};

const EXTINCTION: &str = "extinction_probability";

impl Renderer {
    /// Plots a sweep's extinction probabilities, with their intervals, against mobility. If it has
    /// [measures](crate::ecology::Plan::measures), this is the [plot](Self::write_measure_plot) of the first. Only
    /// the size, the theme and the comment apply.
    pub fn write_sweep_plot(
        &self,
        sweep: &Sweep,
        format: PictureFormat,
        output: impl Write,
    ) -> Result<()> {
        let first = sweep.plan().measures.first().map(Measure::to_string);
        self.write_measure_plot(sweep, first.as_deref().unwrap_or(EXTINCTION), format, output)
    }

    /// Plots one of a sweep's measures, one of their quantities, or `extinction_probability`.
    ///
    /// If one parameter is varied, there is a line for each size. If the time is, that is the x axis, and both
    /// axes are logarithmic. Two other parameters give a phase diagram, at the largest size.
    pub fn write_measure_plot(
        &self,
        sweep: &Sweep,
        shown: &str,
        format: PictureFormat,
        output: impl Write,
    ) -> Result<()> {
        self.check()?;
        let (plot, size) = (Plot::new(sweep, shown)?, chart::size(self, format)?);
        let varied: Vec<_> =
            (1..plot.axes.len()).filter(|&axis| plot.axes[axis].1.len() > 1).collect();
        let drawing = match (varied.iter().find(|&&axis| plot.axes[axis].0 == "time"), &varied[..])
        {
            (Some(&x), [_] | [_, _]) | (None, &[x]) => plot.lines(x).draw(size, self.theme),
            (None, []) => plot
                .lines(usize::from(plot.axes.len() > 1 && !plot.is_by_size()))
                .draw(size, self.theme),
            (None, &[x, y]) => plot.heat_map([x, y])?.draw(size, self.theme),
            _ => {
                return Err(Error::Invalid(format!(
                    "a plot has room for two varied parameters, not {}",
                    varied.len()
                )));
            }
        };
        drawing.write(self, format, output)
    }
}

struct Plot<'a> {
    sweep: &'a Sweep,
    axes: Vec<(&'a str, Vec<f64>)>,
    /// `None` for the probability of extinction.
    measure: Option<Measure>,
    quantities: Vec<String>,
}

impl<'a> Plot<'a> {
    fn new(sweep: &'a Sweep, shown: &str) -> Result<Self> {
        let plan = sweep.plan();
        let plot = |measure, quantities| Plot { sweep, axes: sweep.axes(), measure, quantities };
        for &measure in &plan.measures {
            let mut quantities = measure.quantities(&plan.model);
            if quantities.iter().any(|name| name == shown) {
                return Ok(plot(Some(measure), vec![shown.into()]));
            } else if measure.to_string() == shown {
                // Only densities are alike enough to share an axis.
                quantities.truncate(if matches!(measure, Measure::Final | Measure::Mean) {
                    usize::MAX
                } else {
                    1
                });
                return Ok(plot(Some(measure), quantities));
            }
        }
        let known = [plan.quantities(), vec![EXTINCTION.into()]].concat();
        ensure!(
            shown == EXTINCTION,
            "{:?} is not measured; the sweep has {}",
            excerpt(shown),
            known[..known.len().min(16)].join(", ")
        );
        Ok(plot(None, vec![EXTINCTION.into()]))
    }

    fn is_by_size(&self) -> bool {
        self.axes[0].1.len() > 1 && self.measure.is_some()
    }

    /// Each point, with its index on each axis.
    fn points(&self) -> impl Iterator<Item = (&'a Point, Vec<usize>)> {
        self.sweep.points().iter().enumerate().map(|(mut number, point)| {
            let mut indices = vec![0; self.axes.len()];
            for (index, (_, values)) in indices.iter_mut().zip(&self.axes).rev() {
                (number, *index) = (number / values.len(), number % values.len());
            }
            (point, indices)
        })
    }

    /// A value with its interval.
    fn value(&self, point: &Point, quantity: &str) -> Option<(f64, [f64; 2])> {
        let Some(estimate) = point.estimate(quantity) else {
            return Some((point.extinction_probability()?, point.interval()));
        };
        estimate.value.map(|value| (value, estimate.interval.unwrap_or([value; 2])))
    }

    /// An axis's label, its values in order, and the place among those of each one as it was given.
    fn sorted(&self, axis: usize) -> (String, Vec<f64>, Vec<usize>) {
        let ((name, values), plan) = (&self.axes[axis], self.sweep.plan());
        let mut order: Vec<_> = (0..values.len()).collect();
        cold_sort::by(&mut order, |&one, &other| values[one].total_cmp(&values[other]));
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
        let is_movement = axis == 1 && !plan.movements.is_empty();
        let is_uneven = |point: &Point| point.exchange().windows(2).any(|two| two[0] != two[1]);
        let highest =
            if is_movement && self.sweep.points().iter().any(is_uneven) { "highest " } else { "" };
        let label =
            format!("{highest}{}", if *name == "exchange" { "exchange rate" } else { name });
        (label, order.iter().map(|&index| values[index]).collect(), places)
    }

    fn subject(&self) -> String {
        let plan = self.sweep.plan();
        let (extinction, time, name) = (plan.extinction(), plan.duration(), &self.quantities[0]);
        let species =
            name.split_once('_').filter(|_| self.quantities.len() == 1).map(|(_, species)| species);
        let of = species.unwrap_or("each species");
        match self.measure {
            None => format!("Probability of {extinction} by {time}"),
            Some(Measure::Survival) if species.is_none() && plan.model.species() > 1 => {
                format!("Probability of no extinction by {time}")
            }
            Some(Measure::Survival) => format!(
                "Probability that {} is left at {time}",
                species.unwrap_or(&plan.model.names()[0])
            ),
            Some(Measure::Time) => format!("Mean time to an end, of the runs that end by {time}"),
            Some(Measure::Final) => format!("Density of {of} at {time}"),
            Some(Measure::Mean) => format!("Mean density of {of} up to {time}"),
            Some(_) => format!("Mean {} at {time}", name.replace('_', " ")),
        }
    }

    fn scale(&self) -> Scale {
        if matches!(self.measure, None | Some(Measure::Survival)) {
            Scale::Probability
        } else {
            Scale::Real
        }
    }

    fn lines(&self, across: usize) -> Chart {
        let ((x_label, x, places), name) = (self.sorted(across), self.axes[across].0);
        let others: Vec<_> = (0..self.axes.len()).filter(|&axis| axis != across).collect();
        let groups = self.sweep.points().len() / x.len();
        let colours = match groups {
            1 if self.quantities.len() > 1 => of_species(&self.sweep.plan().model),
            _ => on_paper(groups * self.quantities.len()),
        };
        let mut series: Vec<_> =
            colours.into_iter().map(|colour| Series::new(String::new(), colour)).collect();
        for (point, indices) in self.points() {
            let group = others
                .iter()
                .fold(0, |group, &axis| group * self.axes[axis].1.len() + indices[axis]);
            for (series, quantity) in
                series[group * self.quantities.len()..].iter_mut().zip(&self.quantities)
            {
                if series.values.is_empty() {
                    (series.values, series.intervals) =
                        (vec![f64::NAN; x.len()], vec![[0.0; 2]; x.len()]);
                    series.name = self.legend(quantity, &others, &indices);
                }
                let place = places[indices[across]];
                (series.values[place], series.intervals[place]) =
                    self.value(point, quantity).unwrap_or((f64::NAN, [0.0; 2]));
            }
        }
        let is_movement = across == 1 && !self.sweep.plan().movements.is_empty();
        let is_wide = x[x.len() - 1] >= 30.0 * x[0] && x[x.len() / 2] < x[x.len() - 1] / 3.0;
        let is_logarithmic =
            x[0] > 0.0 && (is_movement || is_wide || matches!(name, "time" | "mobility"));
        let has_some = series.iter().flat_map(|series| &series.values).any(|&value| value > 0.0);
        Chart {
            title: format!("{}, with 95% intervals", self.subject()),
            x_label,
            scales: [
                if is_logarithmic { Scale::Logarithmic } else { Scale::Real },
                if name == "time" && is_logarithmic && has_some {
                    Scale::Logarithmic
                } else {
                    self.scale()
                },
            ],
            series,
            x,
        }
    }

    /// What sets a line apart from the others, or else its size.
    fn legend(&self, quantity: &str, others: &[usize], indices: &[usize]) -> String {
        let species = quantity
            .split_once('_')
            .filter(|_| self.quantities.len() > 1)
            .map(|(_, species)| species.into());
        let setting = |&axis: &usize| match &self.axes[axis] {
            (_, sizes) if axis == 0 => format!("L={}", sizes[indices[0]]),
            (name, values) => format!("{name}={}", short(values[indices[axis]])),
        };
        let settings = others.iter().filter(|&&axis| self.axes[axis].1.len() > 1).map(setting);
        let parts: Vec<_> = species.into_iter().chain(settings).collect();
        if parts.is_empty() && others.contains(&0) { setting(&0) } else { parts.join(", ") }
    }

    fn heat_map(&self, axes: [usize; 2]) -> Result<HeatMap> {
        let quantity = &self.quantities[0];
        ensure!(
            self.quantities.len() == 1,
            "a phase diagram shows one quantity, such as {quantity}"
        );
        let ([x, y], largest) = (
            axes.map(|axis| self.sorted(axis)),
            self.sweep.plan().sizes.iter().copied().fold(0, usize::max),
        );
        let value = |(point, indices): (&Point, Vec<usize>)| {
            Some(([x.2[indices[axes[0]]], y.2[indices[axes[1]]]], self.value(point, quantity)?.0))
        };
        let values =
            self.points().filter(|(point, _)| point.size() == largest).filter_map(value).collect();
        let title = format!("{}, for L={largest}", self.subject());
        Ok(HeatMap { title, axes: [(x.0, x.1), (y.0, y.1)], scale: self.scale(), values })
    }
}
