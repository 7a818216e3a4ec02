//! Rules whose next state is looked up by the cell's state and a sum over its 3 x 3 block: MCell's
//! Rules table and Neumann binary.

#[derive(PartialEq, Eq)]
pub(crate) struct SumTable {
    /// For each place of the block, in reading order.
    pub(crate) weights: [u8; 9],
    /// For each state, what a place's weight is multiplied by.
    pub(crate) values: Vec<u8>,
    /// For each state, the next state at each sum that there can be.
    pub(crate) rows: Vec<Vec<u8>>,
}

impl SumTable {
    pub(super) fn next_state(&self, block: [u8; 9]) -> u8 {
        let term =
            |(state, weight): (u8, u8)| usize::from(self.values[usize::from(state)] * weight);
        self.rows[usize::from(block[4])]
            [block.into_iter().zip(self.weights).map(term).sum::<usize>()]
    }
}
