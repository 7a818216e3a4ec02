//! The one phase and orientation in which Catagolue shows an object.

use super::{Lab, Orbit};
use crate::cells::Cell;
use crate::format::apgcode;
use crate::rule::{Family, Meaning};

/// Where one step to the right goes, and where one step down goes.
#[derive(Clone, Copy)]
pub(super) struct Turn([[i64; 2]; 2]);

impl Turn {
    const NONE: Turn = Turn([[1, 0], [0, 1]]);
    const MIRROR: Turn = Turn([[0, 1], [1, 0]]);
    const QUARTER: Turn = Turn([[0, 1], [-1, 0]]);
    /// Of the hexagonal grid, whose cells lack their north-east and south-west neighbours.
    const SIXTH: Turn = Turn([[1, 1], [-1, 0]]);

    fn of(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| x * self.0[0][axis] + y * self.0[1][axis])
    }

    fn then(self, next: Turn) -> Turn {
        Turn(self.0.map(|step| next.of(step)))
    }

    /// Whether a two-state rule of range 1 does the same to every block, turned.
    fn keeps(self, family: &Family) -> bool {
        let meaning = Meaning::new(family, 0);
        (0..512).all(|block| {
            let at = |[x, y]: [i64; 2]| match (x.abs().max(y.abs()), 3 * y + x + 4) {
                (..=1, place) => Some((block >> place & 1) as u8),
                _ => Some(0),
            };
            meaning.next_state(|x, y| at([x.into(), y.into()]), false)
                == meaning.next_state(|x, y| at(self.of([x.into(), y.into()])), false)
        })
    }
}

/// All of the square's or the hexagon's, if the rule has them all. Otherwise none but the identity.
pub(super) fn turns(family: &Family) -> Vec<Turn> {
    let is_small = family.states() == 2 && crate::kernel::is_nearby(family);
    let has = |turn: Turn| is_small && turn.keeps(family) && Turn::MIRROR.keeps(family);
    let (step, count) = match family {
        _ if family.is_isotropic() || has(Turn::QUARTER) => (Turn::QUARTER, 4),
        Family::Totalistic(rule) if rule.neighbourhood.is_hexagonal() => (Turn::SIXTH, 6),
        _ if has(Turn::SIXTH) => (Turn::SIXTH, 6),
        _ => return vec![Turn::NONE],
    };
    let rotations = std::iter::successors(Some(Turn::NONE), |turn| Some(turn.then(step)));
    rotations.take(count).flat_map(|turn| [turn, turn.then(Turn::MIRROR)]).collect()
}

impl Orbit {
    /// The apgcode of a two-state orbit, and the orbit as that shows it: the shortest code, and of
    /// those the first in ASCII order.
    pub(crate) fn canonical(&self, lab: &Lab) -> (String, Orbit) {
        // A code is read as generation 0, so it cannot show the odd ones of a rule that flashes.
        let times = (0..self.period() as i64).step_by(lab.beat() as usize);
        let views = times.flat_map(|time| lab.turns.iter().map(move |&turn| (time, turn)));
        let coded = views.map(|(time, turn)| {
            let places: Vec<_> = self.at(time).map(|cell| turn.of(cell.place())).collect();
            (apgcode::encode(&places), time, turn)
        });
        let (code, start, turn) = coded
            .min_by(|(one, ..), (other, ..)| (one.len(), one).cmp(&(other.len(), other)))
            .expect("an orbit has a phase");

        let phases = (start..start + self.period() as i64).map(|time| {
            let mut cells: Vec<_> =
                self.at(time).map(|cell| Cell::new(turn.of(cell.place()), cell.state())).collect();
            cells.sort_unstable();
            cells
        });
        let code = match (self.shift, self.period()) {
            ([0, 0], 1) => format!("xs{}_{code}", self.phases[0].len()),
            ([0, 0], period) => format!("xp{period}_{code}"),
            (_, period) => format!("xq{period}_{code}"),
        };
        (code, Orbit { phases: phases.collect(), shift: turn.of(self.shift) })
    }
}
