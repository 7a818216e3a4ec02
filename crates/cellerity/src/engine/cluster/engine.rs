//! Rank 0's view of all the bands, as an [`Engine`].

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use sha2::{Digest as _, Sha256};

use super::band::{RankBand, Split};
use super::orders::{Order, Question, Reply, Window};
use crate::base::{Count, Error, Point, Rect, Result, overlap};
use crate::cells::{CellSource, Grid, Soup, Storage, strip_rows};
use crate::engine::cycle::{CycleSearch, Digest, remote_spacing};
use crate::engine::{Engine, Fillable, Run};
use crate::jobs::parts::{Contents, Save};
use crate::jobs::transport::{Channel, Connection, Topic};
use crate::jobs::{Options, Settings};
use crate::platform::threads;
use crate::rule::Rule;

/// Between two reports. A round of a small board takes as long as its messages do.
const MOST_ROUNDS: u64 = 64;

const IN_USE: &str = "a universe on a cluster must not outlive the cluster";

pub(crate) struct ClusterEngine {
    connection: Arc<Connection>,
    /// By which the followers know it.
    number: u64,
    split: Split,
    own: Mutex<RankBand>,
    survey: OnceLock<Vec<Reply>>,
    search: CycleSearch,
    options: Options,
}

impl ClusterEngine {
    /// An empty board.
    pub(crate) fn new(
        connection: &Arc<Connection>,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let own = RankBand::new(rule.clone(), connection, options)
            .map_err(|error| Error::Rank { rank: 0, cause: error.to_string() })?;
        let engine = ClusterEngine {
            connection: connection.clone(),
            number: MADE.fetch_add(1, Ordering::Relaxed),
            split: own.split,
            search: CycleSearch::default(),
            own: own.into(),
            survey: OnceLock::new(),
            options: options.clone(),
        };
        let create = Order::Create { rule: rule.source(), settings: Settings::of(options) };
        engine.with_replies(&create, |_| Ok(Reply::default()))?;
        let Split { bands, depth, .. } = engine.split;
        options.log(format_args!(
            "dense in {bands} bands of {} rows, which trade halos every {depth} generations; \
             threads on rank 0: {}",
            engine.split.rows_of(0).len(),
            options.thread_limit()
        ));
        Ok(engine)
    }

    /// Each rank makes its own rows of the soup, on a board that is empty.
    pub(crate) fn with_soup(self, soup: &Soup) -> Result<Self> {
        let Soup { width, height, seed, density } = *soup;
        self.ask(Question::Soup { width, height, seed, density }).map(|_| self)
    }

    /// Each rank reads its own rows, onto a board that is empty.
    pub(crate) fn with_parts(self, contents: &Contents) -> Result<Self> {
        self.ask(Question::Load(contents.clone())).map(|_| self)
    }

