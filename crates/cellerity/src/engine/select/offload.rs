//! The planner's sums for whether a run is better off on the GPU. A *pace* is in seconds a generation.

use super::history::Timing;

/// The seconds that it takes to open a device and compile.
const START_UP: f64 = 0.7;
const BITS_MOVED_A_SECOND: f64 = 4e9;

/// A move must promise to save this many times what it costs.
const RETURN: f64 = 3.0;

/// The seconds over which the processor's pace is taken.
pub(super) const WINDOW: f64 = 0.2;

/// The first stay on the GPU is this many times what a move costs. Each is four times the last.
const FIRST_STAY: f64 = 30.0;

/// Why a run goes back to the processor.
#[derive(Debug, PartialEq)]
pub(super) enum ReturnReason {
    Slower,
    FetchedTooOften,
    /// Cells that have thinned out can be far quicker on tiles or HashLife.
    TimeToCompare,
}

pub(super) struct Offload {
    /// The seconds for a move there and back. Each trial that is lost doubles it.
    cost: f64,
    /// The seconds on the GPU after which the processor is timed again.
    stay: f64,
    /// The generations of all calls. A run in many calls is expected to go on as long again, until the GPU loses.
    history: Option<f64>,
    /// On the processor, the window that is open. On the GPU, all its stepping.
    timing: Timing,
    /// The first window includes the engine's start, and does not count.
    is_warm: bool,
    processor_pace: f64,
    /// The GPU's pace. It is only an estimate until it has been measured.
    gpu_pace: Option<f64>,
    /// The seconds by which the GPU is behind the processor. An old lead counts only up to a limit.
    loss: f64,
}

impl Offload {
    /// Starts the sums for a board of so many bits.
    pub(super) fn new(bits: f64) -> Self {
        let cost = START_UP + 2.0 * bits / BITS_MOVED_A_SECOND;
        Offload {
            cost,
            stay: FIRST_STAY * cost,
            history: Some(0.0),
            timing: Timing::default(),
            is_warm: false,
            processor_pace: 0.0,
            gpu_pace: None,
            loss: 0.0,
        }
    }

    /// Sums that move a run after its first slice.
    #[cfg(all(test, feature = "gpu"))]
    pub(super) fn eager() -> Self {
        let timing = Timing { generations: 0.0, seconds: 1e6 };
        Offload { timing, is_warm: true, ..Offload::new(0.0) }
    }

    /// Counts some of the processor's work, and returns whether to move. `best_pace` is the pace of a fast
    /// GPU; it takes time to find, so a short run does not ask, and a long one asks once.
    pub(super) fn on_processor(
        &mut self,
        slice: Timing,
        remaining: f64,
        best_pace: impl FnOnce() -> f64,
    ) -> bool {
        let horizon = remaining.max(self.history.unwrap_or(0.0));
        self.add(slice);
        if self.timing.seconds < WINDOW || slice.generations == 0.0 {
            return false;
        }
        let window = std::mem::take(&mut self.timing);
        (self.processor_pace, self.loss) = (window.seconds / window.generations, 0.0);
        let repays =
            |gpu_pace: f64| (self.processor_pace - 1.25 * gpu_pace) * horizon > RETURN * self.cost;
        std::mem::replace(&mut self.is_warm, true)
            && repays(0.0)
            && repays(*self.gpu_pace.get_or_insert_with(best_pace))
    }

    /// Counts some of the GPU's work. `fetching` is the seconds that a caller has spent on getting cells
    /// from it. No one slow moment decides, since a copy of the board is made now and then.
    pub(super) fn on_gpu(&mut self, slice: Timing, fetching: f64) -> Option<ReturnReason> {
        self.add(slice);
        let loss_limit = 2.0 * self.cost;
        self.loss = (self.loss + slice.seconds + fetching
            - slice.generations * self.processor_pace)
            .max(-loss_limit);
        let has_lost = self.loss > loss_limit;
        if !has_lost && self.timing.seconds < self.stay {
            return None;
        }
        let Timing { generations, seconds } = std::mem::take(&mut self.timing);
        let pace = Some(seconds / generations.max(1.0));
        self.is_warm = false;
        if !has_lost {
            (self.gpu_pace, self.stay) = (pace, 4.0 * self.stay);
            return Some(ReturnReason::TimeToCompare);
        }
        self.cost *= 2.0;
        if seconds - generations * self.processor_pace > loss_limit / 2.0 {
            self.gpu_pace = pace;
            return Some(ReturnReason::Slower);
        }
        self.history = None;
        Some(ReturnReason::FetchedTooOften)
    }

