//! Finding an object in any phase and orientation, and putting another in its place.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::LONGEST_PERIOD;
use super::field::{Field, object_cells};
use super::template::{FIRST_SQUARE, Template};
use crate::analysis::alone;
use crate::analysis::orbit::{MAX_CELLS, Orbit, RunContext, Turn};
use crate::base::{Count, Error, Result, bits, ensure, never_cancel};
use crate::cells::list::{self, Cell};
use crate::cells::{Pattern, Placement, Placements, Transform, rows};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::platform::memory::Claimed;

/// An object to look for, and how clear of other cells it has to stand.
///
/// It is run under the rule of the pattern that is searched. If it comes back within 1024 generations, any of
/// its phases will do, and otherwise only the one given. It can have any orientation that the rule cannot tell
/// apart.
#[derive(Clone, Debug)]
#[must_use]
pub struct Target {
    object: PatternFile,
    clearance: Option<u32>,
}

impl Target {
    /// The object can have up to 100,000 cells. Its position does not count.
    pub fn new(object: PatternFile) -> Self {
        Target { object, clearance: None }
    }

    /// No other cell may be within so many of its own, up to 64. The default is the rule's range, so that
    /// none touches it. With 0, only its own cells count.
    pub fn with_clearance(self, cells: u32) -> Self {
        Target { clearance: Some(cells), ..self }
    }
}

/// One place at which an object stands. See [`PatternFile::matches`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// Its cells, where they are. On a torus they can go on beyond an edge.
    pub cells: Pattern,
    /// How many generations older it is than the object that was given.
    pub phase: u64,
    /// How it is turned from that. `None` for a turn of hexagons that no square has.
    pub transform: Option<Transform>,
    /// How far it moves right and down in a period, if it comes back.
    pub displacement: Option<[i64; 2]>,
}

/// All the places at which an object stands. Equal parts of a pattern are stored once, so they can be far
/// more than could be listed.
#[derive(Clone)]
pub struct Matches {
    placements: Arc<Placements>,
    /// Each phase and orientation, with its anchor at (0, 0).
    views: Arc<[Match]>,
    count: Count,
}

impl Matches {
    /// How many there are.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// Each of them, in no promised order. They are found as they are asked for.
    pub fn iter(&self) -> impl Iterator<Item = Match> + Send + use<> {
        let views = self.views.clone();
        self.placements.clone().copies().map(move |(view, at)| {
            let view = &views[view];
            Match { cells: view.cells.translated(at.x, at.y), ..*view }
        })
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} matches", self.count)
    }
}

impl PatternFile {
    /// Finds where an object stands clear of other cells, in any phase and orientation. The time follows the
    /// pattern's different squares, not its cells.
    ///
    /// ```
    /// use cellerity::{PatternFile, Target, Universe};
    ///
    /// let mut gun = Universe::open("gosper-gun")?;
    /// gun.advance(30_000_000_000_000)?;
    /// let file = PatternFile::new(gun.pattern()?, gun.rule().clone());
    /// let gliders = file.matches(&Target::new(PatternFile::open("glider")?))?;
    /// assert_eq!(*gliders.count(), 1_000_000_000_000);
    /// assert!(gliders.iter().take(10).all(|glider| glider.displacement == Some([1, 1])));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn matches(&self, target: &Target) -> Result<Matches> {
        self.matches_with(target, &Options::default(), || never_cancel(()))
    }

    /// Like [`matches`](Self::matches), within the options' memory. `watch` is often called, and can cancel.
    pub fn matches_with(
        &self,
        target: &Target,
        options: &Options,
        watch: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Matches> {
        let field = Field::of(self)?;
        field.study(options, watch, |context| {
            let views = Views::of(target, &field, context)?;
            let placements = views.find_in(&field, context)?.value;
            let view = |View { template, phase, turn }: &View| {
                Ok(Match {
                    cells: list::to_pattern(&template.cells)?,
                    phase: *phase,
                    transform: turn.transform(),
                    displacement: views.shift.map(|shift| turn.of(shift)),
                })
            };
            Ok(Matches {
                count: Count::total(&placements.counts(views.all.len())),
                views: views.all.iter().map(view).collect::<Result<_>>()?,
                placements: placements.into(),
            })
        })
    }

    /// A copy with `new` in the place of each of the [`matches`](Self::matches), and how many those were.
    ///
    /// `new` lies with its top left corner `offset` cells right of and below that of the old object. It is then
    /// run and turned as that had to be for each match. Where it meets other cells, it covers them.
    ///
    /// ```
    /// use cellerity::{PatternFile, Target};
    ///
    /// let bi_block = PatternFile::open("xs8_rr")?;
    /// let [block, dot] = ["2o$2o!", "o!"].map(str::parse::<PatternFile>);
    /// let (dots, count) = bi_block.replaced(&Target::new(block?), &dot?, [0, 0])?;
    /// assert_eq!((dots.pattern, count), ("o3$o!".parse()?, 2.into()));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn replaced(&self, old: &Target, new: &Self, offset: [i32; 2]) -> Result<(Self, Count)> {
        self.replaced_with(old, new, offset, &Options::default(), || never_cancel(()))
    }

    /// Like [`replaced`](Self::replaced), with the options and the `watch` of [`matches_with`](Self::matches_with).
    pub fn replaced_with(
        &self,
        old: &Target,
        new: &Self,
        offset: [i32; 2],
        options: &Options,
        watch: impl FnMut() -> ControlFlow<()>,
    ) -> Result<(Self, Count)> {
        let (field, offset) = (Field::of(self)?, offset.map(i64::from));
        ensure!(offset.iter().all(|by| by.abs() <= 1 << 16), "an offset can be at most 65,536");
        field.study(options, watch, |context| {
            let views = Views::of(old, &field, context)?;
            let added = views.counterparts(new, offset, &field, context)?;
            added.iter().try_for_each(|cells| field.check_size(cells))?;
            let Claimed { value: placements, mut claim } = views.find_in(&field, context)?;
            let removed: Vec<_> =
                views.all.iter().map(|view| view.template.cells.clone()).collect();
            let mut draw = |shapes| placements.draw(shapes, &mut claim, || context.poll());
            let edited = field.edited(self, draw(&removed)?, draw(&added.value)?)?;
            Ok((edited, Count::total(&placements.counts(removed.len()))))
        })
    }
}

