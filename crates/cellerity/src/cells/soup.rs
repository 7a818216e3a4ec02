//! Random starting patterns.
//!
//! A cell's state is a function of the seed and of its position in the soup, so any part of a soup
//! can be made on its own. That function is a promise to users: it must never change.
//!
//! The cells are made 64 at a time. With `hash(key, n) = mix(key + (n + 1) * GAMMA)`, which is
//! SplitMix64, columns `64w..64w + 64` of row `y` draw on the words
//! `hash(hash(hash(seed, 0), y), 64w + i)`, one bit to each cell. Draws 0 to 31 are the binary
//! digits of a fraction, highest first, and the cell is occupied if that fraction is below the
//! density. With more than two states, the draws from 32 on are the digits of an occupied cell's state
//! less one, lowest first. While that is no state of the rule, try `t` = 1, 2... takes its digits
//! from `hash(hash(row's key, 64w + 63), 8t + i)`.

use super::grid::Grid;
use super::rows::MAX_PLANES;
use crate::base::random::hash;
use crate::base::{MAX_SIDE, Result, bits, ensure};

const DENSITY_DIGITS: u64 = 32;

/// A rectangle of random cells. A seed gives the same soup on every machine and in every release.
///
/// ```
/// use cellerity::{Options, Rule, Soup, Universe};
///
/// let soup = Soup::new(100, 100)?.with_seed(7).with_density(1.0)?;
/// let universe = Universe::from_soup(&soup, &Rule::life(), &Options::default())?;
/// assert_eq!(universe.population(), 10_000);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Soup {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) seed: u64,
    pub(crate) density: Option<f64>,
}

impl Soup {
    /// A soup with seed 0 in which all of the rule's states are equally likely. Each side must be
    /// from 1 to 2,000,000,000.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        ensure!(
            [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)),
            "a soup cannot be {width} x {height}: each side must be from 1 to {MAX_SIDE}"
        );
        Ok(Soup { width: width as usize, height: height as usize, seed: 0, density: None })
    }

    /// Another soup of the same kind.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Soup { seed, ..self }
    }

    /// Sets the chance, from 0 to 1, that a cell is not in state 0.
    pub fn with_density(self, density: f64) -> Result<Self> {
        ensure!((0.0..=1.0).contains(&density), "a density must be from 0 to 1, not {density}");
        Ok(Soup { density: Some(density), ..self })
    }

    /// Fills `rows`, which is as wide as the soup, with the rows from `top` on, in the first `states` states.
    pub(crate) fn fill(&self, states: usize, top: usize, rows: &mut Grid) {
        let planes = bits::bit_length((states - 1) as u8);
        let density = self.density.unwrap_or((states - 1) as f64 / states as f64);
        let threshold = (density * (1u64 << DENSITY_DIGITS) as f64).round() as u64;
        rows.ensure_planes(planes);
        for y in 0..rows.height() {
            let key = hash(hash(self.seed, 0), (top + y) as u64);
            for (index, word) in rows.row_mut(0, y).iter_mut().enumerate() {
                let within_soup = bits::low_mask(self.width - 64 * index);
                *word = occupied(key, 64 * index as u64, threshold) & within_soup;
            }
            for index in (0..self.width.div_ceil(64)).filter(|_| states > 2) {
                let word = coloured(key, 64 * index as u64, rows.row(0, y)[index], states);
                (0..planes).for_each(|plane| rows.row_mut(plane, y)[index] = word[plane]);
            }
        }
    }
}

/// The cells whose fraction is below `threshold` / 2^32. Digits are drawn only while they can
/// matter: one for a density of a half, and about seven for any other.
fn occupied(key: u64, first_draw: u64, threshold: u64) -> u64 {
    if threshold >> DENSITY_DIGITS != 0 {
        return !0;
    }
    let (mut below, mut undecided) = (0, !0);
    let (mut digits, mut draw) = (threshold << (64 - DENSITY_DIGITS), first_draw);
    while digits != 0 && undecided != 0 {
        let (drawn, digit) = (hash(key, draw), (digits >> 63).wrapping_neg());
        below |= undecided & digit & !drawn;
        undecided &= !(drawn ^ digit);
        (digits, draw) = (digits << 1, draw + 1);
    }
    below
}

/// The planes of a word in which the `occupied` cells have any of the states from 1 up.
fn coloured(key: u64, first_draw: u64, mut occupied: u64, states: usize) -> [u64; MAX_PLANES] {
    let (highest, mut planes) = (states - 2, [0; MAX_PLANES]);
    let (mut key_and_draw, mut tries) = ((key, first_draw + DENSITY_DIGITS), 0);
    while occupied != 0 {
        let (mut digits, mut is_too_high) = ([0; MAX_PLANES], 0);
        for (index, digit) in digits.iter_mut().enumerate().take(bits::bit_length(highest as u8)) {
            *digit = hash(key_and_draw.0, key_and_draw.1 + index as u64);
            is_too_high =
                if highest >> index & 1 == 1 { is_too_high & *digit } else { is_too_high | *digit };
        }
        let (settled, mut carry) = (occupied & !is_too_high, !0);
        for (plane, digit) in planes.iter_mut().zip(digits) {
            (*plane, carry) = (*plane | (digit ^ carry) & settled, digit & carry);
        }
        (occupied, tries) = (occupied & is_too_high, tries + 1);
        key_and_draw = (hash(key, first_draw + 63), 8 * tries);
    }
    planes
}
