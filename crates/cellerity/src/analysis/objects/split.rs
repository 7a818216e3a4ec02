//! Taking a pattern apart into its objects.
//!
//! A *pass* takes out every group that is small enough to be seen whole from the tile that has its first cell.
//! What is left goes to the next pass, which has larger tiles or joins fewer clumps.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use hashbrown::HashMap;

use super::field::Field;
use super::groups::{Grouper, Joining};
use crate::analysis::orbit::{MAX_CELLS, Orbit, RunContext};
use crate::analysis::{alone, catalog};
use crate::base::{Count, Result, never_cancel};
use crate::cells::list::{self, Cell, Clumps};
use crate::cells::{LEAF_LEVEL, Pattern, Placement, Placements, Tree, Window};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::platform::memory::Claim;

/// The longest period of an object.
const LONGEST_PERIOD: u64 = 256;

/// How each pass joins clumps, and how many times its tiles are doubled.
///
/// The smallest tiles take nearly everything, and repeat most often. Objects of several clumps get one larger try,
/// since wide joining makes one group of a whole busy pattern. Such a group is then undone on the smallest tiles
/// again. That leaves only single long clumps, which are rare, so the tiles grow fast to the reach of a list.
const PASSES: [(Joining, usize); 8] = [
    (Joining::Wide, 0),
    (Joining::Wide, 1),
    (Joining::Near, 0),
    (Joining::Nothing, 0),
    (Joining::Nothing, 2),
    (Joining::Nothing, 5),
    (Joining::Nothing, 10),
    (Joining::Nothing, 16),
];
const HIGHEST_LEVEL: usize = 24;

/// An object, or a clump that does not repeat. See [`PatternFile::split`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Its cells, where they are. On a torus they can go on beyond an edge.
    pub cells: Pattern,
    /// Like the next two, this is `None` if it does not repeat.
    pub apgcode: Option<Arc<str>>,
    /// The generations until it comes back.
    pub period: Option<u64>,
    /// How far it moves right and down in that time.
    pub displacement: Option<[i64; 2]>,
}

/// A pattern in pieces. Equal parts of it are stored once, so they can be far more than could be listed.
#[derive(Clone)]
pub struct Split {
    passes: Vec<Arc<Placements>>,
    /// The pieces of each different group.
    groups: Arc<[Vec<Piece>]>,
    objects: Vec<(String, Count)>,
    active: Count,
    rest: Pattern,
}

impl Split {
    /// How many pieces there are.
    pub fn count(&self) -> Count {
        self.objects.iter().fold(self.active.clone(), |total, (_, count)| total + count)
    }

    /// Each apgcode with its count, the commonest first.
    pub fn objects(&self) -> &[(String, Count)] {
        &self.objects
    }

    /// Each different piece, somewhere, with how many there are like it. One can be given more than once.
    pub(in crate::analysis) fn kinds(&self) -> impl Iterator<Item = (&Piece, Count)> {
        let counts = self
            .passes
            .iter()
            .flat_map(|pass| pass.counts(self.groups.len()).into_iter().zip(&*self.groups));
        let found = counts.filter(|(count, _)| *count != 0);
        found.flat_map(|(count, group)| group.iter().map(move |piece| (piece, count.clone())))
    }

    /// How many pieces do not repeat, and so have no apgcode.
    pub fn active(&self) -> &Count {
        &self.active
    }

    /// The cells that are in no piece: those of any clump that goes right round a torus, or is among over 10^7
    /// cells of clumps as large, or is over 8 million cells across.
    pub fn rest(&self) -> &Pattern {
        &self.rest
    }

    /// Each piece, in no promised order. They are found as they are asked for.
    pub fn iter(&self) -> impl Iterator<Item = Piece> + Send + use<> {
        let groups = self.groups.clone();
        self.passes.clone().into_iter().flat_map(Placements::copies).flat_map(move |(group, at)| {
            let placed = |piece: &Piece| Piece {
                cells: piece.cells.translated(&at.x, &at.y),
                ..piece.clone()
            };
            groups[group].iter().map(placed).collect::<Vec<_>>()
        })
    }
}

impl fmt::Debug for Split {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} pieces", self.count())
    }
}

impl PatternFile {
    /// Takes the cells apart as they are now, without waiting for them to settle. An object is what comes back
    /// within 256 generations when it is alone, and is split as a [`census`](crate::Universe::census) would
    /// split it. The other cells are given in clumps. The time follows the pattern's different squares.
    ///
    /// ```
    /// use cellerity::PatternFile;
    ///
    /// let split = PatternFile::open("gosper-gun")?.split()?;
    /// assert_eq!(split.objects(), [("xs4_33".into(), 2.into())]);
    /// assert_eq!(split.iter().filter(|piece| piece.apgcode.is_none()).count(), 2);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn split(&self) -> Result<Split> {
        self.split_with(&Options::default(), || never_cancel(()))
    }

    /// Like [`split`](Self::split), within the options' memory. `watch` is often called, and can cancel.
    pub fn split_with(
        &self,
        options: &Options,
        watch: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Split> {
        let field = Field::of(self)?;
        field.study(options, watch, |context| Splitter::run(&field, context)?.into_split())
    }
}

