//! Each phase and orientation of the objects that are to collide, and how they move and touch.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use crate::analysis::ash::least_common_multiple;
use crate::analysis::orbit::{Orbit, RunContext};
use crate::base::{Result, Track};
use crate::cells::Placement;
use crate::cells::list::{self, Cell};
use crate::platform::memory::Claim;
use crate::rule::{BlockSet, Meaning};

/// Each 3 x 3 block that has any of some cells, with its centre.
pub(super) type Blocks = Vec<([i32; 2], u16)>;

pub(super) fn blocks_of(cells: &[Cell]) -> Blocks {
    list::blocks(cells).map(|(centre, block)| (centre.place().map(|at| at as i32), block)).collect()
}

/// The top left corner of its box is at (0, 0).
#[derive(Clone)]
struct Shape {
    cells: Vec<Cell>,
    size: [i32; 2],
    blocks: Blocks,
    orbit: usize,
    phase: usize,
    /// Where its corner is in its orbit.
    corner: [i64; 2],
    /// What each turn makes of it.
    images: Vec<Placement>,
}

/// A [`Placement`] here is an object at one moment, with the corner of its box.
#[derive(Clone, Default)]
pub(super) struct Shapes {
    shapes: Vec<Shape>,
    /// For each orientation of each object, its first shape and its track. Its other phases follow that shape.
    orbits: Vec<(u32, Track)>,
    /// The shapes of each object. Those of the same object have the same range.
    pub(super) objects: Vec<Range<u32>>,
    period_unit: usize,
}

impl Shapes {
    /// Each orbit starts in an even generation.
    pub(super) fn new(objects: &[Orbit], context: &RunContext) -> Result<Self> {
        let mut all = Shapes { period_unit: context.period_unit() as usize, ..Shapes::default() };
        // By the cells and the parity of their generation.
        let mut numbers = HashMap::<(Vec<Cell>, usize), u32>::new();
        let at_origin = |cells: &[Cell]| {
            let corner = list::corners(cells)[0];
            (list::moved(cells, corner.map(|at| -at)).collect::<Vec<_>>(), corner)
        };
        for object in objects {
            let known = numbers.get(&(at_origin(&object.phases[0]).0, 0));
            let same = known.and_then(|shape| all.objects.iter().find(|it| it.contains(shape)));
            if let Some(same) = same.cloned() {
                all.objects.push(same);
                continue;
            }
            let first = all.shapes.len() as u32;
            for (_, turned) in object.orientations(context)?.iter() {
                all.orbits.push((all.shapes.len() as u32, turned.track()));
                for (phase, cells) in turned.phases.iter().enumerate() {
                    let ((cells, corner), orbit) = (at_origin(cells), all.orbits.len() - 1);
                    numbers
                        .insert((cells.clone(), phase % all.period_unit), all.shapes.len() as u32);
                    let (size, blocks) =
                        (list::corners(&cells)[1].map(|last| last as i32 + 1), blocks_of(&cells));
                    all.shapes.push(Shape {
                        cells,
                        size,
                        blocks,
                        orbit,
                        phase,
                        corner,
                        images: Vec::new(),
                    });
                }
            }
            all.objects.push(first..all.shapes.len() as u32);
        }
        for shape in &mut all.shapes {
            for image in context.images(&shape.cells) {
                let (cells, corner) = at_origin(&image);
                let number = numbers[&(cells, shape.phase % all.period_unit)];
                shape.images.push(Placement { shape: number, place: corner.map(|at| at as i32) });
            }
        }
        Ok(all)
    }

    fn shape(&self, number: u32) -> &Shape {
        &self.shapes[number as usize]
    }

    fn track(&self, shape: u32) -> &Track {
        &self.orbits[self.shape(shape).orbit].1
    }

    /// That of the generations in which a shape occurs.
    pub(super) fn parity(&self, shape: u32) -> usize {
        self.shape(shape).phase % self.period_unit
    }

    pub(super) fn period(&self, shape: u32) -> u32 {
        self.track(shape).period as u32
    }

    pub(super) fn keep_pace(&self, one: u32, other: u32) -> bool {
        self.track(one).keeps_pace_with(self.track(other))
    }

    pub(super) fn cells(&self, object: Placement) -> impl Iterator<Item = Cell> {
        list::moved(&self.shape(object.shape).cells, object.place.map(i64::from))
    }

    /// The object so many generations later, or earlier.
    pub(super) fn after(&self, object: Placement, time: i64) -> Placement {
        let now = self.shape(object.shape);
        let ((first, Track { shift, period, .. }), time) =
            (self.orbits[now.orbit], now.phase as i64 + time);
        let shape = first + time.rem_euclid(period) as u32;
        let moved = |axis: usize| {
            self.shape(shape).corner[axis] - now.corner[axis]
                + shift[axis] * time.div_euclid(period)
        };
        Placement { shape, place: [0, 1].map(|axis| object.place[axis] + moved(axis) as i32) }
    }

    /// Whether the boxes of two objects are more than `gap` cells apart.
    pub(super) fn are_apart(&self, one: Placement, other: Placement, gap: i32) -> bool {
        let is_before = |one: Placement, other: Placement, axis: usize| {
            one.place[axis] + self.shape(one.shape).size[axis] + gap <= other.place[axis]
        };
        (0..2).any(|axis| is_before(one, other, axis) || is_before(other, one, axis))
    }

