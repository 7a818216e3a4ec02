//! Which pairs can react, and about how fast.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::inner::Briefs;
use crate::base::cold_sort;
use crate::ecology::process::{Pair, Process};
use crate::ecology::random::ONE;

/// A pair has a bit of a byte for each.
pub(super) const MOST_BANDS: usize = 8;

/// Sites are searched for active pairs in *runs* of so many.
const RUN: usize = 128;

/// The pairs of states, in *bands* of like rates. A pair that can react is *active*.
pub(in crate::ecology) struct Bands {
    /// For each band, the most fractions that the reactions of a pair take up.
    pub(super) widths: Vec<u64>,
    /// For each band, the share of all meetings that one pair stands for.
    pub(super) shares: Vec<f64>,
    /// By the two states, and whether they are apart: the bit of their band, or 0.
    pub(super) bits: Vec<[u8; 2]>,
    pub(super) briefs: OnceLock<Briefs>,
}

impl Bands {
    pub(in crate::ecology) fn of(process: &Process) -> &Self {
        process.bands.get_or_init(|| Self::new(process))
    }

    fn new(process: &Process) -> Self {
        let table = &process.table;
        let width = |before, is_apart| {
            table.reactions(before, is_apart).last().map_or(0, |last| last.fractions.end)
        };
        let all: Vec<_> =
            table.state_pairs().map(|before| [width(before, false), width(before, true)]).collect();
        let mut widths: Vec<_> =
            all.as_flattened().iter().copied().filter(|&width| width > 0).collect();
        cold_sort::by(&mut widths, |one, other| other.cmp(one));
        // The narrowest bands of which there are few enough.
        let with_ratio = |bits: u32| {
            let mut tops = widths.clone();
            tops.dedup_by(|next, top| *next >= *top >> bits);
            tops
        };
        let widths = (1..)
            .map(with_ratio)
            .find(|tops| tops.len() <= MOST_BANDS)
            .expect("a width has 63 bits");
        let bit = |width: u64| match width {
            0 => 0,
            _ => 1 << (widths.partition_point(|&top| top >= width) - 1),
        };
        Bands {
            bits: all.into_iter().map(|both| both.map(bit)).collect(),
            shares: widths
                .iter()
                .map(|&width| width as f64 / ONE as f64 / process.geometry.pairs() as f64)
                .collect(),
            widths,
            briefs: OnceLock::new(),
        }
    }

    /// The bit of a pair's band, or 0 if it is not active.
    #[inline(always)]
    pub(super) fn bit(&self, process: &Process, states: &[u8], pair: Pair) -> u8 {
        let (table, before @ [first, second]) =
            (&process.table, pair.sites.map(|site| states[site]));
        let bit = self.bits[usize::from(first) * table.states + usize::from(second)]
            [usize::from(pair.is_apart)];
        if table.has_local_rates() && !table.can_change(pair, before) { 0 } else { bit }
    }

    /// Gives `visit` the number and the bit of each active pair, from run `first` on and round. Returns the
    /// run in which it breaks.
    pub(super) fn search(
        &self,
        process: &Process,
        states: &[u8],
        first: usize,
        mut visit: impl FnMut(usize, u8) -> ControlFlow<()>,
    ) -> Option<usize> {
        let geometry = process.geometry;
        let ([width, height], count) = (geometry.size, geometry.pairs_a_site());
        let runs_a_row = width.div_ceil(RUN);
        (first..runs_a_row * height).chain(0..first).find(|&run| {
            let (y, start) = (run / runs_a_row, run % runs_a_row * RUN);
            let (end, state) = (width.min(start + RUN), states[y * width + start]);
            let is_alike = |y: usize| {
                let row = &states[y * width..][..width];
                let ends = [row[(start + width - 1) % width], row[end % width]];
                ends == [state; 2]
                    && row[start..end].iter().fold(0, |all, &other| all | (other ^ state)) == 0
            };
            let is_idle = self.bits[usize::from(state) * (process.table.states + 1)] == [0; 2];
            if is_idle && is_alike(y) && is_alike((y + 1) % height) {
                return false;
            }
            (start..end).any(|x| {
                (0..count).any(|direction| {
                    let pair =
                        geometry.pair_from([x as i32, y as i32], geometry.direction(direction));
                    let bit = self.bit(process, states, pair);
                    bit != 0 && visit(pair.sites[0] * count + direction, bit).is_break()
                })
            })
        })
    }

    /// A run that has an active pair. The search starts at `first`, where one may have been lately.
    pub(in crate::ecology) fn find_active(
        &self,
        process: &Process,
        states: &[u8],
        first: usize,
    ) -> Option<usize> {
        self.search(process, states, first, |_, _| ControlFlow::Break(()))
    }
}
