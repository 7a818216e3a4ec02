//! Rules that are known by name.

use super::family::{Definition, Family, Machine};
use super::notation::cursor::Cursor;
use super::{file::Contents, notation};

/// Each name, and the rule in a notation. Where several name one rule, the first is the usual one.
pub(super) const USUAL: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("34 Life", "B34/S34"),
    ("2x2", "B36/S125"),
    ("Diamoeba", "B35678/S5678"),
    ("Morley", "B368/S245"),
    ("Anneal", "B4678/S35678"),
    ("Replicator", "B1357/S1357"),
    ("Maze", "B3/S12345"),
    ("Coral", "B3/S45678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Frogs", "12/34/3"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
    (WIRE_WORLD, WIRE_WORLD),
    ("RPS", "R1/T1/C3/NN"),
    ("Rock-Paper-Scissors", "R1/T1/C3/NN"),
    ("RPSLS", "R1/T1/C5/NN/W2+3,0+4,1+3,1+4,0+2"),
    ("Rock-Paper-Scissors-Lizard-Spock", "R1/T1/C5/NN/W2+3,0+4,1+3,1+4,0+2"),
    ("313", "R1/T3/C3/NM"),
    ("CCA", "R1/T1/C14/NN"),
    ("Perfect", "R1/T3/C4/NM"),
    ("Imperfect", "R1/T2/C4/NM"),
    ("Lava Lamp", "R2/T10/C3/NM"),
    ("Turbulent Phase", "R2/T5/C8/NM"),
    ("Cyclic Spirals", "R3/T5/C8/NM"),
    ("Squarish Spirals", "R2/T2/C6/NN"),
    ("Greenberg-Hastings", "R3/T5/C8/NM/GH"),
    ("GH", "R3/T5/C8/NM/GH"),
    ("Macaroni", "R2/T4/C5/NM/GH"),
];

/// The names that the community's pattern files and wikis use: on each line a name, a tab, and the rule.
/// A rule file of an installed Golly goes before these, since some of them have other rules there.
const OTHERS: &str = include_str!("names.txt");

const WIRE_WORLD: &str = "WireWorld";

/// Brian Silverman's rule, with the states numbered as in Golly.
const WIRE_WORLD_FILE: &str = "\
@RULE WireWorld
State 1 is an electron's head, 2 its tail and 3 wire. A head becomes a tail, and a tail wire. Wire
becomes a head if one or two of its eight neighbours are heads.
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var any1={0,1,2,3}
var any2={any1}
var any3={any1}
var any4={any1}
var any5={any1}
var any6={any1}
var any7={any1}
var any8={any1}
var quiet1={0,2,3}
var quiet2={quiet1}
var quiet3={quiet1}
var quiet4={quiet1}
var quiet5={quiet1}
var quiet6={quiet1}
1, any1,any2,any3,any4,any5,any6,any7,any8, 2
2, any1,any2,any3,any4,any5,any6,any7,any8, 3
3, 1,any1,quiet1,quiet2,quiet3,quiet4,quiet5,quiet6, 1
";

/// What is left of a name when case, spaces and punctuation do not count.
pub(super) fn simplified(name: &str) -> String {
    name.replace('&', "and").to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Each name, and its rule's canonical form.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    USUAL.iter().copied().chain(others())
}

pub(super) fn others() -> impl Iterator<Item = (&'static str, &'static str)> {
    let machines = Machine::ALL.into_iter().flat_map(|(_, name, old)| [(name, name), (old, name)]);
    machines.chain(OTHERS.lines().filter_map(|line| line.split_once('\t')))
}

/// The rule of one of the usual names.
pub(super) fn find(name: &str) -> Option<Definition> {
    find_among(USUAL.iter().copied(), name)
}

pub(super) fn find_any(name: &str) -> Option<Definition> {
    find_among(all(), name)
}

fn find_among<'a>(all: impl Iterator<Item = (&'a str, &'a str)>, name: &str) -> Option<Definition> {
    // A slash shows a notation with a typo in it, as in 3/1/3x.
    let wanted = Some(simplified(name)).filter(|_| !name.contains(['/', ',', '|']))?;
    let alike: Vec<_> = all.filter(|(known, _)| simplified(known) == wanted).collect();
    // A few differ only in case or punctuation, such as Conway and Conway++. The nearest counts, if it is one.
    let ways: [fn(&str, &str) -> bool; 3] = [str::eq, str::eq_ignore_ascii_case, |_, _| true];
    let rule = ways.into_iter().find_map(|is_alike| {
        let mut rules = alike.iter().filter(|known| is_alike(known.0, name)).map(|known| known.1);
        rules.next().filter(|&first| rules.all(|rule| rule == first))
    })?;
    let family = match Machine::ALL.into_iter().find(|machine| machine.1 == rule) {
        Some((machine, ..)) => Family::Machine(machine),
        None if rule == WIRE_WORLD => {
            return super::find::define(Contents::parse(WIRE_WORLD_FILE).ok()?, []).ok();
        }
        None => return notation::parse(&mut Cursor::new(rule)).ok()?,
    };
    Some(Definition::new(rule.into(), family))
}