    fn add(&mut self, slice: Timing) {
        self.history = self.history.map(|earlier| earlier + slice.generations);
        self.timing.add(slice);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells of a 65,536² board.
    const BITS: f64 = 4.3e9;
    const PACE: f64 = 0.02;

    fn slice(generations: f64, seconds: f64) -> Timing {
        Timing { generations, seconds }
    }

    /// Whether the run moves within a minute on the processor.
    fn moves(offload: &mut Offload, remaining: f64, best_pace: f64) -> bool {
        (0..300).any(|_| offload.on_processor(slice(0.2 / PACE, 0.2), remaining, || best_pace))
    }

    fn on_the_gpu() -> Offload {
        let mut offload = Offload::new(BITS);
        assert!(moves(&mut offload, 1e6, PACE / 50.0));
        assert_eq!(offload.on_gpu(slice(0.0, 2.0), 0.0), None, "its start");
        offload
    }

    #[test]
    fn a_move_has_to_repay_itself() {
        let mut short = Offload::new(BITS);
        assert!(!(0..9).any(|_| short.on_processor(slice(10.0, 0.2), 100.0, || unreachable!())));
        assert!(!moves(&mut Offload::new(BITS), 1e9, PACE));
        // Each call is short, but there have been many.
        assert!(moves(&mut Offload::new(BITS), 1.0, PACE / 50.0));
    }

    #[test]
    fn copies_and_checkpoints_do_not_count_against_a_fast_gpu() {
        let mut offload = on_the_gpu();
        let mut comparisons = 0;
        for report in 0..100_000 {
            let (copy, checkpoint) = (f64::from(report % 2000 == 5), f64::from(report % 5000 == 6));
            if let Some(verdict) =
                offload.on_gpu(slice(8.0, 8.0 * PACE / 10.0 + copy), 2.0 * checkpoint)
            {
                assert!(verdict == ReturnReason::TimeToCompare && moves(&mut offload, 1e6, 0.0));
                comparisons += 1;
            }
        }
        assert_eq!(comparisons, 2, "in 27 minutes");
    }

    #[test]
    fn a_board_that_has_thinned_out_stays_on_the_processor() {
        let mut offload = on_the_gpu();
        let verdict = (0..10_000).find_map(|_| offload.on_gpu(slice(8.0, 8.0 * PACE / 10.0), 0.0));
        assert_eq!(verdict, Some(ReturnReason::TimeToCompare));
        assert!(!(0..300).any(|_| offload.on_processor(
            slice(0.2 / (PACE / 20.0), 0.2),
            1e12,
            || 0.0
        )));
    }

    #[test]
    fn a_slower_gpu_is_left_for_good() {
        let mut offload = on_the_gpu();
        let verdict = (0..1000).find_map(|_| offload.on_gpu(slice(8.0, 8.0 * PACE * 1.2), 0.0));
        assert_eq!(verdict, Some(ReturnReason::Slower));
        assert!(!moves(&mut offload, 1e12, 0.0));
    }

    #[test]
    fn a_viewer_stays_on_the_processor_until_it_asks_for_a_long_run() {
        let mut offload = on_the_gpu();
        let verdict = (0..1000).find_map(|_| offload.on_gpu(slice(1.0, PACE / 10.0), 0.5));
        assert_eq!(verdict, Some(ReturnReason::FetchedTooOften));
        assert!(!moves(&mut offload, 1.0, 0.0) && moves(&mut offload, 1e5, 0.0));
    }
}
