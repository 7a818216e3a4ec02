//! MCell's two games of one dimension: `R2,W6C1E53A8` in hexadecimal, and `R2,C0,M1,S2,S4,B1` by counts.

use std::collections::BTreeSet;

use super::cursor::Cursor;
use super::wolfram::{Code, Numbering, located};
use crate::base::Result;
use crate::rule::family::{Definition, Domain, LineRule, NeighbourhoodKind, decay};

/// `None` if the text is not in these notations at all. Larger than Life starts alike, but has ranges of counts.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let (mut ahead, text) = (*cursor, { *cursor }.take_to_topology());
    let is_by_counts = text.contains(['m', 'M']) && !text.contains(['.', '-', 'n', 'N']);
    match ahead.take('r') && ahead.number("a range").is_ok() && ahead.take(',') {
        true if ahead.take('w') => binary(cursor).map(Some),
        true if is_by_counts => totalistic(cursor, false).map(Some),
        _ => Ok(None),
    }
}

fn range(cursor: &mut Cursor, most: u64) -> Result<usize> {
    cursor.require("r")?;
    Ok(cursor.number_in("the range of a rule of one dimension", 1..=most)? as usize)
}

pub(super) fn binary(cursor: &mut Cursor) -> Result<Definition> {
    let domain = Domain::new(2, NeighbourhoodKind::Line, range(cursor, 4)?)?;
    cursor.require(",w")?;
    let (start, digits, most) =
        (*cursor, cursor.take_hexadecimal(), domain.arrangements() as usize / 4);
    if !(1..=most).contains(&digits.len()) {
        return Err(
            start.error(format!("at this range W needs from 1 to {most} hexadecimal digits"))
        );
    }
    let digits =
        digits.iter().rev().flat_map(|digit| (0..4).map(move |bit| digit >> bit & 1)).collect();
    define(start, Code { domain, numbering: Numbering::General, digits })
}

fn define(start: Cursor, code: Code) -> Result<Definition> {
    Ok(located(start, code.define(false, false))?.expect("it is spelled or refused"))
}

/// A rule that `is_in_a_file` can list counts that never occur, as some of MCell's own do.
pub(super) fn totalistic(cursor: &mut Cursor, is_in_a_file: bool) -> Result<Definition> {
    let (start, range) = (*cursor, range(cursor, 10)?);
    cursor.require(",c")?;
    let states = cursor.states(0)?;
    cursor.require(",m")?;
    let middle = cursor.number_in("M", 0..=1)? as usize;
    let (most, mut lists) = (2 * range + middle, [BTreeSet::new(), BTreeSet::new()]);
    while cursor.take(',') {
        if cursor.at_topology() || cursor.peek() == Some(',') {
            continue;
        }
        let is_survival = cursor.take('s');
        if !is_survival && !cursor.take('b') {
            return Err(cursor.expected("S or B and a count"));
        }
        let (here, count) = (*cursor, cursor.number("a count")?);
        if count <= most as u64 {
            lists[usize::from(is_survival)].insert(count as usize);
        } else if !is_in_a_file {
            return Err(here.error(format!(
                "a rule of one dimension counts only up to {most} at this range; Larger than Life has \
                 ranges of counts, such as S34..58"
            )));
        }
    }
    let next_state = |own: usize, alive: usize| {
        let lives = lists.get(own).is_some_and(|counts| counts.contains(&(alive + own * middle)));
        decay(own as u8, states, lives)
    };
    let domain = Domain::new(states, NeighbourhoodKind::Line, range)?;
    if states == 2 {
        let of_case = |case| next_state(case % 2, case / 2);
        return define(start, Code::tabulate(domain, Numbering::OuterTotalistic, of_case));
    }
    let alike: Vec<_> = (0..states).map(|state| u8::from(state == 1)).collect();
    let lookup =
        domain.by_merged_counts(&alike, |own, counts| Ok(next_state(own.into(), counts[1])))?;
    let line = LineRule::new(lookup, false).map_err(|error| start.error(error.to_string()))?;
    let mut spelling = format!("R{range},C{states},M{middle}");
    for (letter, counts) in [('S', &lists[1]), ('B', &lists[0])] {
        spelling.extend(counts.iter().map(|count| format!(",{letter}{count}")));
    }
    Ok(Definition::of_line(spelling, line))
}
