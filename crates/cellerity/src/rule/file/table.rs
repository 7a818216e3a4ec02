//! `@TABLE`: a rule as a list of transitions, of which the first that matches counts.

use std::collections::{BTreeMap, HashMap};

use super::symmetry::{NEIGHBOURHOODS, TableSymmetry};
use super::{Line, Result, Section, Transitions};
use crate::base::{by_name, excerpt};
use crate::rule::family::StateSet;
use crate::rule::family::local::Block;

/// The most transitions in a table, once its variables are bound and its symmetries applied.
const MOST_TRANSITIONS: usize = 2_000_000;

#[derive(PartialEq, Eq)]
pub(crate) struct Transition {
    /// For each cell of the block, an index into [`Table::sets`].
    pub(crate) block: [u32; 9],
    pub(crate) next: u8,
}

/// A cell that no transition matches keeps its state.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Table {
    /// The first has every state.
    pub(crate) sets: Vec<StateSet>,
    pub(crate) transitions: Vec<Transition>,
}

impl Table {
    pub(super) fn next_state(&self, block: [u8; 9]) -> u8 {
        let matches = |transition: &&Transition| {
            let mut cells = transition.block.iter().zip(block);
            cells.all(|(&set, state)| self.sets[set as usize].contains(state.into()))
        };
        self.transitions.iter().find(matches).map_or(block[4], |transition| transition.next)
    }
}

#[derive(Default)]
struct Parser<'a> {
    states: Option<usize>,
    places: Option<&'static [usize]>,
    symmetry: Option<(Line<'a>, &'a str)>,
    variables: HashMap<&'a str, Vec<u8>>,
    set_indices: HashMap<StateSet, u32>,
    table: Table,
}

pub(super) fn parse(section: &Section) -> Result<(usize, Block, Transitions)> {
    let mut parser = Parser::default();
    section.content().try_for_each(|line| parser.read(line))?;
    let (states, places, _) = parser.settings(&section.title)?;
    let neighbours = places.iter().map(|place| 1 << place).sum();
    Ok((states, neighbours, Transitions::Table(parser.table)))
}

impl<'a> Parser<'a> {
    fn read(&mut self, line: Line<'a>) -> Result<()> {
        if let Some(value) = line.value_of("n_states") {
            let states = line.number(value, "n_states", 2..=256)?;
            if self.states.replace(states).is_some_and(|earlier| earlier != states) {
                return Err(line.fault("n_states has been given already"));
            }
            self.index_of((0..states).map(|state| state as u8));
        } else if let Some(value) = line.value_of("neighborhood").or(line.value_of("neighbourhood"))
        {
            let places = choose(&line, value, "a neighborhood", &NEIGHBOURHOODS)?;
            if self.places.replace(places).is_some_and(|earlier| earlier != places) {
                return Err(line.fault("the neighborhood has been given already"));
            }
        } else if let Some(value) = line.value_of("symmetries") {
            self.symmetry = Some((line, value));
        } else if line.fields().next() == Some("var") {
            self.read_variable(line)?;
        } else {
            self.read_transition(line)?;
        }
        Ok(())
    }

    fn settings(&self, line: &Line) -> Result<(usize, &'static [usize], TableSymmetry)> {
        let missing = |key| line.fault(format!("expected {key} at the start of the table"));
        let states = self.states.ok_or_else(|| missing("n_states:"))?;
        let places = self.places.ok_or_else(|| missing("neighborhood:"))?;
        let (line, name) = self.symmetry.ok_or_else(|| missing("symmetries:"))?;
        let what = "a symmetry of this neighborhood";
        Ok((states, places, choose(&line, name, what, &TableSymmetry::all(places.len()))?))
    }

    fn read_variable(&mut self, line: Line<'a>) -> Result<()> {
        self.settings(&line)?;
        let mut fields = line.fields().flat_map(|field| field.split(['=', '{', '}']));
        let name = fields.by_ref().skip(1).find(|field| !field.is_empty());
        let mut values = Vec::new();
        for field in fields.filter(|field| !field.is_empty()) {
            for value in self.values_of(&line, field)? {
                values.extend((!values.contains(&value)).then_some(value));
            }
        }
        match name {
            Some(name) if !values.is_empty() => {
                self.variables.insert(name, values);
                Ok(())
            }
            _ => Err(line.fault("expected a variable like var a={0,1}")),
        }
    }

