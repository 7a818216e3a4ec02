//! The flags that choose how a job is run.

use std::num::NonZero;

use anyhow::anyhow;
use cellerity::{EngineKind, Error, InstructionSet, Options};

use crate::output::message;

pub(crate) const HEADING: &str = "Engine (none of these changes a result)";

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub(crate) struct EngineArgs {
    /// auto, dense, tiles, hashlife, streamlife, gpu, or reference (slow and plain, for checking)
    #[arg(long, default_value = "auto")]
    engine: EngineKind,

    #[command(flatten)]
    machine: MachineArgs,

    /// Step every generation, even after the cells repeat (for timing); auto leaves HashLife out
    #[arg(long)]
    no_cycle_detection: bool,

    /// Say which engine is chosen and why, on standard error
    #[arg(short, long)]
    verbose: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub(crate) struct MachineArgs {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<NonZero<usize>>,

    /// The most memory for the cells, such as 512M or 4G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,

    /// portable, neon, avx2 or avx512 [default: the fastest that this processor has]
    #[arg(long, value_name = "SET", value_parser = parse_instruction_set)]
    simd: Option<InstructionSet>,
}

impl MachineArgs {
    pub(crate) fn has_cap(&self) -> bool {
        self.memory.is_some()
    }

    pub(crate) fn options(&self) -> Options {
        let options = Options::default().with_threads(self.threads.map_or(0, NonZero::get));
        let options = self.memory.into_iter().fold(options, Options::with_memory);
        self.simd.into_iter().fold(options, Options::with_instruction_set)
    }
}

impl EngineArgs {
    pub(crate) fn options(&self) -> Options {
        let options = self.machine.options().with_engine(self.engine);
        let options = options.with_cycle_detection(!self.no_cycle_detection);
        let options = options.with_warnings(|warning| message::print("warning", warning));
        if self.verbose { options.with_log(|line| message::print("engine", line)) } else { options }
    }

    pub(crate) fn has_cap(&self) -> bool {
        self.machine.has_cap()
    }

    pub(crate) fn is_verbose(&self) -> bool {
        self.verbose
    }

    /// Where the cells do not fit, names a flag that keeps them from an engine that may have room.
    pub(crate) fn with_hint(&self, error: anyhow::Error) -> anyhow::Error {
        let flag = match self.engine {
            EngineKind::Gpu if matches!(error.downcast_ref(), Some(Error::Device(_))) => {
                return anyhow!("{error:#}; without --engine, the processor runs it");
            }
            _ if !matches!(error.downcast_ref(), Some(Error::OutOfMemory { .. })) => return error,
            EngineKind::Auto if self.no_cycle_detection => "--no-cycle-detection",
            EngineKind::Auto => return error,
            _ => "--engine",
        };
        anyhow!("{error:#}; without {flag}, another engine may have room")
    }
}

fn parse_threads(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().map_err(|_| "expected a whole number from 1 up")
}

fn parse_instruction_set(text: &str) -> Result<InstructionSet, String> {
    let set = text.parse().map_err(|error: cellerity::Error| error.to_string())?;
    InstructionSet::available().find(|&present| present == set).ok_or_else(|| {
        let names: Vec<_> = InstructionSet::available().map(|set| set.to_string()).collect();
        format!("this processor has only {}", names.join(", "))
    })
}

/// Units are powers of 1024, however they are spelled: `4G`, `4GB`, `4 GiB`.
fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 512M, 4G or 1.5G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit.to_ascii_lowercase().as_str() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 1,
        "m" | "mb" | "mib" => 2,
        "g" | "gb" | "gib" => 3,
        "t" | "tb" | "tib" => 4,
        _ => return Err(EXPECTED),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| EXPECTED)? * 1024f64.powi(power);
    if bytes >= 1.0 { Ok(bytes as u64) } else { Err(EXPECTED) }
}

#[cfg(test)]
mod tests {
    use super::parse_bytes;

    #[test]
    fn sizes_are_read_in_every_usual_spelling() {
        for (text, bytes) in
            [("100", 100), ("2k", 2048), ("512MB", 512 << 20), ("1.5 GiB", 3 << 29)]
        {
            assert_eq!(parse_bytes(text), Ok(bytes));
        }
        for text in ["", "0", "-1G", "G", "4X", "NaN", "1e9"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }
}
