//! Making a pattern from cells in any order, at any position.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::Pattern;
use super::leaf::Leaf;
use super::strip::{self, Stacker, Strip};
use crate::bits;
use crate::error::Result;
use crate::geometry::Point;
use crate::memory;
use crate::number::Coordinate;

/// The plane is cut into regions 2^this cells wide, one of them centred on (0, 0), and within each
/// a position is a machine word.
const REGION_LEVEL: usize = 59;
const HALF_REGION: i64 = 1 << (REGION_LEVEL - 1);

#[derive(Default)]
pub(crate) struct Scatter {
    central: Region,
    others: BTreeMap<[BigInt; 2], Region>,
    bytes_allowed: u128,
}

#[derive(Default)]
struct Region {
    /// By row and column of leaves, an index into each of `planes`.
    leaves: HashMap<(u64, u64), usize>,
    planes: Vec<Vec<u64>>,
    /// The next cell is likely to be in the same leaf as the last.
    recent: Option<((u64, u64), usize)>,
}

impl Scatter {
    /// A cell that is set twice has the later state.
    #[inline]
    pub(crate) fn set(&mut self, x: i64, y: i64, state: u8) {
        if [x, y].iter().all(|at| (-HALF_REGION..HALF_REGION).contains(at)) {
            self.central.set((x + HALF_REGION) as u64, (y + HALF_REGION) as u64, state);
        } else {
            self.set_far(x.into(), y.into(), state);
        }
    }

    pub(crate) fn set_anywhere(&mut self, x: Coordinate, y: Coordinate, state: u8) {
        match x.to_i64().zip(y.to_i64()) {
            Some((x, y)) => self.set(x, y, state),
            None => self.set_far(x, y, state),
        }
    }

    fn set_far(&mut self, x: Coordinate, y: Coordinate, state: u8) {
        let shifted = [x, y].map(|at| at.0 + HALF_REGION);
        let region = shifted.each_ref().map(|at| at >> REGION_LEVEL);
        let [x, y] = [0, 1].map(|axis| {
            let within = &shifted[axis] - (&region[axis] << REGION_LEVEL);
            within.iter_u64_digits().next().unwrap_or(0)
        });
        self.others.entry(region).or_default().set(x, y, state);
    }

    /// Fails if there is no memory for twice the cells so far. It is cheap to call often.
    #[inline]
    pub(crate) fn check_memory(&mut self) -> Result<()> {
        const BYTES_A_LEAF: u128 = 100;
        const BYTES_A_REGION: u128 = 1000;
        let (leaves, regions) = (self.central.leaves.len() as u128, self.others.len() as u128);
        let bytes = leaves * BYTES_A_LEAF + regions * BYTES_A_REGION;
        if bytes > self.bytes_allowed {
            memory::check(bytes, None)?;
            self.bytes_allowed = 2 * bytes;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Pattern> {
        let regions = self.others.into_iter().chain([(Default::default(), self.central)]);
        let parts = regions.map(|(index, region)| {
            let [x, y] = index.map(|index| Coordinate((index << REGION_LEVEL) - HALF_REGION));
            region.finish(Point { x, y })
        });
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        // In pairs, so that no cell is copied more than a logarithmic number of times.
        while parts.len() > 1 {
            parts = parts.chunks(2).map(|pair| pair[0].union(&pair[pair.len() - 1])).collect();
        }
        Ok(parts.pop().unwrap_or_default())
    }
}

impl Region {
    #[inline]
    fn set(&mut self, x: u64, y: u64, state: u8) {
        while self.planes.len() < bits::bit_length(state) {
            self.planes.push(vec![0; self.leaves.len()]);
        }
        let (key, next) = ((y / 8, x / 8), self.leaves.len());
        let index = match self.recent {
            Some((recent, index)) if recent == key => index,
            _ => *self.leaves.entry(key).or_insert(next),
        };
        self.recent = Some((key, index));
        let bit = y % 8 * 8 + x % 8;
        for (plane, words) in self.planes.iter_mut().enumerate() {
            words.extend((index == next).then_some(0));
            words[index] = words[index] & !(1 << bit) | u64::from(state >> plane & 1) << bit;
        }
    }

    fn finish(self, corner: Point) -> Result<Pattern> {
        let mut leaves: Vec<_> = self.leaves.into_iter().collect();
        leaves.sort_unstable();
        let top = leaves.first().map_or(0, |((row, _), _)| *row);
        let left = leaves.iter().map(|((_, column), _)| *column).min().unwrap_or(0);
        let mut stacker = Stacker::default();
        for band in leaves.chunk_by(|one, other| one.0.0 == other.0.0) {
            let mut strip = Strip::new();
            for &((_, column), index) in band {
                let mut leaf = Leaf::default();
                leaf.iter_mut().zip(&self.planes).for_each(|(word, plane)| *word = plane[index]);
                let id = stacker.builder.leaf(&leaf);
                strip::extend(&mut strip, column - left, column - left + 1, id);
            }
            if !strip.is_empty() {
                stacker.push(band[0].0.0 - top, strip)?;
            }
        }
        Ok(Pattern::new(corner.moved(8 * left as i64, 8 * top as i64), stacker.finish()))
    }
}
