//! Writes RLE as Golly does: no count of 1, no dead run at the end of a row, row ends merged, and
//! lines of at most 70 characters.

use std::hint::select_unpredictable;
use std::io::Write;

use crate::base::{Count, Rect, Result, bits};
use crate::cells::Metadata;
use crate::cells::rows::{self, RowSink};
use crate::format::embedded::{self, END_MARK};
use crate::format::runs::LETTERS;
use crate::rule::Rule;

const LINE_LENGTH: usize = 70;
const BUFFER_BYTES: usize = 1 << 16;
/// More than the text that one call can add.
const SPARE_BYTES: usize = 1 << 10;

pub(crate) struct Writer<W> {
    output: W,
    buffer: Box<[u8; BUFFER_BYTES + SPARE_BYTES]>,
    text: Filled,
    two_states: bool,
    y: u64,
    /// The last cells of the row so far, which are held back since more may join them.
    last: CellRun,
    ending: String,
}

#[derive(Clone, Copy, Default)]
struct CellRun {
    start: u64,
    end: u64,
    state: u8,
}

/// How far the buffer and its last line are filled.
#[derive(Clone, Copy, Default)]
struct Filled {
    length: usize,
    column: usize,
}

impl<W: Write> Writer<W> {
    /// The cells that follow are counted from the corner of `area`.
    pub(crate) fn new(
        output: W,
        area: &Rect,
        rule: &Rule,
        generation: &Count,
        metadata: &Metadata,
    ) -> Result<Self> {
        let Rect { x, y, width, height } = area;
        let generation =
            if *generation == 0 { String::new() } else { format!(" Gen={generation}") };
        let (notes, mut ending) = embedded::split(metadata, rule);
        let mut promise = String::new();
        if rule.is_from_a_file() {
            promise = format!(" End={END_MARK}");
            ending.push(END_MARK.into());
        }
        let comments = notes.as_lines(["#N", "#O", "#C"]);
        let header = format!(
            "#CXRLE Pos={x},{y}{generation}{promise}\n{comments}x = {width}, y = {height}, rule = {rule}\n"
        );
        let ending = ending.iter().flat_map(|line| [line, "\n"]).collect::<String>();
        Self::between(output, &header, format!("\n{ending}"), rule.states() == 2)
    }

    /// Writes only the cells and their `!`, with any text before and after them.
    pub(crate) fn between(
        mut output: W,
        header: &str,
        ending: String,
        two_states: bool,
    ) -> Result<Self> {
        output.write_all(header.as_bytes())?;
        let (buffer, text, last) = (Box::new([0; _]), Filled::default(), CellRun::default());
        Ok(Writer { output, buffer, text, two_states, y: 0, last, ending })
    }

    pub(crate) fn finish(mut self) -> Result<W> {
        self.put_last();
        self.text.put(&mut *self.buffer, 1, b"!");
        self.output.write_all(&self.buffer[..self.text.length])?;
        self.output.write_all(self.ending.as_bytes())?;
        Ok(self.output)
    }

    pub(crate) fn output(&mut self) -> &mut W {
        &mut self.output
    }

