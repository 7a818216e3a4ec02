//! What rank 0 can ask of a band, and how each rank obeys.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::band::RankBand;
use crate::base::{Rect, Result};
use crate::cells::{CellSource, Grid, Soup, strip_rows};
use crate::engine::cycle::Digest;
use crate::jobs::Settings;
use crate::jobs::parts::Contents;
use crate::jobs::transport::{self, Channel, Connection};
use crate::rule::Rule;

/// A rectangle of the whole board, counted from its top left cell.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Window {
    pub(super) corner: (i64, i64),
    pub(super) width: usize,
    pub(super) height: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Create {
        rule: String,
        settings: Settings,
    },
    /// The cells follow. Like the next three, it has no [`Reply`].
    Write(Window),
    /// The cells are sent back.
    Read(Window),
    Advance {
        generations: u64,
        phase: usize,
    },
    Drop,
    Ask(Question),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Question {
    /// It is answered when all before it is done.
    Wait,
    Survey,
    Digest {
        is_whole: bool,
    },
    Soup {
        width: usize,
        height: usize,
        seed: u64,
        density: Option<f64>,
    },
    Save(Contents),
    Load(Contents),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Reply {
    /// The number of cells in each state, from state 1 up.
    pub(super) counts: Vec<u64>,
    pub(super) bounding_box: Option<Rect>,
    pub(super) digest: Digest,
}

/// A follower's bands, by the number of their universe.
#[derive(Default)]
pub(crate) struct RankBands(HashMap<u64, RankBand>);

impl RankBands {
    pub(crate) fn obey(&mut self, connection: &Connection, order: &[u8]) {
        let (number, order) = transport::decode(order);
        let reply = |reply: Result<Reply>| {
            connection.send(0, Channel::Reply, &reply.map_err(|error| error.to_string()));
        };
        match (order, self.0.get_mut(&number)) {
            (Order::Create { rule, settings }, _) => {
                let create = || {
                    RankBand::new(
                        Rule::from_source(&rule)?,
                        connection,
                        &settings.options(connection),
                    )
                };
                reply(create().map(|share| self.0.insert(number, share)).map(|_| Reply::default()));
            }
            (Order::Drop, _) => _ = self.0.remove(&number),
            (_, None) => unreachable!("a universe that any rank could not make is dropped"),
            (Order::Write(Window { corner, width, height }), Some(share)) => {
                let cells = Grid::from_row_bytes(
                    width,
                    height,
                    &connection.receive_bytes(0, Channel::Cells),
                );
                share.write(corner, &cells).expect("a bounded board has its memory already");
            }
            (Order::Read(window), Some(share)) => {
                connection.send_bytes(
                    0,
                    Channel::Cells,
                    &share.cells(window).rows_to_bytes(0..window.height),
                );
            }
            (Order::Advance { generations, phase }, Some(share)) => {
                share.advance(connection, generations, phase)
            }
            (Order::Ask(question), Some(share)) => reply(share.answer(&question, connection.rank)),
        }
    }
}

impl RankBand {
    pub(super) fn cells(&self, window: Window) -> Grid {
        let mut cells = Grid::blank(window.width, window.height);
        self.read(window.corner, &mut cells);
        cells
    }

    pub(super) fn answer(&mut self, question: &Question, rank: usize) -> Result<Reply> {
        let mut reply = Reply::default();
        match *question {
            Question::Wait => {}
            Question::Survey => {
                let counts = self.board().state_counts();
                reply.counts = counts.iter().map(|count| count.at_most(u64::MAX)).collect();
                reply.bounding_box = self.bounding_box();
            }
            Question::Digest { is_whole } => reply.digest = self.board().digest(is_whole),
            Question::Soup { width, height, seed, density } => {
                self.add_soup(&Soup { width, height, seed, density })?
            }
            Question::Save(ref contents) => {
                contents.write_part(rank, |top, rows| {
                    self.read((0, top as i64), rows);
                    Ok(())
                })?;
            }
            Question::Load(ref contents) => {
                for strip in contents.open(self.rows.clone()) {
                    let (top, rows) = strip?;
                    self.write((0, top as i64), &rows)?;
                }
            }
        }
        Ok(reply)
    }

    /// Makes its own rows of a soup that is centred on the board.
    fn add_soup(&mut self, soup: &Soup) -> Result<()> {
        let corner = self.rule.centring(soup.width as u64, soup.height as u64);
        let (left, top) = corner.offset_from(&self.split.bounds.corner());
        let [first, end] = [self.rows.start, self.rows.end]
            .map(|y| y.saturating_sub(top as usize).min(soup.height));
        let (mut strip, most) = (Grid::blank(soup.width, 0), strip_rows(soup.width));
        (first..end).step_by(most).try_for_each(|y| {
            strip.reset(most.min(end - y));
            soup.fill(self.rule.soup_states()?, y, &mut strip);
            self.write((left, top + y as i64), &strip)
        })
    }
}
