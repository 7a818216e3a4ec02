//! A small network of gates for a function of up to nine bits, whose value may not matter for some inputs.
//!
//! It works from the output back. The last gate takes two signals that exist and a third that does not yet. Where
//! the two settle the output, the third does not matter, so it is a smaller problem. A problem of some twenty rows
//! is usually solved by one gate, since there are so many ways to choose its inputs. Where no two signals settle
//! much, one is made that is right for half of the rows. The likeliest steps are tried, within a budget.

use std::array;

use hashbrown::HashSet;

use crate::base::bits;

/// A bit for each row of the truth table.
type Rows<const WORDS: usize> = [u64; WORDS];

fn zip<const WORDS: usize>(
    one: &Rows<WORDS>,
    other: &Rows<WORDS>,
    combine: impl Fn(u64, u64) -> u64,
) -> Rows<WORDS> {
    array::from_fn(|word| combine(one[word], other[word]))
}

fn flipped(word: u64, is_flipped: bool) -> u64 {
    word ^ u64::from(is_flipped).wrapping_neg()
}

/// Bit `a + 2b + 4c` of the table, where those are earlier signals. The inputs are the first signals.
#[derive(Clone, Copy)]
pub(super) struct Lut {
    pub(super) table: u8,
    pub(super) inputs: [usize; 3],
}

/// A signal, and whether it is to be inverted.
pub(super) type Literal = (usize, bool);

pub(super) struct Network {
    pub(super) luts: Vec<Lut>,
    pub(super) output: Literal,
}

/// The rows in which a signal must be clear, and those in which it must be set.
#[derive(Clone, Copy)]
struct Problem<const WORDS: usize>([Rows<WORDS>; 2]);

impl<const WORDS: usize> Problem<WORDS> {
    fn within(&self, signal: &Rows<WORDS>, value: bool) -> Problem<WORDS> {
        Problem(
            self.0.map(|rows| zip(&rows, signal, |rows, signal| rows & flipped(signal, !value))),
        )
    }

    fn sizes(&self) -> [u32; 2] {
        self.0.map(|rows| rows.iter().map(|word| word.count_ones()).sum())
    }
}

/// A problem of up to 64 rows, with those rows of each signal.
struct Small {
    wanted: [u64; 2],
    signals: Vec<u64>,
}

impl Small {
    /// The rows that are wanted clear and set, for each value of two signals.
    fn cells(&self, x: usize, y: usize) -> [[u64; 2]; 4] {
        let (x, y) = (self.signals[x], self.signals[y]);
        [!x & !y, x & !y, !x & y, x & y].map(|cell| self.wanted.map(|rows| rows & cell))
    }
}

/// The output is a function of `x`, `y` and a new signal. Bit `x + 2y` of `settled` says that the new one does not
/// matter there. Otherwise the output is that signal, or its opposite where `inverted` has a bit.
#[derive(Clone, Copy)]
struct Step {
    x: usize,
    y: usize,
    settled: u8,
    inverted: u8,
}

#[derive(Clone, Copy)]
enum Move {
    Step(Step),
    /// Makes a signal that is right where this literal is true, and steps by the two.
    Split(Literal),
    /// Makes a gate on the chance that it helps.
    Guess(Lut),
}

pub(super) struct Synthesis<const WORDS: usize> {
    has_ternary: bool,
    inputs: usize,
    signals: Vec<Rows<WORDS>>,
    luts: Vec<Lut>,
}

impl<const WORDS: usize> Synthesis<WORDS> {
    /// The table has both values. About `effort` problems are looked at.
    pub(super) fn of(table: &[Option<bool>], has_ternary: bool, effort: usize) -> Network {
        let rows_where = |test: &dyn Fn(usize) -> bool| {
            let mut rows = [0; WORDS];
            (0..table.len()).for_each(|row| rows[row / 64] |= u64::from(test(row)) << (row % 64));
            rows
        };
        let inputs = table.len().ilog2() as usize;
        let signals = (0..inputs).map(|input| rows_where(&|row| row >> input & 1 == 1)).collect();
        let problem =
            Problem([false, true].map(|value| rows_where(&|row| table[row] == Some(value))));
        let mut synthesis = Synthesis { has_ternary, inputs, signals, luts: Vec::new() };
        let output = synthesis.solve(&problem, usize::MAX, effort).expect("there is no limit");
        Network { luts: synthesis.luts, output }
    }

