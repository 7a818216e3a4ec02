//! `@COLORS`. As in Golly, a line that is no colour is a remark.

use super::Section;

/// The numbers on each line. What a gradient means depends on the rule, which may be in another file.
pub(in crate::rule) struct Colours(Vec<Vec<u8>>);

impl Colours {
    pub(super) fn parse(section: Option<&Section>) -> Self {
        let lines = section.into_iter().flat_map(Section::content);
        Colours(
            lines
                .map(|line| line.fields().map_while(|field| field.parse().ok()).collect())
                .collect(),
        )
    }

    /// Gives new colours to some of `colours`, which has an entry for each state.
    pub(in crate::rule) fn paint(&self, colours: &mut [Option<[u8; 3]>]) {
        let states = colours.len();
        for numbers in &self.0 {
            match numbers[..] {
                // A gradient over the live states.
                [r, g, b, last_r, last_g, last_b, ..] => {
                    for (step, colour) in colours[1..].iter_mut().enumerate() {
                        let share = step as f64 / (states - 2).max(1) as f64;
                        *colour =
                            Some([(r, last_r), (g, last_g), (b, last_b)].map(|(from, to)| {
                                (f64::from(from) * (1.0 - share) + f64::from(to) * share).round()
                                    as u8
                            }));
                    }
                }
                [state, r, g, b, ..] if usize::from(state) < states => {
                    colours[usize::from(state)] = Some([r, g, b]);
                }
                _ => {}
            }
        }
    }
}
