//! What the player asks of the thing that it plays.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;

/// Called often during a run, which stops if it breaks. It is told whether a step has just ended,
/// since stopping at any other time throws a part of a step away.
pub type Watch<'a> = &'a mut dyn FnMut(bool) -> ControlFlow<()>;

/// Something that a [`Player`](super::Player) can run forward in time.
///
/// It has a *present*, which is what viewers see. A run works ahead of the present and leaves it
/// alone until [`accept`](Self::accept) is called, so the player can drop a run at any time.
pub trait Playable: Send + 'static {
    /// All that a viewer needs to draw one point in time.
    type Moment: Send + Sync + 'static;
    /// Where a run is asked to end.
    type Goal: Send + 'static;
    /// A run that is under way.
    type Run: Send;

    /// The goal of one step, and so of one frame of playing.
    const STEP: Self::Goal;
    /// How long a run goes on before it shows what it has reached and returns from a poll.
    const TIME_SLICE: Duration;
    /// The number of speeds. They are numbered from 0, the slowest.
    const SPEEDS: usize;
    /// The speed at the start.
    const USUAL_SPEED: usize;

    /// A speed in words, such as "15 a second".
    fn speed_name(speed: usize) -> String;

    /// The time between frames at a speed.
    fn frame_period(&self, speed: usize) -> Duration;

    /// The present.
    fn moment(&self) -> Self::Moment;

    /// Plans a run from the present.
    fn plan(&self, goal: Self::Goal, speed: usize) -> Result<Self::Run>;

    /// Goes on until the run ends or `watch` breaks. Returns whether it has ended.
    fn advance(&mut self, run: &mut Self::Run, watch: Watch) -> Result<bool>;

    /// What the last [`advance`](Self::advance) has reached, if that is worth showing.
    fn reached(&self, run: &mut Self::Run) -> Result<Option<Self::Moment>>;

    /// Makes a moment from [`reached`](Self::reached) the present.
    fn accept(&mut self, moment: &Self::Moment);

    /// Called after each change, with the moment that shows it.
    fn after_change(&mut self, _moment: &Self::Moment, _is_playing: bool) {}

    /// Whether playing should pause, now that it has come to the present.
    fn is_at_a_stop(&self) -> bool {
        false
    }

    /// Whether nothing more can happen, so that playing need take no more frames.
    fn is_over(&self) -> bool {
        false
    }
}
