//! Patches: the dense engine and the tiles for what their own layouts cannot do. That is a range
//! over 1, and the boards that are twisted, shifted, infinite one way or at odds with the rule's period.
//!
//! The board is cut into *patches*, each a rectangle of plain rows of bits. To be stepped, a patch is
//! copied into a *window* with all that is in range of it, wherever the topology puts that. Empty
//! patches are not stored, and one whose window has not changed sleeps. The dense engine has
//! patches as large as suits the cache, and the tiles small ones.

mod cut;
mod edit;
mod engine;
mod exchange;
mod window;

pub(super) use engine::Patches;
