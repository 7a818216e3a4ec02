//! The densities of a run that can go on for ever, and the rates that it has had.

use cellerity::ecology::Lattice;

use crate::commands::ecology::densities_csv;

/// With three species, that is 10,000 samples.
const MOST_DENSITIES: usize = 30_000;

#[derive(Clone)]
struct Sample {
    time: f64,
    densities: Vec<f64>,
    /// Empty, except at the start and where the rates changed.
    record: String,
}

impl Sample {
    fn of(lattice: &Lattice) -> Self {
        Sample { time: lattice.time(), densities: lattice.densities(), record: String::new() }
    }
}

#[derive(Clone)]
pub(crate) struct History {
    /// From time 0, in order.
    samples: Vec<Sample>,
    /// The least time between samples. It grows whenever they are too many.
    spacing: f64,
}

impl History {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let mut history = History { samples: Vec::new(), spacing: 0.0 };
        history.note_rates(lattice);
        history
    }

    /// They take the place of any that no time has passed under.
    pub(super) fn note_rates(&mut self, lattice: &Lattice) {
        self.samples.pop_if(|last| last.time >= lattice.time());
        self.samples.push(Sample { record: densities_csv::record(lattice), ..Sample::of(lattice) });
    }

    pub(super) fn add(&mut self, lattice: &Lattice) {
        if lattice.time() <= self.last().time + self.spacing {
            return;
        }
        self.samples.push(Sample::of(lattice));
        let most = MOST_DENSITIES / lattice.model().species();
        if self.samples.len() > most {
            self.spacing = 2.0 * lattice.time() / most as f64;
            self.samples.dedup_by(|next, kept| {
                next.record.is_empty() && next.time <= kept.time + self.spacing
            });
        }
    }

    fn last(&self) -> &Sample {
        self.samples.last().expect("time 0 has a sample")
    }

    /// About `count` times with their densities, evenly spread over the time before `end`.
    pub(crate) fn outline(&self, end: f64, count: usize) -> Vec<(f64, &[f64])> {
        // A power of two, so that the same samples are picked from one frame to the next.
        let interval = (end / count as f64).log2().ceil().exp2();
        let mut samples: Vec<_> = self.samples.iter().filter(|sample| sample.time < end).collect();
        samples.dedup_by_key(|sample| (sample.time / interval).floor());
        samples.into_iter().map(|sample| (sample.time, &sample.densities[..])).collect()
    }

    /// It ends with the present of `lattice`.
    pub(crate) fn csv(&self, lattice: &Lattice) -> String {
        let present = (lattice.time() > self.last().time).then(|| Sample::of(lattice));
        let sites = lattice.states().len() as f64;
        let rows = self.samples.iter().chain(&present).map(|Sample { time, densities, record }| {
            densities_csv::row(*time, densities, sites, record)
        });
        [densities_csv::header(lattice.model())].into_iter().chain(rows).collect()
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
        let mut history = History::new(&lattice);
        for time in 1..=50_000 {
            lattice.advance_to(time.into()).unwrap();
            history.add(&lattice);
            if time == 777 {
                history.note_rates(&lattice);
            }
        }
        let csv = history.csv(&lattice);
        let time_of = |row: &str| row.split(',').next().unwrap().to_owned();
        let recorded: Vec<_> = csv.lines().filter(|row| row.ends_with('"')).map(time_of).collect();
        assert_eq!(recorded, ["0", "777"]);
        assert_eq!(time_of(csv.lines().last().unwrap()), "50000");
        assert!((4000..=10_002).contains(&csv.lines().count()));
        assert!((100..=200).contains(&history.outline(50_000.0, 200).len()));
    }
}
