//! Reading the runs of up to 63 cells at once. In a soup no branch on the next byte can be
//! predicted, so this has none. Whatever is unusual or wrong is left for the plain reader.

use std::hint::select_unpredictable;

use crate::format::runs::{self, LETTERS};

/// The planes of the states that have one letter.
pub(super) const LETTER_PLANES: usize = 5;

/// What each byte means under one rule.
pub(super) struct Symbols([Symbol; 256]);

/// A byte that the short cut cannot take looks like too large a count.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Symbol {
    digit: u8,
    is_letter: bool,
    state: u8,
}

/// Some cells side by side.
pub(super) struct Word<const PLANES: usize> {
    pub(super) planes: [u64; PLANES],
    pub(super) cells: u32,
    /// The text that they took.
    pub(super) bytes: usize,
}

impl Symbols {
    pub(super) fn new(states: usize) -> Self {
        Symbols(std::array::from_fn(|byte| {
            let state = match byte as u8 {
                digit @ b'0'..=b'9' => {
                    return Symbol { digit: digit - b'0', is_letter: false, state: 0 };
                }
                b'b' | b'.' => 0,
                b'o' => 1,
                capital @ b'A'..=b'X' => runs::state_of(0, capital),
                _ => usize::MAX,
            };
            match state < states.min(usize::from(LETTERS) + 1) {
                true => Symbol { digit: 0, is_letter: true, state: state as u8 },
                false => Symbol { digit: u8::MAX, is_letter: false, state: 0 },
            }
        }))
    }

    /// The whole runs at the start of `text` that fit in a word.
    #[inline]
    pub(super) fn read<const PLANES: usize>(&self, text: &[u8]) -> Word<PLANES> {
        let (mut word, mut count) = (Word { planes: [0; PLANES], cells: 0, bytes: 0 }, 0);
        for (index, &byte) in text.iter().enumerate() {
            let Symbol { digit, is_letter, state } = self.0[usize::from(byte)];
            let longer_count = count * 10 + u32::from(digit);
            let length = select_unpredictable(is_letter, count.max(1), 0);
            count = select_unpredictable(is_letter, 0, longer_count);
            if !(1..64 - word.cells).contains(&(length + count)) {
                break;
            }
            for (plane, bits) in word.planes.iter_mut().enumerate() {
                let bit = u64::from(if PLANES == 1 { state } else { state >> plane & 1 });
                *bits |= ((bit << length) - bit) << word.cells;
            }
            word.cells += length;
            word.bytes = select_unpredictable(is_letter, index + 1, word.bytes);
        }
        word
    }
}
