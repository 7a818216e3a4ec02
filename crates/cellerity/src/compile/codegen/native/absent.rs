//! What stands for machine code on a processor that has no assembler.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::lower::Op;
use super::{STREAMS, Scratch};
use crate::simd::Cpu;

pub(super) fn is_available(_: Cpu) -> bool {
    false
}

pub(super) enum Code {}

impl Code {
    pub(super) fn new(_: &[Op], _: &[usize], _: Cpu) -> Option<Self> {
        None
    }

    pub(super) unsafe fn run(&self, _: [&[Cell<u64>]; STREAMS], _: usize, _: &mut Scratch) {
        match *self {}
    }
}
