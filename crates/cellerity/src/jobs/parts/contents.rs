//! The files that hold the rows. Every row has one length and its own checksum, so a reader can start
//! at any.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use flate2::Crc;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::index::cells_name;
use crate::base::{Error, Result, bits};
use crate::cells::Grid;
use crate::platform::files::{File, fs};

const STRIP_BYTES: usize = 1 << 20;
const CHECKSUM_BYTES: usize = size_of::<u32>();

/// All that a rank has to know of one save.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// Absolute, since ranks can start in different folders.
    #[cfg_attr(target_family = "wasm", serde(skip))]
    pub(super) folder: OsString,
    /// It goes into each checksum, so that a part of another save is noticed.
    pub(super) number: u64,
    pub(super) width: usize,
    pub(super) states: usize,
    pub(super) heights: Vec<usize>,
}

impl Contents {
    fn planes(&self) -> usize {
        bits::bit_length((self.states - 1) as u8)
    }

    /// Without its checksum.
    fn row_bytes(&self) -> usize {
        Grid::bytes_needed(self.width, 1, self.planes()) as usize
    }

    fn strip_rows(&self) -> usize {
        (STRIP_BYTES / self.row_bytes()).max(1)
    }

    fn path_of(&self, part: usize) -> PathBuf {
        Path::new(&self.folder).join(format!("{part}.cells"))
    }

    fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        self.heights.iter().scan(0, |top, height| Some(std::mem::replace(top, *top + height)..*top))
    }

    fn checksum(&self, y: usize, row: &[u8]) -> [u8; CHECKSUM_BYTES] {
        let mut crc = Crc::new();
        [self.number, self.width as u64, y as u64]
            .iter()
            .for_each(|fact| crc.update(&fact.to_le_bytes()));
        crc.update(row);
        crc.sum().to_le_bytes()
    }

    fn fault(&self, part: usize, kind: ErrorKind, cause: impl std::fmt::Display) -> Error {
        io::Error::new(kind, format!("{}/{part}.cells: {cause}", cells_name(self.number))).into()
    }

    /// `read` fills a strip, which is in state 0, with the board's rows from the one given.
    pub(crate) fn write_part(
        &self,
        part: usize,
        mut read: impl FnMut(usize, &mut Grid) -> Result<()>,
    ) -> Result<()> {
        let rows = self.parts().nth(part).expect("there is such a part");
        let mut write = || {
            let mut file = File::create_new(self.path_of(part))?;
            let (mut strip, mut bytes) = (Grid::blank(self.width, 0), Vec::new());
            strip.ensure_planes(self.planes());
            for top in rows.clone().step_by(self.strip_rows()) {
                strip.reset(self.strip_rows().min(rows.end - top));
                read(top, &mut strip).map_err(io::Error::other)?;
                bytes.clear();
                for y in 0..strip.height() {
                    let start = bytes.len();
                    strip.put_row(y, self.planes(), &mut bytes);
                    bytes.extend(self.checksum(top + y, &bytes[start..]));
                }
                file.write_all(&bytes)?;
            }
            file.sync_all()
        };
        write().map_err(|error: io::Error| match error.kind() {
            kind @ ErrorKind::NotFound => {
                self.fault(part, kind, "its folder is not there; every rank must see the same disk")
            }
            kind => self.fault(part, kind, error),
        })
    }

    /// Fails unless every part is there, at its full length.
    pub(super) fn check_lengths(&self) -> Result<()> {
        self.heights.iter().enumerate().try_for_each(|(part, &height)| {
            let facts = fs::metadata(self.path_of(part));
            let length = facts.map_err(|error| self.fault(part, error.kind(), error))?.len();
            let due = height as u64 * (self.row_bytes() + CHECKSUM_BYTES) as u64;
            let cause = format!("it has {length} bytes, but {height} rows of the board take {due}");
            if length == due {
                Ok(())
            } else {
                Err(self.fault(part, ErrorKind::InvalidData, cause))
            }
        })
    }

    /// Opens these rows of the board for reading.
    pub(crate) fn open(&self, rows: Range<usize>) -> Reader {
        const MOST_OPEN: usize = 200;
        let parts = self
            .parts()
            .enumerate()
            .filter(|(_, held)| held.start < rows.end && rows.start < held.end);
        let files = parts
            .take(MOST_OPEN)
            .filter_map(|(part, _)| Some((part, File::open(self.path_of(part)).ok()?)));
        Reader { contents: self.clone(), files: files.collect(), rows }
    }

    /// `first` is the part's first row.
    fn read_strip(&self, mut file: &File, first: usize, rows: Range<usize>) -> io::Result<Grid> {
        let length = self.row_bytes() + CHECKSUM_BYTES;
        let (mut records, mut cells) = (vec![0; rows.len() * length], Vec::new());
        file.seek(SeekFrom::Start((rows.start - first) as u64 * length as u64))?;
        file.read_exact(&mut records)?;
        let damage = |cause| io::Error::new(ErrorKind::InvalidData, cause);
        for (y, record) in rows.clone().zip(records.chunks_exact(length)) {
            let (row, checksum) = record.split_at(self.row_bytes());
            if checksum != self.checksum(y, row) {
                return Err(damage(format!(
                    "row {y} of the board is damaged: its checksum is wrong"
                )));
            }
            cells.extend_from_slice(row);
        }
        let strip = Grid::from_row_bytes(self.width, rows.len(), &cells);
        if !strip.is_padded_with_zeros() || strip.check_states(self.states).is_err() {
            return Err(damage(
                "it has cells that are off the rule's board, or in states that the rule lacks"
                    .into(),
            ));
        }
        Ok(strip)
    }
}

/// Gives strips of the board from the top down, each with its first row.
pub(crate) struct Reader {
    contents: Contents,
    /// The rows that are still to come.
    rows: Range<usize>,
    /// They are opened at the start, since a run that goes on deletes them at its next save.
    files: HashMap<usize, File>,
}

impl Iterator for Reader {
    type Item = Result<(usize, Grid)>;

    fn next(&mut self) -> Option<Self::Item> {
        let Reader { contents, rows, files } = self;
        let top = rows.clone().next()?;
        let (part, held) = contents.parts().enumerate().find(|(_, held)| held.contains(&top))?;
        rows.start = rows.end.min(held.end).min(top + contents.strip_rows());
        let file = files.remove(&part).map_or_else(|| File::open(contents.path_of(part)), Ok);
        let strip = file.and_then(|file| {
            let strip = contents.read_strip(&file, held.start, top..rows.start);
            files.extend((rows.start < held.end).then_some((part, file)));
            strip
        });
        Some(
            strip
                .map(|strip| (top, strip))
                .map_err(|error| contents.fault(part, error.kind(), error)),
        )
    }
}
