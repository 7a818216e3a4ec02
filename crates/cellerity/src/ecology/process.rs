//! A model on a lattice of one size, and in plain code what its steps do.
//!
//! A site's *state* is 0 if it is empty, and otherwise its species plus 1.
//!
//! The steps of a [`Model`] are taken in another form, which gives every outcome the same chance and
//! is less work. A step is as likely to pick two neighbours in one order as in the other. So it may
//! as well pick the *pair*, and give each of its two sites half its rate. And the states of a pair rule
//! most reactions out: prey and an empty site are never both at hand. So all that can happen to
//! any one pair takes up only a share of the steps, which are *meetings*. The other steps would do nothing
//! whatever they picked, so the [`Clock`](super::clock::Clock) only counts them. In the model
//! of 2007, a step is a meeting with the chance (ε + ½) / (ε + 2).

use super::model::{Model, Movement, Predation};
use super::random::{self, Draw, EARLY_BITS, Random, Uniform};
use super::table;
use crate::base::{Result, ensure};

/// Up to here, at least two draws in three are good for an axis, and a site's number has 30 bits.
const LONGEST_SIDE: usize = 32_000;

/// Right and down to the second site of a pair, with four neighbours and with eight.
const PARTNERS: [[[i32; 2]; 4]; 2] =
    [[[1, 0], [1, 0], [0, 1], [0, 1]], [[1, 0], [1, 1], [0, 1], [-1, 1]]];

#[derive(Clone)]
pub(super) struct Process {
    /// The model, with its table in order and an entry for each species in its lists.
    pub(super) model: Model,
    pub(super) axes: [Uniform; 2],
    pub(super) mobility: Vec<f64>,
    pub(super) exchange: Vec<f64>,
    pub(super) steps_per_time: f64,
    /// The chance that a step is a meeting, as a fraction.
    pub(super) meeting_chance: u64,
    /// The highest rate at which any pair changes places.
    swap_rate: f64,
    /// `swap_rate`, plus the highest rate at which the sites of any pair act on each other.
    meeting_rate: f64,
}

