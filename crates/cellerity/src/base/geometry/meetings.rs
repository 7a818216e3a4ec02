//! Finding which of many tracks may meet, without trying every pair.
//!
//! Seen from tracks of one velocity, those of another all move the same way. Each then sweeps a strip,
//! and the boxes in that strip are looked up in a tree.

use super::Track;
use crate::base::cold_sort;
use crate::base::error::Result;

/// The least and the greatest value along each of two axes.
type Spans = [[i128; 2]; 2];

/// About what [`any_meeting`] takes for each track.
pub(crate) const BYTES_A_TRACK: usize = size_of::<Node>() + 2 * size_of::<usize>();

/// Whether `counts` holds for the indices of any two tracks that [may meet](Track::may_meet).
pub(crate) fn any_meeting(
    tracks: &[Track],
    gap: [i64; 2],
    mut counts: impl FnMut(usize, usize) -> Result<bool>,
) -> Result<bool> {
    let mut order: Vec<_> = (0..tracks.len()).collect();
    cold_sort::by_key(&mut order, |&index| velocity(&tracks[index]));
    let mut fleets: Vec<_> =
        order.chunk_by(|&one, &other| tracks[one].keeps_pace_with(&tracks[other])).collect();
    // The smaller of two goes into the tree.
    cold_sort::by_key(&mut fleets, |fleet| fleet.len());
    for (place, ours) in fleets.iter().enumerate() {
        for (other_place, theirs) in fleets[..=place].iter().enumerate() {
            let view = View::between(&tracks[ours[0]], &tracks[theirs[0]]);
            let node = |&index: &usize| {
                let spans = view.spans(&tracks[index], [0; 2]);
                Node { index, spans, hull: spans }
            };
            let mut tree: Vec<_> = theirs.iter().map(node).collect();
            arrange(&mut tree, 0, view.heading.is_none());
            for &one in *ours {
                let mut swept = view.spans(&tracks[one], gap);
                if view.heading.is_some() {
                    swept[1][1] = i128::MAX;
                }
                let mut visit = |other: usize| {
                    let is_new = other_place < place || other < one;
                    Ok(is_new && tracks[one].may_meet(&tracks[other], gap) && counts(one, other)?)
                };
                if any_within(&tree, &swept, &mut visit)? {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// The shift and the period, in lowest terms.
fn velocity(&Track { shift: [right, down], period, .. }: &Track) -> [i64; 3] {
    let divisor = num_integer::gcd(num_integer::gcd(right, down), period);
    [right, down, period].map(|part| part / divisor)
}

/// Axes across and along the way that one track moves against another.
struct View {
    /// `None` if they keep pace.
    heading: Option<[i128; 2]>,
}

impl View {
    fn between(one: &Track, other: &Track) -> Self {
        let heading = [0, 1].map(|axis| {
            i128::from(one.shift[axis] * other.period - other.shift[axis] * one.period)
        });
        View { heading: Some(heading).filter(|&heading| heading != [0; 2]) }
    }

    /// The spans of a track's box, lengthened as [`Track::may_meet`] may do, with a margin round it.
    fn spans(&self, track: &Track, margin: [i64; 2]) -> Spans {
        let sides = [0, 1].map(|axis| {
            let ([first, last], lag) = (track.corners.map(|at| at[axis]), track.shift[axis]);
            [first - lag.max(0) - margin[axis], last - lag.min(0) + margin[axis]].map(i128::from)
        });
        let Some([right, down]) = self.heading else { return sides };
        [[-down, right], [right, down]].map(|factors| {
            let [across, along] = [0, 1].map(|axis| sides[axis].map(|at| at * factors[axis]));
            [i128::min, i128::max].map(|end| end(across[0], across[1]) + end(along[0], along[1]))
        })
    }
}

/// A slice of these is a tree: the middle one is the root, and each side a subtree.
struct Node {
    index: usize,
    spans: Spans,
    /// Round all of its subtree.
    hull: Spans,
}

/// Strips are told apart by the first axis alone. Boxes need both, which then `take_turns`.
fn arrange(nodes: &mut [Node], axis: usize, take_turns: bool) -> Option<Spans> {
    if nodes.is_empty() {
        return None;
    }
    let (before, root, after) =
        nodes.select_nth_unstable_by_key(nodes.len() / 2, |node| node.spans[axis][0]);
    for side in [before, after] {
        if let Some(hull) = arrange(side, axis ^ usize::from(take_turns), take_turns) {
            for (all, part) in root.hull.iter_mut().zip(hull) {
                *all = [all[0].min(part[0]), all[1].max(part[1])];
            }
        }
    }
    Some(root.hull)
}

fn any_within(
    nodes: &[Node],
    area: &Spans,
    visit: &mut impl FnMut(usize) -> Result<bool>,
) -> Result<bool> {
    let overlaps = |spans: &Spans| {
        (0..2).all(|axis| spans[axis][0] <= area[axis][1] && area[axis][0] <= spans[axis][1])
    };
    let middle = nodes.len() / 2;
    let Some(root) = nodes.get(middle).filter(|root| overlaps(&root.hull)) else {
        return Ok(false);
    };
    Ok(overlaps(&root.spans) && visit(root.index)?
        || any_within(&nodes[..middle], area, visit)?
        || any_within(&nodes[middle + 1..], area, visit)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_each_pair_that_trying_all_finds_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let tracks = [(); 80].map(|()| {
                let shift = [random.i64(-2..=2), random.i64(-1..=1)];
                let corners = [[0, 0], [random.i64(0..9), random.i64(0..9)]];
                Track { corners, shift, period: 2 * random.i64(1..3) }
                    .moved([random.i64(-99..99), random.i64(-99..99)])
            });
            let mut found = Vec::new();
            let note = |one: usize, other: usize| {
                found.push((one.max(other), one.min(other)));
                Ok(false)
            };
            assert!(!any_meeting(&tracks, [2, 4], note).unwrap());
            found.sort_unstable();
            let all = (0..80).flat_map(|one| (0..one).map(move |other| (one, other)));
            let meeting = all.filter(|&(one, other)| tracks[one].may_meet(&tracks[other], [2, 4]));
            assert_eq!(found, meeting.collect::<Vec<_>>());
        }
    }
}
