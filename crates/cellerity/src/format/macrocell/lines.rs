//! Writing nodes as numbered lines.

use std::array;
use std::io::Write;

use hashbrown::HashMap;

use crate::base::{Error, Result, bits};
use crate::cells::{EMPTY, Id, LEAF_LEVEL, NodeSink, Quadrants};

/// The one bit by which `.` differs from `*`.
const DOT_BIT: usize = (b'.' ^ b'*').ilog2() as usize;

/// A square's id is the number of its line. As a [`NodeSink`] it writes only the squares that it does
/// not remember; a file may have one twice.
pub(super) struct Lines<'a> {
    output: &'a mut dyn Write,
    pub(super) text: Vec<u8>,
    count: Id,
    /// Whether a leaf is a line of two states.
    has_bits: bool,
    /// The line of each remembered square, by its level and parts. A leaf of two states is of level 0 here.
    written: HashMap<(u32, Quadrants), Id>,
    most_remembered: usize,
    failure: Option<Error>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(output: &'a mut dyn Write, header: String, has_bits: bool) -> Self {
        let (text, written) = (header.into(), HashMap::new());
        let most_remembered = usize::MAX;
        Lines { output, text, count: 0, has_bits, written, most_remembered, failure: None }
    }

    pub(super) fn remember_within(&mut self, bytes: u64) {
        /// What a square takes, with the table's spare room and its old copy while it grows.
        const BYTES_A_SQUARE: u64 = 86;
        self.most_remembered = (bytes / BYTES_A_SQUARE).max(256) as usize;
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.check(0)?;
        Ok(self.output.write_all(&self.text)?)
    }

    /// Writes a leaf that is known to be new.
    #[inline]
    pub(super) fn new_leaf(&mut self, planes: &[u64]) -> Id {
        if !self.has_bits {
            let quarters = self.quarters(planes);
            return self.new_branch(LEAF_LEVEL, quarters);
        }
        for row in &planes[0].to_le_bytes()[..8 - planes[0].leading_zeros() as usize / 8] {
            let (end, mut marks) = (self.text.len() + bits::bit_length(*row), [0; 8]);
            bits::unpack((!row).into(), DOT_BIT, &mut marks);
            self.text.extend(marks.map(|mark| mark | b'*'));
            self.text.truncate(end);
            self.text.push(b'$');
        }
        self.end_line()
    }

    #[inline]
    pub(super) fn new_branch(&mut self, level: usize, parts: Quadrants) -> Id {
        if parts == [EMPTY; 4] {
            return EMPTY;
        }
        let mut digits = itoa::Buffer::new();
        self.text.extend_from_slice(digits.format(level).as_bytes());
        for part in parts {
            self.text.push(b' ');
            self.text.extend_from_slice(digits.format(part).as_bytes());
        }
        self.end_line()
    }

    fn quarters(&mut self, planes: &[u64]) -> Quadrants {
        let mut states = [0; 64];
        planes.iter().enumerate().for_each(|(plane, &word)| bits::unpack(word, plane, &mut states));
        self.parts(&states, LEAF_LEVEL, 0)
    }

    /// The four parts of the square of this level whose top left cell is `states[first]`.
    fn parts(&mut self, states: &[u8; 64], level: usize, first: usize) -> Quadrants {
        array::from_fn(|part| {
            let first = first + ((part % 2 + part / 2 * 8) << (level - 1));
            if level == 1 {
                return states[first].into();
            }
            let parts = self.parts(states, level - 1, first);
            self.shared(level - 1, parts, |lines| lines.new_branch(level - 1, parts))
        })
    }

    #[inline]
    fn shared(&mut self, level: usize, parts: Quadrants, new: impl FnOnce(&mut Self) -> Id) -> Id {
        if parts == [EMPTY; 4] {
            return EMPTY;
        } else if let Some(&id) = self.written.get(&(level as u32, parts)) {
            return id;
        } else if self.written.len() >= self.most_remembered {
            self.written.clear();
        }
        let id = new(self);
        self.written.insert((level as u32, parts), id);
        id
    }

    #[inline]
    fn end_line(&mut self) -> Id {
        self.text.push(b'\n');
        if self.text.len() >= 1 << 16 {
            if self.failure.is_none() {
                self.failure = self.output.write_all(&self.text).err().map(Error::from);
            }
            self.text.clear();
        }
        self.count = self.count.saturating_add(1);
        self.count
    }
}

impl NodeSink for Lines<'_> {
    fn leaf(&mut self, planes: &[u64]) -> Id {
        if !self.has_bits {
            let quarters = self.quarters(planes);
            return self.branch(LEAF_LEVEL, quarters);
        }
        self.shared(0, [planes[0] as u32, (planes[0] >> 32) as u32, 0, 0], |lines| {
            lines.new_leaf(planes)
        })
    }

    fn branch(&mut self, level: usize, children: Quadrants) -> Id {
        self.shared(level, children, |lines| lines.new_branch(level, children))
    }

    #[inline]
    fn check(&mut self, _: u128) -> Result<()> {
        if self.count == Id::MAX {
            let cause = "the macrocell file would have over 4 x 10^9 lines";
            return Err(Error::TooLarge(cause.into()));
        }
        self.failure.take().map_or(Ok(()), Err)
    }
}
