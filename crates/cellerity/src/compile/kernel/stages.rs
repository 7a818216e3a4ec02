//! Any rule as circuits that are run over whole bit planes, one after another.
//!
//! A rule of range 1 is one such *stage*. With a larger range, earlier stages write *fields*: totals
//! over runs of 3, 9, 27... cells, of which a neighbourhood needs far fewer than it has cells. A large
//! square can do better: its total is that of the cell above, with one row more and one less.

use std::ops::Range;

use super::counting::{contribution, totalistic};
use super::nearby::{self, Order};
use super::view::View;
use super::{diagram, lookup};
use crate::base::{Result, cold_sort};
use crate::compile::circuit::{Builder, Circuit, Number, Sum, Wire};
use crate::rule::family::Marked;
use crate::rule::{Cyclic, Family, Lookup, Neighbour, Neighbourhood, Totalistic, WeightedSum};

pub(crate) struct Stage {
    pub(crate) circuit: Circuit,
    /// Where its outputs go.
    pub(crate) planes: Range<usize>,
    /// For a running total, which reads its own output one row up: the rows by which it must start
    /// above all that earlier stages have written, so that it starts from 0.
    pub(crate) lead: Option<usize>,
}

/// The cells' own planes come first.
pub(crate) struct Stages {
    pub(crate) all: Vec<Stage>,
    /// For each phase, the stages to run. The last gives the next states.
    pub(crate) orders: Vec<Vec<usize>>,
    pub(crate) planes: usize,
    has_ternary: bool,
    /// Whether running totals are allowed.
    may_run: bool,
}

/// A number for each cell.
#[derive(Clone, PartialEq)]
struct Field {
    planes: Range<usize>,
    span: u64,
}

impl Field {
    fn at(&self, builder: &mut Builder, offset: [i32; 2]) -> Number {
        Number::new(builder.inputs(self.planes.start, self.planes.len(), offset), self.span)
    }
}

/// A field at some distances from the cell, each with a weight.
type Terms = (Field, Vec<Neighbour>);

/// The distance from one cell of a run to the next: right, and down.
type Offset = [i32; 2];

const ACROSS: Offset = [1, 0];
const DOWN: Offset = [0, 1];
const FALLING: Offset = [1, 1];
const RISING: Offset = [1, -1];

impl Stages {
    pub(super) fn new(
        family: &Family,
        planes: usize,
        has_ternary: bool,
        may_run: bool,
    ) -> Result<Self> {
        let mut stages =
            Stages { all: Vec::new(), orders: Vec::new(), planes, has_ternary, may_run };
        for phase in 0..family.stencil().phases {
            let order = stages.add_rule(family.in_phase(phase), phase, 0..planes)?;
            stages.orders.push(order);
        }
        Ok(stages)
    }

    /// The first of the planes that get the next states in a step from a generation of this parity.
    pub(crate) fn results(&self, phase: usize) -> usize {
        self.last_planes(&self.orders[phase % self.orders.len()]).start
    }

    pub(crate) fn has_parities(&self) -> bool {
        self.all.iter().any(|stage| stage.circuit.has_parities())
    }

    fn last_planes(&self, order: &[usize]) -> Range<usize> {
        self.all[*order.last().expect("a rule has a stage")].planes.clone()
    }

    /// Adds the stages for one phase, and returns the order in which to run them. The cells are in `own`.
    fn add_rule(&mut self, family: &Family, phase: usize, own: Range<usize>) -> Result<Vec<usize>> {
        let first = self.all.len();
        match (family.stencil().is_nearby(), family) {
            (false, Family::Cyclic(rule)) => return Ok(self.add_cyclic(rule)),
            (false, Family::Totalistic(rule)) => self.add_totalistic(rule, phase, own),
            (false, Family::Lookup(rule)) => self.add_lookup(rule, own)?,
            (false, Family::Marked(rule)) => self.add_marked(rule, phase, own)?,
            _ => {
                let circuit =
                    nearby::circuit(family, own.len(), phase, self.has_ternary, Order::Reading)?;
                let planes = self.reserve(own.len());
                self.all.push(Stage { circuit, planes, lead: None });
            }
        }
        Ok((first..self.all.len()).collect())
    }

