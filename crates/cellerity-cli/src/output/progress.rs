//! The progress bar. It shows only on a terminal, and only once there has been a wait.

use std::io::{self, IsTerminal};
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use cellerity::find::Finder;
use cellerity::{Count, Rule, Topology, Universe};
use cellerity_player::text::grouped;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that is created when it is first due, and erased when dropped.
struct LazyBar {
    template: &'static str,
    length: u64,
    next_draw: Instant,
    bar: Option<ProgressBar>,
}

impl LazyBar {
    fn new(template: &'static str, length: u64) -> Self {
        const FIRST_WAIT: Duration = Duration::from_millis(300);
        LazyBar { template, length, next_draw: Instant::now() + FIRST_WAIT, bar: None }
    }

    fn if_due(&mut self) -> Option<&ProgressBar> {
        const BETWEEN_DRAWS: Duration = Duration::from_millis(100);
        let now = Instant::now();
        if now < self.next_draw {
            return None;
        }
        self.next_draw = now + BETWEEN_DRAWS;
        Some(self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(self.template).expect("the template is valid");
            ProgressBar::new(self.length).with_style(style).with_finish(ProgressFinish::AndClear)
        }))
    }
}

pub(crate) struct Progress {
    bar: LazyBar,
    start: Count,
    is_shown: bool,
}

impl Progress {
    /// `prints_rows` says that the run writes to standard output as it goes.
    pub(crate) fn new(universe: &Universe, last: &Count, prints_rows: bool) -> Self {
        Self::between(universe.rule(), universe.generation(), last, prints_rows)
    }

    pub(crate) fn between(rule: &Rule, first: &Count, last: &Count, prints_rows: bool) -> Self {
        let steps = last.checked_sub(first).unwrap_or_default();
        // A longer run ends in ever longer leaps or not at all, so a share done would mean nothing.
        const LONGEST_FORECAST: u64 = 1_000_000_000_000;
        let bar = match steps.to_u64().filter(|&steps| steps < LONGEST_FORECAST) {
            None => LazyBar::new("{spinner} generation {msg}  {elapsed} so far", u64::MAX),
            // A pattern that grows gets slower, so its time left cannot be told.
            Some(steps) if rule.topology() == Topology::UNBOUNDED => {
                LazyBar::new("{bar:24} {percent:>2}%  generation {msg}  {elapsed} so far", steps)
            }
            Some(steps) => {
                LazyBar::new("{bar:24} {percent:>2}%  generation {msg}  {eta} left", steps)
            }
        };
        // Rows on the same terminal show the progress themselves, and the bar would garble them.
        let is_shown = !(prints_rows && io::stdout().is_terminal());
        Progress { bar, start: first.clone(), is_shown }
    }

    /// Erases the bar until the next report.
    pub(crate) fn hide(&mut self) {
        self.bar.bar = None;
    }

    pub(crate) fn reached(&mut self, generation: &Count) {
        if self.is_shown
            && let Some(bar) = self.bar.if_due()
        {
            let taken = generation.checked_sub(&self.start).and_then(|taken| taken.to_u64());
            bar.set_position(taken.unwrap_or(u64::MAX));
            bar.set_message(grouped(generation));
        }
    }
}

/// A spinner for a run that ends when it has an answer.
pub(crate) fn analysing() -> impl FnMut(u64) -> ControlFlow<()> {
    let mut bar = LazyBar::new("{spinner} generation {human_pos}  {elapsed} so far", u64::MAX);
    move |generation| {
        bar.if_due().inspect(|bar| bar.set_position(generation));
        ControlFlow::Continue(())
    }
}

/// A spinner for work that cannot tell how far it has got.
pub(crate) fn waiting() -> impl FnMut() -> ControlFlow<()> {
    let mut bar = LazyBar::new("{spinner} {elapsed} so far", u64::MAX);
    move || {
        bar.if_due().inspect(|bar| bar.tick());
        ControlFlow::Continue(())
    }
}

