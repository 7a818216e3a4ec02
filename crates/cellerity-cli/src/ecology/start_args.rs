//! The flags that make one lattice.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cellerity::ecology::{Lattice, Movement};
use cellerity::{Error, Options, PatternFile, PatternReader};

use super::model_args::{ModelArgs, Rates, parse_rates};
use crate::start_args::parse_size;
use crate::{message, pattern_args};

pub(super) const USUAL_SIDE: usize = 200;

#[derive(clap::Args)]
pub(super) struct StartArgs {
    /// A pattern file to start from, in which state 0 is empty and state 1 is species A. Under a cyclic
    /// rule such as RPS each colour is a species, and the rule is the default for --rule [default: a
    /// random start]
    #[arg(conflicts_with = "densities")]
    pub(super) pattern: Option<PathBuf>,

    /// The lattice's side, or its width and height [default: 200, or that of the pattern or the rule]
    #[arg(short = 'L', long, value_name = "L|WxH", value_parser = parse_size::<usize>, allow_negative_numbers = true)]
    size: Option<[usize; 2]>,

    /// M: an exchange rate of 2MN on N sites [default: 3e-5]
    #[arg(short = 'M', long, value_name = "M", value_parser = parse_rates, allow_hyphen_values = true)]
    mobility: Option<Rates>,

    /// ε: the raw rate at which neighbours change places, in place of --mobility
    #[arg(long, visible_alias = "epsilon", value_name = "RATE", value_parser = parse_rates, conflicts_with = "mobility", allow_hyphen_values = true)]
    exchange: Option<Rates>,

    /// A whole number; it gives the same run on every machine
    #[arg(short, long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    pub(super) seed: u64,

    #[command(flatten)]
    model: ModelArgs,
}

impl StartArgs {
    pub(super) fn lattice(&self, options: &Options) -> Result<Lattice> {
        let file = self.pattern.as_deref().map(read).transpose()?;
        let mut model = self.model.model(file.as_ref().map(|file| &file.rule))?;
        model.movement = match (self.mobility.clone(), self.exchange.clone()) {
            (Some(Rates(mobility)), _) => Movement::Mobility(mobility),
            (_, Some(Rates(exchange))) => Movement::Exchange(exchange),
            _ => model.movement,
        };
        model.check()?;
        let size = self.size.or_else(|| {
            let [width, height] = self.model.rule()?.topology().sides();
            Some([width? as usize, height? as usize])
        });
        let (Some(path), Some(file)) = (&self.pattern, file) else {
            let [width, height] = size.unwrap_or([USUAL_SIDE; 2]);
            return Ok(Lattice::new(&model, width, height, self.seed, options)?);
        };
        let lattice = Lattice::from_pattern_file(&model, &file, size, self.seed, options)
            .with_context(|| format!("cannot start from {}", path.display()))?;
        note_changes(&file, &lattice);
        Ok(lattice)
    }
}

fn read(path: &Path) -> Result<PatternFile> {
    let with = |reader| Ok(pattern_args::read_with(path, reader, PatternReader::read)?.0);
    with(PatternReader::new()).or_else(|error: anyhow::Error| {
        // A file that names no rule is Life, which has no letters for species.
        let has_letters = matches!(error.downcast_ref(), Some(Error::Format { cause, .. })
            if cause.contains("in a two-state rule"));
        match has_letters && path.is_file() {
            true => with(PatternReader::new().with_rule("/2/256".parse()?)),
            false => Err(error),
        }
    })
}

/// A saved lattice names its model and its rates, but only flags set them.
fn note_changes(file: &PatternFile, lattice: &Lattice) {
    for label in ["model: ", "rates: "] {
        let find =
            |text: &str| text.lines().find_map(|line| Some(line.strip_prefix(label)?.to_owned()));
        if let Some((old, new)) =
            find(&file.metadata.comments.join("\n")).zip(find(&lattice.describe()))
            && old != new
        {
            message::print(
                "note",
                format_args!("the pattern was made with {old}; this run has {new}"),
            );
        }
    }
}
