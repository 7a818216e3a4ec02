//! What is to be found, and the checks that it can be looked for.

use num_integer::gcd;
use serde::{Deserialize, Serialize};

use super::symmetry::{self, Symmetry};
use super::{Speed, Template};
use crate::analysis::orbit::Turn;
use crate::base::{Count, Point, Result, Topology, ensure, excerpt, named_variants};
use crate::cells::Pattern;
use crate::format::PatternFile;
use crate::rule::{Rule, Stencil};

/// The most cells of a box, over all its generations.
const MOST_CELLS: u128 = 1 << 20;

/// The kind of pattern to find, and where to look. A `size` is a box's width and height, and holds every phase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Goal {
    /// An orthogonal spaceship of any length. With a symmetry, `width` counts the columns of one half, the middle
    /// one of `odd` included.
    Ship { speed: Speed, width: u32 },
    /// A spaceship with any heading.
    ShipInBox { speed: Speed, size: [u32; 2] },
    /// An oscillator whose least period is `period`.
    Oscillator { period: u32, size: [u32; 2] },
    /// A strict still life: one that does not come apart into still lifes. It needs its number of `cells`, a box,
    /// or both.
    StillLife { cells: Option<u32>, size: Option<[u32; 2]> },
    /// A pattern that becomes exactly `child`, which is of that `generation`, after so many `generations`. It
    /// has no cell more than `margin` outside the child's bounding box.
    Parent { child: Pattern, generation: Count, generations: u32, margin: u32 },
    /// The first generation of whatever fits the template.
    Fill(Template),
}

/// Which of the patterns that there are a search is after. It prints and parses as `first`, `all` and `fewest`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wanted {
    /// Any one.
    #[default]
    First,
    /// Each one, without repeats under place, phase and the rule's symmetries.
    All,
    /// One with the least population.
    Fewest,
}

named_variants!(Wanted, "a choice of finds", First = "first", All = "all", Fewest = "fewest");

/// All that decides what a [`Finder`](super::Finder) looks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Query {
    /// What it is.
    pub goal: Goal,
    /// It must be on the infinite plane, and have empty space. The default is Life.
    pub rule: Rule,
    /// The rule must have it too.
    pub symmetry: Symmetry,
    /// The default is the first.
    pub wanted: Wanted,
    /// The most live cells of a find. For a spaceship or an oscillator, those of its smallest phase count.
    pub max_population: Option<u64>,
}

/// A pattern that comes back.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) period: usize,
    pub(super) shift: [i64; 2],
}

impl Motion {
    /// The motions that are a prime times shorter. Any shorter one repeats within one of those.
    pub(super) fn shorter(self, stencil: Stencil) -> impl Iterator<Item = Motion> {
        let Motion { period, shift } = self;
        let common = gcd(period as i64, gcd(shift[0], shift[1]));
        let is_prime = |number: &i64| (2..*number).all(|factor| number % factor != 0);
        let primes = (2..=common).filter(move |times| common % times == 0).filter(is_prime);
        let shorter = primes.map(move |times| Motion {
            period: period / times as usize,
            shift: shift.map(|way| way / times),
        });
        shorter.filter(move |it| it.period % stencil.phases == 0 && stencil.period.allows(it.shift))
    }
}

impl Query {
    /// The margin of [`Query::parent`].
    pub const USUAL_MARGIN: u32 = 3;

    /// The first such pattern in Life, with no symmetry.
    pub fn new(goal: Goal) -> Self {
        let (symmetry, wanted) = Default::default();
        Query { goal, rule: Rule::life(), symmetry, wanted, max_population: None }
    }

    /// What a file's cells were so many generations earlier, under its rule.
    pub fn parent(child: &PatternFile, generations: u32, margin: Option<u32>) -> Self {
        let PatternFile { pattern: child, rule, generation, .. } = child.clone();
        let margin = margin.unwrap_or(Self::USUAL_MARGIN);
        Query { rule, ..Self::new(Goal::Parent { child, generation, generations, margin }) }
    }

    /// The parity of the generation that a find is of.
    pub(super) fn parity(&self) -> usize {
        let Goal::Parent { generation, generations, .. } = &self.goal else { return 0 };
        usize::from(generation.0.bit(0) != (generations % 2 == 1))
    }