    /// The states that a variable, or a state's number, stands for.
    fn values_of(&self, line: &Line, field: &str) -> Result<Vec<u8>> {
        let most = self.states.unwrap_or(1) - 1;
        match self.variables.get(field) {
            Some(values) => Ok(values.clone()),
            None if field.starts_with(|c: char| c.is_ascii_digit()) => {
                Ok(vec![line.number(field, "a state", 0..=most)? as u8])
            }
            None => Err(line.fault(format!("{:?} is no state and no variable", excerpt(field)))),
        }
    }

    fn read_transition(&mut self, line: Line<'a>) -> Result<()> {
        let (states, places, symmetry) = self.settings(&line)?;
        let mut fields: Vec<_> = line.fields().collect();
        let needed = places.len() + 2;
        let first = fields.first().copied().unwrap_or_default();
        let is_unspaced =
            fields.len() == 1 || first.bytes().take_while(u8::is_ascii_digit).count() >= needed;
        if states <= 10 && is_unspaced && first.is_ascii() {
            fields = (0..first.len()).map(|at| &first[at..=at]).collect();
        }
        // As in Golly, entries after the new state are ignored.
        fields.truncate(needed);
        if fields.len() < needed {
            let found = fields.len();
            return Err(line.fault(format!("a transition needs {needed} entries, not {found}")));
        }
        let mut values: Vec<_> =
            fields.iter().map(|field| self.values_of(&line, field)).collect::<Result<_>>()?;

        // A variable that comes twice has one value throughout. As in Golly, they are tried in
        // the order of their lists, and the first in the alphabet changes fastest.
        let is_bound = |field: &str| fields.iter().filter(|&&other| other == field).count() > 1;
        let bound: BTreeMap<_, _> = (fields.iter().copied().zip(values.clone()))
            .filter(|(field, values)| values.len() > 1 && is_bound(field))
            .collect();
        let output = fields.len() - 1;
        if values[output].len() > 1 && !is_bound(fields[output]) {
            let name = excerpt(fields[output]);
            return Err(line.fault(format!("the new state is {name:?}, which is not an input")));
        }
        let bindings = bound.values().fold(1usize, |all, list| all.saturating_mul(list.len()));
        for binding in 0..bindings {
            let mut rest = binding;
            for (name, list) in &bound {
                for (_, values) in fields.iter().zip(&mut values).filter(|entry| entry.0 == name) {
                    *values = vec![list[rest % list.len()]];
                }
                rest /= list.len();
            }
            let sets: Vec<_> =
                values[..output].iter().map(|list| self.index_of(list.iter().copied())).collect();
            for neighbours in symmetry.arrangements(&sets[1..]) {
                let mut block = [0; 9];
                block[4] = sets[0];
                places.iter().zip(neighbours).for_each(|(&place, set)| block[place] = set);
                self.table.transitions.push(Transition { block, next: values[output][0] });
            }
            if bindings.max(self.table.transitions.len()) > MOST_TRANSITIONS {
                return Err(line.fault(
                    "with its symmetries and repeated variables, the table comes to over 2,000,000 \
                     transitions, which is the limit",
                ));
            }
        }
        Ok(())
    }

    fn index_of(&mut self, states: impl Iterator<Item = u8>) -> u32 {
        let mut set = StateSet::default();
        states.for_each(|state| set.insert(state.into()));
        *self.set_indices.entry(set).or_insert_with(|| {
            self.table.sets.push(set);
            self.table.sets.len() as u32 - 1
        })
    }
}

fn choose<T: Copy>(line: &Line, name: &str, what: &str, all: &[(&'static str, T)]) -> Result<T> {
    let found = by_name(all, |choice| choice.0, name, what);
    found.map(|choice| choice.1).map_err(|error| line.fault(error.to_string()))
}
