//! What a [`Rule`] says of one dimension.

use super::family::{Definition, Diagram, Family, LineRule, Lookup};
use super::{Cursor, Rule, notation};
use crate::base::{Count, Error, Result, Topology, excerpt};

impl Rule {
    /// Whether it is a rule of one dimension, such as `W30`. A [`Line`](crate::Line) runs a row under it, and a
    /// [`Universe`](crate::Universe) draws the space-time diagram downwards.
    pub fn is_one_dimensional(&self) -> bool {
        self.line().is_some()
    }

    /// Whether it is a rule of one dimension that looks at the previous row too, such as `W90R`.
    pub fn is_second_order(&self) -> bool {
        self.line().is_some_and(|line| line.is_second_order)
    }

    /// The states that a cell of a row or a [`Grid`](crate::Grid) can be in. That is [`states`](Self::states),
    /// but for one that a diagram needs for itself.
    pub fn colours(&self) -> usize {
        self.line().map_or(self.states(), LineRule::states)
    }

    pub(crate) fn line(&self) -> Option<&LineRule> {
        self.definition.line.as_ref()
    }

    pub(crate) fn require_line(&self) -> Result<&LineRule> {
        self.line().ok_or_else(|| {
            let name = excerpt(&self.to_string());
            Error::Invalid(format!(
                "{name} is a rule of two dimensions, and a row needs one such as W30"
            ))
        })
    }

    /// The state of the row that its diagram writes next, if that has one of its own.
    pub(crate) fn cursor(&self) -> Option<u8> {
        self.line().filter(|line| line.diagram == Diagram::Cursor).map(|line| line.states() as u8)
    }

    /// The cells that are not in state 0, from their counts from state 1 up. A cursor is none of them.
    pub(crate) fn population_of(&self, counts: &[Count]) -> Count {
        Count::total(
            &counts[..self
                .cursor()
                .map_or(counts.len(), |cursor| counts.len().min(usize::from(cursor) - 1))],
        )
    }

    /// The same rule, in the spelling under which a diagram holds the true cells.
    pub(crate) fn with_true_diagram(&self) -> Self {
        match self.line().is_some_and(|line| line.diagram == Diagram::Differences) {
            true => {
                let text = format!("{}/K2", self.definition.spelling);
                let definition = notation::parse(&mut Cursor::new(&text)).ok().flatten();
                Rule { definition: definition.expect("it is elementary").into(), ..*self }
            }
            false => self.clone(),
        }
    }

    /// A rule that is only a means to running this one, on the same board. Messages give it this one's name.
    pub(crate) fn stand_in(&self, family: Family) -> Self {
        Rule {
            definition: Definition::new(self.definition.spelling.clone(), family).into(),
            ..*self
        }
    }

    /// [`LineRule::in_place`], on the infinite plane.
    pub(crate) fn in_place(&self) -> Result<&Rule> {
        let line = self.require_line()?;
        let rule =
            || self.stand_in(Family::Lookup(line.in_place())).on_exactly(Topology::UNBOUNDED);
        Ok(line.stepper.get_or_init(|| Box::new(rule())))
    }

    pub(crate) fn lookup(&self) -> Option<&Lookup> {
        if let Ok(Family::Lookup(rule)) = &self.definition.family { Some(rule) } else { None }
    }
}