    /// Each question is a two-state rule, on a plane that has the states that are alive to it.
    fn add_marked(&mut self, rule: &Marked, phase: usize, own: Range<usize>) -> Result<()> {
        let (questions, view) =
            (nearby::questions_of(rule), View::new(own.len(), rule.marks.states()));
        let mut answers = Vec::new();
        for &question in &questions.all {
            let (answerer, alive) = rule.answerer(question);
            let cells = self.add_field(|builder| view.with_alive(alive).own(builder)[0].into());
            let order = self.add_rule(answerer, phase, cells.planes)?;
            answers.push((question, self.last_planes(&order).start));
        }
        let next = self.reserve(own.len());
        self.add(next, |builder| {
            let own = view.own(builder);
            questions.next_state(builder, &own, |builder, question| {
                let answer = answers.iter().find(|answer| answer.0 == question);
                builder.inputs(answer.expect("each has its stages").1, 1, [0; 2])[0]
            })
        });
        Ok(())
    }

    fn add_lookup(&mut self, rule: &Lookup, own: Range<usize>) -> Result<()> {
        diagram::check_size(&rule.tree)?;
        let view = View::new(own.len(), rule.states());
        let mut partial_sums = |sum: &WeightedSum| {
            let (plain, negative) = sum.cells.iter().partition(|cell| cell.weight > 0);
            let fields = [(plain, 1), (negative, -1)]
                .into_iter()
                .filter(|it: &(Vec<Neighbour>, _)| !it.0.is_empty());
            let field = |(cells, sign): (Vec<Neighbour>, i32)| {
                let value =
                    self.add_field(|builder| lookup::value(builder, sum, sign, view, [0; 2]));
                (
                    value,
                    cells.iter().map(|&it| Neighbour { weight: it.weight.abs(), ..it }).collect(),
                )
            };
            let fields = fields.map(field).collect();
            self.add_runs(fields, &[ACROSS, DOWN])
        };
        let terms: Vec<_> =
            rule.sums.iter().map(|sum| (sum.cells.len() > 9).then(|| partial_sums(sum))).collect();
        let next = self.reserve(own.len());
        self.add(next, |builder| {
            let total = |(of, terms): (&WeightedSum, &Option<Vec<Terms>>)| match terms {
                Some(terms) => sum(builder, terms).bits,
                None => lookup::total(builder, of, view),
            };
            let totals: Vec<_> = rule.sums.iter().zip(&terms).map(total).collect();
            lookup::from_totals(builder, rule, &totals)
        });
        Ok(())
    }

    fn reserve(&mut self, planes: usize) -> Range<usize> {
        self.planes += planes;
        self.planes - planes..self.planes
    }

    fn add(
        &mut self,
        planes: Range<usize>,
        outputs: impl FnOnce(&mut Builder) -> Vec<Wire>,
    ) -> usize {
        let mut builder = Builder::new(self.has_ternary);
        let outputs = outputs(&mut builder);
        self.all.push(Stage { circuit: builder.finish(&outputs), planes, lead: None });
        self.all.len() - 1
    }

    /// `number` must not go below 0.
    fn add_field(&mut self, number: impl FnOnce(&mut Builder) -> Number) -> Field {
        let mut builder = Builder::new(self.has_ternary);
        let Number { bits, span, .. } = number(&mut builder);
        let planes = self.reserve(bits.len());
        self.all.push(Stage { circuit: builder.finish(&bits), planes: planes.clone(), lead: None });
        Field { planes, span }
    }

    fn add_totalistic(&mut self, rule: &Totalistic, phase: usize, planes: Range<usize>) {
        let own = |builder: &mut Builder| builder.inputs(planes.start, planes.len(), [0; 2]);
        let cell = match rule.states == 2 && rule.state_weight(1) == 1 {
            true => Field { planes: planes.clone(), span: 1 },
            false => self.add_field(|builder| {
                let cell = own(builder);
                contribution(builder, rule, &cell)
            }),
        };
        let is_large_square =
            |row: &Vec<Neighbour>| row.len() > 5 && row.iter().all(|cell| cell.weight == 1);
        if let Some(profile) =
            rule.neighbourhood.profile().filter(|row| self.may_run && is_large_square(row))
        {
            let row = self.add_row(&cell, profile);
            return self.add_running_total(rule, phase, &row, planes);
        }
        let ((terms, has_centre), turning) = match rule.neighbourhood.is_triangular() {
            true => self.add_triangles(&cell, &rule.neighbourhood),
            false => (self.add_partial_sums(&cell, &rule.neighbourhood), Default::default()),
        };
        let next = self.reserve(planes.len());
        self.add(next, |builder| {
            let mut total = partial_sum(builder, &terms);
            for (field, cells) in &turning {
                let points_up = View::new(planes.len(), rule.states).points_up(builder);
                for &Neighbour { right, down, weight } in cells {
                    let [upright, turned] =
                        [down, -down].map(|down| field.at(builder, [right, down]));
                    let bits = builder.select_all(points_up, &turned.bits, &upright.bits);
                    total.add(builder, &Number { bits, ..upright }, weight);
                }
            }
            let (total, own) = (total.finish(builder), own(builder));
            totalistic(builder, rule, phase, &own, (&total, has_centre))
        });
    }

