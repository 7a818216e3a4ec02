//! Cells a cycle, and how far that is from what the vector ports could do.

use std::collections::HashMap;
use std::hint::black_box;

use anyhow::{Result, ensure};
use cellerity::InstructionSet;

use crate::Bench;
use crate::measure::{Board, best_of, seconds};

/// How many vector logic instructions the processor can start in a cycle.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Ports {
    /// The vector logic instructions of up to 256 bits that this processor can start in a cycle
    #[arg(long = "ports", value_name = "N", default_value_t = 4)]
    narrow: u32,

    /// The same for 512 bits
    #[arg(long = "wide-ports", value_name = "N", default_value_t = 2)]
    wide: u32,
}

pub(crate) fn table(bench: &Bench, ports: Ports) -> Result<()> {
    println!(
        "\n| Life, one thread | Torus | G cells/s | GHz | Cells a cycle | Ports | Limit | Share |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let mut portable_cells = HashMap::new();
    for set in InstructionSet::available() {
        let (lanes, gates, ports) = match set {
            InstructionSet::Avx512 => (512.0, 8.5, ports.wide),
            InstructionSet::Avx2 => (256.0, 17.0, ports.narrow),
            _ => (128.0, 17.0, ports.narrow),
        };
        let limit = lanes * f64::from(ports) / gates;
        for side in [256, 1024, 16_384] {
            let mut board = Board::new(
                "B3/S23",
                'T',
                (side, side),
                &bench.options(1).with_instruction_set(set),
            )?;
            let [per_cell, per_cycle] =
                best_of(20, [&mut || board.time_per_cell(1 << 32), &mut cycle_time])?;
            let reached = board.cells()?;
            let expected = portable_cells.entry(side).or_insert_with(|| reached.clone());
            ensure!(reached == *expected, "{set} differs from portable at {side}");

            let cells = per_cycle / per_cell;
            let (rate, clock, share) = (1e-9 / per_cell, 1e-9 / per_cycle, 100.0 * cells / limit);
            println!(
                "| {set} | {side}² | {rate:.0} | {clock:.2} | {cells:.0} | {ports} | {limit:.0} | {share:.0}% |"
            );
        }
    }
    Ok(())
}

/// Virtual machines hide the cycle counter, so this times a chain of multiplications. Each takes
/// three cycles on the x86-64 cores of the last decade; elsewhere, check the GHz column.
fn cycle_time() -> Result<f64> {
    const STEPS: u32 = 1 << 22;
    let chain = || {
        black_box((0..STEPS).fold(black_box(3u64), |product, _| product.wrapping_mul(product)));
        Ok(())
    };
    Ok(seconds(chain)? / f64::from(3 * STEPS))
}