impl Process {
    pub(super) fn new(model: &Model, [width, height]: [usize; 2]) -> Result<Self> {
        model.check()?;
        ensure!(
            [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)),
            "a lattice cannot be {width} x {height}: each side must be from 1 to {LONGEST_SIDE}"
        );
        let (sites, full) = ((width * height) as f64, |list: &[f64]| model.for_each_species(list));
        let scaled = |list, by: &dyn Fn(f64) -> f64| full(list).into_iter().map(by).collect();
        let (mobility, exchange): (Vec<_>, Vec<_>) = match &model.movement {
            Movement::Mobility(list) => {
                (full(list), scaled(list, &|m| to_15_digits(2.0 * m * sites)))
            }
            Movement::Exchange(list) => {
                (scaled(list, &|e| to_15_digits(e / (2.0 * sites))), full(list))
            }
        };
        let model = Model {
            beats: table::tidied(model.beats.clone()),
            selection: full(&model.selection),
            reproduction: full(&model.reproduction),
            ..model.clone()
        };
        let [selection, reproduction, moving] = [&model.selection, &model.reproduction, &exchange]
            .map(|rates| rates.iter().copied().fold(0.0, f64::max));
        let total = selection + reproduction + moving;
        let mut process = Process {
            model,
            axes: [width, height].map(|side| Uniform::new(side as u16)),
            mobility,
            exchange,
            steps_per_time: to_15_digits(sites * total),
            meeting_chance: 0,
            swap_rate: moving,
            meeting_rate: 0.0,
        };
        let acting =
            process.pairs().map(|pair| process.rates(pair)).map(|[_, one, other]| one + other);
        process.meeting_rate = moving + acting.fold(0.0, f64::max);
        process.meeting_chance = random::fraction_of(process.meeting_rate / total);
        Ok(process)
    }

    pub(super) fn size(&self) -> [usize; 2] {
        self.axes.map(|axis| axis.side.into())
    }

    pub(super) fn sites(&self) -> usize {
        self.size().iter().product()
    }

    /// Every two states that differ.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [u8; 2]> + use<> {
        let states = 0..=self.model.species() as u8;
        let pairs =
            states.clone().flat_map(move |one| states.clone().map(move |other| [one, other]));
        pairs.filter(|[one, other]| one != other)
    }

    /// The rates at which two different states change places, the first acts on the second, and the
    /// second acts on the first.
    fn rates(&self, [first, second]: [u8; 2]) -> [f64; 3] {
        let Model { beats, selection, reproduction, .. } = &self.model;
        let species = |state: u8| usize::from(state - 1);
        let moving = |own, other| self.exchange[species(if own == 0 { other } else { own })];
        let acting = |own, other| match (own, other) {
            (0, _) => 0.0,
            (_, 0) => reproduction[species(own)],
            _ if beats[species(own)].contains(&(other - 1)) => selection[species(own)],
            _ => 0.0,
        };
        let swapping = moving(first, second) + moving(second, first);
        [swapping, acting(first, second), acting(second, first)].map(|rate| rate / 2.0)
    }

    /// The fractions at which changing places ends, the first site's acting starts, that gives way to
    /// the second site's, and that ends.
    fn ranges(&self, pair: [u8; 2]) -> [u64; 4] {
        let ([swap, one, other], start) = (self.rates(pair), self.swap_rate);
        [swap, start, start + one, start + (one + other)]
            .map(|rate| random::fraction_of(rate / self.meeting_rate))
    }

    /// The fractions at which [`outcome`](Self::outcome) can change its answer, in order.
    pub(super) fn cuts(&self) -> Vec<u64> {
        let ends = self.pairs().flat_map(|pair| self.ranges(pair));
        let mut cuts: Vec<_> = ends.filter(|&cut| 0 < cut && cut < random::ONE).collect();
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }

    /// The new states of a pair that meets.
    #[inline]
    pub(super) fn outcome(&self, fraction: u64, pair @ [first, second]: [u8; 2]) -> [u8; 2] {
        if first == second {
            return pair;
        }
        let acted_on = |own, other| match self.model.predation {
            Predation::MayLeonard if other != 0 => 0,
            _ => own,
        };
        match self.ranges(pair).iter().position(|&end| fraction < end) {
            Some(0) => [second, first],
            Some(2) => [first, acted_on(first, second)],
            Some(3) => [acted_on(second, first), second],
            _ => pair,
        }
    }

    /// Picks a random pair and applies a reaction to it. Returns the pair's states before and after.
    #[inline]
    pub(super) fn meet(&self, states: &mut [u8], random: &mut Random) -> [[u8; 2]; 2] {
        let Draw { place, choice, fraction } = loop {
            let draw = random.draw();
            if !(0..2).any(|axis| self.axes[axis].refuses(draw.place[axis])) {
                break draw;
            }
        };
        let [width, height] = self.axes.map(|axis| i32::from(axis.side));
        let [x, y] = [0, 1].map(|axis| i32::from(self.axes[axis].scale(place[axis])));
        let [right, down] = PARTNERS[self.model.neighbours / 8][usize::from(choice >> EARLY_BITS)];
        let [other_x, other_y] = match [x + right, y + down] {
            [x, y] if (0..width).contains(&x) && (0..height).contains(&y) => [x, y],
            [x, y] if self.model.is_periodic => [x.rem_euclid(width), y.rem_euclid(height)],
            // Nothing comes of a site's meeting itself.
            _ => [x, y],
        };
        let sites = [y * width + x, other_y * width + other_x].map(|site| site as usize);
        let before = sites.map(|site| states[site]);
        let after = self.outcome(fraction, before);
        [states[sites[0]], states[sites[1]]] = after;
        [before, after]
    }
}

/// Drops the error of a product, so that a mobility of 1e-4 on 40 x 40 sites gives the same run as an
/// exchange rate of 0.32.
pub(super) fn to_15_digits(value: f64) -> f64 {
    format!("{value:.14e}").parse().expect("a float reads what it prints")
}
