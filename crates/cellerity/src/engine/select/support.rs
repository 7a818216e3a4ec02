//! What each engine can run.

use EngineKind::{Auto, Dense, Gpu, HashLife, Reference, StreamLife, Tiles};
use Requirement::*;

use super::padded::padded_rule;
use crate::base::{EngineKind, Requirement, Result, Surface, Topology};
use crate::cells::rows::MAX_PLANES;
use crate::compile::kernel;
use crate::engine::{gpu, hashlife};
use crate::jobs::Options;
use crate::rule::{Rule, Stencil};
use crate::simd::Cpu;

/// What is required, and the message if it is not so.
type Row = &'static [(Requirement, &'static str)];

/// The table of support. Each row is checked from the left.
fn requirements(kind: EngineKind, is_on_cluster: bool) -> Row {
    const SPLIT: &str = "ranks share only a plane or a torus with two finite sides and no shift or twist, \
                         under a rule of range 1; {rule} runs in one process";
    const ODD_SIDES: &str =
        "{kind} runs a torus of triangles only if its sides are even; dense and tiles run {rule}";
    match kind {
        Auto | Dense if is_on_cluster => &[
            (
                BoundedBoard,
                "ranks share only a bounded plane or a torus, such as {rule}:T65536,65536; \
                 the infinite plane runs in one process",
            ),
            (PlainEdges, SPLIT),
            (RangeOne, SPLIT),
            (
                EvenSides,
                "ranks share a torus of triangles only if its sides are even; {rule} runs in one process",
            ),
            (FewStates, SPLIT),
        ],
        _ if is_on_cluster => {
            &[(OneProcess, "ranks share only a dense board; {kind} runs in one process")]
        }
        Auto | Reference | Dense | Tiles => &[],
        HashLife => &[
            (
                PowerOfTwoTorus,
                "hashlife runs only the infinite plane, and a torus with no shift whose sides are powers of two; \
                 dense and tiles run the board of {rule}",
            ),
            (EvenSides, ODD_SIDES),
            (
                HashableRange,
                "hashlife runs only ranges up to 8, or 4 if odd and even generations differ; dense and tiles run {rule}",
            ),
        ],
        StreamLife => &[
            (
                InfinitePlane,
                "streamlife runs only the infinite plane; auto chooses an engine for {rule}",
            ),
            (
                Life,
                "streamlife knows only the spaceships of B3/S23; auto chooses an engine for {rule}",
            ),
        ],
        Gpu => &[
            (
                BoundedBoard,
                "gpu runs only a bounded plane or a torus, such as {rule}:T4096,4096, and not \
                 the infinite plane",
            ),
            (
                PlainEdges,
                "gpu runs only a plane or a torus with two finite sides, and no shift or twist; \
                 dense and tiles run {rule}",
            ),
            (EvenSides, ODD_SIDES),
            (ShortRange, "gpu runs only ranges up to 16; dense and tiles run {rule}"),
            (FewStates, "gpu runs only 255 colours on a bounded plane; dense and tiles run {rule}"),
        ],
    }
}

fn is_met(requirement: Requirement, rule: &Rule, stencil: Stencil) -> bool {
    match requirement {
        Life => *rule == Rule::life(),
        RangeOne => stencil.is_nearby(),
        HashableRange => stencil.range() <= hashlife::most_range(stencil),
        // At that range, the margins for one generation take a quarter of a GPU's block.
        ShortRange => stencil.range() <= 16,
        EvenSides => stencil.period.fits(rule.topology()),
        FewStates => kernel::planes(rule) <= MAX_PLANES,
        InfinitePlane => rule.topology() == Topology::UNBOUNDED,
        PowerOfTwoTorus => {
            let Topology { sides, surface } = rule.topology();
            rule.topology() == Topology::UNBOUNDED
                || surface == Surface::Torus && sides.iter().all(|side| side.is_power_of_two())
        }
        BoundedBoard => rule.topology() != Topology::UNBOUNDED,
        PlainEdges => rule.topology().is_plain(),
        OneProcess => false,
        // These show only when the rule is looked up or compiled, or the cells are loaded.
        RunnableRule | SmallCircuit | SmallExtent | UniformBackground => true,
    }
}

/// Fails with [`Error::Unsupported`](crate::Error::Unsupported) if an engine cannot run a rule.
pub(crate) fn check(kind: EngineKind, rule: &Rule, options: &Options) -> Result<()> {
    let (stencil, cpu) = (rule.stencil()?, Cpu::new(options.instruction_set)?);
    if rule.needs_board() && rule.topology().area().is_none() {
        let rule = rule.clone().with_topology(Topology::UNBOUNDED);
        let cause = format!(
            "{rule} has no empty state, so it needs a bounded board, such as {rule}:T100,100"
        );
        return Err(BoundedBoard.unmet(kind, cause));
    } else if rule.cursor().is_some()
        && rule.topology().sides[0] == 0
        && !rule.require_line()?.lookup.is_still()
    {
        let rule = rule.clone().with_topology(Topology::UNBOUNDED);
        let cause = format!(
            "state 0 does not stay 0 under {rule}, so its diagram needs a ring, such as {rule}:T200,0"
        );
        return Err(BoundedBoard.unmet(kind, cause));
    } else if rule.needs_padding() && kind != Reference {
        if rule.states() == 256 {
            let cause = format!(
                "{kind} has no state to spare for {rule}, in which state 0 is not still; dense runs it"
            );
            return Err(FewStates.unmet(kind, cause));
        }
        return check(kind, &padded_rule(rule)?, options);
    } else if kind == Gpu && !cfg!(feature = "gpu") && !options.is_on_cluster() {
        return gpu::chosen_adapter().map(drop);
    }
    let mut row = requirements(kind, options.is_on_cluster()).iter();
    if let Some((requirement, cause)) = row.find(|entry| !is_met(entry.0, rule, stencil)) {
        let cause = cause.replace("{kind}", &kind.to_string()).replace("{rule}", &rule.to_string());
        return Err(requirement.unmet(kind, cause));
    }
    // A rule that is too large to compile is refused here, and not in the middle of a run.
    match kind {
        Gpu => gpu::gates(rule).map(drop),
        _ if kind != Reference && (rule.is_from_a_file() || rule.lookup().is_some()) => {
            kernel::stages(rule, cpu).map(drop)
        }
        _ => Ok(()),
    }
}

/// Whether dense and tiles have to be patches, since their own layouts cannot run the rule.
pub(super) fn needs_patches(kind: EngineKind, rule: &Rule) -> Result<bool> {
    let stencil = rule.stencil()?;
    let fits = [RangeOne, PlainEdges, EvenSides, FewStates]
        .into_iter()
        .all(|one| is_met(one, rule, stencil));
    Ok(!fits && matches!(kind, Auto | Dense | Tiles))
}
