//! The canonical apgcode of a pattern, which takes running it through one period.

use crate::error::{Error, Result};
use crate::format::{Metadata, apgcode};
use crate::geometry::{Rect, Topology};
use crate::number::Count;
use crate::options::Options;
use crate::pattern::{Pattern, Transform};
use crate::rule::Rule;
use crate::universe::Universe;

/// With these, a pattern that never repeats is given up within seconds.
const MAX_PERIOD: u64 = 10_000;
const MAX_SIDE: u64 = 2048;
/// Summed over the phases.
const MAX_CELLS: u64 = 10_000_000;

pub(super) struct Object {
    pub(super) apgcode: String,
    /// Whether the code shows the phase and orientation that the pattern was in.
    pub(super) is_as_given: bool,
}

/// The shortest code, and of those the first in ASCII order, over all phases and orientations.
pub(super) fn identify(pattern: &Pattern, rule: &Rule, generation: &Count) -> Result<Object> {
    let Some(area) = pattern.bounding_box() else {
        return Ok(Object { apgcode: "xs0_0".into(), is_as_given: true });
    };
    check_size(&area)?;
    let start = at_origin(pattern, &area);
    let rule = rule.clone().with_topology(Topology::UNBOUNDED);
    let options = Options::default().with_threads(1).with_cycle_detection(false);
    let mut universe = Universe::from_pattern(&start, &rule, &options)
        .map_err(|error| refusal(&format!("this one cannot be run: {error}")))?
        .with_history(generation.clone(), Metadata::default());
    let background = rule.family()?.background();
    let (period, has_moved) = find_period(&mut universe, &start, &area)?;

    // Only where the object turned is still the object.
    let is_isotropic = rule.family()?.is_isotropic();
    let symmetries = &Transform::ALL[..if is_isotropic { Transform::ALL.len() } else { 1 }];
    let (mut codes, mut visited) = (Vec::new(), 0);
    for _ in 0..period {
        visited += universe.population().at_most(u64::MAX);
        if visited > MAX_CELLS {
            return Err(refusal("this one has over 10^7 cells in its phases, which is the limit"));
        }
        // A code is read as generation 0, so it cannot show the odd ones of a rule that flashes.
        if background.phases() == 1 || !universe.generation().0.bit(0) {
            let cells = coordinates(&universe.pattern()?);
            codes.extend(symmetries.iter().map(|&transform| encode_turned(&cells, transform)));
        }
        codes.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        codes.truncate(1);
        universe.advance(1)?;
    }
    let prefix = match (has_moved, period) {
        (true, _) => format!("xq{period}"),
        (false, 1) => format!("xs{}", start.population()),
        (false, _) => format!("xp{period}"),
    };
    let is_as_given = codes[0] == apgcode::encode(&coordinates(&start));
    Ok(Object { apgcode: format!("{prefix}_{}", codes[0]), is_as_given })
}

/// Leaves `universe` one period on. Also returns whether the pattern has moved by then.
fn find_period(universe: &mut Universe, start: &Pattern, area: &Rect) -> Result<(u64, bool)> {
    let phases = universe.rule().family()?.background().phases() as u64;
    for period in 1..=MAX_PERIOD {
        universe.advance(1)?;
        let now = universe.bounding_box().ok_or_else(|| refusal("this one dies"))?;
        check_size(&now)?;
        if period.is_multiple_of(phases)
            && now.size() == area.size()
            && universe.population() == start.population()
            && at_origin(&universe.pattern()?, &now) == *start
        {
            return Ok((period, now.x != 0 || now.y != 0));
        }
    }
    Err(refusal("this one does not return to its shape in 10,000 generations, which is the limit"))
}

fn check_size(area: &Rect) -> Result<()> {
    if area.width > MAX_SIDE || area.height > MAX_SIDE {
        return Err(refusal("this one is or grows over 2048 cells a side, which is the limit"));
    }
    Ok(())
}

fn refusal(why: &str) -> Error {
    Error::Invalid(format!("only a still life, oscillator or spaceship has an apgcode, and {why}"))
}

fn at_origin(pattern: &Pattern, area: &Rect) -> Pattern {
    pattern.translated(-&area.x, -&area.y)
}

fn coordinates(pattern: &Pattern) -> Vec<(i64, i64)> {
    pattern.live_cells().filter_map(|(x, y)| x.to_i64().zip(y.to_i64())).collect()
}

fn encode_turned(cells: &[(i64, i64)], transform: Transform) -> String {
    let (exchanges, negates) = transform.steps();
    let [x_sign, y_sign] = negates.map(|negates| if negates { -1 } else { 1 });
    let exchanged = cells.iter().map(|&(x, y)| if exchanges { (y, x) } else { (x, y) });
    apgcode::encode(&exchanged.map(|(x, y)| (x * x_sign, y * y_sign)).collect::<Vec<_>>())
}