    fn own(&self) -> MutexGuard<'_, RankBand> {
        threads::lock(&self.own)
    }

    fn order(&self, ranks: impl Iterator<Item = usize>, order: &Order) {
        self.connection.order(ranks, Topic::Board, &(self.number, order));
    }

    fn ask(&self, question: Question) -> Result<Vec<Reply>> {
        self.with_replies(&Order::Ask(question.clone()), |own| own.answer(&question, 0))
    }

    /// All the replies are taken, even after one that is an error.
    fn with_replies(
        &self,
        order: &Order,
        obey: impl FnOnce(&mut RankBand) -> Result<Reply>,
    ) -> Result<Vec<Reply>> {
        let _turn = self.connection.turn()?;
        self.order(1..self.split.bands, order);
        let mut replies = vec![obey(&mut self.own())];
        for rank in 1..self.split.bands {
            let reply: std::result::Result<_, String> =
                self.connection.receive(rank, Channel::Reply);
            replies.push(reply.map_err(|cause| Error::Rank { rank, cause }));
        }
        replies.into_iter().collect()
    }

    fn survey(&self) -> &[Reply] {
        self.survey.get_or_init(|| self.ask(Question::Survey).expect(IN_USE))
    }

    fn digest(&self, is_whole: bool) -> Result<Digest> {
        let replies = self.ask(Question::Digest { is_whole })?;
        Ok(replies
            .iter()
            .fold(Sha256::new(), |hash, reply| hash.chain_update(reply.digest))
            .finalize()
            .into())
    }

    /// Each rank that has some of a window's cells, which those are, and where they are in the window.
    fn pieces(&self, corner: &Point, window: &Grid) -> Vec<(usize, Window, (i64, i64))> {
        let (left, top) = corner.offset_from(&self.split.bounds.corner());
        let columns = overlap(left, window.width(), 0..self.split.bounds.width);
        let piece = |rank| {
            let rows = overlap(top, window.height(), self.split.rows_of(rank));
            let (x, y, width, height) =
                (columns.start as i64, rows.start as i64, columns.len(), rows.len());
            (width > 0 && height > 0)
                .then(|| (rank, Window { corner: (x, y), width, height }, (x - left, y - top)))
        };
        // A message has at most 2^31 bytes.
        let strips = |(rank, window, (x, y)): (usize, Window, (i64, i64))| {
            let most = strip_rows(window.width);
            (0..window.height).step_by(most).map(move |down| {
                let (corner, height) = (
                    (window.corner.0, window.corner.1 + down as i64),
                    most.min(window.height - down),
                );
                (rank, Window { corner, height, ..window }, (x, y + down as i64))
            })
        };
        (0..self.split.bands).filter_map(piece).flat_map(strips).collect()
    }

    fn take_steps(&mut self, run: &mut Run) -> Result<()> {
        let depth = self.split.depth as u64;
        let per_report =
            self.own().board().generations_per_report().div_ceil(depth).min(MOST_ROUNDS) * depth;
        let spacing = remote_spacing(self.split.bounds);
        loop {
            self.search.skip(run, &mut Point::default());
            let limit = per_report.min(self.search.steps_to_next_look(spacing, &self.options));
            let Some(generations) = run.next_steps(limit) else { return Ok(()) };
            self.survey.take();
            let turn = self.connection.turn()?;
            self.order(1..self.split.bands, &Order::Advance { generations, phase: run.phase() });
            self.own().advance(&self.connection, generations, run.phase());
            drop(turn);
            if self.search.count(generations, spacing, &self.options) {
                let sample: [u64; 4] = bytemuck::cast(self.digest(false)?);
                let (search, rest) = (std::mem::take(&mut self.search), || self.digest(true).ok());
                self.search =
                    search.look(Default::default(), [&sample[..]].into_iter(), Some(rest));
            }
            run.record(generations)?;
        }
    }
}

impl CellSource for ClusterEngine {
    fn storage(&self) -> Storage {
        Storage::Board
    }

    fn state_counts(&self) -> Vec<Count> {
        let replies = self.survey();
        let total =
            |state: usize| replies.iter().map(|reply| reply.counts[state]).sum::<u64>().into();
        (0..replies[0].counts.len()).map(total).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        let boxes = self.survey().iter().filter_map(|reply| reply.bounding_box.clone());
        boxes.reduce(|one, other| one.union(&other))
    }

    fn read(&self, corner: &Point, window: &mut Grid) -> Result<()> {
        let _turn = self.connection.turn()?;
        window.ensure_planes(self.own().rule.planes());
        for (rank, piece, place) in self.pieces(corner, window) {
            let cells = if rank == 0 {
                self.own().cells(piece)
            } else {
                self.order([rank].into_iter(), &Order::Read(piece));
                Grid::from_row_bytes(
                    piece.width,
                    piece.height,
                    &self.connection.receive_bytes(rank, Channel::Cells),
                )
            };
            window.add(place, &cells);
        }
        Ok(())
    }
}

impl Engine for ClusterEngine {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        let outcome = self.take_steps(run);
        self.ask(Question::Wait).and(outcome)
    }

    fn save_parts(&self, save: Save) -> Result<()> {
        let heights = (0..self.split.bands).map(|rank| self.split.rows_of(rank).len()).collect();
        save.in_parts(heights, |contents| self.ask(Question::Save(contents.clone())).map(drop))
    }

    fn bytes(&self) -> u128 {
        self.own().board().bytes()
    }
}

impl Fillable for ClusterEngine {
    fn write(&mut self, corner: &Point, window: &Grid) -> Result<()> {
        self.survey.take();
        self.search = CycleSearch::default();
        let _turn = self.connection.turn()?;
        for (rank, piece, (x, y)) in self.pieces(corner, window) {
            let mut cells = Grid::blank(piece.width, piece.height);
            cells.add((-x, -y), window);
            if rank == 0 {
                self.own().write(piece.corner, &cells)?;
            } else {
                self.order([rank].into_iter(), &Order::Write(piece));
                self.connection.send_bytes(
                    rank,
                    Channel::Cells,
                    &cells.rows_to_bytes(0..piece.height),
                );
            }
        }
        Ok(())
    }
}

impl Drop for ClusterEngine {
    fn drop(&mut self) {
        if let Ok(_turn) = self.connection.turn() {
            self.order(1..self.split.bands, &Order::Drop);
        }
    }
}
