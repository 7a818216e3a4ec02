//! A rule space as JSON and as CSV. docs/rule-space.md describes the keys and the columns.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{BufWriter, Read, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::outcome::{Outcome, Record, Verdict};
use super::plan::{Plan, cells_of};
use super::{RuleRange, RuleSpace};
use crate::base::{Result, ensure};
use crate::cells::Pattern;
use crate::format::json;
use crate::rule::Rule;

json::header!("cellerity-rulespace", 1);

/// `Records` are held when they are read, and made one at a time when they are written.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "the results of a rule space")]
struct Stored<Records> {
    format: FormatName,
    version: Version,
    plan: StoredPlan,
    done: Vec<Runs>,
    counts: BTreeMap<Outcome, u64>,
    records: Records,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredPlan {
    family: RuleFamily,
    min_rule: String,
    max_rule: String,
    sample: Option<u64>,
    seed: String,
    generations: u64,
    max_population: u64,
    #[serde(serialize_with = "json::on_one_line")]
    only: Vec<Outcome>,
    patterns: Vec<Cells>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum RuleFamily {
    LifeLike,
    Isotropic,
}

#[derive(Serialize, Deserialize)]
struct Cells(#[serde(serialize_with = "json::on_one_line")] Vec<[i64; 2]>);

#[derive(Serialize, Deserialize)]
struct Runs {
    first: u64,
    runs: u64,
    /// Records have only their runs' numbers, so this shows whether those still mean the same rules.
    first_rule: String,
}

/// The number of a run, and then the fields of its [`Verdict`].
type Fields = (u64, Outcome, u64, Option<u64>, Option<[i64; 2]>, Option<bool>, Option<u64>);

#[derive(Serialize)]
struct Line(#[serde(serialize_with = "json::on_one_line")] Fields);

struct Lines<'a>(&'a [(u64, Verdict)]);

impl Serialize for Lines<'_> {
    fn serialize<S: Serializer>(&self, output: S) -> std::result::Result<S::Ok, S::Error> {
        output.collect_seq(self.0.iter().map(|&(number, verdict)| {
            let Verdict { outcome, generation, period, displacement, is_alone, population } =
                verdict;
            Line((number, outcome, generation, period, displacement, is_alone, population))
        }))
    }
}

impl StoredPlan {
    pub(super) fn of(plan: &Plan) -> Self {
        let cells = |pattern| Cells(cells_of(pattern).iter().map(|cell| cell.place()).collect());
        let is_life_like = plan.range.is_life_like();
        StoredPlan {
            family: if is_life_like { RuleFamily::LifeLike } else { RuleFamily::Isotropic },
            min_rule: plan.range.min().to_string(),
            max_rule: plan.range.max().to_string(),
            sample: plan.sample,
            seed: plan.seed.clone(),
            generations: plan.generations,
            max_population: plan.max_population,
            only: plan.only.clone(),
            patterns: plan.patterns.iter().map(cells).collect(),
        }
    }

    /// The plan has yet to be checked.
    pub(super) fn into_plan(self) -> Result<Plan> {
        let StoredPlan { sample, seed, generations, max_population, only, .. } = self;
        let [min, max]: [Rule; 2] = [self.min_rule.parse()?, self.max_rule.parse()?];
        let range = match self.family {
            RuleFamily::LifeLike => RuleRange::life_like(&min, &max)?,
            RuleFamily::Isotropic => RuleRange::isotropic(&min, &max)?,
        };
        let pattern = |cells: Cells| {
            Pattern::from_live_cells(cells.0.into_iter().map(Into::<(i64, i64)>::into))
        };
        let patterns = self.patterns.into_iter().map(pattern).collect::<Result<_>>()?;
        Ok(Plan { patterns, range, sample, seed, generations, max_population, only })
    }
}

impl RuleSpace {
    /// Writes JSON that [`read`](Self::read) takes back whole. Use a
    /// [`Destination`](crate::Destination) to replace a file safely.
    pub fn write(&self, output: impl Write) -> Result<()> {
        let done = self.done.iter().map(|Range { start, end }| Runs {
            first: start,
            runs: end - start,
            first_rule: self.numbering.run(start).0.to_string(),
        });
        let stored = Stored {
            format: FormatName,
            version: Version::LATEST,
            plan: StoredPlan::of(&self.plan),
            done: done.collect(),
            counts: self.counts().collect(),
            records: Lines(&self.results.verdicts),
        };
        json::write(&stored, output)
    }

    /// Reads what [`write`](Self::write) wrote, gzipped or not.
    pub fn read(input: impl Read) -> Result<Self> {
        let stored: Stored<Vec<Fields>> = json::read(input, "rule space")?;
        let mut space = RuleSpace::new(&stored.plan.into_plan()?)?;
        for Runs { first, runs, first_rule } in stored.done {
            let numbers = first..first.saturating_add(runs);
            ensure!(numbers.end <= space.numbering.runs, "\"done\" has runs that the plan lacks");
            ensure!(space.done.first_in(numbers.clone()).is_none(), "\"done\" has a run twice");
            let (rule, _) = space.numbering.run(first);
            ensure!(
                rule.to_string() == first_rule,
                "\"plan\" has been changed, since it gives run {first} another rule than \"done\" does"
            );
            space.done.insert(numbers);
        }
        let total: u128 = stored.counts.values().map(|&count| u128::from(count)).sum();
        let runs = space.runs();
        ensure!(total == runs.into(), "\"counts\" add up to {total}, but \"done\" lists {runs}");

        let (verdicts, mut listed) = (&mut space.results.verdicts, [0; Outcome::COUNT]);
        verdicts.reserve_exact(stored.records.len());
        for fields in stored.records {
            let (number, outcome, generation, period, displacement, is_alone, population) = fields;
            let verdict =
                Verdict { outcome, generation, period, displacement, is_alone, population };
            let is_done = space.done.first_in(number..number.saturating_add(1)).is_some();
            ensure!(is_done, "run {number} is in \"records\", but not in \"done\"");
            let is_next = verdicts.last().is_none_or(|last| last.0 < number);
            ensure!(is_next, "run {number} is out of order in \"records\"");
            let is_possible = verdict.is_possible(space.plan.generations);
            ensure!(is_possible, "the record of run {number} does not fit its outcome, {outcome}");
            verdicts.push((number, verdict));
            listed[outcome as usize] += 1;
        }
        for (outcome, listed) in Outcome::all().zip(listed) {
            let count = stored.counts.get(&outcome).copied().unwrap_or(0);
            let due = if space.plan.only.contains(&outcome) { count } else { 0 };
            ensure!(listed == due, "\"records\" has {listed} of the outcome {outcome}, not {due}");
            space.results.counts[outcome as usize] = count;
        }
        Ok(space)
    }

    /// Writes the [`rows`](Self::rows) under a line of headings. What does not apply is left empty.
    pub fn write_csv(&self, output: impl Write) -> Result<()> {
        let mut output = BufWriter::new(output);
        writeln!(output, "rule,pattern,outcome,generation,period,dx,dy,alone,population")?;
        for record in self.rows() {
            let Record { rule, pattern, outcome, generation, displacement, .. } = record;
            let [dx, dy] = [0, 1].map(|axis| OrEmpty(displacement.map(|shift| shift[axis])));
            let [period, population] = [record.period, record.population].map(OrEmpty);
            let alone = OrEmpty(record.is_alone);
            writeln!(
                output,
                "{rule},{pattern},{outcome},{generation},{period},{dx},{dy},{alone},{population}"
            )?;
        }
        Ok(output.flush()?)
    }
}

struct OrEmpty<T>(Option<T>);

impl<T: Display> Display for OrEmpty<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|value| value.fmt(formatter))
    }
}
