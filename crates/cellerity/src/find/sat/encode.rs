//! A query as clauses.

use hashbrown::HashMap;

use super::formula::{self, Formula, Literal, at_least};
use super::layer::{self, Area, Layer};
use super::step::Step;
use crate::base::{Point, Result};
use crate::cells::list::{self, Cell};
use crate::compile::kernel::whole_circuits;
use crate::find::query::Motion;
use crate::find::template::Mark;
use crate::find::{Goal, Query, Symmetry, Template};
use crate::rule::{Period, Stencil};

/// Of the first cells that two phases are put in order by. Later ones are seldom reached.
const MOST_COMPARED: usize = 64;

pub(super) struct Encoder<'a> {
    query: &'a Query,
    stencil: Stencil,
    /// One for each of the rule's phases.
    steps: Vec<Step>,
    /// The box of the first generation.
    area: Area,
    /// The cells whose parent is wanted, near (0, 0).
    child: Vec<Cell>,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(query: &'a Query) -> Result<Self> {
        let (stencil, size) = (query.rule.stencil()?, query.size().unwrap_or_default());
        let (mut area, mut cells) = (Area { corner: [0; 2], size }, Vec::new());
        if let Goal::Parent { child, margin, .. } = &query.goal {
            let Point { x, y } = query.origin()?;
            cells = list::of(&child.translated(-x, -y)).expect("its size has been checked");
            area.corner = list::corners(&cells)[0].map(|at| at - i64::from(*margin));
        }
        Ok(Encoder {
            query,
            stencil,
            steps: whole_circuits(&query.rule)?.iter().map(Step::new).collect(),
            area,
            child: cells,
        })
    }

    fn reach(&self, generations: u32) -> [i64; 2] {
        self.stencil.reach.map(|reach| reach as i64 * i64::from(generations))
    }

    /// What the solver holds before it has learnt anything, if the population is held to `most`.
    pub(super) fn bytes(&self, most: Option<u64>) -> u128 {
        // A step to known cells keeps half of its clauses.
        let (half_steps, growth, counted) = match &self.query.goal {
            Goal::Parent { generations, .. } => (2 * generations - 1, *generations, 1),
            Goal::Fill(template) => (2 * template.steps(), 1, 1),
            _ => self.query.motion().map_or((2, 1, 1), |it| (2 * it.period as u32, 1, it.period)),
        };
        let cells = |area: Area| (area.size[0] * area.size[1]) as u128;
        let step = self.steps.iter().map(Step::bytes).max().unwrap_or(0);
        let steps = cells(self.area.grown(self.reach(growth))) * u128::from(half_steps) * step / 2;
        let most = most.map_or(0, |most| cells(self.area).min(u128::from(most) + 1));
        steps + formula::bytes_for(1, 3) * 3 * most * cells(self.area) * counted as u128
    }

    /// Returns the generations whose population counts, of which the first is the find.
    pub(super) fn encode(&self, formula: &mut Formula) -> Vec<Layer> {
        match (&self.query.goal, self.query.motion()) {
            (Goal::Parent { generations, .. }, _) => vec![self.parent(formula, *generations)],
            (Goal::Fill(template), _) => vec![self.fill(formula, template)],
            (_, motion) => self.periodic(formula, motion.expect("the others come back")),
        }
    }

    /// Asks only that the child's box and its margin are made, whatever happens round them.
    pub(super) fn encode_orphan(&self, formula: &mut Formula) -> Layer {
        let Goal::Parent { generation, .. } = &self.query.goal else {
            unreachable!("only a search for a parent has this pass")
        };
        let parent = Layer::unknown(formula, self.area.grown(self.reach(1)), self.states(), &[]);
        let child = Layer::known(&self.child, self.area, self.query.rule.planes());
        self.add_step(formula, usize::from(!generation.0.bit(0)), [&parent, &child], self.area);
        parent
    }

    fn states(&self) -> usize {
        self.query.rule.states()
    }

    fn layer(&self, formula: &mut Formula, area: Area) -> Layer {
        let layer = Layer::unknown(formula, area, self.states(), &self.query.turns());
        if let Some((axis, Symmetry::Gutter)) = self.query.mirror() {
            for place in area.places().filter(|&place| area.offset(place)[axis] == 0) {
                formula.equate(layer.cell(place), &layer::constant(0));
            }
        }
        layer
    }

    fn add_step(&self, formula: &mut Formula, time: usize, [now, next]: [&Layer; 2], area: Area) {
        let step = &self.steps[time % self.steps.len()];
        for place in area.places() {
            step.add(formula, place, |place, plane| now.cell(place)[plane], next.cell(place));
        }
    }

    /// Makes each layer follow from the one before, on the whole plane.
    fn add_steps(&self, formula: &mut Formula, layers: &[Layer]) {
        for (time, pair) in layers.windows(2).enumerate() {
            let area = pair[0].area.grown(self.reach(1)).union(pair[1].area);
            self.add_step(formula, time + self.query.parity(), [&pair[0], &pair[1]], area);
        }
    }

    fn parent(&self, formula: &mut Formula, generations: u32) -> Layer {
        let areas = (0..generations).map(|time| self.area.grown(self.reach(time)));
        let mut layers: Vec<_> = areas.map(|area| self.layer(formula, area)).collect();
        layers.push(Layer::known(&self.child, self.area, self.query.rule.planes()));
        self.add_steps(formula, &layers);
        layers.swap_remove(0)
    }

    fn fill(&self, formula: &mut Formula, template: &Template) -> Layer {
        let count = template.steps() + u32::from(template.period.is_none());
        let mut layers: Vec<_> = (0..count).map(|_| self.layer(formula, self.area)).collect();
        let mut stable = HashMap::new();
        for (layer, generation) in layers.iter().zip(0..) {
            for (place, cell) in self.area.places().map(|place| (place, layer.cell(place))) {
                match template.mark(generation, place) {
                    Mark::State(state) => formula.equate(cell, &layer::constant(state)),
                    Mark::Stable => formula.equate(cell, stable.entry(place).or_insert(cell)),
                    Mark::Unknown => {}
                }
            }
        }
        drop(stable);
        if template.period.is_some() {
            self.add_least_period(formula, &layers, Motion { period: layers.len(), shift: [0; 2] });
            layers.push(layers[0].clone());
        }
        self.add_steps(formula, &layers);
        formula.add(layers[0].bits.iter().copied());
        layers.swap_remove(0)
    }

    fn add_least_period(&self, formula: &mut Formula, phases: &[Layer], motion: Motion) {
        for Motion { period, shift } in motion.shorter(self.stencil) {
            formula.add_difference(phases[period].beside(&phases[0].moved(shift)));
        }
    }

    fn periodic(&self, formula: &mut Formula, Motion { period, shift }: Motion) -> Vec<Layer> {
        let mut layers: Vec<_> = (0..period).map(|_| self.layer(formula, self.area)).collect();
        layers.push(layers[0].moved(shift));
        self.add_steps(formula, &layers);
        layers.pop();
        formula.add(layers[0].bits.iter().copied());

        self.add_least_period(formula, &layers, Motion { period, shift });

        // Any find can be moved to the top and the left, unless its symmetry holds it in the middle.
        let turns = self.query.turns();
        for (axis, way) in [[1, 0], [0, 1]].into_iter().enumerate() {
            if self.stencil.period == Period::Cell && turns.iter().all(|turn| turn.of(way) == way) {
                let edge = || self.area.places().filter(move |place| place[axis] == 0);
                formula
                    .add(layers.iter().flat_map(|it| edge().flat_map(|at| it.cell(at))).copied());
            }
        }
        // An oscillator can start from any of its phases.
        for start in (0..period).step_by(self.stencil.phases).skip(1).filter(|_| shift == [0; 2]) {
            let bit =
                |index: usize, start: usize| layers[(index + start) % period].bits[index / period];
            let compared = MOST_COMPARED.min(period * layers[0].bits.len());
            formula.add_order((0..compared).map(|index| (bit(index, 0), bit(index, start))));
        }
        layers.into_iter().step_by(self.stencil.phases).collect()
    }
}

/// The populations of some layers, of which the least is a find's.
pub(super) struct Populations(Vec<Vec<Literal>>);

impl Populations {
    /// They can be held to any number up to `most`.
    pub(super) fn new(formula: &mut Formula, layers: &[Layer], most: u64) -> Self {
        let count = |layer: &Layer| {
            let cells: Vec<_> = layer.area.places().map(|it| formula.any(layer.cell(it))).collect();
            formula.count(&cells, above(most))
        };
        Populations(layers.iter().map(count).collect())
    }

    pub(super) fn add_most(&self, formula: &mut Formula, most: u64) {
        formula.add(self.0.iter().map(|count| -at_least(count, above(most))));
    }

    pub(super) fn add_least(&self, formula: &mut Formula, least: u64) {
        self.0.iter().for_each(|count| formula.add([at_least(count, least as usize)]));
    }
}

/// No layer has as many cells as the largest number.
fn above(population: u64) -> usize {
    population.min(1 << 30) as usize + 1
}
