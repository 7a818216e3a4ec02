//! The arguments that give a row of cells, for a rule of one dimension.

use anyhow::{Context, Result, anyhow, bail, ensure};
use cellerity::{Error, Line, Options, Requirement, Row, Rule, Soup, Topology};

use crate::args::analysis::parse_number;
use crate::args::random::RandomArgs;
use crate::args::rule::RuleArg;

/// The width of a random row that is given none.
const USUAL_WIDTH: u64 = 100;

#[derive(clap::Args)]
#[command(next_help_heading = "Row")]
pub(crate) struct RowArgs {
    /// Start from one row, under a rule of one dimension [default: W30]: 1 for a single cell, digits such as
    /// 0110, or random. What is saved, played or animated is its whole diagram
    #[arg(long, value_name = "DIGITS", conflicts_with = "pattern")]
    row: Option<String>,

    /// The cells in the whole row, of which --row is the middle [default: an infinite line; 100 for a random row]
    #[arg(long, value_name = "N", value_parser = parse_number, requires = "row", conflicts_with = "pattern", allow_negative_numbers = true)]
    width: Option<u64>,

    /// What is beyond the row's ends: wrap for the other end, dead for state 0, or infinite for the
    /// background [default: wrap, if it has a width]
    #[arg(long, value_parser = parse_boundary, requires = "row", conflicts_with = "pattern")]
    boundary: Option<Boundary>,

    /// What fills the rest of the line, again and again [default: 0]
    #[arg(long, value_name = "DIGITS", requires = "row", conflicts_with = "pattern")]
    background: Option<Row>,

    /// The row before the first, for a second-order rule such as W90R [default: all 0]
    #[arg(long, value_name = "DIGITS", requires = "row", conflicts_with = "pattern")]
    previous: Option<Row>,
}

#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    Wrap,
    Dead,
    Infinite,
}

fn parse_boundary(text: &str) -> Result<Boundary> {
    match Topology::boundary_wraps(text) {
        Ok(true) => Ok(Boundary::Wrap),
        Ok(false) => Ok(Boundary::Dead),
        Err(_) if text.eq_ignore_ascii_case("infinite") => Ok(Boundary::Infinite),
        Err(_) => bail!("expected wrap, dead or infinite"),
    }
}

impl RowArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.row.is_some()
    }

    /// The row, and its rule on its board. `None` if there is no `--row`.
    pub(crate) fn start(&self, rule: &RuleArg, random: &RandomArgs) -> Result<Option<(Row, Rule)>> {
        let Some(text) = &self.row else { return Ok(None) };
        let (rule, is_random) =
            (rule.parse_or(&"W30".parse()?)?, text.eq_ignore_ascii_case("random"));
        ensure!(is_random || !random.is_given(), "--seed and --density go with --row random");
        let [board, _] = rule.topology().sides();
        if board.is_some() && (self.width.is_some() || self.boundary.is_some()) {
            bail!("{rule} has a board already, so it takes no --width or --boundary");
        }
        ensure!(
            is_random || self.width.is_none() || self.boundary != Some(Boundary::Infinite),
            "an infinite line has no --width, unless that is of a random row"
        );
        let width = board.or(self.width).or(is_random.then_some(USUAL_WIDTH));
        let rule = match (board, width) {
            (None, Some(width)) => rule.with_topology(self.topology(width)?),
            _ => rule,
        };
        let mut row = match width.filter(|_| is_random) {
            Some(width) => Row::random(&random.applied_to(Soup::new(width, 1)?)?),
            None => text.parse().context("--row")?,
        };
        if let Some(background) = &self.background {
            row = row.with_background(background);
        }
        if let Some(previous) = &self.previous {
            row = row.with_previous(previous);
        }
        // Ends without a width are those of the cells given.
        let rule = match (width, self.boundary) {
            (None, Some(_)) => rule.with_topology(self.topology(row.width() as u64)?),
            _ => rule,
        };
        Ok(Some((row, rule)))
    }

    fn topology(&self, width: u64) -> cellerity::Result<Topology> {
        match self.boundary {
            None | Some(Boundary::Wrap) => Topology::ring(width),
            Some(Boundary::Dead) => Topology::segment(width),
            Some(Boundary::Infinite) => Topology::ring(width).map(|_| Topology::UNBOUNDED),
        }
    }

    pub(crate) fn line(
        &self,
        rule: &RuleArg,
        random: &RandomArgs,
        options: &Options,
    ) -> Result<Option<Line>> {
        Ok(self
            .start(rule, random)?
            .map(|(row, rule)| Line::new(&row, &rule, options))
            .transpose()?)
    }
}

pub(crate) fn with_width_hint(error: Error) -> anyhow::Error {
    match error {
        Error::Unsupported { requirement: Requirement::BoundedBoard, .. } => {
            anyhow!("{error}; --width makes the row finite")
        }
        error => error.into(),
    }
}
