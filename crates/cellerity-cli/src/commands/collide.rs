//! `cellerity collide`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cellerity::{Collision, Collisions, Error, PatternReader, Rule};
use cellerity_player::text::{grouped, objects_in_words};
use serde_json::{Map, Value};

use crate::args;
use crate::args::analysis::{LimitArgs, parse_number};
use crate::args::engine::MachineArgs;
use crate::args::rule::RuleArg;
use crate::commands::census;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::listing::{ListArgs, Listing};
use crate::output::summary::Summary;
use crate::output::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity collide glider glider
  cellerity collide glider block --json
  cellerity collide glider glider --makes pond --clean
  cellerity collide glider glider glider --makes pentadecathlon
  cellerity collide lwss beehive glider --within 10 --csv --all";

/// Try every different way in which two or three objects can meet, and count what each leaves
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
#[command(mut_arg("rule", |rule| rule.help("A rule with two states and a range of 1 [default: that of the first object that has one, or B3/S23]")))]
#[command(mut_arg("max_population", |limit| limit.help("Give up on a pattern with more cells than this [default: 100000]")))]
pub(crate) struct Args {
    /// A still life, an oscillator or a spaceship: a name, an apgcode, a file or RLE
    first: PathBuf,

    /// Another, or the same
    second: PathBuf,

    /// A third, such as glider
    third: Option<PathBuf>,

    /// The last of three objects arrives at most so many generations after the others have met
    #[arg(long, value_name = "N", default_value = "20", requires = "third", value_parser = parse_number, allow_negative_numbers = true)]
    within: u64,

    /// Keep only the collisions that leave this object. Give it again to ask for more
    #[arg(long, value_name = "OBJECT")]
    makes: Vec<PathBuf>,

    /// Keep only those that leave nothing but what --makes names, or without that, nothing at all
    #[arg(long)]
    clean: bool,

    #[command(flatten)]
    rule: RuleArg,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let mut collisions = args.collisions()?;
    let mut wanted = Vec::new();
    for object in &args.makes {
        let (name, rule) = (object.display(), collisions.rule());
        let objects = collisions.objects_of(&args::object::read(object, rule)?);
        let objects = objects.with_context(|| format!("--makes {name}"))?;
        if objects.iter().map(|object| object.1).sum::<u64>() > 1 {
            let parts = objects_in_words(&objects, rule);
            message::print(
                "note",
                format_args!("a census counts {name} as {parts}, so these may lie anywhere"),
            );
        }
        wanted.extend(objects);
    }
    let outcome = interrupt.deferred(StopAt::FirstSignal, || {
        let mut show = progress::colliding();
        collisions.run_with(&args.machine.options(), |so_far| {
            show(so_far.tried(), so_far.total());
            interrupt.flow()
        })
    });
    if outcome.is_ok() || collisions.tried() > 0 {
        print(&collisions, &wanted, args)?;
    }
    let [tried, total] = [collisions.tried(), collisions.total()].map(grouped);
    match outcome {
        Err(Error::Cancelled) if collisions.total() == 0 => {
            bail!("stopped while listing the collisions")
        }
        Err(error @ Error::OutOfMemory { .. })
            if collisions.total() == 0 && args.third.is_some() =>
        {
            bail!("{error}; a smaller --within gives fewer collisions")
        }
        Err(Error::Cancelled) => bail!("stopped after {tried} of {total} collisions"),
        outcome => Ok(outcome?),
    }
}

impl Args {
    fn collisions(&self) -> Result<Collisions> {
        let first = args::pattern::read(&self.first, &self.rule, PatternReader::read)?.0;
        let read = |object: &PathBuf| {
            // An apgcode, or cells with no header, can be of the first one's rule without saying so.
            match first.rule == Rule::life() && !self.rule.is_given() {
                true => Ok(args::pattern::read(object, &self.rule, PatternReader::read)?.0),
                false => args::object::read(object, &first.rule),
            }
        };
        let two = Collisions::new(&first, &read(&self.second)?, &self.limits.limits())?;
        self.third
            .iter()
            .try_fold(two, |two, third| Ok(two.with_third(&read(third)?, self.within)?))
    }
}

fn print(collisions: &Collisions, wanted: &[(String, u64)], args: &Args) -> Result<()> {
    let (rule, list) = (collisions.rule(), &args.list);
    let kept = || collisions.iter().filter(|collision| collision.makes(wanted, args.clean));
    let count = kept().count() as u64;
    let cut_off =
        collisions.iter().filter(|collision| collision.cut_off().is_some()).count() as u64;
    let mut summary = Summary::default();
    summary.add("rule", rule.to_string(), "rule", rule.to_string());
    summary.add("collisions", grouped(collisions.tried()), "tried", collisions.tried());
    let if_any = |is_shown: bool, count| if is_shown { grouped(count) } else { String::new() };
    summary.add("cut off", if_any(cut_off > 0, cut_off), "cut_off", cut_off);
    summary.add("kept", if_any(args.clean || !wanted.is_empty(), count), "count", count);
    if list.style.json {
        let codes: BTreeSet<_> =
            kept().flat_map(|collision| collision.objects()).map(|(code, _)| code).collect();
        let objects: Vec<_> = codes.into_iter().map(|code| (code.clone(), ())).collect();
        summary.add("", String::new(), "names", census::names(&objects, rule));
    }
    let row = |collision: Collision| {
        let objects = collision.objects();
        let leaves: Value = match list.style.json {
            true => objects
                .iter()
                .map(|(code, n)| (code.clone(), (*n).into()))
                .collect::<Map<_, _>>()
                .into(),
            _ if collision.cut_off().is_some() => Value::Null,
            _ => objects_in_words(objects, rule).into(),
        };
        let cut_off = collision.cut_off().map(|limit| limit.to_string());
        let rle = list.rle(&collision.cells()?, rule);
        Ok(vec![collision.number().into(), leaves, cut_off.into(), rle])
    };
    list.print(Listing {
        summary,
        preface: String::new(),
        name: "collisions",
        count: count.into(),
        columns: &["number", "objects", "cut_off", "rle"],
        rows: kept().map(row),
    })
}
