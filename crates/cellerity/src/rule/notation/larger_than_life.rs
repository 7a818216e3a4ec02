//! Rules that count within a larger range: Golly's `R5,C0,M1,S34..58,B34..45,NM`, Kellie Evans's
//! `5,34,45,34,58`, Catagolue's `r5b34t45s34t58` and `r2b000018s0000f0`, and HROT's `R5,C2,S33-57,B34-45`.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::neighbourhood::RANGES;
use crate::base::Result;
use crate::rule::family::{Definition, Family, Neighbourhood, Totalistic};

/// The least and the most of a total, each with its place in the rule.
type Interval<'a> = [(i64, Cursor<'a>); 2];

struct Fields<'a> {
    neighbourhood: Neighbourhood,
    states: usize,
    middle: bool,
    birth: Vec<Interval<'a>>,
    survival: Vec<Interval<'a>>,
}

/// `None` if the text is not in these notations at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let has_prefix = ahead.take('g') && ahead.number("states").is_ok();
    let has_letter = ahead.take('r');
    let fields = match (ahead.number("a range").is_ok(), has_letter, ahead.peek()) {
        (true, true, Some(',')) if !has_prefix => parse_golly(cursor)?,
        (true, false, Some(',')) if !has_prefix => parse_short(cursor, ["", ",", ",", ",", ","])?,
        (true, true, Some('b')) if is_hexadecimal(ahead) => parse_hexadecimal(cursor)?,
        (true, true, Some('b')) => parse_short(cursor, ["r", "b", "t", "s", "t"])?,
        _ => return Ok(None),
    };
    let rule = define(fields)?;
    Ok(Some(Definition::new(spell(&rule), Family::Totalistic(rule))))
}

/// Five numbers, birth first, each after its mark.
fn parse_short<'a>(cursor: &mut Cursor<'a>, marks: [&str; 5]) -> Result<Fields<'a>> {
    let states = if cursor.take('g') { cursor.states(2)? } else { 2 };
    cursor.require(marks[0])?;
    let neighbourhood = Neighbourhood::named('M', cursor.number_in("the range", RANGES)? as usize);
    let birth = vec![parse_interval(cursor, [marks[1], marks[2]])?];
    let survival = vec![parse_interval(cursor, [marks[3], marks[4]])?];
    Ok(Fields { neighbourhood, states, middle: true, birth, survival })
}

/// Whether what starts with `b` is not the two ends of a range.
fn is_hexadecimal(mut cursor: Cursor) -> bool {
    cursor.take('b') && !cursor.take_hexadecimal().is_empty() && cursor.take('s')
}

/// A bit for each count from 1 up, on the square without its centre. A final `z` is survival on 0.
fn parse_hexadecimal<'a>(cursor: &mut Cursor<'a>) -> Result<Fields<'a>> {
    let states = if cursor.take('g') { cursor.states(2)? } else { 2 };
    cursor.require("r")?;
    let range = cursor.number_in("the range", RANGES)? as usize;
    let mut counts = |mark: &str| {
        cursor.require(mark)?;
        let (start, digits, needed) = (*cursor, cursor.take_hexadecimal(), range * (range + 1));
        if digits.len() != needed {
            let found = digits.len();
            let cause =
                format!("at this range {mark} needs {needed} hexadecimal digits, not {found}");
            return Err(start.error(cause));
        }
        let is_set = |bit: &usize| digits[needed - 1 - bit / 4] >> (bit % 4) & 1 == 1;
        Ok((0..4 * needed).filter(is_set).map(|bit| [(bit as i64 + 1, start); 2]).collect())
    };
    let (birth, mut survival): (_, Vec<_>) = (counts("b")?, counts("s")?);
    survival.extend(cursor.take('z').then_some([(0, *cursor); 2]));
    Ok(Fields {
        neighbourhood: Neighbourhood::named('M', range),
        states,
        middle: false,
        birth,
        survival,
    })
}