/// A piece, counted from the origin of its group.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) cells: Vec<Cell>,
    /// Its apgcode, and its orbit from these cells on, somewhere else.
    pub(super) object: Option<(Arc<str>, Arc<Orbit>)>,
}

pub(super) struct Splitter<'a> {
    field: &'a Field,
    context: &'a RunContext<'a>,
    grouper: Grouper<'a>,
    /// The number of each group, by its cells near (0, 0) and how it was joined.
    numbers: HashMap<Joining, HashMap<Vec<Cell>, u32>>,
    pub(super) groups: Vec<Vec<Member>>,
    pub(super) passes: Vec<Placements>,
    rest: Pattern,
    pub(super) claim: Claim,
}

impl<'a> Splitter<'a> {
    pub(super) fn run(field: &'a Field, context: &'a RunContext) -> Result<Self> {
        let (grouper, rest) = (Grouper::new(field.parity, context), field.cells.clone());
        let (numbers, groups, passes) = Default::default();
        let mut splitter = Splitter {
            field,
            context,
            grouper,
            numbers,
            groups,
            passes,
            rest,
            claim: context.claim(0)?,
        };
        let least_level = Placements::level_for(2 * Joining::margin(context));
        for (joining, doublings) in PASSES {
            let level = (least_level + doublings).min(HIGHEST_LEVEL);
            let saw_all = splitter.rest.is_empty() || splitter.pass(joining, level)?;
            let is_round = field.wrapping_side().is_some_and(|side| 1 << level > 8 * side);
            if joining == Joining::Nothing && (!saw_all || is_round) {
                break;
            }
        }
        Ok(splitter)
    }

    /// Returns whether every window had few enough cells to list.
    fn pass(&mut self, joining: Joining, level: usize) -> Result<bool> {
        let (field, context) = (self.field, self.context);
        let cells = context.keep(field.with_margin(&self.rest, 1 << (level - 1)))?;
        let (populations, mut claim) = (cells.tree().populations(level), context.claim(0)?);
        let mut saw_all = true;
        let placements = Placements::find(&cells, level, &mut claim, |window, found| {
            let counts = window.nodes().map(|id| populations[id as usize].min(MAX_CELLS + 1));
            let count = counts.into_iter().sum::<u64>();
            saw_all &= count <= MAX_CELLS;
            if count <= MAX_CELLS {
                let _claim = context.claim(6 * list::bytes_for(count as usize))?;
                self.add_tile(cells.tree(), window, joining, found)?;
            }
            context.poll()
        })?;

        let population =
            |group: &Vec<Member>| group.iter().map(|it| it.cells.len() as u64).sum::<u64>();
        let counts = placements.counts(self.groups.len()).into_iter().zip(&self.groups);
        let taken =
            counts.fold(Count::default(), |sum, (count, group)| sum + count * population(group));
        if taken == self.rest.population() {
            self.rest = Pattern::default();
        } else if taken != 0 {
            let shapes = self.shapes(|member| member.cells.clone());
            let taken = placements.draw(&shapes, &mut context.claim(0)?, || context.poll())?;
            self.rest = self.rest.difference(&field.wrapped(taken));
        }
        self.claim.absorb(claim);
        self.passes.push(placements);
        Ok(saw_all)
    }

    /// For each group, the cells that `of_member` gives for its members.
    pub(super) fn shapes(&self, of_member: impl Fn(&Member) -> Vec<Cell>) -> Vec<Vec<Cell>> {
        self.groups.iter().map(|group| group.iter().flat_map(&of_member).collect()).collect()
    }

    fn add_tile(
        &mut self,
        tree: &Tree,
        window: &Window,
        joining: Joining,
        found: &mut Vec<Placement>,
    ) -> Result<()> {
        let (mut has_cells, mut cells) = (false, Vec::new());
        window.for_each_leaf_of_tile(|_, _| has_cells = true);
        if !has_cells {
            return Ok(());
        }
        window.for_each_node(LEAF_LEVEL, |id, corner| {
            list::add_leaf(&tree.leaf(id), corner, &mut cells)
        });
        let copy_bit = self.field.copy_bit();
        cells.iter_mut().for_each(|cell| *cell = cell.with_state(cell.state() & !copy_bit));
        cells.sort_unstable();

        let (half, gap) = (window.side() / 2, self.context.range() * 2);
        let is_cut = |corners: [[i64; 2]; 2]| {
            corners.as_flattened().iter().any(|at| !(gap - half..3 * half - gap).contains(at))
        };
        let widest = half - Joining::margin(self.context);
        for group in self.grouper.groups(&cells, joining, is_cut)?.iter() {
            let ([first, last], anchor) = (list::corners(group), group[0].place());
            if window.is_in_tile(anchor)
                && (0..2).all(|axis| last[axis] - first[axis] < widest)
                && !self.field.is_a_copy(window, anchor)
            {
                let (shape, origin) = self.number(group, joining)?;
                found.push(Placement { shape, place: origin.map(|at| at as i32) });
            }
        }
        Ok(())
    }

