//! Laying out a line chart of whole numbers.

use super::marks::{Anchor, Drawing, LETTER_WIDTH, Mark};
use crate::render::palette::{Rgb, Theme, mix};
use crate::render::schemes::{paper, rgb};

pub(super) struct Series {
    /// For the legend, which a lone series does not get.
    name: String,
    colour: Rgb,
    pub(super) values: Vec<f64>,
}

impl Series {
    pub(super) fn new(name: String, colour: Rgb) -> Self {
        Series { name, colour, values: Vec::new() }
    }
}

pub(super) struct Chart {
    pub(super) title: String,
    pub(super) x_label: String,
    /// Rising, and not empty.
    pub(super) x: Vec<f64>,
    pub(super) series: Vec<Series>,
}

impl Chart {
    /// About `count` of them, round all the values. They start at 0 unless that would flatten the lines.
    fn y_ticks(&self, count: f64) -> Vec<(f64, String)> {
        let values = || self.series.iter().flat_map(|series| series.values.iter().copied());
        let (lowest, highest) = (values().fold(f64::MAX, f64::min), values().fold(1.0, f64::max));
        let lowest = if lowest > highest / 2.0 && lowest < highest { lowest } else { 0.0 };
        let step = round_step(((highest - lowest) / count).max(highest * 1e-6));
        let first = (lowest / step).floor();
        ticks(first * step, (highest / step).ceil().max(first + 1.0) * step, step)
    }

    pub(super) fn draw(&self, size: [usize; 2], theme: Theme) -> Drawing {
        let [width, height] = size.map(|side| side as f64);
        let (paper, ink) =
            (paper(theme), rgb(if theme == Theme::Dark { 0xe6ecf3 } else { 0x1b2430 }));
        let [faint, muted] = [0.12, 0.7].map(|strength| mix(paper, ink, strength));
        let label = |text: String, at, anchor| Mark::Text { text, at, anchor, colour: muted };
        let rule = |from, to, colour| Mark::Line { points: vec![from, to], width: 1.0, colour };

        let (top, bottom, right) = (44.5, height - 51.5, width - 32.5);
        let y_ticks = self.y_ticks(((bottom - top) / 56.0).max(1.0));
        let [y_start, y_end] = [0, y_ticks.len() - 1].map(|index| y_ticks[index].0);
        let longest = y_ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0);
        let left = 24.5 + longest as f64 * LETTER_WIDTH;
        let first = self.x[0];
        let last = self.x[self.x.len() - 1].max(first + 1.0);
        let across = |x: f64| left + (right - left) * ((x - first) / (last - first));
        let up = |y: f64| bottom - (bottom - top) * ((y - y_start) / (y_end - y_start));

        let mut marks = Vec::new();
        for (value, text) in y_ticks {
            let y = up(value).floor() + 0.5;
            marks.push(rule([left, y], [right, y], if value == y_start { muted } else { faint }));
            marks.push(label(text, [left - 8.0, y], Anchor::End));
        }
        for (value, text) in
            ticks(first, last, round_step((last - first) / ((right - left) / 96.0).max(1.0)))
        {
            let x = across(value).floor() + 0.5;
            marks.push(rule([x, bottom], [x, bottom + 4.0], muted));
            marks.push(label(text, [x, bottom + 15.0], Anchor::Middle));
        }
        marks.push(label(
            self.x_label.clone(),
            [(left + right) / 2.0, bottom + 36.0],
            Anchor::Middle,
        ));

        let mut title_end = right;
        let has_legend =
            (2..=8).contains(&self.series.len()) && width > 72.0 * self.series.len() as f64;
        for Series { name, colour, values } in self.series.iter().rev() {
            // A colour that is made for cells can be too near the paper's for a thin line.
            let contrast: u32 =
                (0..3).map(|part| u32::from(colour[part].abs_diff(paper[part]))).sum();
            let colour = if contrast < 150 { mix(*colour, ink, 0.45) } else { *colour };
            let mut points: Vec<_> =
                self.x.iter().zip(values).map(|(&x, &y)| [across(x), up(y)]).collect();
            // So that a lone point shows.
            points.extend(points.last().copied().filter(|_| points.len() == 1));
            marks.push(Mark::Line { points, width: 1.75, colour });
            if has_legend {
                marks.push(label(name.clone(), [title_end, 22.0], Anchor::End));
                title_end -= name.len() as f64 * LETTER_WIDTH + 8.0;
                let points = vec![[title_end - 14.0, 22.0], [title_end, 22.0]];
                marks.push(Mark::Line { points, width: 4.0, colour });
                title_end -= 28.0;
            }
        }
        let text = shortened(&self.title, ((title_end - 16.0) / LETTER_WIDTH) as usize);
        marks.push(Mark::Text { text, at: [16.0, 22.0], anchor: Anchor::Start, colour: ink });
        Drawing { size, paper, marks }
    }
}

/// The next of 1, 2, 5, 10, 20...
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// The multiples of `step`, each with its label. All are in one style.
fn ticks(first: f64, last: f64, step: f64) -> Vec<(f64, String)> {
    let exponent = last.log10().floor();
    let decimals = (exponent - step.log10().floor()).max(0.0) as usize;
    let multiples = (first / step - 1e-6).ceil() as u64..=(last / step + 1e-6).floor() as u64;
    let text = |value: f64| match last < 1e7 || value == 0.0 {
        true => format!("{value:.0}"),
        false => format!("{:.decimals$}e{exponent}", value / 10f64.powf(exponent)),
    };
    multiples.map(|multiple| multiple as f64 * step).map(|value| (value, text(value))).collect()
}

fn shortened(text: &str, letters: usize) -> String {
    match text.chars().count() > letters {
        true => text.chars().take(letters.saturating_sub(3)).chain("...".chars()).collect(),
        false => text.into(),
    }
}