    /// Adds gates, unless that would make more than `most` in all. Then it may leave some.
    fn solve(&mut self, problem: &Problem<WORDS>, most: usize, effort: usize) -> Option<Literal> {
        let start = self.luts.len();
        if start > most {
            return None;
        } else if let Some(literal) = self.existing(problem) {
            return Some(literal);
        } else if start == most {
            return None;
        }
        let small = self.small(problem);
        if let Some(inputs) = small.as_ref().and_then(|small| self.one_gate(small)) {
            return Some(self.add_gate(inputs, problem));
        } else if start + 1 == most {
            return None;
        }
        let moves = self.moves(problem, small.as_ref(), effort);
        let (mut best, mut most) = (None, most);
        for (chosen, effort) in moves {
            let output = match chosen {
                Move::Step(step) => self.step(step, problem, most, effort),
                Move::Guess(lut) => {
                    self.push(lut);
                    self.solve(problem, most, effort)
                }
                Move::Split(selector) => self.split(selector, problem, most, effort),
            };
            let made = (self.luts.split_off(start), self.signals.split_off(self.inputs + start));
            if let Some(output) = output {
                most = start + made.0.len() - 1;
                best = Some((made, output));
            }
        }
        let ((luts, signals), output) = best?;
        self.luts.extend(luts);
        self.signals.extend(signals);
        Some(output)
    }

    fn existing(&self, Problem([clear, set]): &Problem<WORDS>) -> Option<Literal> {
        let fits = |&(signal, is_inverted): &Literal| {
            (0..WORDS).all(|word| {
                let value = flipped(self.signals[signal][word], is_inverted);
                value & clear[word] | !value & set[word] == 0
            })
        };
        (0..self.signals.len())
            .rev()
            .flat_map(|signal| [(signal, false), (signal, true)])
            .find(fits)
    }

    fn small(&self, problem: &Problem<WORDS>) -> Option<Small> {
        if WORDS == 1 {
            let signals = self.signals.iter().map(|rows| rows[0]).collect();
            return Some(Small { wanted: problem.0.map(|rows| rows[0]), signals });
        }
        let [clear, set] = problem.sizes();
        (clear + set <= 64).then(|| {
            let of_word =
                |(word, &rows): (usize, &u64)| bits::ones(rows).map(move |bit| (word, bit));
            let rows: Vec<_> = problem
                .0
                .iter()
                .flat_map(|rows| rows.iter().enumerate().flat_map(of_word))
                .collect();
            let gather = |signal: &Rows<WORDS>| {
                rows.iter().rfold(0, |all, &(word, bit)| all << 1 | signal[word] >> bit & 1)
            };
            let [first, both] = [clear, clear + set].map(|count| bits::low_mask(count as usize));
            Small {
                wanted: [first, both ^ first],
                signals: self.signals.iter().map(gather).collect(),
            }
        })
    }

