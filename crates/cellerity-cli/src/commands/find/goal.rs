//! The flags that say which pattern `find` is to look for.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cellerity::find::{Goal, Query, Speed, Template};
use cellerity::{PatternReader, Rule, pattern_folder};
use cellerity_player::text::parse_size;

use crate::args;
use crate::args::input::Input;
use crate::args::pattern::PATTERN_HELP;
use crate::args::rule::RuleArg;

const TEMPLATE_HELP: &str = "\
A template draws some generations, with an empty line between them. All outside it stays dead.
  .              a dead cell
  o              a live cell; a digit gives any state
  ?              an unknown cell
  =              an unknown cell that is the same in each generation that has = there
  generation 20  starts that generation; the cells of those before it that are not drawn are unknown
  period 3       the least period; the generations that are not drawn keep the = cells
  rule B36/S23   the rule
  # ...          a comment";

#[derive(clap::Subcommand)]
pub(super) enum GoalArgs {
    /// A spaceship: of any length if it is orthogonal and has a --width, or else in a --box
    #[command(alias = "spaceship")]
    #[command(group = clap::ArgGroup::new("space").required(true))]
    Ship {
        /// 2c/5 heads up, c/4d up and left, and (2,1)c/6 right and down. It is not reduced: 2c/4 has period 4
        #[arg(long)]
        speed: Speed,

        /// The columns to search; with a symmetry, those of one half
        #[arg(long, value_name = "N", group = "space", allow_negative_numbers = true)]
        width: Option<u32>,

        /// The width and the height that hold every phase, such as 16x5
        #[arg(long = "box", value_name = "WxH", group = "space", value_parser = parse_size::<u32>)]
        size: Option<[u32; 2]>,
    },

    /// An oscillator in a box
    Oscillator {
        /// Its least period
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        period: u32,

        /// The width and the height that hold every phase, such as 7x7
        #[arg(long = "box", value_name = "WxH", value_parser = parse_size::<u32>)]
        size: [u32; 2],
    },

    /// A strict still life: one that does not come apart into still lifes
    #[command(alias = "still-life")]
    #[command(group = clap::ArgGroup::new("space").required(true).multiple(true))]
    Still {
        /// How many cells it has
        #[arg(long, value_name = "N", group = "space", allow_negative_numbers = true)]
        cells: Option<u32>,

        /// The width and the height that hold it, such as 5x5
        #[arg(long = "box", value_name = "WxH", group = "space", value_parser = parse_size::<u32>)]
        size: Option<[u32; 2]>,
    },

    /// A predecessor that becomes exactly these cells, or the proof that they are a Garden of Eden
    #[command(alias = "predecessor")]
    Parent {
        #[arg(help = PATTERN_HELP)]
        pattern: PathBuf,

        /// How many generations back
        #[arg(short, long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
        generations: u32,

        /// How far it may reach outside the pattern's bounding box
        #[arg(long, value_name = "N", default_value_t = Query::USUAL_MARGIN, allow_negative_numbers = true)]
        margin: u32,
    },

    /// Whatever fits a drawing of known and unknown cells: a stator, an eater, a catalyst
    #[command(after_help = TEMPLATE_HELP)]
    Fill {
        /// The file with the drawing, or - for standard input
        template: PathBuf,
    },
}

impl GoalArgs {
    /// `usual` is the rule if neither `--rule` nor a file gives one.
    pub(super) fn query(&self, rule: &RuleArg, mut usual: Rule) -> Result<Query> {
        let goal = match *self {
            Self::Ship { speed, size: Some(size), .. } => Goal::ShipInBox { speed, size },
            Self::Ship { speed, width, .. } => Goal::Ship { speed, width: width.unwrap_or(0) },
            Self::Oscillator { period, size } => Goal::Oscillator { period, size },
            Self::Still { cells, size } => Goal::StillLife { cells, size },
            Self::Parent { ref pattern, generations, margin } => {
                let child = args::pattern::read(pattern, rule, PatternReader::read)?.0;
                return Ok(Query::parent(&child, generations, Some(margin)));
            }
            Self::Fill { template: ref path } => {
                let Input { name, bytes, .. } = Input::open(path)?;
                let template = Template::read(bytes).with_context(|| name.clone())?;
                if !rule.is_given() {
                    let own = pattern_folder(path).map(PathBuf::from);
                    let folders: Vec<_> = own.into_iter().chain(rule.folders().to_vec()).collect();
                    usual = template.rule(&folders).context(name)?.unwrap_or(usual);
                }
                Goal::Fill(template)
            }
        };
        let mut query = Query::new(goal);
        query.rule = rule.parse_or(&usual)?;
        Ok(query)
    }

    /// The file that it reads, if any.
    pub(super) fn input(&self) -> Option<&PathBuf> {
        match self {
            Self::Parent { pattern: path, .. } | Self::Fill { template: path } => Some(path),
            _ => None,
        }
    }
}
