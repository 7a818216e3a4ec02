//! The one phase and orientation in which Catagolue shows an object.

use super::{Orbit, RunContext, Turn};
use crate::base::{Result, cold_sort};
use crate::cells::list::{self, Cell};
use crate::format::apgcode;
use crate::platform::memory::Claimed;

/// The longest code that is spelled out. A code's length follows the area of the box, not the number of
/// cells.
const LONGEST_SPELLED: usize = 1 << 20;

/// A phase in one orientation. The least is the canonical one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum View {
    /// The length and the text of its code.
    Spelled(usize, String),
    /// The sorted cells of a phase that is too large to spell, from the corner of their box.
    Oversized(Vec<Cell>),
}

impl View {
    fn of(mut cells: Vec<Cell>, context: &RunContext) -> Result<Self> {
        apgcode::move_to_origin(&mut cells, context.rule);
        let [width, height] = list::corners(&cells)[1].map(|last| (last + 1).max(0) as u128);
        let is_small = (width + 1) * height.div_ceil(5) <= LONGEST_SPELLED as u128;
        let least = if is_small { 0 } else { least_length(&mut cells) };
        if least <= LONGEST_SPELLED {
            let _claim = context.claim(2 * least as u128)?;
            let code = apgcode::encode(&cells, context.rule);
            if code.len() <= LONGEST_SPELLED {
                return Ok(View::Spelled(code.len(), code));
            }
        }
        cells.sort_unstable();
        Ok(View::Oversized(cells))
    }
}

/// A code has a character for each strip of five rows, and two for each 39 columns up to a strip's
/// last cell. The rest of it goes by the number of cells.
fn least_length(cells: &mut [Cell]) -> usize {
    let strip_of = |cell: &Cell| cell.place()[1] / 5;
    cold_sort::by_key(cells, |cell| (strip_of(cell), *cell));
    let strips = cells.chunk_by(|one, other| strip_of(one) == strip_of(other));
    let gaps = strips.map(|strip| strip[strip.len() - 1].place()[0] / 39 * 2).sum::<i64>();
    usize::try_from(gaps + cells.last().map_or(0, strip_of)).unwrap_or(usize::MAX)
}

/// The phase and orientation with the shortest code so far. A tie goes to the first code in ASCII order.
#[derive(Default)]
pub(super) struct Shortest(Option<(View, i64, Turn)>);

impl Shortest {
    pub(super) fn offer(&mut self, time: i64, phase: &[Cell], context: &RunContext) -> Result<()> {
        /// What a cell takes: its place, and its column and character in a code.
        const BYTES_A_CELL: u128 = 16 + 24 + 4;
        // A code is read as generation 0, so it cannot show the odd ones of a rule with two phases.
        if time % context.period_unit() as i64 != 0 {
            return Ok(());
        }
        let _claim = context.claim(BYTES_A_CELL * phase.len() as u128)?;
        for &turn in &context.turns {
            let turned = phase.iter().map(|cell| Cell::new(turn.of(cell.place()), cell.state()));
            let view = View::of(turned.collect(), context)?;
            if self.0.as_ref().is_none_or(|best| view < best.0) {
                self.0 = Some((view, time, turn));
            }
        }
        context.poll()
    }

    pub(super) fn bytes(&self) -> u128 {
        match &self.0 {
            Some((View::Spelled(length, _), ..)) => *length as u128,
            Some((View::Oversized(cells), ..)) => size_of_val(&cells[..]) as u128,
            None => 0,
        }
    }

    /// One that is too long to spell out is `ov_` and its population or period, as in Catagolue.
    pub(super) fn apgcode(&self, period: u64, shift: [i64; 2], population: usize) -> String {
        let kind = match (shift, period) {
            ([0, 0], 1) => format!("s{population}"),
            ([0, 0], period) => format!("p{period}"),
            (_, period) => format!("q{period}"),
        };
        match &self.0 {
            Some((View::Spelled(_, code), ..)) => format!("x{kind}_{code}"),
            _ => format!("ov_{kind}"),
        }
    }
}

/// An orbit as its apgcode shows it.
pub(crate) struct Canonical {
    pub(crate) apgcode: String,
    pub(crate) orbit: Claimed<Orbit>,
    /// How much later it starts than the original, and how it is turned.
    start: i64,
    turn: Turn,
}

impl Canonical {
    /// A part of it, in the phase and the place that it has in the original.
    pub(crate) fn restored(&self, part: &Orbit) -> Orbit {
        part.later(-self.start).turned(self.turn.inverse())
    }
}

impl Orbit {
    pub(crate) fn canonical(&self, context: &RunContext) -> Result<Canonical> {
        let (claim, mut shortest) = (context.claim(2 * self.bytes())?, Shortest::default());
        for (time, phase) in (0..).zip(&self.phases) {
            shortest.offer(time, phase, context)?;
        }
        let apgcode = shortest.apgcode(self.period(), self.shift, self.phases[0].len());
        let (_, start, turn) = shortest.0.expect("an orbit has a phase");
        Ok(Canonical { apgcode, orbit: claim.on(self.later(start).turned(turn)), start, turn })
    }
}