    /// Where the search's (0, 0) is on the plane. A child can be further away than a search counts.
    pub(super) fn origin(&self) -> Result<Point> {
        let Goal::Parent { child, .. } = &self.goal else { return Ok(Point::default()) };
        let corner = child.bounding_box().unwrap_or_default().corner();
        Ok(self.rule.stencil()?.period.aligned(&corner, Topology::UNBOUNDED))
    }

    pub(super) fn motion(&self) -> Option<Motion> {
        let (period, shift) = match self.goal {
            Goal::Ship { speed, .. } | Goal::ShipInBox { speed, .. } => {
                (speed.period(), speed.displacement())
            }
            Goal::Oscillator { period, .. } => (period, [0; 2]),
            Goal::StillLife { .. } => (1, [0; 2]),
            Goal::Parent { .. } | Goal::Fill(_) => return None,
        };
        Some(Motion { period: period as usize, shift })
    }

    /// The turns that are to leave a find as it is.
    pub(super) fn turns(&self) -> Vec<Turn> {
        self.symmetry.turns(self.motion().map_or([0; 2], |motion| motion.shift))
    }

    /// If its symmetry is one mirror along an axis: the axis that it reverses, and `odd`, `even` or `gutter`.
    pub(super) fn mirror(&self) -> Option<(usize, Symmetry)> {
        let axis = match self.symmetry {
            Symmetry::LeftRight => 0,
            Symmetry::TopBottom => 1,
            kind => {
                let shift = self.motion().map_or([0; 2], |motion| motion.shift);
                return kind.follows_heading().then(|| (Symmetry::axis_across(shift), kind));
            }
        };
        Some((axis, if self.size()?[axis] % 2 == 0 { Symmetry::Even } else { Symmetry::Odd }))
    }

    /// The box that holds the first generation, if there is one. Its centre is that of the symmetry.
    pub(super) fn size(&self) -> Option<[i64; 2]> {
        let mut size = match &self.goal {
            Goal::Ship { .. } => return None,
            Goal::ShipInBox { size, .. } | Goal::Oscillator { size, .. } => size.map(i64::from),
            Goal::StillLife { size, .. } => (*size)?.map(i64::from),
            Goal::Parent { child, margin, .. } => {
                let area = child.bounding_box().unwrap_or_default();
                let sides = [area.width, area.height].map(|side| side.at_most(1 << 40) as i64);
                return Some(sides.map(|side| side + 2 * i64::from(*margin)));
            }
            Goal::Fill(template) => return Some(template.size()),
        };
        if self.symmetry.follows_heading() {
            // Whatever fits the box with this kind of middle fits one that is a cell narrower.
            let across = &mut size[Symmetry::axis_across(self.motion()?.shift)];
            *across -= i64::from((*across % 2 == 0) != (self.symmetry == Symmetry::Even));
        }
        Some(size)
    }

    /// How many narrower boxes are searched before its own. Each takes a fraction of the time of the next, so that costs
    /// little, and a box that is larger than it need be gives a small find soon.
    pub(super) fn narrower_boxes(&self) -> u32 {
        let side = self.size().map_or(1, |[width, height]| width.min(height) as u32);
        let is_counted = matches!(self.goal, Goal::StillLife { cells: Some(_), .. });
        match self.motion().is_some() && self.wanted != Wanted::All && !is_counted {
            true => (side - 1) / self.narrowing(),
            false => 0,
        }
    }

    /// A symmetry has to keep its kind of centre.
    fn narrowing(&self) -> u32 {
        if self.symmetry == Symmetry::None { 1 } else { 2 }
    }

    /// The same in a box that is narrower by so many steps.
    pub(super) fn narrowed(&self, steps: u32) -> Query {
        let (mut query, [width, height]) = (self.clone(), self.size().unwrap_or_default());
        let is_square = self.turns().iter().any(|turn| turn.of([1, 0])[0] == 0);
        if let Goal::ShipInBox { size, .. }
        | Goal::Oscillator { size, .. }
        | Goal::StillLife { size: Some(size), .. } = &mut query.goal
        {
            for axis in (0..2).filter(|&axis| is_square || axis == usize::from(height < width)) {
                size[axis] -= steps * self.narrowing();
            }
        }
        query
    }