    /// Makes room, and moves to row `y`.
    #[inline]
    fn prepare(&mut self, y: u64) -> Result<()> {
        if self.text.length >= BUFFER_BYTES {
            self.output.write_all(&self.buffer[..self.text.length])?;
            self.text.length = 0;
        }
        if y != self.y {
            self.put_last();
            self.text.put(&mut *self.buffer, y - self.y, b"$");
            (self.y, self.last) = (y, CellRun::default());
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, run: CellRun) {
        if (run.start, run.state) == (self.last.end, self.last.state) {
            self.last.end = run.end;
            return;
        }
        self.put_last();
        if run.start > self.last.end {
            self.put_cells(run.start - self.last.end, 0);
        }
        self.last = run;
    }

    #[inline]
    fn put_last(&mut self) {
        if self.last.state != 0 {
            self.put_cells(self.last.end - self.last.start, self.last.state);
        }
    }

    #[inline(always)]
    fn put_cells(&mut self, count: u64, state: u8) {
        let (text, buffer) = (&mut self.text, &mut *self.buffer);
        match state.checked_sub(1) {
            _ if self.two_states => text.put(buffer, count, &[b"bo"[usize::from(state != 0)]]),
            Some(index @ LETTERS..) => {
                text.put(buffer, count, &[b'o' + index / LETTERS, b'A' + index % LETTERS]);
            }
            _ => text.put(buffer, count, &[b".ABCDEFGHIJKLMNOPQRSTUVWX"[usize::from(state)]]),
        }
    }

    /// Within a word of two states, live and dead runs simply take turns.
    #[inline]
    fn add_two_states(&mut self, x: u64, cells: u64) {
        let starts = bits::ones(cells & !(cells << 1));
        let mut runs = starts.zip(bits::ones(cells & !(cells >> 1))).map(|(first, last)| CellRun {
            start: x + first as u64,
            end: x + last as u64 + 1,
            state: 1,
        });
        runs.next().into_iter().for_each(|first| self.add(first));
        let (mut text, mut last) = (self.text, self.last);
        for run in runs {
            text.put(&mut *self.buffer, last.end - last.start, b"o");
            text.put(&mut *self.buffer, run.start - last.end, b"b");
            last = run;
        }
        (self.text, self.last) = (text, last);
    }
}

impl<W: Write> RowSink for Writer<W> {
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        self.prepare(y)?;
        if self.two_states {
            self.add_two_states(x, planes[0]);
            return Ok(());
        }
        let occupied = rows::occupied(planes);
        let changes = planes.iter().fold(0, |changes, plane| changes | plane ^ plane << 1);
        let ends = bits::ones(occupied & (changes >> 1 | 1 << 63));
        for (first, last) in bits::ones(occupied & changes).zip(ends) {
            let state = rows::state_at(planes, first);
            self.add(CellRun { start: x + first as u64, end: x + last as u64 + 1, state });
        }
        Ok(())
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        self.prepare(y)?;
        self.add(CellRun { start: x, end: x + length, state });
        Ok(())
    }
}

/// The digits of each short count, and how many there are. 1 has none.
static COUNTS: [([u8; 2], u8); 100] = {
    let mut counts = [([0; 2], 0); 100];
    let mut count = 2;
    while count < 100 {
        let (tens, units) = (b'0' + count / 10, b'0' + count % 10);
        counts[count as usize] = if count < 10 { ([units, 0], 1) } else { ([tens, units], 2) };
        count += 1;
    }
    counts
};

impl Filled {
    /// In a soup neither a count's length nor a line's end can be predicted, so a short count is
    /// written with no branch on them.
    #[inline(always)]
    fn put<const TAG: usize>(&mut self, buffer: &mut [u8], count: u64, tag: &[u8; TAG]) {
        match COUNTS.get(count.min(COUNTS.len() as u64) as usize) {
            Some((digits, length)) => self.put_digits(buffer, digits, usize::from(*length), tag),
            None => *self = self.with_long(buffer, count, tag),
        }
    }

    #[inline(never)]
    fn with_long(mut self, buffer: &mut [u8], count: u64, tag: &[u8]) -> Self {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(count).as_bytes();
        self.put_digits(buffer, digits, digits.len(), tag);
        self
    }

    /// Only the first `length` digits count.
    #[inline(always)]
    fn put_digits(&mut self, buffer: &mut [u8], digits: &[u8], length: usize, tag: &[u8]) {
        let (token, space) = (length + tag.len(), &mut buffer[self.length..][..32]);
        let wraps = self.column + token > LINE_LENGTH;
        let start = usize::from(wraps);
        space[0] = b'\n';
        space[start..][..digits.len()].copy_from_slice(digits);
        space[start + length..][..tag.len()].copy_from_slice(tag);
        self.length += start + token;
        self.column = select_unpredictable(wraps, token, self.column + token);
    }
}
