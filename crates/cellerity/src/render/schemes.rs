//! The colours of each family of rules.
//!
//! A few states get colours, mostly Okabe and Ito's, that people with any common colour blindness can tell
//! apart. Many states that have an order get a ramp whose lightness goes one way, so that hue is never all that differs.

use super::palette::{Rgb, Theme, mix};
#[cfg(feature = "jobs")]
use crate::ecology::{Colour, Model};
use crate::rule::family::Marks;
use crate::rule::{Family, Rule};

const ORANGE: u32 = 0xe69f00;
const SKY: u32 = 0x56b4e9;
const GREEN: u32 = 0x009e73;
const YELLOW: u32 = 0xf0e442;
const BLUE: u32 = 0x0072b2;
const VERMILION: u32 = 0xd55e00;
const PINK: u32 = 0xcc79a7;
const NAVY: u32 = 0x14304f;
const GREY: u32 = 0x858585;
const CREAM: u32 = 0xfbf3dd;

/// The stops of a ramp that shows on the paper of either theme.
#[cfg(feature = "jobs")]
const MANY: [u32; 5] = [0x45348c, 0x2a6fb0, 0x25a0a0, 0x8cc85a, 0xf2cf3a];

pub(super) fn rgb(colour: u32) -> Rgb {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

pub(super) fn paper(theme: Theme) -> Rgb {
    rgb(if theme == Theme::Dark { 0x0e141d } else { 0xffffff })
}

pub(super) fn ink(theme: Theme) -> Rgb {
    rgb(if theme == Theme::Dark { 0x8cebd2 } else { NAVY })
}

/// The colour of each state, from state 0 up.
pub(super) fn colours(rule: &Rule, theme: Theme) -> Vec<Rgb> {
    let mut own: Vec<_> =
        (0..=u8::MAX).take(rule.states()).map(|state| rule.color(state)).collect();
    // A rule file's colours were chosen for its own background, or else for Golly's.
    if own.iter().any(Option::is_some) {
        own[0].get_or_insert([48; 3]);
    }
    let theme = own[0].map_or(theme, Theme::of_background);
    own.into_iter().zip(of_family(rule, theme)).map(|(own, usual)| own.unwrap_or(usual)).collect()
}

fn of_family(rule: &Rule, theme: Theme) -> Vec<Rgb> {
    let (live, is_dark) = (rule.colours() - 1, theme == Theme::Dark);
    let listed = |colours: &[u32]| colours.iter().copied().map(rgb).collect();
    let strongest = if is_dark { CREAM } else { NAVY };
    let live: Vec<Rgb> = match rule.family().map(|family| family.in_phase(0)) {
        Ok(Family::Cyclic(cyclic)) if cyclic.has_empty_sites() => on_paper(live),
        Ok(Family::Cyclic(cyclic)) if !cyclic.is_excitable => return species(rule.states()),
        _ if live == 1 => vec![ink(theme)],
        Ok(Family::Marked(rule)) => listed(&of_marks(rule.marks, is_dark)[..live]),
        Ok(Family::Machine(_)) => of_machines(is_dark)[..live].to_vec(),
        // The states from 2 up are walls.
        Ok(Family::Margolus(_)) => {
            [ink(theme)].into_iter().chain(ramp(&[GREY, VERMILION], live - 1)).collect()
        }
        // An electron's head and tail, and wire.
        Ok(Family::File(_)) if live == 3 && rule.to_string().starts_with("WireWorld") => listed(&[
            strongest,
            if is_dark { SKY } else { BLUE },
            if is_dark { 0x9c5a14 } else { ORANGE },
        ]),
        Ok(Family::Lookup(_) | Family::File(_)) | Err(_) if live <= 7 => {
            listed(&[strongest, ORANGE, SKY, BLUE, VERMILION, YELLOW, GREEN][..live])
        }
        Ok(
            Family::Local(_)
            | Family::Totalistic(_)
            | Family::Alternating(_)
            | Family::Cyclic(_)
            | Family::Lookup(_)
            | Family::File(_),
        )
        | Err(_) => {
            // The dying fade towards the background.
            let stops = match is_dark {
                true => [0xf9a641, 0xdd5068, 0x8a3fb0, 0x2c2a66],
                false => [0x2f7fc1, 0x4fb3c4, 0x9ad8b4, 0xe9e6a8],
            };
            [rgb(strongest)].into_iter().chain(ramp(&stops, live - 1)).collect()
        }
    };
    // A diagram's own state is its cursor, or the cells of every other row.
    let extra = if rule.cursor().is_some() { GREY } else { ORANGE };
    [paper(theme)].into_iter().chain(live).chain([rgb(extra)]).take(rule.states()).collect()
}

/// From state 1 up. The live states stand out from the paper, and the dead ones are near to it.
fn of_marks(marks: Marks, is_dark: bool) -> Vec<u32> {
    // For the dark theme, and for the light one.
    let both: &[[u32; 2]] = match marks {
        Marks::History | Marks::Super => &[
            // Alive, once alive, marked on, marked off, alive at the start, and wall.
            [0x8cebd2, NAVY],
            [0x1f3f75, 0xc9e3f7],
            [YELLOW, VERMILION],
            [0xa84300, 0xf7dc6a],
            [0x3d8bf2, BLUE],
            [0x6f6f6f, 0x9c9c9c],
            // The second mark, and two more colours with their trails.
            [0xff69b4, 0xc2187a],
            [0x6a1b7a, 0xe3b8ee],
            [0x4cc9ff, 0x0089c7],
            [0x24506b, 0xaccbdc],
            [0x2fd6a8, 0x00805f],
            [0x14593f, 0xb4e6cf],
            // The colours without a trail, each but the last followed by a label.
            [0xffffff, 0x000000],
            [0x9c3524, 0xffb3a3],
            [0xfa9a8a, 0xb23a2a],
            [0x7d3c54, 0xf0b9cc],
            [0xffa500, 0xb36b00],
            [0x7a6a48, 0xead9b4],
            [0x00f0f0, 0x007c85],
            [0x55606b, 0xcdd3da],
            [0xc0ff80, 0x5c8a00],
            [0x7a565c, 0xffdde3],
            [0x2ee65f, 0x0f7a2a],
            [0x171e29, 0xf4f4f4],
            [0xff2e8a, 0x8a0045],
        ],
        Marks::Investigator => &[
            [0x8cebd2, NAVY],
            // Killers, eternal cells, killers of period 2 and eggs, each alive and then dead.
            [SKY, BLUE],
            [0xc22f1f, 0xf09a8c],
            [0xffffff, 0x000000],
            [0x565656, 0xb8b8b8],
            [0xe55cf0, 0xa0129f],
            [0x54268f, 0xd2b8f2],
            [YELLOW, 0x9c8a00],
            [0x7d6e12, 0xf2e88a],
            // Plain cells and eggs of period 2, likewise.
            [0x8fcf2e, 0x4a7a00],
            [0x1c6633, 0xb6e0b0],
            [0xff9a1f, VERMILION],
            [0x804510, 0xf7cda0],
            // The inverter, two catalysts, and those that count only for births or only for deaths.
            [0x4357ff, 0x2a2ad6],
            [0xc4c4c4, 0x4f4f4f],
            [GREY, GREY],
            [0xff85a0, 0xd1365f],
            [0x941c8f, 0xeea6ea],
            [0x1fb39a, 0x007a66],
            [0x0f4f44, 0xa3ddd2],
        ],
    };
    both.iter().map(|colours| colours[usize::from(!is_dark)]).collect()
}

/// From state 1 up, in the hues that von Neumann's machines are usually shown in. Each has a shade for each
/// direction or stage.
fn of_machines(is_dark: bool) -> Vec<Rgb> {
    // The first and last shade, for the dark theme and for the light one, and how many there are.
    let kinds: [([[u32; 2]; 2], usize); 7] = [
        // Sensitized.
        ([[0xff5a1f, 0xffd966], [0xc23a00, 0xe0b000]], 8),
        // Ordinary arrows, quiescent and excited, and then special ones.
        ([[0x4a55c4, 0x7480e8], [0x8290e6, 0xaab6f5]], 4),
        ([[0x5cf078, 0xb4ffbf], [0x006b24, 0x1fa347]], 4),
        ([[0xb82e2e, 0xe05c5c], [0xe66a6a, 0xf5a3a3]], 4),
        ([[0xe07aff, 0xf5c4ff], [0x7a0fa3, 0xb044db]], 4),
        // Confluent cells, and crossings.
        ([[0xa3a36b, 0xffff59], [0xb8a86b, 0x6b5900]], 4),
        ([[0x59e0e0, 0xffffff], [0x008a94, 0x000000]], 3),
    ];
    kinds.iter().flat_map(|(ends, count)| ramp(&ends[usize::from(!is_dark)], *count)).collect()
}

/// Where no state is empty, the theme has no say.
fn species(count: usize) -> Vec<Rgb> {
    const FEW: [u32; 8] = [BLUE, ORANGE, CREAM, NAVY, SKY, VERMILION, YELLOW, PINK];
    match FEW.get(..count) {
        Some(colours) => colours.iter().copied().map(rgb).collect(),
        None => ramp(&[0x1c1a4e, 0x2a5fa0, 0x25a0a0, 0x9fd36a, 0xfdf2b0], count).collect(),
    }
}

/// The species of a lattice, or the lines of a plot. They show on the paper of either theme.
pub(super) fn on_paper(count: usize) -> Vec<Rgb> {
    /// After the seventh, each is the farthest in CIELAB from those before it, the papers and the walls, for
    /// usual sight and for each common colour blindness.
    const DISTINCT: [u32; 32] = [
        VERMILION, BLUE, 0xf2cf3a, SKY, 0x00614a, PINK, 0x4b1f8f, 0x11ff99, 0x664411, 0x88bb55,
        0x9988ff, 0xaa9977, 0x99ddbb, 0xeeccff, 0xaa2299, 0x553366, 0xbb6644, 0x882233, 0xdd9922,
        0xee2288, 0x66dd99, 0xaabbcc, 0xccee66, 0xff77dd, 0x4455cc, 0xbb0022, 0xcc9999, 0xcccc77,
        0x009955, 0x886666, 0x8877aa, 0xaa66cc,
    ];
    // Any further ones are these again, ever greyer.
    let colour = |index: usize| {
        let rounds = (index / DISTINCT.len()) as f64;
        mix(rgb(DISTINCT[index % DISTINCT.len()]), rgb(GREY), 1.0 - 0.75f64.powf(rounds))
    };
    (0..count).map(colour).collect()
}

/// Each species of a lattice. One whose model names no colour for it takes the next that is free.
#[cfg(feature = "jobs")]
pub(super) fn of_species(model: &Model) -> Vec<Rgb> {
    let own: Vec<_> =
        (1..=u8::MAX).take(model.species()).map(|state| named(model, state)).collect();
    let mut free = on_paper(own.len()).into_iter().filter(|&usual| !own.contains(&Some(usual)));
    own.iter().map(|own| own.or_else(|| free.next()).unwrap_or(rgb(GREY))).collect()
}

/// The background, each species, and any wall.
#[cfg(feature = "jobs")]
pub(super) fn of_lattice(model: &Model, theme: Theme) -> Vec<Rgb> {
    let wall = rgb(if theme == Theme::Dark { 0x566170 } else { 0x3c4450 });
    let all = [named(model, 0).unwrap_or(paper(theme))]
        .into_iter()
        .chain(of_species(model))
        .chain([wall]);
    all.take(model.states()).collect()
}

#[cfg(feature = "jobs")]
fn named(model: &Model, state: u8) -> Option<Rgb> {
    Some(rgb(match model.reactions.as_ref()?.colour(state)? {
        Colour::Red => VERMILION,
        Colour::Orange => ORANGE,
        Colour::Yellow => 0xf2cf3a,
        Colour::Green => GREEN,
        Colour::Sky => SKY,
        Colour::Blue => BLUE,
        Colour::Purple => 0x7a4fc2,
        Colour::Pink => PINK,
        Colour::Brown => 0x8c5a2b,
        Colour::Grey => 0xa0a0a0,
    }))
}

/// The colour of a share from 0 to 1 in a heat map.
#[cfg(feature = "jobs")]
pub(super) fn heat(share: f64) -> Rgb {
    between(&MANY, share.clamp(0.0, 1.0) * (MANY.len() - 1) as f64)
}

fn ramp(stops: &[u32], count: usize) -> impl Iterator<Item = Rgb> {
    (0..count).map(move |index| {
        between(stops, (index * (stops.len() - 1)) as f64 / (count - 1).max(1) as f64)
    })
}

fn between(stops: &[u32], place: f64) -> Rgb {
    let [from, to] = [place.floor(), place.ceil()].map(|stop| rgb(stops[stop as usize]));
    mix(from, to, place.fract())
}