fn parse_golly<'a>(cursor: &mut Cursor<'a>) -> Result<Fields<'a>> {
    cursor.require("r")?;
    let range = cursor.number_in("the range", RANGES)? as usize;
    cursor.require(",c")?;
    let states = cursor.states(0)?;
    cursor.require(",")?;
    let (middle, survival, birth) = if cursor.take('m') {
        let middle = cursor.number_in("M", 0..=1)? == 1;
        let survival = vec![parse_interval(cursor, [",s", ".."])?];
        (middle, survival, vec![parse_interval(cursor, [",b", ".."])?])
    } else {
        (false, parse_list(cursor, "s")?, parse_list(cursor, ",b")?)
    };
    let neighbourhood = match cursor.at_topology() {
        true => Neighbourhood::named('M', range),
        false => cursor.require(",n").and_then(|()| Neighbourhood::parse(cursor, range, states))?,
    };
    Ok(Fields { neighbourhood, states, middle, birth, survival })
}

fn define(Fields { neighbourhood, states, middle, birth, survival }: Fields) -> Result<Totalistic> {
    // A list of weights has one for the cell itself, and Golly then ignores M.
    let counts_itself = middle && neighbourhood.letter != 'W';
    let (full, positive) = neighbourhood.cells().fold((0, 0), |(full, positive), cell| {
        (full + i64::from(cell.weight), positive + i64::from(cell.weight.max(0)))
    });
    let [live, heaviest] = match &neighbourhood.state_weights[..] {
        [] => [1, 1],
        weights => [weights[1], weights.iter().copied().fold(0, u8::max)].map(i64::from),
    };
    let most = positive * heaviest + i64::from(middle);
    if let Some((_, place)) = survival.iter().chain(&birth).flatten().find(|end| end.0 > most) {
        return Err(place.error(format!("this neighbourhood counts only up to {most}")));
    }
    if let Some([(_, zero), _]) = birth.iter().find(|[least, _]| least.0 == 0 && states > 2) {
        return Err(zero.error("a rule of more than two states cannot have B0"));
    }
    let [birth, survival] = [birth, survival]
        .map(|list| Totalistic::totals(list.iter().map(|[least, most]| least.0..=most.0)));
    Ok(Totalistic { neighbourhood, states, counts_itself, birth, survival, full: full * live })
}

/// As HROT only if Larger than Life cannot say it, since Golly 3.3 has no HROT.
fn spell(rule: &Totalistic) -> String {
    let Totalistic { neighbourhood, states, counts_itself, birth, survival, .. } = rule;
    let start = format!("R{},C{}", neighbourhood.range, if *states == 2 { 0 } else { *states });
    if let ([survival], [birth]) = (&survival[..], &birth[..])
        && (*counts_itself || "MNC".contains(neighbourhood.letter))
    {
        let [survival, birth] =
            [survival, birth].map(|totals| format!("{}..{}", totals.start(), totals.end()));
        let middle = u8::from(*counts_itself);
        return format!("{start},M{middle},S{survival},B{birth},{neighbourhood}");
    }
    let item = |totals: &RangeInclusive<i64>| match (totals.start(), totals.end()) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}-{most}"),
    };
    let [survival, birth] =
        [survival, birth].map(|list| list.iter().map(item).collect::<Vec<_>>().join(","));
    match neighbourhood.letter {
        'M' => format!("{start},S{survival},B{birth}"),
        _ => format!("{start},S{survival},B{birth},{neighbourhood}"),
    }
}

fn parse_count<'a>(cursor: &mut Cursor<'a>, least: i64) -> Result<(i64, Cursor<'a>)> {
    let start = *cursor;
    let count = cursor.number_in("a neighbour count", 0..=i32::MAX as u64)? as i64;
    if count < least {
        return Err(start.error(format!("the counts go backwards, from {least}")));
    }
    Ok((count, start))
}

/// Two counts, each after its mark.
fn parse_interval<'a>(cursor: &mut Cursor<'a>, marks: [&str; 2]) -> Result<Interval<'a>> {
    cursor.require(marks[0])?;
    let least = parse_count(cursor, 0)?;
    cursor.require(marks[1])?;
    Ok([least, parse_count(cursor, least.0)?])
}

/// `3,5-7`, or nothing.
fn parse_list<'a>(cursor: &mut Cursor<'a>, before: &str) -> Result<Vec<Interval<'a>>> {
    cursor.require(before)?;
    let mut items = Vec::new();
    while cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
        let least = parse_count(cursor, 0)?;
        items.push([least, if cursor.take('-') { parse_count(cursor, least.0)? } else { least }]);
        if !(cursor.at_numbered(',') && cursor.take(',')) {
            break;
        }
    }
    Ok(items)
}
