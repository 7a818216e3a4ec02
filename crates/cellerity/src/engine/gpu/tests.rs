//! Every way of cutting a board, a lost device, and `auto`'s moves. They need an adapter, and fail
//! without one; Mesa's software driver will do.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fastrand::Rng;

use super::device::{self, Class, Device, Opener};
use super::engine::Gpu;
use super::layout::Layout;
use super::shader::RuleCode;
use super::tuning::Tuning;
use crate::base::{Count, EngineKind, Error, Result};
use crate::cells::{CellSource, Grid, Soup};
use crate::engine::{Engine, Fillable, Run, Selector};
use crate::jobs::Options;
use crate::rule::Rule;
use crate::simd::InstructionSet;

thread_local! {
    /// The device that this thread's test has made, which it may destroy.
    static OWN: RefCell<Option<Arc<Device>>> = const { RefCell::new(None) };
}

fn make_own() {
    OWN.set(Some(Arc::new(Device::new(&device::chosen().unwrap()).unwrap())));
}

fn own() -> Result<Arc<Device>> {
    Ok(OWN.with_borrow(Clone::clone).unwrap())
}

fn lose_own() {
    own().unwrap().handle.destroy();
}

fn soup_on(rule: &Rule, options: &Options) -> Selector {
    let area = rule.topology().area().unwrap();
    let soup = Soup::new(area.size().0 as u64, area.size().1 as u64).unwrap();
    Selector::from_soup(&soup, &area, rule, options).unwrap()
}

fn soup_after(rule: &Rule, generations: u64, kind: EngineKind) -> Selector {
    let mut engine = soup_on(rule, &Options::default().with_engine(kind));
    advance(&mut Count::default(), generations, |_| true, |run| engine.advance(run)).unwrap();
    engine
}

fn cells_after(rule: &Rule, generations: u64, kind: EngineKind) -> Grid {
    cells_of(soup_after(rule, generations, kind).cells(), rule)
}

fn gpu_with_soup(rule: &Rule, tuning: &str) -> Gpu {
    let mut gpu =
        Gpu::new(own, Arc::default(), rule, &Options::default().with_gpu_tuning(tuning)).unwrap();
    gpu.write(&rule.topology().corner(), &cells_after(rule, 0, EngineKind::Dense)).unwrap();
    gpu
}

fn cells_of(engine: &dyn CellSource, rule: &Rule) -> Grid {
    engine.pattern(None).unwrap().to_grid(&rule.topology().area().unwrap()).unwrap()
}