    /// The one form of some objects and of all that are the same but for place, orientation and order.
    pub(super) fn canonical<const N: usize>(
        &self,
        objects: [Placement; N],
        context: &RunContext,
    ) -> [Placement; N] {
        let images = context.turns().iter().enumerate().map(|(index, turn)| {
            let mut image = objects.map(|Placement { shape, place }| {
                let (own, [x, y]) =
                    (self.shape(shape).images[index], turn.of(place.map(i64::from)));
                Placement { place: [own.place[0] + x as i32, own.place[1] + y as i32], ..own }
            });
            image.sort_unstable();
            let [x, y] = image[0].place;
            image.map(|it| Placement { place: [it.place[0] - x, it.place[1] - y], ..it })
        });
        images.min().expect("there is the identity")
    }

    /// Two objects in each generation before this one, for as long as they may be near each other then or earlier.
    fn past(&self, one: Placement, other: Placement) -> impl Iterator<Item = [Placement; 2]> {
        let [period, others] = [one, other].map(|object| self.period(object.shape).into());
        // Those that keep pace repeat themselves, and all others part in the end.
        let together = least_common_multiple(period, others)
            .filter(|_| self.keep_pace(one.shape, other.shape));
        let earlier = |&[one, other]: &[Placement; 2]| {
            let may_meet = self.track_back(one).may_meet(&self.track_back(other), [2; 2]);
            may_meet.then(|| [one, other].map(|object| self.after(object, -1)))
        };
        std::iter::successors(earlier(&[one, other]), earlier)
            .take(together.map_or(usize::MAX, |time| time as usize))
    }

    /// How many generations ago two objects that do not keep pace could first have had a neighbour in common.
    pub(super) fn time_near(&self, one: Placement, other: Placement) -> u64 {
        let near = (1..)
            .zip(self.past(one, other))
            .filter(|&(_, [one, other])| !self.are_apart(one, other, 2));
        near.last().map_or(0, |(time, _)| time)
    }

    /// The track of an object as time runs backwards.
    fn track_back(&self, object: Placement) -> Track {
        let corner = self.shape(object.shape).corner;
        let by = [0, 1].map(|axis| i64::from(object.place[axis]) - corner[axis]);
        let mut track = self.track(object.shape).moved(by);
        // A period back from this phase runs on into the orbit's last lap.
        for axis in 0..2 {
            track.shift[axis] *= -1;
            track.corners[usize::from(track.shift[axis] > 0)][axis] += track.shift[axis];
        }
        track
    }
}

/// Where objects *touch*: their next generation together is not just the two that they would have alone.
pub(super) struct Contacts<'a> {
    shapes: &'a Shapes,
    /// The blocks whose centre lives after an even generation, and after an odd one.
    lives: [BlockSet; 2],
    /// For pairs of shapes, the places of the second at which it touches the first.
    known: HashMap<[u32; 2], HashSet<[i32; 2]>>,
    claim: Claim,
}

impl<'a> Contacts<'a> {
    pub(super) fn new(shapes: &'a Shapes, context: &RunContext) -> Result<Self> {
        let lives = [0, 1].map(|parity| {
            let meaning = Meaning::new(context.family, parity);
            std::array::from_fn(|block| {
                meaning.next_state(|x, y| Some((block >> (3 * y + x + 4) & 1) as u8), [false; 2])
                    != 0
            })
        });
        Ok(Contacts { shapes, lives, known: HashMap::new(), claim: context.claim(0)? })
    }

    /// The places, in order, at which a shape touches the cells that have these blocks.
    pub(super) fn places(&self, blocks: &Blocks, shape: u32) -> Vec<[i32; 2]> {
        let (lives, mut places) = (&self.lives[self.shapes.parity(shape)], Vec::new());
        let count = |block: u16| u8::from(lives[usize::from(block) % 512]);
        for &([right, down], own) in &self.shapes.shape(shape).blocks {
            let touching = blocks.iter().filter(|&&(_, theirs)| {
                (own & theirs != 0) | (count(own | theirs) != count(own) + count(theirs))
            });
            places.extend(touching.map(|&([x, y], _)| [x - right, y - down]));
        }
        // Each block's places are in order, and this sort merges such runs.
        places.sort();
        places.dedup();
        places
    }

    /// The same for another shape, which is at (0, 0).
    pub(super) fn places_by(&self, fixed: u32, shape: u32) -> Vec<[i32; 2]> {
        self.places(&self.shapes.shape(fixed).blocks, shape)
    }

    pub(super) fn touch(&mut self, one: Placement, other: Placement) -> Result<bool> {
        if self.shapes.are_apart(one, other, 2) {
            return Ok(false);
        }
        let pair = [one.shape, other.shape];
        if !self.known.contains_key(&pair) {
            let places = self.places_by(one.shape, other.shape);
            self.claim.grow(3 * size_of_val(&places[..]) as u128)?;
            self.known.insert(pair, places.into_iter().collect());
        }
        Ok(self.known[&pair].contains(&[0, 1].map(|axis| other.place[axis] - one.place[axis])))
    }

    /// Whether two objects would have touched at any earlier time.
    pub(super) fn have_met(&mut self, one: Placement, other: Placement) -> Result<bool> {
        for [one, other] in self.shapes.past(one, other) {
            if self.touch(one, other)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
