//! Choosing a rule's kernel, and keeping what has been compiled for it.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use once_cell::race::OnceBox;

use super::life_like::LifeLikeKernel;
use super::nearby::{Order, circuit};
use super::rock_paper_scissors::RockPaperScissors;
use super::stages::Stages;
use super::{Conway, KernelJob, row};
use crate::base::{Result, Surface, Topology};
use crate::compile::circuit::Circuit;
use crate::compile::codegen::Program;
use crate::rule::family::local::MOORE;
use crate::rule::{Background, Family, LifeLike, Rule};
use crate::simd::{Cpu, InstructionSet};

/// The kernel for a rule of range 1 that is known only at run time.
#[derive(Clone)]
pub(crate) enum CompiledRule {
    Conway,
    LifeLike(LifeLikeKernel),
    RockPaperScissors,
    Programs(Arc<Programs>),
}

/// A circuit for each phase, wired to one engine's memory.
pub(crate) struct Programs {
    phases: Vec<Program>,
    /// The same for a row of so many cells at a time, where there is one.
    rows: [Option<(Program, usize)>; 2],
    /// Whether they read the parities of the cells.
    pub(crate) has_parities: bool,
    pub(crate) planes: usize,
    pub(crate) outside: u8,
}

/// Makes a program of a circuit whose cells have so many planes.
type Wirer = fn(&Circuit, usize, Cpu) -> Program;

impl Programs {
    fn new(stages: &Stages, rule: &Rule, cpu: Cpu, wire: Wirer) -> Self {
        let planes = planes(rule);
        let phases = stages.all.iter().map(|stage| wire(&stage.circuit, planes, cpu)).collect();
        let has_parities = stages.has_parities();
        Programs { phases, rows: [None, None], has_parities, planes, outside: outside(rule) as u8 }
    }

    /// The program for a step from a generation of this parity.
    #[inline]
    pub(crate) fn of(&self, phase: usize) -> &Program {
        &self.phases[phase & (self.phases.len() - 1)]
    }

    #[inline]
    pub(crate) fn for_rows(&self, phase: usize) -> Option<&(Program, usize)> {
        self.rows[phase & (self.phases.len() - 1)].as_ref()
    }
}

impl CompiledRule {
    /// `layout` is a name for what `wire` does.
    pub(crate) fn new(rule: &Rule, cpu: Cpu, layout: &'static str, wire: Wirer) -> Result<Self> {
        if let Some(fixed) = Self::fixed(rule)? {
            return Ok(fixed);
        }
        let stages = stages(rule, cpu)?;
        cached(rule, cpu, layout, || Ok(Programs::new(&stages, rule, cpu, wire)))
            .map(Self::Programs)
    }

    /// Counts so many cell updates under `rule`, and returns whether they would by now have repaid
    /// [`with_rows`](Self::with_rows).
    pub(crate) fn repays_rows(rule: &Rule, updates: u64) -> bool {
        /// Some tens of milliseconds.
        const ENOUGH: u64 = 1 << 31;
        let updates = updates.min(ENOUGH);
        cache(rule).updates.fetch_add(updates, Ordering::Relaxed) + updates >= ENOUGH
    }

    /// Programs that also step whole rows, if that is faster. Only one layout may ask for them.
    pub(crate) fn with_rows(rule: &Rule, cpu: Cpu, wire: Wirer) -> Result<Option<Self>> {
        if matches!(Self::fixed(rule)?, Some(Self::Conway)) || !Program::has_machine_code(cpu) {
            return Ok(None);
        }
        let (family, planes, stages) = (rule.family()?, planes(rule), stages(rule, cpu)?);
        let programs = cached(rule, cpu, "rows", || {
            let rows = [0, 1].map(|phase| {
                let gates = stages.all.get(phase)?.circuit.gates.len();
                let circuit = row::circuit(family, planes, phase, cpu.has_ternary(), gates)?;
                let program = Some(wire(&circuit, planes, cpu)).filter(Program::is_machine_code)?;
                Some((program, circuit.outputs.len() / planes))
            });
            let gains = rows.iter().any(Option::is_some);
            Ok(gains
                .then(|| Arc::new(Programs { rows, ..Programs::new(&stages, rule, cpu, wire) })))
        })?;
        Ok((*programs).clone().map(Self::Programs))
    }

    fn fixed(rule: &Rule) -> Result<Option<Self>> {
        let family = rule.family()?;
        let find = || match family {
            Family::Local(local) if (local.states, local.neighbours) == (2, MOORE) => {
                let counts = local.counts_of(|block| local.stored_lives(block, 0));
                match counts.filter(|_| local.background() != Background::Flashing)? {
                    LifeLike::CONWAY => Some(Self::Conway),
                    counts => Some(Self::LifeLike(LifeLikeKernel::new(counts))),
                }
            }
            Family::Cyclic(_) => (rule.clone().with_topology(Topology::UNBOUNDED)
                == Rule::rock_paper_scissors())
            .then_some(Self::RockPaperScissors),
            Family::Local(_)
            | Family::Totalistic(_)
            | Family::Margolus(_)
            | Family::Marked(_)
            | Family::Alternating(_)
            | Family::Lookup(_)
            | Family::Machine(_)
            | Family::File(_) => None,
        };
        Ok(cache(rule).fixed.get_or_init(|| Box::new(find())).clone())
    }

