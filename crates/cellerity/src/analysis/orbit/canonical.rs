//! The one phase and orientation in which Catagolue shows an object.

use super::{Orbit, RunContext};
use crate::base::Result;
use crate::cells::list::Cell;
use crate::format::apgcode;
use crate::platform::memory::Claimed;
use crate::rule::{Family, Meaning, Period};

/// Where one step to the right goes, and where one step down goes.
#[derive(Clone, Copy)]
pub(super) struct Turn([[i64; 2]; 2]);

impl Turn {
    const NONE: Turn = Turn([[1, 0], [0, 1]]);
    const MIRROR: Turn = Turn([[0, 1], [1, 0]]);
    const QUARTER: Turn = Turn([[0, 1], [-1, 0]]);
    /// A sixth of a turn on the hexagonal grid, whose cells lack their north-east and south-west neighbours.
    const SIXTH: Turn = Turn([[1, 1], [-1, 0]]);

    fn of(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| x * self.0[0][axis] + y * self.0[1][axis])
    }

    fn then(self, next: Turn) -> Turn {
        Turn(self.0.map(|step| next.of(step)))
    }

    /// Whether a two-state rule of range 1 does the same to every block, turned.
    fn keeps(self, family: &Family) -> bool {
        (0..family.stencil().phases).all(|phase| {
            let meaning = Meaning::new(family, phase);
            (0..512).all(|block| {
                let at = |[x, y]: [i64; 2]| match (x.abs().max(y.abs()), 3 * y + x + 4) {
                    (..=1, place) => Some((block >> place & 1) as u8),
                    _ => Some(0),
                };
                meaning.next_state(|x, y| at([x.into(), y.into()]), [false; 2])
                    == meaning.next_state(|x, y| at(self.of([x.into(), y.into()])), [false; 2])
            })
        })
    }
}

/// The symmetries of the square or of the hexagon, if the rule has them all, and otherwise only the identity.
pub(super) fn turns(family: &Family) -> Vec<Turn> {
    let stencil = family.stencil();
    let is_small = family.states() == 2 && stencil.is_nearby() && stencil.period == Period::Cell;
    let has = |turn: Turn| is_small && turn.keeps(family) && Turn::MIRROR.keeps(family);
    let has_hexagons = (0..2).all(|phase| {
        matches!(family.in_phase(phase), Family::Totalistic(rule) if rule.neighbourhood.is_hexagonal())
    });
    let (step, count) = if family.is_isotropic() || has(Turn::QUARTER) {
        (Turn::QUARTER, 4)
    } else if has_hexagons || has(Turn::SIXTH) {
        (Turn::SIXTH, 6)
    } else {
        return vec![Turn::NONE];
    };
    let rotations = std::iter::successors(Some(Turn::NONE), |turn| Some(turn.then(step)));
    rotations.take(count).flat_map(|turn| [turn, turn.then(Turn::MIRROR)]).collect()
}

impl RunContext<'_> {
    /// Whether the rule has all the symmetries of the square.
    #[cfg(feature = "jobs")]
    pub(crate) fn is_isotropic(&self) -> bool {
        self.turns.len() == 8
    }

    /// The sorted cells in each orientation that the rule cannot tell apart.
    pub(crate) fn images(&self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let image = |turn: &Turn| {
            let mut image: Vec<_> =
                cells.iter().map(|cell| Cell::new(turn.of(cell.place()), cell.state())).collect();
            image.sort_unstable();
            image
        };
        self.turns.iter().map(image).collect()
    }
}

/// The longest code that is spelled out. A code's length follows the area of the box, not the number of
/// cells.
const LONGEST_SPELLED: usize = 1 << 20;

/// A phase in one orientation. The least is the canonical one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum View {
    /// The length and the text of its code.
    Spelled(usize, String),
    /// The sorted places of a phase that is too large to spell, from the corner of their box.
    Oversized(Vec<[i64; 2]>),
}

impl View {
    fn of(mut places: Vec<[i64; 2]>, context: &RunContext) -> Result<Self> {
        apgcode::move_to_origin(&mut places, context.rule);
        let [width, height] = [0, 1]
            .map(|axis| places.iter().map(|place| place[axis] as u128 + 1).max().unwrap_or(0));
        let is_small = (width + 1) * height.div_ceil(5) <= LONGEST_SPELLED as u128;
        let least = if is_small { 0 } else { least_length(&mut places) };
        if least <= LONGEST_SPELLED {
            let _claim = context.claim(2 * least as u128)?;
            let code = apgcode::encode(&places);
            if code.len() <= LONGEST_SPELLED {
                return Ok(View::Spelled(code.len(), code));
            }
        }
        places.sort_unstable();
        Ok(View::Oversized(places))
    }
}

/// A code has a character for each strip of five rows, and two for each 39 columns up to a strip's
/// last cell. The rest of it goes by the number of cells.
fn least_length(places: &mut [[i64; 2]]) -> usize {
    places.sort_unstable_by_key(|&[x, y]| (y / 5, x));
    let strips = places.chunk_by(|one, other| one[1] / 5 == other[1] / 5);
    let gaps = strips.map(|strip| strip[strip.len() - 1][0] / 39 * 2).sum::<i64>();
    usize::try_from(gaps + places.last().map_or(0, |last| last[1] / 5)).unwrap_or(usize::MAX)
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
            let view = View::of(phase.iter().map(|cell| turn.of(cell.place())).collect(), context)?;
            if self.0.as_ref().is_none_or(|best| view < best.0) {
                self.0 = Some((view, time, turn));
            }
        }
        context.poll()
    }

    pub(super) fn bytes(&self) -> u128 {
        match &self.0 {
            Some((View::Spelled(length, _), ..)) => *length as u128,
            Some((View::Oversized(places), ..)) => size_of_val(&places[..]) as u128,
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

impl Orbit {
    /// The apgcode of a two-state orbit, and the orbit as that shows it.
    pub(crate) fn canonical(&self, context: &RunContext) -> Result<(String, Claimed<Orbit>)> {
        let (claim, mut shortest) = (context.claim(self.bytes())?, Shortest::default());
        for (time, phase) in (0..).zip(&self.phases) {
            shortest.offer(time, phase, context)?;
        }
        let code = shortest.apgcode(self.period(), self.shift, self.phases[0].len());
        let (_, start, turn) = shortest.0.expect("an orbit has a phase");
        let phases = (start..start + self.period() as i64).map(|time| {
            let mut cells: Vec<_> =
                self.at(time).map(|cell| Cell::new(turn.of(cell.place()), cell.state())).collect();
            cells.sort_unstable();
            cells
        });
        Ok((code, claim.on(Orbit { phases: phases.collect(), shift: turn.of(self.shift) })))
    }
}
