//! Whether a run is better off on the GPU. This only does sums: it has no cells and no clock. A *pace*
//! is in seconds a generation.

/// For opening a device and compiling.
const START_UP: f64 = 0.7;
const BITS_MOVED_A_SECOND: f64 = 4e9;

/// A move must promise to save this many times what it costs.
const RETURN: f64 = 3.0;

/// The seconds over which the processor's pace is taken.
const WINDOW: f64 = 0.2;

/// The first stay on the GPU is this many times what a move costs. Each is four times the last.
const FIRST_STAY: f64 = 30.0;

/// Why a run goes back to the processor.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Slower,
    FetchedTooOften,
    /// Cells that have thinned out can be far quicker on tiles or HashLife.
    TimeToCompare,
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    generations: f64,
    seconds: f64,
}

pub(super) struct Judge {
    /// The seconds for a move there and back. Each trial that is lost doubles it.
    cost: f64,
    /// The seconds on the GPU after which the processor is timed again.
    stay: f64,
    /// Of all calls. A run in many is expected to go on for as long again, until the GPU has lost on one.
    history: Option<f64>,
    /// On the processor, the window that is open. On the GPU, all its stepping.
    stretch: Stretch,
    /// The first window includes the engine's start, and does not count.
    is_warm: bool,
    processor_pace: f64,
    /// As hoped for, until it has been measured.
    gpu_pace: Option<f64>,
    /// The seconds by which the GPU is behind the processor. An old lead does not excuse it for ever.
    loss: f64,
}

impl Judge {
    /// For a board of so many bits.
    pub(super) fn new(bits: f64) -> Self {
        let cost = START_UP + 2.0 * bits / BITS_MOVED_A_SECOND;
        Judge {
            cost,
            stay: FIRST_STAY * cost,
            history: Some(0.0),
            stretch: Stretch::default(),
            is_warm: false,
            processor_pace: 0.0,
            gpu_pace: None,
            loss: 0.0,
        }
    }

    /// One that moves a run at the first report.
    #[cfg(test)]
    pub(super) fn eager() -> Self {
        let stretch = Stretch { generations: 0.0, seconds: 1e6 };
        Judge { stretch, is_warm: true, ..Judge::new(0.0) }
    }

    /// Counts some of the processor's work, and returns whether to move. `hope` is the pace of a fast
    /// GPU; it takes time to find, so a short run does not ask, and a long one asks once.
    pub(super) fn on_processor(
        &mut self,
        generations: f64,
        seconds: f64,
        remaining: f64,
        hope: impl FnOnce() -> f64,
    ) -> bool {
        let horizon = remaining.max(self.history.unwrap_or(0.0));
        self.add(generations, seconds);
        if self.stretch.seconds < WINDOW || generations == 0.0 {
            return false;
        }
        let window = std::mem::take(&mut self.stretch);
        (self.processor_pace, self.loss) = (window.seconds / window.generations, 0.0);
        let repays =
            |gpu_pace: f64| (self.processor_pace - 1.25 * gpu_pace) * horizon > RETURN * self.cost;
        std::mem::replace(&mut self.is_warm, true)
            && repays(0.0)
            && repays(*self.gpu_pace.get_or_insert_with(hope))
    }

    /// Counts some of the GPU's work. `fetching` is the seconds that a caller has spent on getting cells
    /// from it. No one slow moment decides, since a copy of the board is made now and then.
    pub(super) fn on_gpu(
        &mut self,
        generations: f64,
        seconds: f64,
        fetching: f64,
    ) -> Option<Verdict> {
        self.add(generations, seconds);
        let stake = 2.0 * self.cost;
        self.loss =
            (self.loss + seconds + fetching - generations * self.processor_pace).max(-stake);
        let has_lost = self.loss > stake;
        if !has_lost && self.stretch.seconds < self.stay {
            return None;
        }
        let Stretch { generations, seconds } = std::mem::take(&mut self.stretch);
        let pace = Some(seconds / generations.max(1.0));
        self.is_warm = false;
        if !has_lost {
            (self.gpu_pace, self.stay) = (pace, 4.0 * self.stay);
            return Some(Verdict::TimeToCompare);
        }
        self.cost *= 2.0;
        if seconds - generations * self.processor_pace > stake / 2.0 {
            self.gpu_pace = pace;
            return Some(Verdict::Slower);
        }
        self.history = None;
        Some(Verdict::FetchedTooOften)
    }

    fn add(&mut self, generations: f64, seconds: f64) {
        self.history = self.history.map(|earlier| earlier + generations);
        self.stretch.generations += generations;
        self.stretch.seconds += seconds;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a 65,536² board.
    const BITS: f64 = 4.3e9;
    const PACE: f64 = 0.02;

    /// Within a minute on the processor.
    fn moves(judge: &mut Judge, remaining: f64, hope: f64) -> bool {
        (0..300).any(|_| judge.on_processor(0.2 / PACE, 0.2, remaining, || hope))
    }

    fn on_the_gpu() -> Judge {
        let mut judge = Judge::new(BITS);
        assert!(moves(&mut judge, 1e6, PACE / 50.0));
        assert_eq!(judge.on_gpu(0.0, 2.0, 0.0), None, "its start");
        judge
    }

    #[test]
    fn a_move_has_to_repay_itself() {
        let mut short = Judge::new(BITS);
        assert!(!(0..9).any(|_| short.on_processor(10.0, 0.2, 100.0, || unreachable!())));
        assert!(!moves(&mut Judge::new(BITS), 1e9, PACE));
        // Each call is short, but there have been many.
        assert!(moves(&mut Judge::new(BITS), 1.0, PACE / 50.0));
    }

    #[test]
    fn copies_and_checkpoints_do_not_count_against_a_fast_gpu() {
        let mut judge = on_the_gpu();
        let mut comparisons = 0;
        for report in 0..100_000 {
            let (copy, checkpoint) = (f64::from(report % 2000 == 5), f64::from(report % 5000 == 6));
            if let Some(verdict) = judge.on_gpu(8.0, 8.0 * PACE / 10.0 + copy, 2.0 * checkpoint) {
                assert!(verdict == Verdict::TimeToCompare && moves(&mut judge, 1e6, 0.0));
                comparisons += 1;
            }
        }
        assert_eq!(comparisons, 2, "in 27 minutes");
    }

    #[test]
    fn a_board_that_has_thinned_out_stays_on_the_processor() {
        let mut judge = on_the_gpu();
        let verdict = (0..10_000).find_map(|_| judge.on_gpu(8.0, 8.0 * PACE / 10.0, 0.0));
        assert_eq!(verdict, Some(Verdict::TimeToCompare));
        assert!(!(0..300).any(|_| judge.on_processor(0.2 / (PACE / 20.0), 0.2, 1e12, || 0.0)));
    }

    #[test]
    fn a_slower_gpu_is_left_for_good() {
        let mut judge = on_the_gpu();
        let verdict = (0..1000).find_map(|_| judge.on_gpu(8.0, 8.0 * PACE * 1.2, 0.0));
        assert_eq!(verdict, Some(Verdict::Slower));
        assert!(!moves(&mut judge, 1e12, 0.0));
    }

    #[test]
    fn a_viewer_stays_on_the_processor_until_it_asks_for_a_long_run() {
        let mut judge = on_the_gpu();
        let verdict = (0..1000).find_map(|_| judge.on_gpu(1.0, PACE / 10.0, 0.5));
        assert_eq!(verdict, Some(Verdict::FetchedTooOften));
        assert!(!moves(&mut judge, 1.0, 0.0) && moves(&mut judge, 1e5, 0.0));
    }
}
