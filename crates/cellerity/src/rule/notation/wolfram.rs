//! Rules of one dimension by Wolfram's codes: `W30`, `W777/K3`, `WT20/R2`, `WO37/R2` and `W90R`.
//!
//! The digits of a code, in the base of its states and from the lowest up, are the next states in each case.

use num_bigint::BigUint;

use super::cursor::Cursor;
use crate::base::{Error, Result};
use crate::rule::family::{Definition, Diagram, Domain, LineRule, NeighbourhoodKind};

/// A longer code would leave no room for the rest of a rule string.
const MOST_DECIMAL_DIGITS: f64 = 1950.0;

/// How the cases are numbered.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::rule) enum Numbering {
    /// The cells are the digits, with the leftmost highest.
    General,
    /// By the sum of all the cells.
    Totalistic,
    /// By the cell's state, plus the number of states times the sum of the others.
    OuterTotalistic,
}

pub(in crate::rule) struct Code {
    pub(in crate::rule) domain: Domain,
    pub(in crate::rule) numbering: Numbering,
    /// The next state in each case. Those that are missing at the end are 0.
    pub(in crate::rule) digits: Vec<u8>,
}

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let numbering = match (ahead.take('w'), ahead.take('t'), ahead.take('o')) {
        (true, false, false) => Numbering::General,
        (true, true, false) => Numbering::Totalistic,
        (true, false, true) => Numbering::OuterTotalistic,
        _ => return Ok(None),
    };
    let start = ahead;
    let Some(number) = ahead.long_number() else { return Ok(None) };
    let is_second_order = ahead.take('r');
    let (mut states, mut range) = (None, None);
    while ahead.take('/') {
        if states.is_none() && ahead.take('k') {
            states = Some(ahead.states(2)?);
        } else if range.is_none() && ahead.take('r') {
            let most = NeighbourhoodKind::Line.most_range() as u64;
            range = Some(ahead.number_in("the range", 1..=most)? as usize);
        } else {
            return Err(ahead.expected("K and the number of states, or R and the range"));
        }
    }
    let domain = Domain::new(states.unwrap_or(2), NeighbourhoodKind::Line, range.unwrap_or(1))?;
    let code = Code { domain, numbering, digits: number.to_radix_le(domain.states as u32) };
    if code.digits.len() as u64 > code.cases() {
        let highest = match (domain.states as u64).checked_pow(code.cases() as u32) {
            Some(limit) => (limit - 1).to_string(),
            None => format!("{}^{} - 1", domain.states, code.cases()),
        };
        let hint = "; /K3 gives it three states, and /R2 the range 2";
        let hint = if states.is_none() && range.is_none() { hint } else { "" };
        return Err(start.error(format!("the rule's number must be from 0 to {highest}{hint}")));
    }
    *cursor = ahead;
    let is_bare = numbering == Numbering::General && states.is_none() && range.is_none();
    located(start, code.define(is_second_order, is_bare))
}

/// Gives a fault of a whole rule a place in its text.
pub(super) fn located(
    start: Cursor,
    rule: Result<Option<Definition>>,
) -> Result<Option<Definition>> {
    let rule = rule.map_err(|error: Error| start.error(error.to_string()))?;
    rule.ok_or_else(|| start.error("the rule's number is too long")).map(Some)
}

impl Code {
    pub(in crate::rule) fn tabulate(
        domain: Domain,
        numbering: Numbering,
        next_state: impl FnMut(usize) -> u8,
    ) -> Self {
        let code = Code { domain, numbering, digits: Vec::new() };
        Code { digits: (0..code.cases() as usize).map(next_state).collect(), ..code }
    }

    fn cases(&self) -> u64 {
        let (states, neighbours) = (self.domain.states as u64, 2 * self.domain.range as u64);
        match self.numbering {
            Numbering::General => self.domain.arrangements(),
            Numbering::Totalistic => (neighbours + 1) * (states - 1) + 1,
            Numbering::OuterTotalistic => (neighbours * (states - 1) + 1) * states,
        }
    }

