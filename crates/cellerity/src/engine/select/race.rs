//! How much of a run's time HashLife may have.
//!
//! What a plain engine would take can be forecast. What HashLife would take cannot, and it starts slowly
//! even where it wins. So the two race, in turns. HashLife's *loss* is its time, less what the plain engine
//! would have taken for the generations that it gained. It runs while that is within its *allowance*, and
//! otherwise waits with its memos until the allowance has grown, or goes on beside its rival if a core is idle.
//!
//! The allowance is between two fixed multiples of the time that has been of use. So while both engines
//! stay in the race, a run takes at most a fixed multiple of either one's time, whatever the forecasts. Those
//! only move the allowance within that range, towards the likelier winner.

/// HashLife may lose at most this many times the useful time. That bounds what it costs a plain engine that
/// ends far sooner than forecast, and the inverse bounds what a plain engine costs a HashLife that wins.
const MOST_LOSS: f64 = 16.0;

/// The same while the plain engine may well be about to find a cycle.
const MOST_LOSS_BEFORE_A_CYCLE: f64 = 1.8;

/// How likely HashLife is to win.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Odds {
    /// The cells come of a soup and are still busy, the calls are too short for it, or the rule needs patches.
    Poor,
    Unknown,
    /// Its own progress says that it will finish first.
    Good,
    /// The pattern is mostly copies.
    Best,
}

impl Odds {
    /// The share of the plain engine's time for the whole run that HashLife may lose.
    pub(super) fn share(self) -> f64 {
        match self {
            Odds::Poor => 0.06,
            Odds::Unknown => 0.25,
            Odds::Good => 0.5,
            Odds::Best => 0.7,
        }
    }
}

/// What the plain engine has yet to do, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// 0 if it has the cells.
    pub(super) start_up: f64,
    pub(super) stepping: f64,
    pub(super) may_cycle: bool,
}

impl Outlook {
    pub(super) fn seconds(self) -> f64 {
        self.start_up + self.stepping
    }
}

#[derive(Default)]
pub(super) struct Race {
    useful: f64,
    /// Since HashLife was last ahead. An old lead does not count.
    pub(super) loss: f64,
}

impl Race {
    pub(super) fn plain_ran(&mut self, seconds: f64) {
        self.useful += seconds;
    }

    /// Two cores share their memory, so a HashLife on the second still costs something.
    pub(super) fn both_ran(&mut self, seconds: f64) {
        (self.useful, self.loss) = (self.useful + seconds, self.loss + seconds / 2.0);
    }

    /// `worth` is what the plain engine would have taken for the generations that were gained.
    pub(super) fn hashlife_ran(&mut self, seconds: f64, worth: f64) {
        let gain = worth.min(self.loss + seconds);
        (self.useful, self.loss) = (self.useful + gain, self.loss + seconds - gain);
    }

    /// The seconds that HashLife may still lose.
    pub(super) fn credit(&self, plain: Outlook, odds: Odds) -> f64 {
        let share = odds.share() * (self.useful + plain.seconds());
        let most = if plain.may_cycle { MOST_LOSS_BEFORE_A_CYCLE } else { MOST_LOSS };
        share.min(most * (self.useful + plain.start_up)) - self.loss
    }
}
