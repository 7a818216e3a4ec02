//! Random starting patterns.
//!
//! A cell's state is a function of the seed and of its position in the soup, so any part of a soup
//! can be made on its own. That function is a promise to users: it must never change.
//!
//! The cells are made 64 at a time. With `hash(key, n) = mix(key + (n + 1) * GAMMA)`, which is
//! SplitMix64, columns `64w..64w + 64` of row `y` draw on the words
//! `hash(hash(hash(seed, 0), y), 64w + i)`, one bit to each cell. Draws 0 to 31 are the binary
//! digits of a fraction, highest first, and the cell is occupied if that fraction is below the
//! density. In a three-state rule, draw 32 puts an occupied cell in state 2 if set, else in state 1.

use crate::bits;
use crate::error::{Error, Result};
use crate::geometry::MAX_SIDE;
use crate::grid::Grid;
use crate::rule::{Family, Rule};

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
    seed: u64,
    density: Option<f64>,
}

impl Soup {
    /// A soup with seed 0 in which all of the rule's states are equally likely. Each side must be
    /// from 1 to 2,000,000,000.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::Invalid(format!(
                "a soup cannot be {width} x {height}: each side must be from 1 to {MAX_SIDE}"
            )));
        }
        Ok(Soup { width: width as usize, height: height as usize, seed: 0, density: None })
    }

    /// Another soup of the same kind.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Soup { seed, ..self }
    }

    /// Sets the chance, from 0 to 1, that a cell is not in state 0.
    pub fn with_density(self, density: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::Invalid(format!("a density must be from 0 to 1, not {density}")));
        }
        Ok(Soup { density: Some(density), ..self })
    }

    /// Fills `rows`, which is as wide as the soup, with the rows from `top` on.
    pub(crate) fn fill(&self, rule: &Rule, top: usize, rows: &mut Grid) -> Result<()> {
        let states = rule.states() as f64;
        let density = self.density.unwrap_or((states - 1.0) / states);
        let threshold = (density * (1u64 << DENSITY_DIGITS) as f64).round() as u64;
        let has_state_2 = match rule.family()? {
            Family::LifeLike(_) => false,
            Family::RockPaperScissors => true,
        };
        rows.ensure_planes(rule.planes());
        for y in 0..rows.height() {
            let key = hash(hash(self.seed, 0), (top + y) as u64);
            for (index, word) in rows.row_mut(0, y).iter_mut().enumerate() {
                let within_soup = bits::low_mask(self.width - 64 * index);
                *word = occupied(key, 64 * index as u64, threshold) & within_soup;
            }
            if has_state_2 {
                for index in 0..self.width.div_ceil(64) {
                    let second = rows.row(0, y)[index] & hash(key, 64 * index as u64 + 32);
                    rows.row_mut(0, y)[index] ^= second;
                    rows.row_mut(1, y)[index] = second;
                }
            }
        }
        Ok(())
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

fn hash(key: u64, counter: u64) -> u64 {
    const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut mixed = key.wrapping_add((counter + 1).wrapping_mul(GAMMA));
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
