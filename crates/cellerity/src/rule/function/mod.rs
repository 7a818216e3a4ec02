//! Rules that a function defines. It is asked about every case once, and the answers are the rule.

mod notation;
mod symmetry;

use super::family::{Definition, Domain, LineRule, Lookup, NeighbourhoodKind};
use super::{Cursor, Rule, file};
use crate::base::{Error, Result, excerpt};

/// What the function was asked about.
#[derive(Clone, Copy, PartialEq)]
enum Cases {
    Cells,
    Counts,
    Sum,
}

impl Rule {
    /// The rule in which `function` gives a cell's next state from the cells round it.
    ///
    /// It gets the square of side 2 `range` + 1 in reading order, with 0 in the places that are outside the
    /// neighbourhood, or for [`NeighbourhoodKind::Line`] one row. It is called once for each arrangement, and never
    /// again. To give up with [`Error::Cancelled`], it can return `None`.
    ///
    /// The rule prints in a known notation if it has one. Otherwise it has a name such as `Function-1a2b3c4d`, and
    /// a [rule file](Self::to_rule_file) that is saved with its patterns. If state 0 does not stay 0 among its
    /// like, such a rule needs a bounded board.
    ///
    /// Over 2^24 arrangements are refused with [`Error::TooLarge`]. [`from_counts`](Self::from_counts) and
    /// [`from_sum`](Self::from_sum) have far fewer cases.
    ///
    /// ```
    /// use cellerity::{NeighbourhoodKind::Line, Rule};
    ///
    /// let rule = Rule::from_function(2, Line, 1, |cells| cells[0] ^ (cells[1] | cells[2]))?;
    /// assert_eq!(rule.to_string(), "W30");
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn from_function<State: Into<Option<u8>>>(
        states: usize,
        neighbourhood: NeighbourhoodKind,
        range: usize,
        mut function: impl FnMut(&[u8]) -> State,
    ) -> Result<Self> {
        let domain = Domain::new(states, neighbourhood, range)?;
        let rule =
            domain.by_cells(|cells| checked(function(cells), states, || format!("{cells:?}")));
        let rule = rule.map_err(|error| match error {
            Error::TooLarge(cause) => Error::TooLarge(
                cause + "; if only the counts of the states or a weighted sum matter, make the rule by those",
            ),
            other => other,
        });
        Self::from_cases(domain, Cases::Cells, rule?)
    }

    /// [`from_function`](Self::from_function) for a rule to which only counts matter. `function` gets the cell's
    /// state, and the number of its neighbours in each state.
    ///
    /// ```
    /// use cellerity::{NeighbourhoodKind::Moore, Rule};
    ///
    /// let life = |state, counts: &[usize]| u8::from(counts[1] == 3 || counts[1] == 2 && state == 1);
    /// assert_eq!(Rule::from_counts(2, Moore, 1, life)?, Rule::life());
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn from_counts<State: Into<Option<u8>>>(
        states: usize,
        neighbourhood: NeighbourhoodKind,
        range: usize,
        mut function: impl FnMut(u8, &[usize]) -> State,
    ) -> Result<Self> {
        let domain = Domain::new(states, neighbourhood, range)?;
        let rule = domain.by_counts(|own, counts| {
            checked(function(own, counts), states, || {
                format!("state {own} and the counts {counts:?}")
            })
        });
        Self::from_cases(domain, Cases::Counts, rule?)
    }

    /// [`from_function`](Self::from_function) for a rule to which only a weighted sum matters. `function` gets the
    /// cell's state, and each sum of weights times states that can occur.
    ///
    /// `weights` are for the square or the row, in reading order. If there are none, each neighbour has the weight
    /// 1, and the cell itself 0.
    ///
    /// ```
    /// use cellerity::{NeighbourhoodKind::Line, Rule};
    ///
    /// let majority = Rule::from_sum(2, Line, 2, &[1; 5], |_, sum| u8::from(sum > 2))?;
    /// assert_eq!(majority.to_string(), "WT56/R2");
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn from_sum<State: Into<Option<u8>>>(
        states: usize,
        neighbourhood: NeighbourhoodKind,
        range: usize,
        weights: &[i32],
        mut function: impl FnMut(u8, i64) -> State,
    ) -> Result<Self> {
        let domain = Domain::new(states, neighbourhood, range)?;
        let rule = domain.by_sum(weights, |own, sum| {
            checked(function(own, sum), states, || format!("state {own} and the sum {sum}"))
        });
        Self::from_cases(domain, Cases::Sum, rule?)
    }

    /// The second-order form of a rule of one dimension, which is reversible: a cell's previous state is subtracted
    /// from its next one, modulo the number of states. There can be up to 16.
    ///
    /// ```
    /// assert_eq!("W90".parse::<cellerity::Rule>()?.second_order()?.to_string(), "W90R");
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn second_order(&self) -> Result<Self> {
        let Some(line) = self.line().filter(|line| !line.is_second_order) else {
            let name = excerpt(&self.to_string());
            return Err(Error::Invalid(format!("{name} is no first-order rule of one dimension")));
        };
        let domain = Domain::new(line.states(), NeighbourhoodKind::Line, line.range())?;
        Ok(Rule { definition: define_line(domain, &line.lookup, true)?.into(), ..*self })
    }

    fn from_cases(domain: Domain, cases: Cases, rule: Lookup) -> Result<Self> {
        let (cases, rule) = symmetry::reduced(domain, cases, rule)?;
        let definition = match domain.kind {
            NeighbourhoodKind::Line => define_line(domain, &rule, false)?,
            _ => notation::on_the_plane(domain, cases, &rule)
                .map_or_else(|| file::define_lookup(&rule, None), Ok)?,
        };
        Self::finish(definition, Cursor::new(""))
    }
}

fn define_line(domain: Domain, rule: &Lookup, is_second_order: bool) -> Result<Definition> {
    let code = notation::wolfram_code(domain, rule).map(|code| code.define(is_second_order, true));
    match code.transpose()?.flatten() {
        Some(definition) => Ok(definition),
        None => file::define_lookup(rule, Some(&LineRule::new(rule.clone(), is_second_order)?)),
    }
}

fn checked(
    answer: impl Into<Option<u8>>,
    states: usize,
    case: impl FnOnce() -> String,
) -> Result<u8> {
    match answer.into() {
        Some(state) if usize::from(state) < states => Ok(state),
        Some(state) => Err(Error::Invalid(format!(
            "the function gives {state} for {}, but the states are 0 to {}",
            case(),
            states - 1
        ))),
        None => Err(Error::Cancelled),
    }
}