struct View {
    template: Template,
    phase: u64,
    turn: Turn,
}

/// The different ways in which an object can look in a field.
struct Views {
    all: Claimed<Vec<View>>,
    /// That of its orbit, if it has one.
    shift: Option<[i64; 2]>,
    clearance: i64,
}

impl Views {
    fn of(target: &Target, field: &Field, context: &RunContext) -> Result<Self> {
        let clearance = target.clearance.map_or(context.range(), i64::from);
        ensure!(target.clearance <= Some(64), "a clearance can be at most 64 cells");
        let (cells, parity) = object_cells(&target.object, "an object to look for", context)?;
        ensure!(!cells.is_empty(), "the object to look for has no cells");
        let orbit = alone::orbit(&cells, parity, LONGEST_PERIOD, context)?;
        // Under a rule with two phases, only those of the field's parity can be in it.
        let first = parity ^ field.parity;
        let (orbit, shift) = match orbit {
            Some(orbit) => (orbit.later(first as i64), Some(orbit.shift)),
            None => {
                let later = phases(&cells, parity, first + 1, context)?
                    .value
                    .phases
                    .split_off(first as usize);
                ensure!(!later[0].is_empty(), "the object to look for dies at once");
                (Orbit { phases: later, shift: [0; 2] }, None)
            }
        };
        let mut all = context.claim(0)?.on(Vec::new());
        for (turn, turned) in orbit.orientations(context)?.iter() {
            let phases = (first..).zip(&turned.phases).step_by(context.period_unit() as usize);
            for (phase, cells) in phases {
                let template = Template::new(cells, clearance, context)?;
                all.claim.grow(template.bytes())?;
                all.push(View { template, phase, turn: *turn });
            }
        }
        Ok(Views { all, shift, clearance })
    }

    fn find_in(&self, field: &Field, context: &RunContext) -> Result<Claimed<Placements>> {
        const NOT_FIRST_COLUMN: u64 = !u64::from_le_bytes([1; 8]);
        let reach = self.all.iter().map(|view| view.template.reach()).max().unwrap_or(0);
        let (level, planes) = (Placements::level_for(reach), field.rule.planes());
        let words: Vec<_> = self.all.iter().map(|view| view.template.first_word()).collect();
        let cells = context.keep(field.with_margin(&field.cells, reach))?;
        let (tree, mut claim) = (cells.tree(), context.claim(0)?);
        let placements = Placements::find(&cells, level, &mut claim, |window, found| {
            window.for_each_leaf_of_tile(|leaf, [left, top]| {
                let mut anchors = rows::occupied(&tree.leaf(leaf)[..planes]);
                if self.clearance > 0 {
                    // An anchor has no cell on its left or above it.
                    anchors &= !(anchors << 8 | (anchors << 1 | anchors << 9) & NOT_FIRST_COLUMN);
                }
                for bit in bits::ones(anchors) {
                    let place @ [x, y] = [left + bit as i64 % 8, top + bit as i64 / 8];
                    let word = window.square([x + FIRST_SQUARE[0], y + FIRST_SQUARE[1]])(0);
                    for (shape, _) in
                        (0..).zip(&words).filter(|(_, [mask, live])| word & mask == *live)
                    {
                        let template = &self.all[shape as usize].template;
                        if template.is_at(window, place, planes)
                            && context.allows([x - template.anchor[0], y - template.anchor[1]])
                            && !field.is_a_copy(window, place)
                        {
                            found.push(Placement { shape, place: place.map(|at| at as i32) });
                        }
                    }
                }
            });
            context.poll()
        })?;
        Ok(claim.on(placements))
    }

    /// For each view, the cells of `new` after the same generations and turn, counted from the view's anchor.
    fn counterparts(
        &self,
        new: &PatternFile,
        offset: [i64; 2],
        field: &Field,
        context: &RunContext,
    ) -> Result<Claimed<Vec<Vec<Cell>>>> {
        let (cells, parity) = object_cells(new, "a replacement", context)?;
        ensure!(context.allows(offset), "under this rule, that offset would change what it does");
        let lag = (self.all[0].phase + parity + field.parity) % context.period_unit();
        let count = self.all.iter().map(|view| view.phase + lag + 1).max().unwrap_or(0);
        let run = phases(&cells, parity, count, context)?;
        let counterpart = |View { template, phase, turn }: &View| {
            let cells: Vec<_> = list::moved(&run.phases[(phase + lag) as usize], offset).collect();
            list::moved(&turn.image(&cells), template.anchor.map(|at| -at)).collect()
        };
        let claim = context.claim(context.turns().len() as u128 * run.bytes())?;
        Ok(claim.on(self.all.iter().map(counterpart).collect()))
    }
}

/// The first so many generations of some cells.
fn phases(cells: &[Cell], parity: u64, count: u64, context: &RunContext) -> Result<Claimed<Orbit>> {
    let mut universe = context.universe(&list::to_pattern(cells)?, parity)?;
    let run = Orbit::record_from_now(&mut universe, count, [0; 2], context)?;
    let too_many = || format!("its phases would have over {MAX_CELLS} cells in all");
    run.ok_or_else(|| Error::Invalid(too_many()))
}
