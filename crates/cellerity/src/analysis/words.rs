//! What a pattern is, in the words of the field.

use super::identity::{Identity, PatternKind};
use super::names::common_name;
use crate::base::cold_sort;
use crate::rule::Rule;

/// Something that lives as long is worth calling a methuselah.
const LONG_LIFE: u64 = 100;

impl Identity {
    /// What it is in a few words, such as `becomes a glider` or `settles into a period-2 oscillator`. `rule` is
    /// the one that it was run in, which decides the names of objects.
    pub fn describe(&self, rule: &Rule) -> String {
        match self.kind {
            PatternKind::Gun if self.velocity.is_none() && self.displacement.is_none() => {
                "linear growth".into()
            }
            PatternKind::Gun if self.velocity.is_none() => "gun".into(),
            PatternKind::Gun => {
                let ships = self.emits.iter().filter(|(code, _)| code.starts_with("xq")).count();
                match (ships, self.emits.len()) {
                    (_, 0) => "puffer or rake".into(),
                    (ships, all) if ships == all => "rake".into(),
                    _ => "puffer".into(),
                }
            }
            PatternKind::Methuselah if self.transient.is_some() => "settles into a cycle".into(),
            PatternKind::Methuselah if self.lifespan == Some(0) => "objects that move apart".into(),
            PatternKind::Methuselah => {
                let is_old = self.lifespan >= Some(LONG_LIFE) && self.period.is_none();
                format!("{}{}", if is_old { "methuselah that " } else { "" }, self.ending(rule))
            }
            PatternKind::Quadratic => "quadratic growth".into(),
            kind => kind.to_string().replace('_', " "),
        }
    }

    fn ending(&self, rule: &Rule) -> String {
        let Some(last) = &self.becomes else {
            return "settles into objects that move apart".into();
        };
        let name = last.apgcode.as_deref().and_then(|code| common_name(code, rule));
        let called = name.map(|name| format!(" ({name})")).unwrap_or_default();
        match (&last.velocity, name, last.period.unwrap_or(1)) {
            // The initials of the small ships are spoken as letters.
            (Some(_), Some(name), _)
                if name.starts_with(['a', 'e', 'i', 'o']) || name[1..].starts_with("WSS") =>
            {
                format!("becomes an {name}")
            }
            (Some(_), Some(name), _) => format!("becomes a {name}"),
            (Some(velocity), None, _) => format!("becomes a {velocity} spaceship"),
            (None, _, 1) => format!("settles into a still life{called}"),
            (None, _, period) => format!("settles into a period-{period} oscillator{called}"),
        }
    }
}

/// A speed in lowest terms, with its direction. `None` if it does not move.
pub(super) fn velocity([right, down]: [i64; 2], period: u64, rule: &Rule) -> Option<String> {
    // On hexagons, a way is made of steps along the two nearest of three axes.
    let third = if rule.is_hexagonal() { right.abs_diff(down) } else { u64::MAX };
    let mut steps = [right.unsigned_abs(), down.unsigned_abs(), third];
    cold_sort::by(&mut steps, Ord::cmp);
    let divisor = num_integer::gcd(num_integer::gcd(steps[0], steps[1]), period);
    let [short, long, period] = [steps[0], steps[1], period].map(|number| number / divisor);
    let (cells, direction) = match (short, long) {
        (_, 0) => return None,
        (0, _) => (long.to_string(), "orthogonal"),
        _ if short == long => (long.to_string(), "diagonal"),
        _ => (format!("({long},{short})"), "oblique"),
    };
    let cells = if cells == "1" { "" } else { &cells };
    let period = if period == 1 { String::new() } else { format!("/{period}") };
    Some(format!("{cells}c{period} {direction}"))
}