    pub(crate) fn run<J: KernelJob>(&self, job: J) -> J::Output {
        match self {
            Self::Conway => job.run(Conway),
            Self::LifeLike(kernel) => job.run(*kernel),
            Self::RockPaperScissors => job.run(RockPaperScissors),
            Self::Programs(programs) => job.run_programs(programs),
        }
    }
}

/// The state to put beyond a closed edge: one that has no effect on its neighbours. Where state 0
/// is a colour, that is a state that the rule lacks.
pub(crate) fn outside(rule: &Rule) -> usize {
    let is_closed = rule.topology().surface == Surface::Plane;
    if rule.is_cyclic() && is_closed { rule.states() } else { 0 }
}

/// The bits of a state, that outside one included.
pub(crate) fn planes(rule: &Rule) -> usize {
    rule.planes().max((outside(rule) + 1).next_power_of_two().ilog2() as usize)
}

/// Roughly the time of a step of a rule of range 1, over that of a step of Life.
pub(crate) fn relative_cost(rule: &Rule, cpu: Cpu) -> Result<f64> {
    const GATES_IN_THE_TIME_OF_LIFE: f64 = 24.0;
    if CompiledRule::fixed(rule)?.is_some() {
        return Ok(1.0);
    }
    Ok(1.0 + stages(rule, cpu)?.all[0].circuit.gates.len() as f64 / GATES_IN_THE_TIME_OF_LIFE)
}

pub(crate) fn stages(rule: &Rule, cpu: Cpu) -> Result<Arc<Stages>> {
    let family = rule.family()?;
    cached(rule, cpu, "stages", || Stages::new(family, planes(rule), cpu.has_ternary(), false))
}

/// The rule's stages with running totals where they help, for an engine that can take the rows in order.
pub(crate) fn running_stages(rule: &Rule, cpu: Cpu) -> Result<Arc<Stages>> {
    let family = rule.family()?;
    if family.stencil().is_nearby() || rule.is_cyclic() {
        return stages(rule, cpu);
    }
    cached(rule, cpu, "running", || Stages::new(family, planes(rule), cpu.has_ternary(), true))
}

/// One circuit for a rule of one phase, whatever its range.
pub(crate) fn one_circuit(rule: &Rule, cpu: Cpu) -> Result<Arc<Circuit>> {
    let family = rule.family()?;
    cached(rule, cpu, "one", || circuit(family, planes(rule), 0, cpu.has_ternary(), Order::Reading))
}

/// One circuit for each phase, whatever the range, for the solver, or for an engine that shares gates
/// between cells side by side.
#[cfg(any(feature = "gpu", feature = "sat"))]
pub(crate) fn whole_circuits(rule: &Rule) -> Result<Arc<Vec<Circuit>>> {
    let (family, planes) = (rule.family()?, planes(rule));
    let of_phase = |phase| circuit(family, planes, phase, true, Order::Columns);
    let any_cpu = Cpu::new(Some(InstructionSet::Portable))?;
    cached(rule, any_cpu, "whole", || (0..family.stencil().phases).map(of_phase).collect())
}

/// Engines are made again and again in a run, and compiling takes milliseconds.
///
/// There is no lock, which a `fork` could copy while it is held. Threads that come together each
/// compile, and the first to finish counts.
#[derive(Default)]
struct Cache {
    fixed: OnceBox<Option<CompiledRule>>,
    others: OnceBox<Entry>,
    updates: AtomicU64,
}

struct Entry {
    /// The name, the instruction set and the outside state.
    key: (&'static str, InstructionSet, usize),
    value: OnceBox<Arc<dyn Any + Send + Sync>>,
    next: OnceBox<Entry>,
}

fn cache(rule: &Rule) -> &Cache {
    rule.compiled(Cache::default)
}

/// What `make` gives, kept with the rule. A `name` is for one type.
pub(crate) fn cached<T: Any + Send + Sync>(
    rule: &Rule,
    cpu: Cpu,
    name: &'static str,
    make: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let key = (name, cpu.instruction_set(), outside(rule));
    let new_entry = || Box::new(Entry { key, value: OnceBox::new(), next: OnceBox::new() });
    let mut entry = cache(rule).others.get_or_init(new_entry);
    while entry.key != key {
        entry = entry.next.get_or_init(new_entry);
    }
    let value = entry.value.get_or_try_init(|| make().map(|made| Box::new(Arc::new(made) as _)))?;
    Ok(value.clone().downcast().expect("a name is used for one type"))
}
