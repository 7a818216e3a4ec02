//! The smallest and the largest isotropic rule that agree with a rule where it matters.

use super::{Family, Isotropic, Rule};

/// Whether each [`Block`](super::family::local::Block) is in the set.
pub(crate) type BlockSet = [bool; 512];

impl Rule {
    /// `stored` gives the blocks that matter in even generations and in odd ones. `None` unless
    /// this is an isotropic two-state rule of range 1.
    pub(crate) fn isotropic_range(
        &self,
        stored: impl FnOnce() -> [BlockSet; 2],
    ) -> Option<[Rule; 2]> {
        let (Ok(Family::Local(rule)), Some(own)) = (self.family(), Isotropic::of(self)) else {
            return None;
        };
        // What becomes of empty space always matters.
        let mut matter = Isotropic::bit(0) | Isotropic::bit(if rule.lives(0) { 511 } else { 0 });
        for (parity, occurs) in stored().iter().enumerate() {
            let flip = if rule.background().inverts(parity)[0] { 511 } else { 0 };
            let blocks = (0..512).filter(|&block| occurs[usize::from(block)]);
            blocks.for_each(|block| matter |= Isotropic::bit(block ^ flip));
        }
        let bounds = [own.0 & matter, own.0 | Isotropic::ALL & !matter];
        Some(bounds.map(|transitions| Isotropic(transitions).to_rule()))
    }
}
