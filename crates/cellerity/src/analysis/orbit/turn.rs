//! The ways to turn or mirror cells that a rule cannot tell apart.

use hashbrown::HashSet;

use super::{Orbit, RunContext};
use crate::base::{Result, bits};
use crate::cells::Transform;
use crate::cells::list::{self, Cell};
use crate::platform::memory::Claimed;
use crate::rule::family::local::Block;
use crate::rule::{Family, Meaning};

/// Where one step to the right goes, and where one step down goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn([[i64; 2]; 2]);

impl Turn {
    const NONE: Turn = Turn([[1, 0], [0, 1]]);
    const MIRROR: Turn = Turn([[0, 1], [1, 0]]);
    const QUARTER: Turn = Turn([[0, 1], [-1, 0]]);
    /// A sixth of a turn on the hexagonal grid, whose cells lack their north-east and south-west neighbours.
    const SIXTH: Turn = Turn([[1, 1], [-1, 0]]);

    pub(crate) fn of(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| x * self.0[0][axis] + y * self.0[1][axis])
    }

    /// The cells, turned and sorted.
    pub(crate) fn image(self, cells: &[Cell]) -> Vec<Cell> {
        let mut image: Vec<_> =
            cells.iter().map(|cell| Cell::new(self.of(cell.place()), cell.state())).collect();
        image.sort_unstable();
        image
    }

    /// The same, if the square grid has it.
    pub(crate) fn transform(self) -> Option<Transform> {
        Transform::ALL.into_iter().find(|&transform| self == transform.into())
    }

    pub(crate) fn inverse(self) -> Turn {
        let [[a, b], [c, d]] = self.0;
        // The determinant is 1 or -1.
        Turn([[d, -b], [-c, a]].map(|step| step.map(|part| part * (a * d - b * c))))
    }

    pub(crate) fn then(self, next: Turn) -> Turn {
        Turn(self.0.map(|step| next.of(step)))
    }

    /// Whether a rule of range 1 does the same to every block, turned, that has these `states` in these `places`.
    pub(crate) fn keeps(self, family: &Family, states: u32, places: Block) -> bool {
        let places: Vec<_> = bits::ones(places.into()).collect();
        (0..family.stencil().phases).all(|phase| {
            let meaning = Meaning::new(family, phase);
            (0..states.pow(places.len() as u32)).all(|mut digits| {
                let mut block = [0; 9];
                for &place in &places {
                    (block[place], digits) = ((digits % states) as u8, digits / states);
                }
                let at = |[x, y]: [i64; 2]| match x.abs().max(y.abs()) {
                    ..=1 => Some(block[(3 * y + x + 4) as usize]),
                    _ => Some(0),
                };
                meaning.next_state(|x, y| at([x.into(), y.into()]), [false; 2])
                    == meaning.next_state(|x, y| at(self.of([x.into(), y.into()])), [false; 2])
            })
        })
    }
}

impl From<Transform> for Turn {
    fn from(transform: Transform) -> Self {
        let (exchanges, negates) = transform.steps();
        let [x, y] = negates.map(|negates| if negates { -1 } else { 1 });
        Turn(if exchanges { [[0, y], [x, 0]] } else { [[x, 0], [0, y]] })
    }
}

/// The symmetries of the square or of the hexagon, if the rule has them all, and otherwise only the identity.
pub(crate) fn turns(family: &Family) -> Vec<Turn> {
    let keeps = |turn: Turn| turn.keeps(family, 2, 511);
    let has = |turn| family.has_plain_blocks() && keeps(turn) && keeps(Turn::MIRROR);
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
        self.turns.iter().map(|turn| turn.image(cells)).collect()
    }

    /// The identity is the first.
    pub(crate) fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Whether the rule has all the symmetries of the hexagon.
    pub(crate) fn has_hexagons(&self) -> bool {
        self.turns.len() == 12
    }
}

impl Orbit {
    pub(crate) fn turned(&self, turn: Turn) -> Orbit {
        Orbit {
            phases: self.phases.iter().map(|phase| turn.image(phase)).collect(),
            shift: turn.of(self.shift),
        }
    }

    /// The orbit in each orientation that is not just another's in a later phase. Rotations come before mirrors.
    pub(crate) fn orientations(&self, context: &RunContext) -> Result<Claimed<Vec<(Turn, Orbit)>>> {
        let (turns, claim) =
            (context.turns(), context.claim(2 * context.turns.len() as u128 * self.bytes())?);
        let shape = |cells: &Vec<Cell>| -> Vec<Cell> {
            list::moved(cells, context.shift_to_origin(cells[0].place())).collect()
        };
        let (mut seen, mut all) = (HashSet::new(), Vec::new());
        for &turn in turns.iter().step_by(2).chain(turns.iter().skip(1).step_by(2)) {
            let turned = self.turned(turn);
            if !seen.contains(&shape(&turned.phases[0])) {
                seen.extend(
                    turned.phases.iter().step_by(context.period_unit() as usize).map(shape),
                );
                all.push((turn, turned));
            }
            context.poll()?;
        }
        Ok(claim.on(all))
    }
}
