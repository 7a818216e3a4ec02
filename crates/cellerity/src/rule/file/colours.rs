//! `@COLORS`. As in Golly, a line that is no colour is a remark.

use super::Section;

pub(super) fn parse(section: Option<&Section>, states: usize) -> Vec<Option<[u8; 3]>> {
    let mut colours = vec![None; states];
    for line in section.into_iter().flat_map(Section::content) {
        let numbers: Vec<u8> = line.fields().map_while(|field| field.parse().ok()).collect();
        match numbers[..] {
            // A gradient over the live states.
            [r, g, b, last_r, last_g, last_b, ..] => {
                for (step, colour) in colours[1..].iter_mut().enumerate() {
                    let share = step as f64 / (states - 2).max(1) as f64;
                    *colour = Some([(r, last_r), (g, last_g), (b, last_b)].map(|(from, to)| {
                        (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8
                    }));
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([r, g, b]);
            }
            _ => {}
        }
    }
    colours
}
