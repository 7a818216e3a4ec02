//! The GPU engine: a bounded board in a device's memory, stepped by a shader that is made from the
//! rule's circuit.
//!
//! A row is cut into *blocks* of 128 cells, which overlap by a *margin*. A block is four words, and
//! its cells take them in turn, so most neighbours are simply another word:
//!
//! ```text
//!           bit 0  bit 1  bit 2  ...  bit 29  bit 30  bit 31
//!  word 0 |   -8     -4 |    0          108 |    112     116
//!  word 1 |   -7     -3 |    1          109 |    113     117
//!  word 2 |   -6     -2 |    2          110 |    114     118
//!  word 3 |   -5     -1 |    3          111 |    115     119
//!              margin     the block's own cells    margin
//! ```
//!
//! One thread walks down a *strip* of blocks, with several generations following each other in its
//! registers: one *pass*. Each generation spoils more of the margins, which are filled again from
//! the neighbouring blocks when the next pass loads them. So threads share nothing and never wait.
//!
//! The rows are divided into *slabs*. Each fits in a buffer, and is stepped by one short dispatch.
//!
//! A pass uses no workgroup memory, barrier or subgroup operation, so it asks the same little of every
//! device. The shader works out a gate once for all the columns that have it, and shifts the result.
//! Reading any cells fetches the whole board, which is what keeps a job to one GPU.

mod board;
mod cells;
mod device;
mod engine;
mod layout;
mod shader;
mod survey;
#[cfg(test)]
mod tests;
mod transfer;
mod tuning;
mod visible;

use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(super) use device::{Opener, open_any, open_real};

use self::engine::Gpu;
use self::shader::RuleCode;
use super::{Adapter, Fillable};
use crate::base::Result;
use crate::jobs::Options;
use crate::rule::Rule;

pub(super) fn adapters() -> Option<Vec<Adapter>> {
    Some(device::adapters())
}

pub(super) fn chosen_adapter() -> Result<Adapter> {
    Ok(open_any()?.adapter.clone())
}

/// The gates that a step takes for a block. It is an error if they are too many to compile.
pub(super) fn gates(rule: &Rule) -> Result<usize> {
    RuleCode::new(rule).map(|code| code.gates)
}

/// An empty board. It adds the time that goes on moving cells to and from the device to `transfer_time`.
pub(super) fn create(
    open: Opener,
    transfer_time: Arc<Mutex<Duration>>,
    rule: &Rule,
    options: &Options,
) -> Result<Box<dyn Fillable>> {
    let gpu = Gpu::new(open, transfer_time, rule, options)?;
    let adapter = &open()?.adapter;
    if adapter.is_software {
        options.warn(format_args!(
            "{adapter} is no GPU but software on the processor, where dense is far faster; {}",
            device::NEEDS
        ));
    }
    Ok(Box::new(gpu))
}
