//! A sweep's results as text and as CSV.

use anyhow::Result;
use cellerity::ecology::{Estimate, Measure, Point, Sweep};
use cellerity_player::text::{exact, grouped, on_one_line, rates, to_digits};

use crate::output::report;

/// One for each measure, or else one of the extinctions.
pub(super) fn tables(sweep: &Sweep) -> String {
    match &sweep.plan().measures[..] {
        [] => table(sweep, extinctions),
        measures => {
            let of = |&measure: &Measure| table(sweep, |point| estimates(point, measure));
            measures.iter().map(of).collect::<Vec<_>>().join("\n")
        }
    }
}

/// A heading, and the text under it.
type Cell = (String, String);

fn table(sweep: &Sweep, results: impl Fn(&Point) -> Vec<Cell>) -> String {
    let rows: Vec<_> =
        sweep.points().iter().map(|point| [settings(point), results(point)].concat()).collect();
    let header: Vec<_> = rows[0].iter().map(|(heading, _)| heading.clone()).collect();
    let rows = rows.into_iter().map(|row| row.into_iter().map(|(_, text)| text).collect());
    report::table(&[header].into_iter().chain(rows).collect::<Vec<_>>())
}

fn settings(point: &Point) -> Vec<Cell> {
    let brief =
        |list: &[f64]| rates(&list.iter().map(|&rate| to_digits(rate, 6)).collect::<Vec<_>>());
    let movement = [("mobility", point.mobility()), ("exchange", point.exchange())];
    let movement = movement
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| (name.into(), brief(list)));
    let varied = point.varied().iter().map(|(name, value)| (name.clone(), exact(*value)));
    [("size".into(), point.size().to_string())].into_iter().chain(movement).chain(varied).collect()
}

fn extinctions(point: &Point) -> Vec<Cell> {
    let counts = [("runs", point.runs()), ("extinct", point.extinctions())]
        .map(|(name, count)| (name.into(), grouped(count)));
    let digits = digits_of_a_share(point.runs());
    [
        counts,
        with_interval(
            "probability",
            point.extinction_probability(),
            Some(point.interval()),
            |share| format!("{share:.digits$}"),
        ),
    ]
    .concat()
}

fn estimates(point: &Point, measure: Measure) -> Vec<Cell> {
    let mut cells = Vec::new();
    for Estimate { name, value, interval, runs, .. } in point.estimates_of(measure) {
        if cells.is_empty() {
            let of_all = if measure.can_be_missing() {
                format!(" of {}", grouped(point.runs()))
            } else {
                String::new()
            };
            cells.push(("runs".into(), grouped(runs) + &of_all));
        }
        let digits = digits_of_a_share(runs);
        cells.extend(with_interval(&name, value, interval, |number| match measure {
            Measure::Survival => format!("{number:.digits$}"),
            _ => exact(to_digits(number, 4)),
        }));
    }
    cells
}

/// Enough to tell one run from none.
fn digits_of_a_share(runs: u64) -> usize {
    (runs.max(1000) - 1).ilog10() as usize + 1
}

fn with_interval(
    name: &str,
    value: Option<f64>,
    interval: Option<[f64; 2]>,
    text: impl Fn(f64) -> String,
) -> [Cell; 2] {
    let interval = interval.map_or("-".into(), |ends| ends.map(&text).join(" to "));
    [(name.into(), value.map_or("-".into(), text)), ("95% interval".into(), interval)]
}

/// Each row is whole, so that the rows of several sweeps can be put together.
pub(super) fn csv(sweep: &Sweep) -> Result<String> {
    let (record, is_cyclic) =
        (on_one_line(&sweep.record()), sweep.plan().model.reactions.is_none());
    let mut columns: Vec<(String, Vec<String>)> = Vec::new();
    let mut add = |name: &str, applies: bool, text: &dyn Fn(&Point) -> String| {
        columns.extend(applies.then(|| (name.into(), sweep.points().iter().map(text).collect())));
    };
    add("size", true, &|point| point.size().to_string());
    add("mobility", is_cyclic, &|point| rates(point.mobility()));
    add("runs", true, &|point| point.runs().to_string());
    add("extinctions", true, &|point| point.extinctions().to_string());
    add("extinction_probability", true, &|point| {
        point.extinction_probability().map(exact).unwrap_or_default()
    });
    add("interval_low", true, &|point| exact(point.interval()[0]));
    add("interval_high", true, &|point| exact(point.interval()[1]));
    add("selection", is_cyclic, &|point| rates(&point.model().selection));
    add("reproduction", is_cyclic, &|point| rates(&point.model().reproduction));
    add("exchange", is_cyclic, &|point| rates(point.exchange()));
    add("time", true, &|point| exact(point.time()));
    add("steps_per_time", is_cyclic, &|point| exact(point.steps_per_time()));
    add("seed", true, &|_| sweep.plan().seed.to_string());
    add("first_seed", true, &|point| point.first_seed().to_string());
    let parameters = sweep.parameter_columns().into_iter();
    columns.splice(
        1..1,
        parameters.map(|(name, values)| (name, values.into_iter().map(exact).collect())),
    );
    let texts = |values: Vec<Option<f64>>| {
        values.into_iter().map(|value| value.map(exact).unwrap_or_default()).collect()
    };
    columns
        .extend(sweep.estimate_columns().into_iter().map(|(name, values)| (name, texts(values))));

    let header: Vec<_> =
        columns.iter().map(|(name, _)| name.clone()).chain(["record".into()]).collect();
    let row = |index: usize| {
        columns.iter().map(|(_, texts)| texts[index].clone()).chain([record.clone()]).collect()
    };
    report::csv([header].into_iter().chain((0..sweep.points().len()).map(row)))
}