    /// The terms that are the same either way up, and those that turn with the cell. Runs are only along
    /// the rows, so a term turns by being read from the opposite row.
    fn add_triangles(
        &mut self,
        cell: &Field,
        neighbourhood: &Neighbourhood,
    ) -> ((Vec<Terms>, bool), Vec<Terms>) {
        let (fixed, turning) = neighbourhood
            .cells()
            .partition(|cell| neighbourhood.weight(cell.right, -cell.down) == cell.weight);
        let fixed = self.add_runs(vec![(cell.clone(), fixed)], &[ACROSS, DOWN]);
        ((fixed, false), self.add_runs(vec![(cell.clone(), turning)], &[ACROSS]))
    }

    fn add_running_total(
        &mut self,
        rule: &Totalistic,
        phase: usize,
        row: &Field,
        own: Range<usize>,
    ) {
        let range = rule.neighbourhood.reach()[1];
        let span = (2 * range as u64 + 1) * row.span;
        let outputs = self.reserve(own.len() + Number::width_for(span));
        let above = Field { planes: outputs.start + own.len()..outputs.end, span };
        let last = self.add(outputs, |builder| {
            let (gained, lost) =
                (row.at(builder, [0, range as i32]), row.at(builder, [0, -1 - range as i32]));
            let (own, above) =
                (builder.inputs(own.start, own.len(), [0; 2]), above.at(builder, [0, -1]));
            let total = builder.moved_by(&above, &gained, &lost);
            [totalistic(builder, rule, phase, &own, (&total, true)), total.bits].concat()
        });
        self.all[last].lead = Some(range);
    }

    fn add_row(&mut self, cell: &Field, profile: Vec<Neighbour>) -> Field {
        let row = self.add_runs(vec![(cell.clone(), profile)], &[ACROSS]);
        self.add_field(|builder| sum(builder, &row))
    }

    /// The colours are counted one after another, by the same stages. Between them goes the best
    /// claim on each cell so far: a colour and, if a cell can have two predators, its strength.
    fn add_cyclic(&mut self, rule: &Cyclic) -> Vec<usize> {
        let (planes, is_counted) = (self.planes, Field { planes: self.reserve(1), span: 1 });
        // The cell itself is never its own predator, so it does not matter whether it is counted.
        let (terms, _) = self.add_partial_sums(&is_counted, &rule.neighbourhood);
        let total = self.add_field(|builder| sum(builder, &terms));
        let has_ties = rule.predators.iter().any(|predators| predators.len() > 1);
        let width = planes + if has_ties { total.planes.len() + 1 } else { 0 };
        let (counting, claims) = (0..self.all.len(), [self.reserve(width), self.reserve(width)]);

        let (colours, mut order) = (0..rule.colours(), Vec::new());
        for (round, colour) in (if rule.is_excitable { 1..2 } else { colours.clone() }).enumerate()
        {
            order.push(self.add(is_counted.planes.clone(), |builder| {
                let own = builder.inputs(0, planes, [0; 2]);
                vec![builder.is(&own, colour)]
            }));
            order.extend(counting.clone());
            order.push(self.add(claims[round % 2].clone(), |builder| {
                let (own, total) = (builder.inputs(0, planes, [0; 2]), total.at(builder, [0; 2]));
                let mut best = match round {
                    1.. => builder.inputs(claims[1 - round % 2].start, width, [0; 2]),
                    0 if rule.is_excitable => {
                        let older =
                            |state| if state == 0 { 0 } else { (state + 1) % rule.colours() };
                        let table: Vec<_> = colours.clone().map(older).collect();
                        builder.look_up_number(&own, &table, planes)
                    }
                    0 => own.clone(),
                };
                best.resize(width, Wire::FALSE);
                let is_prey = rule.predators.iter().map(|all| all.contains(&(colour as u8)));
                let is_prey = builder.look_up(&own, &is_prey.collect::<Vec<_>>());
                let is_enough = builder.is_within(&total, &[rule.threshold as i64..=i64::MAX]);
                let (mut wins, mut claim) =
                    (builder.and(is_prey, is_enough), Builder::constant(colour, planes));
                if has_ties {
                    // Of equal counts, one from above the cell's colour is the stronger.
                    let is_above = builder.is_greater(&claim, &own);
                    claim.extend([is_above].iter().chain(&total.bits));
                    let is_stronger = builder.is_greater(&claim[planes..], &best[planes..]);
                    wins = builder.and(wins, is_stronger);
                }
                builder.select_all(wins, &claim, &best)
            }));
        }
        order
    }

