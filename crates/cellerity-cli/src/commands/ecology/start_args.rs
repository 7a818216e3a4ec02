//! The flags that make one lattice.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::ecology::{Lattice, Model};
use cellerity::{Options, PatternFile, PatternReader};
use cellerity_player::lattice::USUAL_SIDE;

use super::model_args::{self, ModelArgs};
use super::text::extension;
use super::values::{Rates, Size, parse_rates, parse_size};
use crate::args;

#[derive(clap::Args)]
pub(super) struct StartArgs {
    /// A pattern file or a NumPy array (.npy) to start from, in which state 0 is empty and state 1 is species A. Under a cyclic
    /// rule such as RPS each colour is a species, and the rule is the default for --rule. A saved
    /// lattice brings its model and its rates too [default: a random start]
    #[arg(conflicts_with_all = ["densities", "single"])]
    pub(super) pattern: Option<PathBuf>,

    /// The lattice's side, or its width and height [default: 200, or that of the pattern, the rule, the walls or a map]
    #[arg(short = 'L', long, value_name = "L|WxH", value_parser = parse_size, allow_negative_numbers = true)]
    size: Option<Size>,

    /// M: an exchange rate of 2MN on N sites [default: 3e-5]
    #[arg(short = 'M', long, value_name = "M", value_parser = parse_rates, allow_hyphen_values = true)]
    mobility: Option<Rates>,

    /// ε: the raw rate at which neighbours change places, in place of --mobility
    #[arg(long, visible_alias = "epsilon", value_name = "RATE", value_parser = parse_rates, conflicts_with = "mobility", allow_hyphen_values = true)]
    exchange: Option<Rates>,

    /// A whole number; it gives the same run on every machine [default: a new one, which is recorded]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    model: ModelArgs,
}

impl StartArgs {
    /// A setting that is not given is that of `resumed`, or else of the pattern file.
    pub(super) fn lattice(
        &self,
        resumed: Option<&Lattice>,
        usual_seed: fn() -> cellerity::Result<u64>,
        options: &Options,
    ) -> Result<Lattice> {
        let lattice = self.unchecked(resumed, usual_seed, options)?;
        self.model.check_neighbours(lattice.model().neighbours).map(|()| lattice)
    }

    fn unchecked(
        &self,
        resumed: Option<&Lattice>,
        usual_seed: fn() -> cellerity::Result<u64>,
        options: &Options,
    ) -> Result<Lattice> {
        let is_an_array = |path: &&Path| extension(path) == "npy";
        let (array, pattern) =
            (self.pattern.as_deref().filter(is_an_array), self.pattern.as_deref());
        let file = pattern.filter(|_| array.is_none()).map(read).transpose()?;
        let failure =
            || format!("cannot start from {}", self.pattern.clone().unwrap_or_default().display());
        let movement = [("mobility", &self.mobility), ("exchange", &self.exchange)];
        let movement =
            movement.into_iter().find_map(|(name, rates)| Some((name, &rates.as_ref()?.0)));
        let others = Vec::from_iter(movement.map(|(name, rates)| (name, rates[0])));
        let mut model = match (resumed, &file) {
            (Some(resumed), _) => self.model.over(resumed.model().clone(), None, &others),
            (None, Some(file)) => {
                let saved = Model::default().with_saved_rates(file).with_context(failure)?;
                self.model.over(saved, Model::rule_of(file), &others)
            }
            (None, None) => self.model.over(Model::default(), None, &others),
        }?;
        movement.into_iter().try_for_each(|(name, rates)| model.set_each(name, rates))?;
        model.check()?;
        let size = self.size.map(|size| size.under(&model)).or_else(|| {
            let [width, height] = self.model.rule()?.topology().sides();
            Some([width? as usize, height? as usize])
        });
        let size = size.or(resumed.map(|resumed| [resumed.width(), resumed.height()]));
        let seed = self.seed.or(resumed.map(Lattice::seed)).map_or_else(usual_seed, Ok)?;
        if let Some(path) = array {
            let lattice =
                model_args::read(path, |file| Lattice::read_array(&model, file, seed, options))?;
            let own @ [width, height] = [lattice.width(), lattice.height()];
            ensure!(
                size.is_none_or(|size| size == own),
                "{}: it is {width} x {height}, and an array keeps its size",
                failure()
            );
            return Ok(lattice);
        }
        let Some(file) = file else {
            let [width, height] = size.or(model.size()).unwrap_or(model.shape(USUAL_SIDE));
            return Ok(Lattice::new(&model, width, height, seed, options)?);
        };
        Lattice::from_pattern_file(&model, &file, size, seed, options).with_context(failure)
    }
}

fn read(path: &Path) -> Result<PatternFile> {
    let with = |reader| Ok(args::pattern::read_with(path, reader, PatternReader::read)?.0);
    with(PatternReader::new()).or_else(|error: anyhow::Error| {
        // A file that names no rule is Life, which has no letters for species.
        let has_letters = format!("{error:#}").contains("in a two-state rule");
        match has_letters && path.is_file() {
            true => with(PatternReader::new().with_rule("/2/256".parse()?)),
            false => Err(error),
        }
    })
}
