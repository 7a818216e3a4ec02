//! The known notation of a rule that has been given case by case, if it has one.

use super::Cases;
use super::symmetry::{always, arranged};
use crate::base::Error;
use crate::rule::family::local::{HEXAGONAL, MOORE, VON_NEUMANN};
use crate::rule::family::{Definition, Domain, Family, Local, Lookup, MOST_CASES, Meaning};
use crate::rule::family::{NeighbourhoodKind, Totalistic, decay};
use crate::rule::notation::wolfram::{Code, Numbering};
use crate::rule::{Cursor, MAX_LENGTH, names, notation};

pub(super) fn wolfram_code(domain: Domain, rule: &Lookup) -> Option<Code> {
    let states = domain.states;
    if let Some(values) = neighbours_values(domain, rule)
        && values.iter().enumerate().all(|(state, &value)| state == usize::from(value))
    {
        let next_state = |case| rule.tree.next_state(|level| [case % states, case / states][level]);
        return Some(Code::tabulate(domain, Numbering::OuterTotalistic, next_state));
    }
    (domain.arrangements() <= MOST_CASES).then(|| {
        let powers: Vec<_> = (0..=2 * domain.range as u32).rev().map(|at| states.pow(at)).collect();
        Code::tabulate(domain, Numbering::General, |case| {
            rule.next_state(|right, _| (case / powers[domain.place_of(right, 0)] % states) as u8)
        })
    })
}

/// The value of each state, if the rule looks only at the cell and at one plain sum of its neighbours.
fn neighbours_values(domain: Domain, rule: &Lookup) -> Option<&[u8]> {
    let [_, sum] = &rule.sums[..] else { return None };
    (sum.cells == domain.neighbours()).then_some(&sum.values)
}

pub(super) fn on_the_plane(domain: Domain, cases: Cases, rule: &Lookup) -> Option<Definition> {
    if domain.range > 1 {
        return hrot(domain, rule);
    }
    let neighbours = match domain.kind {
        NeighbourhoodKind::VonNeumann => VON_NEUMANN,
        NeighbourhoodKind::Hexagonal => HEXAGONAL,
        NeighbourhoodKind::Moore | NeighbourhoodKind::Line => MOORE,
    };
    let local = Local::new(neighbours, domain.states, |block| {
        rule.next_state(|right, down| (block >> domain.place_of(right, down) & 1) as u8) == 1
    });
    if domain.states == 2 {
        return Some(notation::define_local(local));
    }
    let is_the_same = |known: &Definition| {
        let family = known.family.as_ref().ok().filter(|family| family.states() == domain.states);
        family.is_some_and(|family| agree(domain, cases, rule, family))
    };
    let has_wires = domain.states == 4 && neighbours == MOORE && cases == Cases::Counts;
    let generations = rule.is_still().then(|| notation::define_local(local));
    generations
        .into_iter()
        .chain(has_wires.then(|| names::find("WireWorld")).flatten())
        .find(is_the_same)
}

/// Where the cases are counts, only counts matter to `known`.
fn agree(domain: Domain, cases: Cases, rule: &Lookup, known: &Family) -> bool {
    let meaning = Meaning::new(known, 0);
    let agree_at = |at: &dyn Fn(i32, i32) -> u8| {
        rule.next_state(at) == meaning.next_state(|right, down| Some(at(right, down)), [false; 2])
    };
    let try_counts = |own, counts: &[usize]| {
        let cells = arranged(domain, own, counts);
        let agrees = agree_at(&|right, down| cells[domain.place_of(right, down)]);
        if agrees { Ok(0) } else { Err(Error::Cancelled) }
    };
    match cases {
        Cases::Counts => domain.by_counts(try_counts).is_ok(),
        Cases::Cells | Cases::Sum => always(domain, agree_at),
    }
}

/// A rule of birth and survival by the count of live neighbours, with decay as in Generations.
fn hrot(domain: Domain, rule: &Lookup) -> Option<Definition> {
    let Domain { states, kind, range } = domain;
    let values = neighbours_values(domain, rule)?;
    let next_state = |own: usize, alive: usize| rule.tree.next_state(|at| [own, alive][at]);
    let counts = 0..=domain.neighbours().len();
    let decays = |own: usize, alive: usize| {
        let next = next_state(own, alive);
        next == decay(own as u8, states, next == 1)
    };
    let is_hrot = values.iter().enumerate().all(|(state, &value)| value == u8::from(state == 1))
        && (0..states).all(|own| counts.clone().all(|alive| decays(own, alive)));
    let [birth, survival] = [0, 1].map(|own| {
        let living = counts.clone().filter(|&alive| next_state(own, alive) == 1);
        let totals = Totalistic::totals(living.map(|alive| alive as i64..=alive as i64));
        Vec::from_iter(totals.iter().map(|it| format!("{}-{}", it.start(), it.end()))).join(",")
    });
    let text = format!("R{range},C{states},S{survival},B{birth},N{}", kind.letter());
    let known = is_hrot.then(|| notation::parse(&mut Cursor::new(&text)).ok()).flatten().flatten();
    known.filter(|known| known.spelling.len() < MAX_LENGTH - 50)
}