    /// What adds up to the neighbourhood's total of `cell`, and whether the centre is added to that.
    fn add_partial_sums(
        &mut self,
        cell: &Field,
        neighbourhood: &Neighbourhood,
    ) -> (Vec<Terms>, bool) {
        if neighbourhood.is_a_diamond() && neighbourhood.reach()[0] > 8 {
            return (self.add_diamond(cell, neighbourhood.reach()[0] as i32), true);
        }
        let Some(profile) = neighbourhood.profile() else {
            let cells = vec![(cell.clone(), neighbourhood.cells().collect())];
            return (self.add_runs(cells, &[ACROSS, DOWN]), false);
        };
        let row = self.add_row(cell, profile.clone());
        let column = profile.iter().map(|cell| Neighbour { right: 0, down: cell.right, ..*cell });
        let has_centre = neighbourhood.cells().all(|cell| (cell.right, cell.down) != (0, 0));
        (self.add_runs(vec![(row, column.collect())], &[DOWN]), has_centre)
    }

    /// With its centre, a diamond is 2 `range` + 1 diagonals of `range` cells, and one edge more.
    fn add_diamond(&mut self, cell: &Field, range: i32) -> Vec<Terms> {
        let diagonal =
            self.add_runs(vec![(cell.clone(), line([0, 0], FALLING, range).collect())], &[FALLING]);
        let diagonal = self.add_field(|builder| sum(builder, &diagonal));
        let starts =
            line([-range, 0], RISING, range + 1).chain(line([1 - range, 0], RISING, range));
        let edge = line([0, range], RISING, range + 1);
        self.add_runs(vec![(diagonal, starts.collect()), (cell.clone(), edge.collect())], &[RISING])
    }

    /// Replaces runs of three terms with one of a new field, again and again, while that pays.
    fn add_runs(&mut self, mut all: Vec<Terms>, steps: &[Offset]) -> Vec<Terms> {
        // A checkerboard has its runs on every other cell.
        for (&step, first_gap) in steps.iter().flat_map(|step| [(step, 1), (step, 2)]) {
            for first in 0..all.len() {
                let (mut index, mut gap) = (first, first_gap);
                loop {
                    let (field, cells) = &all[index];
                    let (starts, others) = runs_of_three(cells, step, gap);
                    let [before, after] = [field.span, 3 * field.span].map(Number::width_for);
                    // A term to one side has to be shifted, so doing without it saves more.
                    let saving = (3 * before - after) * if step == DOWN { 1 } else { 2 };
                    if starts.len() * saving < 3 * before + after {
                        break;
                    }
                    let run = line([0, 0], step.map(|one| one * gap), 3);
                    let run = [(field.clone(), run.collect())];
                    all[index].1 = others;
                    all.push((self.add_field(|builder| sum(builder, &run)), starts));
                    (index, gap) = (all.len() - 1, 3 * gap);
                }
            }
        }
        all
    }
}

/// `length` cells of weight 1, each a `step` beyond the last.
fn line([right, down]: [i32; 2], [x, y]: Offset, length: i32) -> impl Iterator<Item = Neighbour> {
    (0..length).map(move |at| Neighbour { right: right + at * x, down: down + at * y, weight: 1 })
}

/// The starts of runs of three cells of one weight, `gap` apart, and the cells that are left over.
fn runs_of_three(cells: &[Neighbour], step: Offset, gap: i32) -> (Vec<Neighbour>, Vec<Neighbour>) {
    let along = |cell: &Neighbour| if step == DOWN { cell.down } else { cell.right };
    let line = |cell: &Neighbour| {
        (cell.weight, cell.right * step[1] - cell.down * step[0], along(cell).rem_euclid(gap))
    };
    let mut cells = cells.to_vec();
    cold_sort::by_key(&mut cells, |cell| (line(cell), along(cell)));
    let (mut starts, mut others) = (Vec::new(), Vec::new());
    let are_in_a_run =
        |one: &_, next: &_| line(one) == line(next) && along(one) + gap == along(next);
    for run in cells.chunk_by(are_in_a_run) {
        let (threes, rest) = run.as_chunks::<3>();
        starts.extend(threes.iter().map(|three| three[0]));
        others.extend(rest);
    }
    (starts, others)
}

fn sum(builder: &mut Builder, terms: &[Terms]) -> Number {
    partial_sum(builder, terms).finish(builder)
}

fn partial_sum(builder: &mut Builder, terms: &[Terms]) -> Sum {
    let mut sum = Sum::default();
    for (field, cells) in terms {
        for cell in cells {
            let number = field.at(builder, [cell.right, cell.down]);
            sum.add(builder, &number, cell.weight);
        }
    }
    sum
}
