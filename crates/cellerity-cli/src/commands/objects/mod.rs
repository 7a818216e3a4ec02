//! The commands that work on the objects that a pattern has now.

pub(crate) mod canonical;
pub(crate) mod matching;
pub(crate) mod replace;
pub(crate) mod rewind;
pub(crate) mod split;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cellerity::{Pattern, PatternFile, PatternReader};
use serde_json::Value;

use crate::args;
use crate::args::engine::MachineArgs;
use crate::args::pattern::PATTERN_HELP;
use crate::args::rule::RuleArg;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::target::{FormatArg, Output};

#[derive(clap::Args)]
struct FieldArgs {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,

    #[command(flatten)]
    rule: RuleArg,
}

impl FieldArgs {
    fn read(&self, machine: &MachineArgs) -> Result<PatternFile> {
        read(&self.pattern, &self.rule, machine)
    }
}

/// Only an engine keeps to a cap as it reads.
fn read(pattern: &Path, rule: &RuleArg, machine: &MachineArgs) -> Result<PatternFile> {
    let read = |reader: &mut PatternReader, bytes| match machine.has_cap() {
        true => reader.read_universe(bytes, &machine.options())?.pattern_file(),
        false => reader.read(bytes),
    };
    Ok(args::pattern::read(pattern, rule, read)?.0)
}

#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.requires(clap::builder::Resettable::Reset)))]
struct OutputArgs {
    /// Save the result, in the format of the file's extension [default: print it as RLE]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArg,
}

impl OutputArgs {
    fn prepare(&self) -> Result<Output> {
        Output::prepare(self.output.as_deref().unwrap_or("-".as_ref()), &self.format)
    }
}

fn save(mut file: PatternFile, output: &Output, interrupt: &Interrupt) -> Result<()> {
    output.make_safe(&mut file.metadata);
    output.save(interrupt, StopAt::FirstSignal, |writer, format| file.write(writer, format))
}

/// The columns `x`, `y`, `width` and `height`. They are strings, since they can outgrow 2^53.
fn box_columns(cells: &Pattern) -> [Value; 4] {
    let area = cells.bounding_box().unwrap_or_default();
    [area.x.to_string(), area.y.to_string(), area.width.to_string(), area.height.to_string()]
        .map(Value::from)
}

/// The columns `dx` and `dy`.
fn motion_columns(displacement: Option<[i64; 2]>) -> [Value; 2] {
    [0, 1].map(|axis| displacement.map(|shift| shift[axis]).into())
}
