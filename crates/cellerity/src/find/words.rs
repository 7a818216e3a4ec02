//! What a search is after, and what has come of it, in words.

use super::{Finder, Goal, Outcome, Query, Symmetry, Wanted};

impl Query {
    /// The patterns that the search covers, such as "oscillator of period 3 that fits 6 x 6 in B3/S23". The
    /// wording may change.
    pub fn describe(&self) -> String {
        let [width, height] = self.size().unwrap_or_default();
        let fits = format!("that fits {width} x {height}");
        let mut text = match &self.goal {
            Goal::Ship { speed, width } => {
                let half = u64::from(*width);
                let whole = match self.symmetry {
                    Symmetry::Odd => (2 * half).saturating_sub(1),
                    Symmetry::Even => 2 * half,
                    Symmetry::Gutter => 2 * half + 1,
                    _ => half,
                };
                let heading = self.heading().filter(|_| !self.is_isotropic()).unwrap_or_default();
                format!("{speed} spaceship{heading} of any length that is at most {whole} wide")
            }
            Goal::ShipInBox { speed, .. } => {
                format!("{speed} spaceship{} {fits}", self.heading().unwrap_or_default())
            }
            Goal::Oscillator { period, .. } => format!("oscillator of period {period} {fits}"),
            Goal::StillLife { cells, size } => {
                let cells = cells.map(|cells| format!(" of {}", counted(cells.into(), "cell")));
                let fits = size.map(|_| format!(" {fits}"));
                format!(
                    "strict still life{}{}",
                    cells.unwrap_or_default(),
                    fits.unwrap_or_default()
                )
            }
            Goal::Parent { generations: 1, margin, .. } => {
                format!("parent within a margin of {margin}")
            }
            Goal::Parent { generations, margin, .. } => {
                format!("predecessor {generations} generations back within a margin of {margin}")
            }
            Goal::Fill(template) => {
                let time = match template.period {
                    Some(period) => format!("with the least period {period}"),
                    None => format!("from generation 0 to {}", template.steps()),
                };
                format!(
                    "pattern that fits the template, and stays within its {width} x {height} cells {time},"
                )
            }
        };
        let symmetry = match self.symmetry {
            Symmetry::None => None,
            one if one.follows_heading() => Some(format!("{one} symmetry")),
            one => Some(format!("{one} symmetry about the box's centre")),
        };
        let cells = self.max_population.map(|most| format!("at most {}", counted(most, "cell")));
        let limits: Vec<_> = symmetry.into_iter().chain(cells).collect();
        if !limits.is_empty() {
            text = format!("{}, with {},", text.trim_end_matches(','), limits.join(" and "));
        }
        format!("{text} in {}", self.rule)
    }

    fn is_isotropic(&self) -> bool {
        self.rule.family().is_ok_and(|family| family.is_isotropic())
    }

    fn heading(&self) -> Option<String> {
        let [right, down] = self.motion()?.shift.map(|way| (way.signum() + 1) as usize);
        let ways = [["up", "", "down"][down], ["left", "", "right"][right]];
        let ways: Vec<_> = ways.into_iter().filter(|way| !way.is_empty()).collect();
        Some(format!(" heading {}", ways.join(" and ")))
    }
}

impl Finder {
    /// A sentence or two on what the search has shown. The wording may change.
    pub fn describe(&self) -> String {
        let (what, finds) = (self.query.describe(), self.finds.len() as u64);
        let is_a_parent = matches!(self.query.goal, Goal::Parent { .. });
        let article = if what.starts_with(['o', '8']) { "an" } else { "a" };
        match (self.outcome(), self.query.wanted) {
            (Outcome::None, _) if self.is_garden_of_eden => format!(
                "It is a Garden of Eden in {}: no pattern of any size is its parent.",
                self.query.rule
            ),
            (Outcome::None, _) if is_a_parent => {
                format!(
                    "There is no {what}. The search was exhaustive, but the pattern is not proved to be a Garden of Eden, so a wider margin may have one."
                )
            }
            (Outcome::None, _) => format!("There is no {what}. The search was exhaustive."),
            (Outcome::Stopped, Wanted::Fewest) if finds > 0 => {
                format!(
                    "This is {article} {what}. The search stopped, so there may be a smaller one."
                )
            }
            (Outcome::Stopped, _) if finds == 0 => {
                format!("The search for {article} {what} stopped before it had an answer.")
            }
            (Outcome::Stopped, _) => format!(
                "The search for {article} {what} stopped with {}, and there may be more.",
                counted(finds, "find")
            ),
            (_, Wanted::All) => format!("This is every {what}. The search was exhaustive."),
            (_, Wanted::Fewest) => format!("No {what} has fewer cells than this one."),
            (_, Wanted::First) => format!("This is {article} {what}."),
        }
    }
}

fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
