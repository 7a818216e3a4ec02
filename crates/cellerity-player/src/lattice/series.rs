//! The densities of a run that can go on for ever, and the rates that it has had.

use std::sync::Arc;

use cellerity::ecology::Lattice;
use serde::{Deserialize, Serialize};

use super::csv;

/// With three species, that is 10,000 samples.
const MOST_DENSITIES: usize = 30_000;

#[derive(Serialize, Deserialize)]
struct Sample {
    time: f64,
    densities: Vec<f64>,
    /// Empty, except at the start and where the rates or the sites were changed.
    record: String,
}

impl Sample {
    fn of(lattice: &Lattice) -> Self {
        Sample { time: lattice.time(), densities: lattice.densities(), record: String::new() }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Series {
    /// From the start, in order. Each moment has a series, so the samples are shared.
    samples: Vec<Arc<Sample>>,
    /// The least time between samples. It grows whenever they are too many.
    spacing: f64,
}

impl Series {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let mut series = Series { samples: Vec::new(), spacing: 0.0 };
        series.note_rates(lattice);
        series
    }

    /// Records the rates of `lattice`, in the place of any that no time has passed under.
    pub(super) fn note_rates(&mut self, lattice: &Lattice) {
        self.samples.pop_if(|last| last.time >= lattice.time());
        self.samples.push(Arc::new(Sample { record: csv::record(lattice), ..Sample::of(lattice) }));
    }

    pub(super) fn add(&mut self, lattice: &Lattice) {
        if lattice.time() <= self.last().time + self.spacing {
            return;
        }
        self.samples.push(Arc::new(Sample::of(lattice)));
        let most = MOST_DENSITIES / lattice.model().species();
        if self.samples.len() > most {
            self.spacing = 2.0 * lattice.time() / most as f64;
            self.samples.dedup_by(|next, kept| {
                next.record.is_empty() && next.time <= kept.time + self.spacing
            });
        }
    }

    fn last(&self) -> &Sample {
        self.samples.last().expect("the start has a sample")
    }

    /// About `count` times with their densities, evenly spread over the time before `end`.
    pub(super) fn outline(&self, end: f64, count: usize) -> Vec<(f64, &[f64])> {
        // A power of two, so that the same samples are picked from one frame to the next.
        let interval = (end / count as f64).log2().ceil().exp2();
        let mut samples: Vec<_> = self.samples.iter().filter(|sample| sample.time < end).collect();
        samples.dedup_by_key(|sample| (sample.time / interval).floor());
        samples.into_iter().map(|sample| (sample.time, &sample.densities[..])).collect()
    }

    /// The whole series as CSV. It ends with the present of `lattice`.
    pub(super) fn csv(&self, lattice: &Lattice) -> String {
        let present = (lattice.time() > self.last().time).then(|| Sample::of(lattice));
        let sites = lattice.open_sites() as f64;
        let rows =
            self.samples.iter().map(Arc::as_ref).chain(&present).map(
                |Sample { time, densities, record }| csv::row(*time, densities, sites, record),
            );
        [csv::header(lattice.model())].into_iter().chain(rows).collect()
    }
}

#[cfg(test)]
mod tests {
    use cellerity::Options;
    use cellerity::ecology::Model;

    use super::*;

    #[test]
    fn a_long_run_is_thinned_but_keeps_its_ends_and_its_rates() {
        let mut lattice = Lattice::new(&Model::default(), 4, 4, 0, &Options::default()).unwrap();
        let mut series = Series::new(&lattice);
        for time in 1..=50_000 {
            lattice.advance_to(time.into()).unwrap();
            series.add(&lattice);
            if time == 777 {
                series.note_rates(&lattice);
            }
        }
        let csv = series.csv(&lattice);
        let time_of = |row: &str| row.split(',').next().unwrap().to_owned();
        let recorded: Vec<_> = csv.lines().filter(|row| row.ends_with('"')).map(time_of).collect();
        assert_eq!(recorded, ["0", "777"]);
        assert_eq!(time_of(csv.lines().last().unwrap()), "50000");
        assert!((4000..=10_002).contains(&csv.lines().count()));
        assert!((100..=200).contains(&series.outline(50_000.0, 200).len()));
    }
}