    /// Returns the rule's symmetries.
    pub(super) fn check(&self) -> Result<Vec<Turn>> {
        let name = excerpt(&self.rule.to_string());
        self.rule.family()?;
        ensure!(!self.rule.needs_board(), "{name} has no empty space for a pattern to be in");
        ensure!(
            self.rule.topology() == Topology::UNBOUNDED,
            "patterns are found on the infinite plane, and {name} has a board"
        );
        self.check_goal()?;
        if let Some(motion) = self.motion() {
            self.check_motion(motion, &name)?;
        }
        if let Some(size) = self.size() {
            self.check_box(size)?;
        }
        let (kept, symmetry) = (symmetry::turns_of(self.rule.family()?), self.symmetry);
        ensure!(
            self.turns().iter().all(|turn| kept.contains(turn)),
            "{name} lacks the symmetry {symmetry}, or is not known to have it"
        );
        Ok(kept)
    }

    fn check_goal(&self) -> Result<()> {
        let states = self.rule.states();
        match &self.goal {
            Goal::Ship { width, .. } => {
                ensure!(*width > 0, "the width must be at least 1");
            }
            Goal::ShipInBox { .. } => {}
            Goal::Oscillator { period, .. } => {
                ensure!(*period >= 2, "an oscillator's period is at least 2; a still life has 1");
            }
            Goal::StillLife { cells, size } => {
                ensure!(cells.is_some() || size.is_some(), "a still life needs its cells or a box");
                ensure!(*cells != Some(0), "a still life has at least one cell");
            }
            Goal::Parent { child, generations, .. } => {
                ensure!(!child.is_empty(), "the pattern is empty, so it is its own parent");
                ensure!(*generations > 0, "a parent is at least one generation earlier");
                PatternFile::new(child.clone(), self.rule.clone()).check()?;
            }
            Goal::Fill(template) => {
                let state = template.highest_state();
                ensure!(
                    usize::from(state) < states,
                    "the template has state {state}, and the rule has only {states} states"
                );
                ensure!(
                    !self.rule.has_phases() || template.period.is_none_or(|it| it % 2 == 0),
                    "the rule differs in odd and even generations, so the period must be even"
                );
            }
        }
        Ok(())
    }

    fn check_motion(&self, Motion { period, shift }: Motion, name: &str) -> Result<()> {
        let stencil = self.rule.stencil()?;
        ensure!(
            period % stencil.phases == 0,
            "{name} differs in odd and even generations, so all its periods are even"
        );
        ensure!(
            (0..2).all(|axis| shift[axis].abs() <= period as i64 * stencil.reach[axis] as i64),
            "that is faster than light"
        );
        ensure!(
            stencil.period.allows(shift),
            "under {name}, cells that have moved by ({},{}) do not behave as before",
            shift[0],
            shift[1]
        );
        ensure!(
            self.turns().iter().all(|turn| turn.of(shift) == shift),
            "a spaceship with that heading cannot have the symmetry {}",
            self.symmetry
        );
        Ok(())
    }

    fn check_box(&self, size @ [width, height]: [i64; 2]) -> Result<()> {
        let symmetry = self.symmetry;
        ensure!(width > 0 && height > 0, "the box has no room for a cell");
        ensure!(
            self.turns().iter().all(|turn| turn.of(size).map(i64::abs) == size),
            "the symmetry {symmetry} needs a square box, and this one is {width} x {height}"
        );
        ensure!(
            !symmetry.follows_heading()
                || self.motion().is_some()
                || (width % 2 == 0) == (symmetry == Symmetry::Even),
            "a width of {width} does not go with the symmetry {symmetry}"
        );
        let (generations, growth) = match &self.goal {
            Goal::Parent { generations, .. } => {
                (*generations, 2 * u128::from(*generations) * self.rule.stencil()?.range() as u128)
            }
            Goal::Fill(template) => (template.steps(), 0),
            _ => (self.motion().map_or(1, |motion| motion.period as u32), 0),
        };
        let sides = size.map(|side| side as u128 + growth);
        ensure!(
            sides[0].saturating_mul(sides[1]).saturating_mul(generations.into()) <= MOST_CELLS,
            "the search is too large: its box can have at most 2^20 cells, over all its generations"
        );
        Ok(())
    }
}
