//! How many colours a terminal has.

use std::env;

use ratatui::style::Color;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    None,
    Xterm256,
    Full,
}

impl Depth {
    pub(super) fn of_this_terminal() -> Self {
        let setting = |name| env::var(name).unwrap_or_default();
        match setting("COLORTERM").as_str() {
            _ if !setting("NO_COLOR").is_empty() => Depth::None,
            "truecolor" | "24bit" => Depth::Full,
            _ if cfg!(windows) => Depth::Full,
            _ => Depth::Xterm256,
        }
    }

    pub(super) fn nearest(self, colour: [u8; 3]) -> Color {
        let distance = |index: &u8| -> u32 {
            colour
                .iter()
                .zip(xterm(*index))
                .map(|(own, other)| u32::from(own.abs_diff(other)).pow(2))
                .sum()
        };
        match self {
            Depth::None => Color::Reset,
            // The first sixteen are whatever the user has made them.
            Depth::Xterm256 => {
                (16..=u8::MAX).min_by_key(distance).map_or(Color::Reset, Color::Indexed)
            }
            Depth::Full => Color::Rgb(colour[0], colour[1], colour[2]),
        }
    }
}

/// A cube of 6 x 6 x 6 colours, and then 24 greys.
fn xterm(index: u8) -> [u8; 3] {
    match index.checked_sub(232) {
        Some(grey) => [8 + 10 * grey; 3],
        None => {
            [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / unit % 6)])
        }
    }
}
