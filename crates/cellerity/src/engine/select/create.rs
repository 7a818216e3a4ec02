//! The first engine of a job.

use super::padded::Padded;
use super::support::{check, needs_patches};
use super::survey::Survey;
use super::{Holder, Intake, Selector};
use crate::base::{EngineKind, Rect, Result, Topology, Watch};
use crate::cells::{Grid, Pattern, Soup, for_each_strip};
#[cfg(feature = "jobs")]
use crate::engine::cluster::ClusterEngine;
use crate::engine::dense::{self, Dense};
use crate::engine::hashlife::HashLife;
use crate::engine::loader::Loader;
use crate::engine::patches::Patches;
use crate::engine::reference::Reference;
use crate::engine::tiles::Tiles;
use crate::engine::{Fillable, gpu};
use crate::jobs::Options;
#[cfg(feature = "jobs")]
use crate::jobs::parts::Contents;
use crate::platform::memory;
use crate::rule::Rule;

impl Selector {
    /// The cells must be on the rule's board.
    pub(crate) fn from_pattern(pattern: &Pattern, rule: &Rule, options: &Options) -> Result<Self> {
        check(options.engine, rule, options)?;
        if rule.needs_padding() && options.engine != EngineKind::Reference {
            let (kind, padded) = Padded::new(pattern, rule, options)?;
            let holder = Holder::Other(Box::new(padded));
            // The choice of engine is made inside it.
            return Ok(Selector { is_idle: false, ..Self::idle(kind, holder, rule, options) });
        } else if needs_patches(options.engine, rule)? {
            let (kind, patches) = create_patches(pattern, rule, options)?;
            return Ok(Self::new(kind, Holder::Other(Box::new(patches)), rule, options));
        }
        let (kind, holder) = match first_kind(options) {
            // The choice waits for the first run, when its length is known.
            EngineKind::Auto if rule.topology() == Topology::UNBOUNDED => {
                (EngineKind::HashLife, Holder::Parked(pattern.clone()))
            }
            EngineKind::Auto => (EngineKind::Tiles, Holder::Parked(pattern.clone())),
            kind => (kind, create(kind, pattern, rule, options)?),
        };
        Ok(Self::new(kind, holder, rule, options))
    }

    /// `area` is where the soup lies.
    pub(crate) fn from_soup(
        soup: &Soup,
        area: &Rect,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        #[cfg(feature = "jobs")]
        if let Some(cluster) = Self::on_cluster(rule, options, |empty| empty.with_soup(soup)) {
            return cluster;
        }
        let mut intake = Intake::new(area.clone(), rule, options)?;
        // Even a thin soup is made cell by cell, so one that is absurd is not begun.
        let cells = soup.width as u128 * soup.height as u128;
        memory::check(cells * rule.planes() as u128 / 8, options.memory)?;
        for_each_strip(area, |corner, window| {
            soup.fill(rule.soup_states()?, corner.offset_from(&area.corner()).1 as usize, window);
            intake.write(corner, window)
        })?;
        intake.finish()
    }

    #[cfg(feature = "jobs")]
    pub(crate) fn from_parts(contents: &Contents, rule: &Rule, options: &Options) -> Result<Self> {
        if let Some(cluster) = Self::on_cluster(rule, options, |empty| empty.with_parts(contents)) {
            return cluster;
        }
        let area = rule.topology().area().expect("parts hold a bounded board");
        let mut intake = Intake::new(area.clone(), rule, options)?;
        for strip in contents.open(0..area.size().1) {
            let (top, strip) = strip?;
            intake.write(&area.corner().moved(0, top as i64), &strip)?;
        }
        intake.finish()
    }

    /// If there is a cluster, `fill` has each rank make its own rows, so that none pass through rank 0.
    #[cfg(feature = "jobs")]
    fn on_cluster(
        rule: &Rule,
        options: &Options,
        fill: impl FnOnce(ClusterEngine) -> Result<ClusterEngine>,
    ) -> Option<Result<Self>> {
        options.connection.as_ref().filter(|_| !rule.needs_padding()).map(|connection| {
            check(options.engine, rule, options)?;
            let engine = fill(ClusterEngine::new(connection, rule, options)?)?;
            Ok(Self::new(EngineKind::Dense, Holder::Other(Box::new(engine)), rule, options))
        })
    }
}

/// On a cluster, `auto` has no choice.
pub(super) fn first_kind(options: &Options) -> EngineKind {
    if options.is_on_cluster() { EngineKind::Dense } else { options.engine }
}

