//! The Rock-Paper-Scissors family: each colour is taken by those that beat it.

use super::Neighbourhood;

/// A cell takes the colour of its most numerous predator, if that has `threshold` neighbours.
#[derive(PartialEq, Eq)]
pub(crate) struct Cyclic {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) threshold: u64,
    /// For each colour, those that beat it, counting on from it and round. A tie goes to the first.
    pub(crate) predators: Vec<Vec<u8>>,
    /// Greenberg-Hastings: every colour but 0 gives way to the next without a fight.
    pub(crate) is_excitable: bool,
}

impl Cyclic {
    pub(crate) fn colours(&self) -> usize {
        self.predators.len()
    }

    /// Whether each colour is beaten by the next, and by no other.
    pub(crate) fn is_a_ring(&self) -> bool {
        self.predators == ring(self.colours())
    }

    /// Whether colour 0 neither beats nor is beaten, and so stands for the empty sites of a lattice.
    pub(crate) fn has_empty_sites(&self) -> bool {
        self.predators[0].is_empty() && self.prey_of(0).next().is_none()
    }

    /// What `colour` beats, in order.
    pub(crate) fn prey_of(&self, colour: usize) -> impl Iterator<Item = usize> {
        (0..self.colours()).filter(move |&prey| self.predators[prey].contains(&(colour as u8)))
    }
}

/// For each colour, a list of only the next one, counting round.
pub(crate) fn ring(colours: usize) -> Vec<Vec<u8>> {
    (1..=colours).map(|next| vec![(next % colours) as u8]).collect()
}
