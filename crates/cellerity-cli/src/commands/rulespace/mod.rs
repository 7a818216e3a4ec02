//! `cellerity rulespace`.
//!
//! `range` has the flags that choose the rules.

mod range;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use cellerity::rulespace::{Outcome, Plan, RuleRange, RuleSpace};
use cellerity::{Checkpoint, Cluster, Error, Options, PatternReader};
use cellerity::{Symmetry, Topology, Universe, Work};
use cellerity_player::text::grouped;

use self::range::RangeArgs;
use crate::args::analysis::parse_number;
use crate::args::engine::MachineArgs;
use crate::args::pattern::{self, PATTERN_HELP};
use crate::args::rule::RuleArg;
use crate::checkpoint::CheckpointArgs;
use crate::commands::batch::{self, Results};
use crate::interrupt::{Interrupt, StopAt};
use crate::output::target::{Target, is_same, note_partial, partial_name};
use crate::output::{progress, report};

const EXAMPLES: &str = "\
Examples:
  cellerity rulespace r-pentomino -o all.csv                  (all 2^17 Life-like rules without B0)
  cellerity rulespace r-pentomino --min B3/S2 --max B3678/S2345678 -g 2000
  cellerity rulespace r-pentomino --own-range --match 5 --sample 1e6 --only ship
  cellerity rulespace --soups 10 --range-of glider --sample 1000 --checkpoint soups.json
  cellerity rulespace --checkpoint soups.json                 (to resume)

The outcomes dies, settles, oscillator and ship are proved. Explodes is judged from the population,
and unknown is the rest. Ctrl-C stops it, and reports and saves the runs that are done.";

const MOST_SOUPS: u64 = 1000;

/// Run a pattern under every rule of a range, and say what becomes of it, as CSV
#[derive(clap::Args)]
#[command(after_help = pattern::after_help(EXAMPLES))]
#[command(mut_arg("rule", |rule| rule.help("The rule in which patterns are read, and in which their own range is found [default: the file's, or B3/S23]")))]
pub(crate) struct Args {
    #[arg(help = PATTERN_HELP, required_unless_present_any = ["soups", "checkpoint"])]
    pattern: Option<PathBuf>,

    /// In the place of a pattern, run apgsearch's first N soups of the seed under each rule
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true, conflicts_with_all = ["pattern", "own_range"])]
    soups: Option<u64>,

    /// The shape of the soups, as for search [default: C1]
    #[arg(long, requires = "soups", conflicts_with = "pattern")]
    symmetry: Option<Symmetry>,

    /// Run only N different rules of the range, drawn at random
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    sample: Option<u64>,

    /// Any text. It decides the sample and the soups, the same on every machine [default: rulespace]
    #[arg(short, long, value_name = "TEXT")]
    seed: Option<String>,

    /// The last generation [default: 200]
    #[arg(short, long, alias = "max-generations", value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    generations: Option<u64>,

    /// Take a pattern with more cells than this to explode [default: 1000000]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    max_population: Option<u64>,

    /// Keep only the rows with these outcomes: dies, settles, oscillator, ship, explodes, unknown
    #[arg(long, value_name = "OUTCOME,...", value_delimiter = ',')]
    only: Vec<Outcome>,

    /// Write the CSV to this file, and print only how many runs had each outcome
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    rule: RuleArg,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    range: RangeArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Results for RuleSpace {
    const JOBS: &str = "runs";

    const NAME: &str = "rulespace";

    fn jobs_done(&self) -> u64 {
        self.runs()
    }

    fn as_work(&self) -> Work<'_> {
        Work::RuleSpace(self)
    }
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    ensure!(!args.checkpoint.is_at(path), "-o and --checkpoint name the same file");
    let target = Target::prepare(path)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        ["", "csv", "txt"].iter().any(|known| extension == *known),
        "cannot write {}: the rows are CSV, so the name must end in .csv",
        path.display()
    );
    let is_an_input =
        args.pattern.iter().chain(&args.range.range_of).any(|input| is_same(input, path));
    ensure!(!is_an_input, "cannot write {}: it has a pattern that is to be read", path.display());
    let saver = args.checkpoint.open(Checkpoint::open, interrupt)?;
    let saved = saver.read(RuleSpace::read)?;
    let plan = args.plan(saved.as_ref().map(RuleSpace::plan))?;
    let mut space = RuleSpace::new(&plan).map_err(|error| match error {
        Error::TooLarge(_) if plan.sample.is_none() => {
            anyhow!("{error}; --sample N runs N of them")
        }
        error => error.into(),
    })?;
    if let Some(saved) = saved {
        saver.resuming(|| Ok(space.resume(saved)?))?;
    }
    let show = progress::sweeping(space.runs(), space.runs() + space.missing());
    let options = args.machine.options().with_cluster(cluster);
    let run = |space: &mut RuleSpace, watch: &mut dyn FnMut(&RuleSpace) -> _| {
        space.run_with(&options, watch).map_err(|error| match error {
            Error::TooLarge(cause) => Error::TooLarge(cause + "; --sample or --only gives fewer"),
            error => error,
        })
    };
    batch::run(space, saver, interrupt, show, run, |space, _, _| {
        let write = |target: &Target| {
            target.save(interrupt, StopAt::SecondSignal, |output| space.write_csv(output))
        };
        if space.missing() > 0 && target.is_atomic() && path.exists() {
            let named = path.extension().map_or(path.with_extension("csv"), |_| path.into());
            let partial = partial_name(&named);
            write(&Target::prepare(&partial)?)?;
            note_partial(path, &partial);
        } else {
            write(&target)?;
        }
        if target.is_standard_output() { Ok(()) } else { report::print(&summary(space)) }
    })
}

