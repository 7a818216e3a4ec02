//! The smallest and the largest isotropic rule that agree with a rule where it matters.

use super::family::hensel::{SHAPES, shape_of};
use super::family::local::{Block, CENTRE};
use super::{Family, Rule};

/// Whether each [`Block`] is in the set.
pub(crate) type BlockSet = [bool; 512];

impl Rule {
    /// `stored` gives the blocks that matter in even generations and in odd ones. `None` unless
    /// this is an isotropic two-state rule of range 1.
    pub(crate) fn isotropic_range(
        &self,
        stored: impl FnOnce() -> [BlockSet; 2],
    ) -> Option<[Rule; 2]> {
        let Ok(Family::Local(rule)) = self.family() else { return None };
        if rule.states != 2 || !rule.is_isotropic() {
            return None;
        }
        let transition =
            |block: Block| (block & CENTRE, (block & !CENTRE).count_ones(), shape_of(block));
        // What becomes of empty space always matters.
        let mut matter = vec![transition(0), transition(if rule.lives(0) { 511 } else { 0 })];
        for (parity, occurs) in stored().iter().enumerate() {
            let flip = if rule.background().inverts(parity)[0] { 511 } else { 0 };
            let blocks = (0..512).filter(|&block| occurs[usize::from(block)]);
            matter.extend(blocks.map(|block| transition(block ^ flip)));
        }
        let [smallest, largest] = [false, true].map(|otherwise| {
            let lives = |&block: &Block| match matter.contains(&transition(block)) {
                true => rule.lives(block),
                false => otherwise,
            };
            let mut living: Vec<_> = (0..512).filter(lives).map(transition).collect();
            living.sort_unstable();
            living.dedup();
            let mut halves = [String::new(), String::new()];
            for same_count in living.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
                let (centre, count, _) = same_count[0];
                let half = &mut halves[usize::from(centre != 0)];
                half.push_str(&count.to_string());
                half.extend(
                    same_count.iter().filter_map(|one| SHAPES[count as usize].chars().nth(one.2)),
                );
            }
            format!("B{}/S{}", halves[0], halves[1]).parse().ok()
        });
        Some([smallest?, largest?])
    }
}