/// `watch` is given the generation at each report, and returns whether to go on.
fn advance(
    generation: &mut Count,
    steps: u64,
    mut watch: impl FnMut(u64) -> bool,
    work: impl FnOnce(&mut Run) -> Result<()>,
) -> Result<()> {
    let mut watch = |reached: &Count| match watch(reached.to_u64().unwrap()) {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    work(&mut Run::new(generation, steps.into(), &mut watch))
}

#[test]
fn slabs_strips_and_depths_give_the_reference_cells() {
    let rng = &mut Rng::with_seed(1);
    for tuning in [
        "depth=1,rows=1,work=10",
        "depth=3,rows=5,group=7,work=13",
        "depth=8,rows=9,work=17",
        "depth=32,group=256",
    ] {
        make_own();
        for rule in ["Life:T", "Life:P", "RPS:P", "B026/S13:T", "R2/T3/C3/NM:T"] {
            for _ in 0..6 {
                let width =
                    [rng.u64(1..10), rng.u64(1..500), 112 * rng.u64(1..4) + rng.u64(..3) - 1]
                        [rng.usize(..3)];
                let height = [rng.u64(1..5), rng.u64(1..150)][rng.usize(..2)];
                let rule: Rule = format!("{rule}{width},{height}").parse().unwrap();
                let (mut gpu, steps) = (gpu_with_soup(&rule, tuning), rng.u64(1..40));
                advance(&mut Count::default(), steps, |_| true, |run| gpu.advance(run)).unwrap();
                let found = (gpu.state_counts(), gpu.bounding_box());

                let reference = soup_after(&rule, steps, EngineKind::Reference);
                let expected = reference.cells();
                assert_eq!(
                    cells_of(&gpu, &rule),
                    cells_of(expected, &rule),
                    "{tuning}: {rule}, {steps}"
                );
                assert_eq!(found, (expected.state_counts(), expected.bounding_box()));
            }
        }
    }
}

#[test]
fn slabs_fit_their_buffers_and_a_row_that_cannot_is_refused() {
    let layout = |rule: &str| {
        let code = RuleCode::new(&rule.parse().unwrap()).unwrap();
        Layout::new(&code, Tuning::usual(Class::Discrete), 128 << 20)
    };
    for (rule, depth) in [("Life:T65536", 8), ("Life:P200000000,99", 3), ("Life:T900000000,1", 8)] {
        let layout = layout(rule).unwrap();
        assert_eq!(layout.depth, depth, "{rule}");
        for rows in (0..layout.slabs).map(|slab| layout.rows_of(slab).len()) {
            assert!(
                rows as u64 * layout.row_bytes() <= 128 << 20
                    && (rows >= depth || layout.slabs == 1)
            );
        }
    }
    assert!(layout("Life:T2000000000,9").unwrap_err().to_string().contains("too wide"));
}

#[test]
fn a_run_that_is_cancelled_between_slabs_is_whole() {
    make_own();
    let rule = "Life:T300,400".parse().unwrap();
    let (mut gpu, mut generation, mut reports) =
        (gpu_with_soup(&rule, "work=14"), Count::default(), Vec::new());
    let watch = |reached| {
        reports.push(reached);
        !reports.ends_with(&[8, 8, 8])
    };
    let outcome = advance(&mut generation, 100, watch, |run| gpu.advance(run));
    assert!(matches!(outcome, Err(Error::Cancelled)) && generation == 8);
    assert_eq!(cells_of(&gpu, &rule), cells_after(&rule, 8, EngineKind::Dense));
}

#[test]
fn a_device_that_is_lost_in_a_run_leaves_the_last_copy() {
    make_own();
    let rule = "B026/S13:T200,100".parse().unwrap();
    let (mut gpu, mut generation) = (gpu_with_soup(&rule, ""), Count::default());
    advance(&mut generation, 7, |_| true, |run| gpu.advance(run)).unwrap();
    let copied = cells_of(&gpu, &rule);
    let watch = |reached| {
        (reached > 400).then(lose_own);
        true
    };
    let error = advance(&mut generation, 900, watch, |run| gpu.advance(run)).unwrap_err();
    assert!(matches!(&error, Error::Device(cause) if cause.contains("was lost")), "{error}");
    assert_eq!((generation.to_u64(), cells_of(&gpu, &rule)), (Some(7), copied));

    make_own();
    advance(&mut generation, 10, |_| true, |run| gpu.advance(run)).unwrap();
    assert_eq!(cells_of(&gpu, &rule), cells_after(&rule, 17, EngineKind::Dense));
}

#[test]
fn a_device_that_is_lost_between_runs_loses_nothing() {
    for rule in ["B026/S13:T200,100", "R2/T3/C3/NM:P90,40"] {
        make_own();
        let rule = rule.parse().unwrap();
        let (mut gpu, mut generation) = (gpu_with_soup(&rule, ""), Count::default());
        for steps in [3, 20] {
            gpu.pattern(None).unwrap();
            advance(&mut generation, steps, |_| true, |run| gpu.advance(run)).unwrap();
        }
        lose_own();
        assert_eq!(cells_of(&gpu, &rule), cells_after(&rule, 23, EngineKind::Dense));
    }
}

/// Runs `auto` with a GPU that seems to cost nothing, and returns its log. `watch` is shown that.
fn offloaded(open: Opener, steps: u64, watch: impl Fn(&str)) -> String {
    let log = Arc::new(Mutex::new(String::new()));
    let lines = log.clone();
    // With wider vectors or more threads, the whole run could be over by its first report.
    let options = Options::default()
        .with_instruction_set(InstructionSet::Portable)
        .with_threads(1)
        .with_cycle_detection(false)
        .with_log(move |line| *lines.lock().unwrap() += &format!("{line}\n"));
    let rule: Rule = "B36/S23:T2048,2048".parse().unwrap();
    let (mut engine, mut generation) = (soup_on(&rule, &options), Count::default());
    engine.move_to_gpu_at_once(open);
    let watch = |_| {
        watch(&log.lock().unwrap());
        true
    };
    advance(&mut generation, steps, watch, |run| engine.advance(run)).unwrap();
    assert_eq!(generation, steps);
    assert!(cells_of(engine.cells(), &rule) == cells_after(&rule, steps, EngineKind::Dense));
    log.lock().unwrap().clone()
}

#[test]
fn auto_goes_on_on_the_processor_when_the_gpu_is_lost() {
    make_own();
    let watch = |log: &str| _ = log.contains("gpu from generation").then(lose_own);
    let log = offloaded(own, 3000, watch);
    assert!(
        log.contains("warning: back on the processor from generation") && log.contains("was lost"),
        "{log}"
    );
}

#[test]
fn auto_never_takes_software() {
    let is_software = super::adapters().unwrap()[0].is_software;
    let log = offloaded(device::open_real, 3000, |_| ());
    assert_eq!(log.contains("is only software"), is_software, "{log}");
    assert_eq!(log.contains("gpu from generation"), !is_software, "{log}");
}

#[test]
fn a_bad_tuning_is_named() {
    for (text, cause) in
        [("depth=0", "from 1 to 32"), ("rows", "from 1 to 4096"), ("x=1", "the settings are")]
    {
        let error = Tuning::usual(Class::Software).changed_by(text).unwrap_err().to_string();
        assert!(error.contains(text) && error.contains(cause), "{error}");
    }
}