fn summary(space: &RuleSpace) -> String {
    let width = grouped(space.runs()).len();
    let line = |(name, count): (String, u64)| format!("{name:12}{:>width$}\n", grouped(count));
    let counts = space.counts().map(|(outcome, count)| (outcome.to_string(), count));
    [("runs".into(), space.runs())].into_iter().chain(counts).map(line).collect()
}

impl Args {
    /// What is not given is as it was for the checkpoint.
    fn plan(&self, saved: Option<&Plan>) -> Result<Plan> {
        let mut plan = saved.cloned().unwrap_or_else(|| Plan::new([], RuleRange::default()));
        let options = self.machine.options();
        let read = |path: &Path| self.read(path, &options);
        let universe = self.pattern.as_deref().map(read).transpose()?;
        plan.seed = self.seed.clone().unwrap_or(plan.seed);
        if let Some(universe) = &universe {
            plan.patterns = vec![universe.pattern()?];
        } else if let Some(soups) = self.soups {
            ensure!((1..=MOST_SOUPS).contains(&soups), "--soups must be from 1 to {MOST_SOUPS}");
            let (symmetry, seed) = (self.symmetry.unwrap_or_default(), &plan.seed);
            plan.patterns = (0..soups).map(|at| symmetry.soup(&format!("{seed}{at}"))).collect();
        }
        ensure!(
            !plan.patterns.is_empty(),
            "a pattern or --soups is needed, since the checkpoint does not exist yet"
        );
        plan.range = self.range.range(saved.map(|saved| &saved.range), universe.as_ref(), read)?;
        plan.sample = self.sample.or(plan.sample);
        plan.generations = self.generations.unwrap_or(plan.generations);
        plan.max_population = self.max_population.unwrap_or(plan.max_population);
        if !self.only.is_empty() {
            plan.only = self.only.clone();
        }
        Ok(plan)
    }

    fn read(&self, path: &Path, options: &Options) -> Result<Universe> {
        let read = |reader: &mut PatternReader, bytes| reader.read_universe(bytes, options);
        let (universe, _) = pattern::read(path, &self.rule, read)?;
        let check = || {
            ensure!(
                universe.rule().states() == 2,
                "its rule has more than two states; if it only adds marks, --rule with the plain \
                 rule takes them away"
            );
            ensure!(
                universe.rule().topology() == Topology::UNBOUNDED,
                "its rule has a board, and rulespace runs on the infinite plane; --rule :T0,0 takes \
                 the board away"
            );
            Ok(universe)
        };
        check().with_context(|| path.display().to_string())
    }
}