    /// The latest signals come first, since they are the likeliest to be in registers.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<WORDS> {
        (0..self.signals.len()).rev().flat_map(|x| (0..x).rev().map(move |y| (x, y)))
    }

    fn one_gate(&self, small: &Small) -> Option<[usize; 3]> {
        self.pairs().find_map(|(x, y)| {
            let mut mixed =
                small.cells(x, y).into_iter().filter(|cell| cell[0] != 0 && cell[1] != 0);
            let Some(first) = mixed.next() else { return Some([x, y, y]) };
            let separates = |z: u64, [clear, set]: [u64; 2]| {
                let value = z & (clear | set);
                value == clear || value == set
            };
            let fits = |&z: &usize| {
                separates(small.signals[z], first)
                    && mixed.clone().all(|cell| separates(small.signals[z], cell))
            };
            (0..if self.has_ternary { y } else { 0 }).rev().find(fits).map(|z| [x, y, z])
        })
    }

    /// About the gates that a problem of so many rows of each value will take.
    fn estimate(&self, [clear, set]: [u32; 2]) -> f32 {
        let choice = (self.signals.len() as f32 + 4.0).log2();
        let (first, each) = match self.has_ternary {
            true => (3.0 * choice + 5.0, 1.5 * choice + 2.5),
            false => (2.0 * choice + 1.0, 0.7 * choice + 1.0),
        };
        let bits_of = |rows: u32| rows as f32 * ((clear + set) as f32 / rows.max(1) as f32).log2();
        let bits = if clear.min(set) == 0 { 0.0 } else { bits_of(clear) + bits_of(set) };
        (bits / first).min(1.0) + (bits - first).max(0.0) / each
    }

    /// The likeliest, in order.
    fn moves(
        &self,
        problem: &Problem<WORDS>,
        small: Option<&Small>,
        effort: usize,
    ) -> Vec<(Move, usize)> {
        let mut moves = Vec::new();
        let to_join = if self.has_ternary { 1.0 } else { 2.0 };
        for (signal, rows) in self.signals.iter().enumerate() {
            let sizes = [false, true].map(|value| problem.within(rows, value).sizes());
            let estimate = to_join + self.estimate(sizes[0]) + self.estimate(sizes[1]);
            for (half, is_inverted) in [(sizes[1], false), (sizes[0], true)] {
                if half[0].min(half[1]) > 0 && sizes[usize::from(is_inverted)] != [0; 2] {
                    moves.push((estimate, Move::Split((signal, is_inverted))));
                } else if half != [0; 2] && sizes[usize::from(is_inverted)] != [0; 2] {
                    let step = Step {
                        x: signal,
                        y: signal,
                        settled: if is_inverted { 0b0101 } else { 0b1010 },
                        inverted: 0,
                    };
                    moves.push((
                        1.0 + self.estimate(sizes[usize::from(is_inverted)]),
                        Move::Step(step),
                    ));
                }
            }
        }
        if let Some(small) = small {
            self.pairs().for_each(|(x, y)| self.add_steps(small, x, y, &mut moves));
        }
        moves.sort_by(|one, other| one.0.total_cmp(&other.0));
        let breadth =
            (effort as f32).powf(1.0 / moves[0].0.clamp(1.0, 3.0)).round().max(1.0) as usize;
        moves.truncate(breadth);
        let guesses = if WORDS == 1 && effort >= 1000 { self.guesses(effort) } else { Vec::new() };
        let [share, for_a_guess] = [moves.len(), guesses.len()].map(|count| effort / count.max(1));
        let guesses = guesses.into_iter().map(|lut| (Move::Guess(lut), for_a_guess));
        moves.into_iter().map(|(_, chosen)| (chosen, share)).chain(guesses).collect()
    }

    /// Every gate that there could be, if so much effort can try them all.
    fn guesses(&self, effort: usize) -> Vec<Lut> {
        const LEAST_EFFORT: usize = 20;
        let inputs = self
            .pairs()
            .flat_map(|(x, y)| (if self.has_ternary { 0 } else { y }..=y).map(move |z| [x, y, z]));
        // An inverted gate would be no different, and nor would an entry that cannot be reached.
        let tables = |[_, y, z]: [usize; 3]| {
            (2..=254).step_by(2).filter(move |table| y != z || table & 0b0011_1100 == 0)
        };
        let mut luts: Vec<_> = inputs
            .flat_map(|inputs| tables(inputs).map(move |table| Lut { table, inputs }))
            .collect();
        let mut seen: HashSet<_> =
            self.signals.iter().map(|rows| flipped(rows[0], rows[0] & 1 == 1)).chain([0]).collect();
        luts.retain(|&lut| seen.insert(self.output(lut)[0]));
        if luts.len() * LEAST_EFFORT > effort { Vec::new() } else { luts }
    }

    fn add_steps(&self, small: &Small, x: usize, y: usize, moves: &mut Vec<(f32, Move)>) {
        let cells = small.cells(x, y).map(|cell| cell.map(u64::count_ones));
        let cells_where = |test: fn([u32; 2]) -> bool| {
            (0..4).map(|cell| u8::from(test(cells[cell])) << cell).sum::<u8>()
        };
        let (clear, set) = (cells_where(|cell| cell[1] == 0), cells_where(|cell| cell[0] == 0));
        let all = cells.as_flattened().iter().sum::<u32>();
        let mut add = |settled: u8, inverted: u8, gates: f32| {
            let open = (0..4).filter(|cell| settled >> cell & 1 == 0);
            let sizes = open.fold([0; 2], |sum, cell| {
                array::from_fn(|value| {
                    sum[value] + cells[cell][value ^ usize::from(inverted >> cell & 1)]
                })
            });
            if sizes[0] + sizes[1] < all {
                moves.push((
                    gates + self.estimate(sizes),
                    Move::Step(Step { x, y, settled, inverted }),
                ));
            }
        };
        if self.has_ternary {
            let open = !(clear | set) & 15;
            // To invert all the open cells would make no difference.
            let free = open & open.wrapping_sub(1);
            (0..16)
                .filter(|inverted| inverted & !free == 0)
                .for_each(|inverted| add(clear | set, inverted, 1.0));
            return;
        }
        // A gate of the two settles some cells to one value.
        for settled in [clear, set]
            .into_iter()
            .filter(|&cells| ![0b0101, 0b1010, 0b0011, 0b1100].contains(&cells))
        {
            add(settled, 0, 2.0);
        }
        // One of the two is the output, or its opposite, where the other has some value.
        for (half, other) in
            [(0b0101, 0b1100), (0b1010, 0b1100), (0b0011, 0b1010), (0b1100, 0b1010)]
        {
            let is = |value: u8| half & value & !set == 0 && half & !value & !clear == 0;
            if is(other) || is(!other) {
                add(half, other & !half, 2.0);
            }
        }
    }

    fn split(
        &mut self,
        (x, is_inverted): Literal,
        problem: &Problem<WORDS>,
        most: usize,
        effort: usize,
    ) -> Option<Literal> {
        let (half, to_join) =
            (problem.within(&self.signals[x], !is_inverted), 2 - usize::from(self.has_ternary));
        let (y, _) = self.solve(&half, most.checked_sub(to_join)?, effort / 2)?;
        let settled = if is_inverted { 0b0101 } else { 0b1010 };
        let exclusive = Step { x, y, settled, inverted: 0b1100 & !settled };
        let rest = |step: &Step| self.estimate(self.remainder(*step, problem).sizes());
        let steps = [Step { inverted: 0, ..exclusive }, exclusive]
            .into_iter()
            .skip(usize::from(!self.has_ternary));
        let step = steps.min_by(|one, other| rest(one).total_cmp(&rest(other)))?;
        self.step(step, problem, most, effort / 2)
    }

    /// The rows in which `x` and `y` are one of these cells.
    fn rows_of(&self, Step { x, y, .. }: Step, cells: u8) -> Rows<WORDS> {
        self.output(Lut { table: cells * 0x11, inputs: [x, y, y] })
    }

    fn remainder(&self, step: Step, Problem([clear, set]): &Problem<WORDS>) -> Problem<WORDS> {
        let (open, inverted) =
            (self.rows_of(step, !step.settled & 15), self.rows_of(step, step.inverted));
        Problem([[clear, set], [set, clear]].map(|[plain, other]| {
            array::from_fn(|word| {
                open[word] & (plain[word] & !inverted[word] | other[word] & inverted[word])
            })
        }))
    }

    fn step(
        &mut self,
        step: Step,
        problem: &Problem<WORDS>,
        most: usize,
        effort: usize,
    ) -> Option<Literal> {
        let (Step { x, y, settled, inverted }, rest) = (step, self.remainder(step, problem));
        let gates = if self.has_ternary || x == y { 1 } else { 2 };
        let (z, _) = self.solve(&rest, most.checked_sub(gates)?, effort)?;
        let inputs = if gates == 1 {
            [x, y, z]
        } else if inverted == 0 {
            [self.push(Lut { table: settled * 0x11, inputs: [x, y, y] }), z, z]
        } else {
            // The new signal corrects the one of the two that is right in the settled half.
            let (selector, base) =
                if [0b0101, 0b1010].contains(&settled) { (x, y) } else { (y, x) };
            let is_right = |table: u8| {
                let change = self.output(Lut { table, inputs: [selector, z, z] });
                let output = zip(&change, &self.signals[base], |change, base| change ^ base);
                [false, true].into_iter().any(|value| {
                    problem.within(&output, value).sizes()[0]
                        + problem.within(&output, !value).sizes()[1]
                        == 0
                })
            };
            let table = [0x11, 0x22, 0x44, 0x88].into_iter().find(|&table| is_right(table))?;
            [self.push(Lut { table, inputs: [selector, z, z] }), base, base]
        };
        Some(self.add_gate(inputs, problem))
    }

    /// The problem must be a function of these signals.
    fn add_gate(&mut self, inputs: [usize; 3], Problem([_, set]): &Problem<WORDS>) -> Literal {
        let is_set = |row: &u8| {
            let rows = self.output(Lut { table: 1 << row, inputs });
            zip(&rows, set, |rows, set| rows & set) != [0; WORDS]
        };
        let table = (0..8).filter(is_set).map(|row| 1 << row).sum();
        (self.push(Lut { table, inputs }), false)
    }

    fn push(&mut self, lut: Lut) -> usize {
        self.signals.push(self.output(lut));
        self.luts.push(lut);
        self.signals.len() - 1
    }

    fn output(&self, Lut { table, inputs }: Lut) -> Rows<WORDS> {
        let [a, b, c] = inputs.map(|signal| &self.signals[signal]);
        let entries: [u64; 8] = array::from_fn(|row| flipped(0, table >> row & 1 == 1));
        let select = |test: u64, clear: u64, set: u64| clear ^ test & (clear ^ set);
        array::from_fn(|word| {
            let [w, x, y, z] =
                [0, 2, 4, 6].map(|row| select(a[word], entries[row], entries[row + 1]));
            select(c[word], select(b[word], w, x), select(b[word], y, z))
        })
    }
}