    fn digit(&self, case: usize) -> u8 {
        self.digits.get(case).copied().unwrap_or(0)
    }

    /// The cell's state and the sum of the others, in a general case or an outer totalistic one.
    fn own_and_sum(&self, numbering: Numbering, case: usize) -> (usize, usize) {
        let Domain { states, range, .. } = self.domain;
        if numbering != Numbering::General {
            return (case % states, case / states);
        }
        let cells =
            std::iter::successors(Some(case), |rest| Some(rest / states).filter(|&it| it > 0));
        let own = case / states.pow(range as u32) % states;
        (own, cells.map(|rest| rest % states).sum::<usize>() - own)
    }

    /// The case in a code that is not general.
    fn case_of(&self, (own, sum): (usize, usize)) -> usize {
        own + sum * if self.numbering == Numbering::Totalistic { 1 } else { self.domain.states }
    }

    /// The same rule in a numbering with fewer cases, if it has one.
    fn renumbered(&self, numbering: Numbering) -> Option<Self> {
        let mut fewer = Code { domain: self.domain, numbering, digits: Vec::new() };
        let mut known = vec![None; fewer.cases() as usize];
        for case in 0..self.cases() as usize {
            let entry = &mut known[fewer.case_of(self.own_and_sum(self.numbering, case))];
            (*entry.get_or_insert(self.digit(case)) == self.digit(case)).then_some(())?;
        }
        fewer.digits = known.into_iter().collect::<Option<_>>()?;
        Some(fewer)
    }

    /// An elementary rule has its usual number, and any other the numbering with the fewest cases.
    fn canonical(self) -> Self {
        use Numbering::{General, OuterTotalistic, Totalistic};
        let is_elementary = (self.domain.states, self.domain.range) == (2, 1);
        match self.numbering {
            General if is_elementary => self,
            _ if is_elementary => Code::tabulate(self.domain, General, |case| {
                self.digit(self.case_of(self.own_and_sum(General, case)))
            }),
            _ if self.cases() > crate::rule::family::MOST_CASES => self,
            General => self.renumbered(OuterTotalistic).map_or(self, Self::canonical),
            OuterTotalistic => self.renumbered(Totalistic).unwrap_or(self),
            Totalistic => self,
        }
    }

    /// `None` if the code is too long to spell. An odd elementary rule that `is_bare` has no `/K2`, and draws its
    /// diagram as LifeViewer does.
    pub(in crate::rule) fn define(
        self,
        is_second_order: bool,
        is_bare: bool,
    ) -> Result<Option<Definition>> {
        let code = self.canonical();
        let Domain { states, range, .. } = code.domain;
        let length = code.digits.iter().rposition(|&digit| digit != 0).map_or(1, |last| last + 1);
        if length as f64 * (states as f64).log10() > MOST_DECIMAL_DIGITS {
            return Ok(None);
        }
        let lookup = match code.numbering {
            Numbering::General => code.domain.by_cells(|cells| {
                Ok(code
                    .digit(cells.iter().fold(0, |case, &cell| case * states + usize::from(cell))))
            }),
            _ => code
                .domain
                .by_sum(&[], |own, sum| Ok(code.digit(code.case_of((own.into(), sum as usize))))),
        };
        let mut line = LineRule::new(lookup?, is_second_order)?;
        let is_odd_elementary = (states, range, code.digit(0), is_second_order) == (2, 1, 1, false);
        if is_odd_elementary && is_bare {
            line.diagram = Diagram::Differences;
        }
        let number =
            BigUint::from_radix_le(&code.digits[..length], states as u32).expect("they are states");
        let mut spelling = format!("{}{number}", ["W", "WT", "WO"][code.numbering as usize]);
        spelling.extend(is_second_order.then_some('R'));
        spelling
            .extend((states > 2 || is_odd_elementary && !is_bare).then(|| format!("/K{states}")));
        spelling.extend((range > 1).then(|| format!("/R{range}")));
        Ok(Some(Definition::of_line(spelling, line)))
    }
}