pub(super) fn create(
    kind: EngineKind,
    pattern: &Pattern,
    rule: &Rule,
    options: &Options,
) -> Result<Holder> {
    Ok(match kind {
        _ if needs_patches(kind, rule)? => {
            Holder::Other(Box::new(Patches::new(kind, pattern, rule, options)?))
        }
        EngineKind::Tiles => Holder::Other(Box::new(Tiles::new(pattern, rule, options)?)),
        EngineKind::HashLife | EngineKind::StreamLife => {
            let survey =
                (kind == EngineKind::StreamLife).then(|| Survey::of(pattern, rule, 0, options));
            let streams = survey.transpose()?.map(|survey| survey.busiest_axis);
            Holder::HashLife(Box::new(HashLife::new(pattern, rule, options, streams)?))
        }
        EngineKind::Auto | EngineKind::Dense | EngineKind::Reference | EngineKind::Gpu => {
            let area = pattern.bounding_box().unwrap_or_default();
            // A board takes no memory until it is written to.
            let engine = create_empty(kind, rule, &area, options)?;
            memory::check_cap(engine.bytes() + pattern.tree().stored_bytes(), options.memory)?;
            let mut loader = Loader::new(engine, area.corner(), rule, options);
            pattern.send_rows(&area.corner(), &mut loader)?;
            Holder::Other(loader.finish()?)
        }
    })
}

/// A cluster's engine, the reference, the GPU's, or else the dense one. On the infinite plane, it makes
/// room for `expected`.
pub(super) fn create_empty(
    kind: EngineKind,
    rule: &Rule,
    expected: &Rect,
    options: &Options,
) -> Result<Box<dyn Fillable>> {
    #[cfg(feature = "jobs")]
    if let Some(connection) = &options.connection {
        return Ok(Box::new(ClusterEngine::new(connection, rule, options)?));
    }
    Ok(match kind {
        EngineKind::Reference => Box::new(Reference::new(rule, expected, options)?),
        EngineKind::Gpu => gpu::create(gpu::open_any, Default::default(), rule, options)?,
        _ => Box::new(Dense::new(rule, expected, options)?),
    })
}

/// For `auto`, cells that fill their box or are on a small board
/// start as dense, and all others as tiles, unless only the other size has room.
pub(super) fn create_patches(
    pattern: &Pattern,
    rule: &Rule,
    options: &Options,
) -> Result<(EngineKind, Patches)> {
    use EngineKind::{Dense, Tiles};
    let of_kind = |kind| Patches::new(kind, pattern, rule, options).map(|patches| (kind, patches));
    if options.engine != EngineKind::Auto {
        return of_kind(options.engine);
    }
    let size = |area: Rect| area.width.to_f64() * area.height.to_f64();
    let occupied = 64.0 * pattern.tree().occurrences::<f64>(3).iter().sum::<f64>();
    let is_small = rule.topology().area().is_some_and(|area| size(area) <= 16_384.0);
    let is_filled =
        occupied > 65_536.0 && pattern.bounding_box().map_or(0.0, size) < 8.0 * occupied;
    let (first, second, why) = match is_small || is_filled {
        true => (Dense, Tiles, "the cells fill much of their box, or the board is small"),
        false => (Tiles, Dense, "the cells are few or far apart"),
    };
    options.log(format_args!("{first} to start with: {why}"));
    of_kind(first).or_else(|error| {
        options.log(format_args!("{first} cannot go on: {error}"));
        of_kind(second).map_err(|_| error)
    })
}

/// The engine for the many short runs of an analysis. Ash is sparse, so `auto` has nothing to weigh up.
pub(crate) fn for_short_runs(rule: &Rule, options: &Options) -> EngineKind {
    match options.engine {
        EngineKind::Auto if rule.topology() == Topology::UNBOUNDED => EngineKind::Tiles,
        kind => kind,
    }
}

/// Steps grids that are each the rule's board side by side in one dense board, if that suits the job.
/// `phase` is the parity of their generation. Returns whether it did. `watch` is told how many generations the grids have taken in all.
pub(crate) fn try_batch(
    grids: &mut [Grid],
    rule: &Rule,
    phase: usize,
    generations: u64,
    options: &Options,
    watch: Watch<u64>,
) -> Result<bool> {
    /// In a longer run, a board gains more from having its own cycle found than from sharing vectors.
    const LONGEST_RUN: u64 = 1 << 14;
    let suits = grids.len() > 1
        && !rule.needs_padding()
        && matches!(options.engine, EngineKind::Auto | EngineKind::Dense)
        && (generations <= LONGEST_RUN || options.ignores_cycles)
        && !needs_patches(options.engine, rule)?;
    let Some(bounds) = rule.topology().bounds().filter(|_| suits) else { return Ok(false) };
    dense::evolve_batch(grids, rule, bounds, phase, generations, options, watch).map(|()| true)
}
