//! The colours of each family of rules.
//!
//! A few states get colours, mostly Okabe and Ito's, that people with any common colour blindness can tell
//! apart. Many states get a ramp whose lightness goes one way, so that hue is never all that differs.

use super::palette::{Rgb, Theme, mix};
use crate::rule::{Family, Rule};

const ORANGE: u32 = 0xe69f00;
const SKY: u32 = 0x56b4e9;
const GREEN: u32 = 0x009e73;
const YELLOW: u32 = 0xf0e442;
const BLUE: u32 = 0x0072b2;
const VERMILION: u32 = 0xd55e00;
const PINK: u32 = 0xcc79a7;
const NAVY: u32 = 0x14304f;
const CREAM: u32 = 0xfbf3dd;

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
    let (live, is_dark) = (rule.states() - 1, theme == Theme::Dark);
    let listed = |colours: &[u32]| colours.iter().copied().map(rgb).collect();
    let strongest = if is_dark { CREAM } else { NAVY };
    let live: Vec<Rgb> = match rule.family() {
        Ok(Family::Cyclic(cyclic)) if cyclic.has_empty_sites() => on_paper(live),
        Ok(Family::Cyclic(cyclic)) if !cyclic.is_excitable => return species(rule.states()),
        _ if live == 1 => vec![ink(theme)],
        // Alive, once alive, marked on, marked off, alive at the start, and boundary.
        Ok(Family::History(_)) if is_dark => {
            listed(&[0x8cebd2, 0x1f3f75, YELLOW, 0xa84300, 0x3d8bf2, 0x6f6f6f])
        }
        Ok(Family::History(_)) => listed(&[NAVY, 0xc9e3f7, VERMILION, 0xf7dc6a, BLUE, 0x9c9c9c]),
        // An electron's head and tail, and wire.
        Ok(Family::File(_)) if live == 3 && rule.to_string().starts_with("WireWorld") => listed(&[
            strongest,
            if is_dark { SKY } else { BLUE },
            if is_dark { 0x9c5a14 } else { ORANGE },
        ]),
        Ok(Family::File(_)) | Err(_) if live <= 7 => {
            listed(&[strongest, ORANGE, SKY, BLUE, VERMILION, YELLOW, GREEN][..live])
        }
        Ok(Family::Local(_) | Family::Totalistic(_) | Family::Cyclic(_) | Family::File(_))
        | Err(_) => {
            // The dying fade towards the background.
            let stops = match is_dark {
                true => [0xf9a641, 0xdd5068, 0x8a3fb0, 0x2c2a66],
                false => [0x2f7fc1, 0x4fb3c4, 0x9ad8b4, 0xe9e6a8],
            };
            [rgb(strongest)].into_iter().chain(ramp(&stops, live - 1)).collect()
        }
    };
    [paper(theme)].into_iter().chain(live).collect()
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
    const FEW: [u32; 7] = [VERMILION, BLUE, 0xf2cf3a, SKY, 0x00614a, PINK, 0x4b1f8f];
    match FEW.get(..count) {
        Some(colours) => colours.iter().copied().map(rgb).collect(),
        None => ramp(&[0x45348c, 0x2a6fb0, 0x25a0a0, 0x8cc85a, 0xf2cf3a], count).collect(),
    }
}

fn ramp(stops: &[u32], count: usize) -> impl Iterator<Item = Rgb> {
    (0..count).map(move |index| {
        let place = (index * (stops.len() - 1)) as f64 / (count - 1).max(1) as f64;
        let [from, to] = [place.floor(), place.ceil()].map(|stop| rgb(stops[stop as usize]));
        mix(from, to, place.fract())
    })
}