/// It is told how many collisions are done, and how many there are, which is 0 until they have been listed.
pub(crate) fn colliding() -> impl FnMut(u64, u64) {
    let template = "{bar:20} {percent:>2}%  {human_pos} of {human_len} collisions  {msg}";
    let (mut listing, mut running) = (Some(waiting()), None);
    move |done, total| match &mut listing {
        Some(show) if total == 0 => _ = show(),
        _ => {
            listing = None;
            running.get_or_insert_with(|| of_jobs(template, done..total, |_| String::new()))(done);
        }
    }
}

/// A spinner that is shown the search for a pattern.
pub(crate) fn finding() -> impl FnMut(&Finder) {
    let mut bar = LazyBar::new("{spinner} {elapsed}  {wide_msg}", u64::MAX);
    move |finder| {
        let Some(bar) = bar.if_due() else { return };
        let [steps, branches] = [finder.steps(), finder.branches()].map(grouped);
        let best = match finder.finds().next().and_then(Result::ok) {
            Some(first) => {
                let (finds, cells) =
                    (grouped(finder.finds().len() as u64), first.pattern.population());
                format!("  {finds} found, the smallest with {cells} cells")
            }
            None => {
                let area =
                    finder.partial().and_then(|partial| partial.ok()?.pattern.bounding_box());
                area.map_or(String::new(), |it| {
                    format!("  best partial {} x {}", it.width, it.height)
                })
            }
        };
        bar.set_message(format!("{steps} steps  {branches} open{best}"));
    }
}

/// A bar that is told the share of a picture that is done.
pub(crate) fn drawing() -> impl FnMut(f64) {
    const PARTS: u64 = 1000;
    let mut bar = LazyBar::new("{bar:24} {percent:>2}%  drawing  {elapsed} so far", PARTS);
    move |done| _ = bar.if_due().inspect(|bar| bar.set_position((done * PARTS as f64) as u64))
}

/// A bar that is told how many of `soups` are done, of which `before` were at the start.
pub(crate) fn searching(before: u64, soups: u64) -> impl FnMut(u64) {
    let template = "{bar:20} {percent:>2}%  {human_pos} soups  {msg}";
    of_jobs(template, before..soups, |rate| soups_a_second(rate) + "  ")
}

/// A bar that is told how many `runs` of a sweep or a rule space are done, of which `before` were at the start.
pub(crate) fn sweeping(before: u64, runs: u64) -> impl FnMut(u64) {
    let template =
        "{bar:20} {percent:>2}%  {human_pos} of {human_len} runs  {elapsed} so far  {msg}";
    of_jobs(template, before..runs, |_| String::new())
}

fn of_jobs(template: &'static str, jobs: Range<u64>, pace: fn(f64) -> String) -> impl FnMut(u64) {
    let (mut bar, start) = (LazyBar::new(template, jobs.end), Instant::now());
    move |done| {
        let Some(bar) = bar.if_due() else { return };
        bar.set_position(done);
        let rate = (done - jobs.start) as f64 / start.elapsed().as_secs_f64();
        if let Ok(left) = Duration::try_from_secs_f64((jobs.end - done) as f64 / rate) {
            bar.set_message(format!("{}{:#} left", pace(rate), HumanDuration(left)));
        }
    }
}

/// A bar that is told the time that a lattice has reached, on its way to `end`.
pub(crate) fn running_lattice(end: f64) -> impl FnMut(f64) {
    const PARTS: u64 = 1_000_000;
    let mut bar = LazyBar::new("{bar:24} {percent:>2}%  time {msg}  {eta} left", PARTS);
    move |time| {
        let Some(bar) = bar.if_due() else { return };
        bar.set_position((time / end * PARTS as f64) as u64);
        bar.set_message(grouped(time as u64));
    }
}

pub(crate) fn soups_a_second(rate: f64) -> String {
    let number = if rate < 100.0 { format!("{rate:.1}") } else { grouped(rate as u64) };
    format!("{number} a second")
}

/// A bar that is told how many bytes have been written.
pub(crate) fn saving() -> impl FnMut(u64) {
    let mut bar = LazyBar::new("{spinner} saving: {bytes}", u64::MAX);
    move |bytes| _ = bar.if_due().inspect(|bar| bar.set_position(bytes))
}
