//! Which cells the terminal shows. A character holds 1 x 2 *dots* as half blocks, or 2 x 4 as braille.

use cellerity::{Coordinate, Rect};
use cellerity_player::life::Moment;
use num_bigint::BigInt;

const MOST_ZOOM: i64 = 3;
const LEAST_ZOOM: i64 = -100_000;

/// The side of the largest board that is fitted whole, as in pictures and on the page.
const LARGEST_BOARD_SHOWN: u64 = 4096;

/// A position has this many bits below a cell, so that it can be that of any dot.
const FRACTION_BITS: i64 = MOST_ZOOM;

pub(super) struct Camera {
    centre: [BigInt; 2],
    /// A cell is 2^`zoom` dots a side.
    zoom: i64,
    pub(super) is_braille: bool,
    /// In characters.
    size: [u16; 2],
}

impl Camera {
    /// Half blocks, unless the cells are too many for them and have no colours to lose.
    pub(super) fn for_first_frame(moment: &Moment, size: [u16; 2]) -> Self {
        let mut camera = Camera { centre: Default::default(), zoom: 0, is_braille: false, size };
        camera.fit(moment);
        let rule = moment.snapshot.rule();
        if camera.zoom < 0 && rule.colours() == 2 {
            camera.is_braille = true;
            camera.fit(moment);
        }
        // A small pattern needs room to grow, and a board of colours is better cropped than blurred.
        match rule.topology().area() {
            None => camera.zoom = camera.zoom.min(0),
            Some(_) if rule.is_cyclic() && camera.zoom == -1 => camera.zoom = 0,
            Some(_) => {}
        }
        camera
    }

    pub(super) fn resize(&mut self, size: [u16; 2]) {
        self.size = size;
    }

    /// The dots of one character, across and down.
    pub(super) fn dots_a_character(&self) -> [usize; 2] {
        if self.is_braille { [2, 4] } else { [1, 2] }
    }

    pub(super) fn dots(&self) -> [usize; 2] {
        [0, 1].map(|axis| usize::from(self.size[axis]) * self.dots_a_character()[axis])
    }

    /// A dot is a block of 2^`level` cells a side, or a part of one.
    pub(super) fn level(&self) -> u32 {
        (-self.zoom).max(0) as u32
    }

    /// Shows the board if there is one of a modest size, and otherwise the cells.
    pub(super) fn fit(&mut self, moment: &Moment) {
        let board = moment
            .snapshot
            .rule()
            .topology()
            .area()
            .filter(|board| (&board.width).max(&board.height) <= &LARGEST_BOARD_SHOWN);
        let Rect { x, y, width, height } =
            board.or_else(|| moment.area_to_show()).unwrap_or(Rect::new(0, 0, 1, 1));
        let sides = [width, height].map(|side| BigInt::from(Coordinate::from(side)));
        self.centre = [(x, &sides[0]), (y, &sides[1])]
            .map(|(start, side)| (2 * BigInt::from(start) + side) << (FRACTION_BITS - 1));
        let fits = |zoom: &i64| {
            (0..2).all(|axis| {
                &sides[axis] << FRACTION_BITS
                    <= BigInt::from(self.dots()[axis].max(1)) << (FRACTION_BITS - zoom)
            })
        };
        let most = (16 - sides[0].bits().max(sides[1].bits()) as i64).min(2);
        self.zoom = (LEAST_ZOOM..=most).rev().find(fits).unwrap_or(LEAST_ZOOM);
    }

    /// Changes between half blocks and braille. The same cells stay in view, if they can.
    pub(super) fn change_dots(&mut self) {
        self.is_braille = !self.is_braille;
        self.zoom(if self.is_braille { 1 } else { -1 }, None);
    }

    pub(super) fn pan(&mut self, characters: [i64; 2]) {
        for (axis, characters) in characters.into_iter().enumerate() {
            self.centre[axis] += self.length(characters * self.dots_a_character()[axis] as i64);
        }
    }

    /// Zooms about a character, or else about the centre.
    pub(super) fn zoom(&mut self, doublings: i64, about: Option<[u16; 2]>) {
        let offset = [0, 1]
            .map(|axis| about.map_or(0, |at| i64::from(at[axis]) - i64::from(self.size[axis] / 2)));
        self.pan(offset);
        self.zoom = (self.zoom + doublings).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.pan(offset.map(|characters| -characters));
    }

    /// The cell at the start of a dot.
    pub(super) fn cell_at(&self, axis: usize, dot: usize) -> Coordinate {
        let from_centre = self.length(dot as i64 - self.dots()[axis] as i64 / 2);
        ((&self.centre[axis] + from_centre) >> FRACTION_BITS).into()
    }

    pub(super) fn area(&self) -> Rect {
        let [[x, right], [y, bottom]] =
            [0, 1].map(|axis| [0, self.dots()[axis]].map(|dot| self.cell_at(axis, dot)));
        let (width, height) = ((right - &x).unsigned_abs() + 1, (bottom - &y).unsigned_abs() + 1);
        Rect { x, y, width, height }
    }

    /// Dots to cells, as `4:1` or `1:2^20`.
    pub(super) fn scale(&self) -> String {
        match self.zoom {
            0.. => format!("{}:1", 1 << self.zoom),
            -10..0 => format!("1:{}", 1 << -self.zoom),
            zoom => format!("1:2^{}", -zoom),
        }
    }

    fn length(&self, dots: i64) -> BigInt {
        BigInt::from(dots) << (FRACTION_BITS - self.zoom)
    }
}