    /// The number of a group, and where its origin is.
    fn number(&mut self, cells: &[Cell], joining: Joining) -> Result<(u32, [i64; 2])> {
        let shift = self.context.shift_to_origin(cells[0].place());
        let (shape, origin): (Vec<_>, _) =
            (list::moved(cells, shift).collect(), shift.map(|by| -by));
        if let Some(&number) = self.numbers.entry(joining).or_default().get(&shape) {
            return Ok((number, origin));
        }
        let members = self.members(&shape, joining)?;
        let for_members = members.iter().map(|member| 4 * list::bytes_for(member.cells.len()));
        self.claim.grow(list::bytes_for(shape.len()) + for_members.sum::<u128>())?;
        let number = self.groups.len() as u32;
        self.groups.push(members);
        self.numbers.entry(joining).or_default().insert(shape, number);
        Ok((number, origin))
    }

    fn members(&mut self, cells: &[Cell], mut joining: Joining) -> Result<Vec<Member>> {
        if let Some(objects) = self.objects(cells)? {
            return Ok(objects);
        }
        while let Some(narrower) = joining.narrower() {
            let groups = self.grouper.groups(cells, narrower, |_| false)?;
            if groups.iter().nth(1).is_some() {
                let mut members = Vec::new();
                for group in groups.iter() {
                    let (number, origin) = self.number(group, narrower)?;
                    members.extend(self.groups[number as usize].iter().map(|member| Member {
                        cells: list::moved(&member.cells, origin).collect(),
                        object: member.object.clone(),
                    }));
                }
                return Ok(members);
            }
            joining = narrower;
        }
        let active = || vec![Member { cells: cells.to_vec(), object: None }];
        Ok(self.islands(cells)?.unwrap_or_else(active))
    }

    /// The objects of a clump whose islands each repeat alone, such as a glider that is about to hit a block.
    fn islands(&mut self, cells: &[Cell]) -> Result<Option<Vec<Member>>> {
        let (mut islands, mut members) = (Clumps::default(), Vec::new());
        islands.part(cells, self.context.reach());
        if islands.iter().nth(1).is_none() {
            return Ok(None);
        }
        for island in islands.iter() {
            let Some(objects) = self.objects(island)? else { return Ok(None) };
            members.extend(objects);
        }
        Ok(Some(members))
    }

    /// `None` unless the cells repeat.
    fn objects(&mut self, cells: &[Cell]) -> Result<Option<Vec<Member>>> {
        let (context, parity) = (self.context, self.field.parity);
        let Some(orbit) = alone::orbit(cells, parity, LONGEST_PERIOD, context)? else {
            return Ok(None);
        };
        self.claim.grow(orbit.bytes())?;
        let member = |(code, orbit): (String, Orbit)| {
            let orbit = orbit.later(-(parity as i64));
            Member { cells: orbit.phases[0].clone(), object: Some((code.into(), orbit.into())) }
        };
        let objects = catalog::named_objects(orbit.later(parity as i64), context)?;
        Ok(Some(objects.into_iter().map(member).collect()))
    }

    fn into_split(self) -> Result<Split> {
        let piece = |Member { cells, object }: &Member| {
            self.context.poll()?;
            Ok(Piece {
                cells: list::to_pattern(cells)?,
                apgcode: object.as_ref().map(|(code, _)| code.clone()),
                period: object.as_ref().map(|(_, orbit)| orbit.period()),
                displacement: object.as_ref().map(|(_, orbit)| orbit.shift),
            })
        };
        let groups = self.groups.iter().map(|group| group.iter().map(piece).collect());
        let (groups, passes) =
            (groups.collect::<Result<_>>()?, self.passes.into_iter().map(Arc::new).collect());
        let split = Split {
            groups,
            passes,
            objects: Vec::new(),
            active: Count::default(),
            rest: self.rest,
        };
        let (mut objects, mut active) = (BTreeMap::<&str, Count>::new(), Count::default());
        for (piece, count) in split.kinds() {
            let total = piece.apgcode.as_deref().map(|code| objects.entry(code).or_default());
            *total.unwrap_or(&mut active) += count;
        }
        let objects =
            catalog::commonest_first(objects.into_iter().map(|(code, n)| (code.into(), n)));
        Ok(Split { objects, active, ..split })
    }
}
