//! One cap for a job that is made of many small things.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::Budget;
use crate::base::{Error, Result};

/// The sum of the [`Claim`]s that are alive.
pub(crate) struct Ledger {
    budget: Budget,
    claimed: Cell<u128>,
}

impl Ledger {
    pub(crate) fn new(cap: Option<u64>) -> Rc<Self> {
        Rc::new(Ledger { budget: Budget::new(cap), claimed: Cell::new(0) })
    }

    pub(crate) fn claim(self: &Rc<Self>, bytes: u128) -> Result<Claim> {
        let mut claim = Claim { ledger: self.clone(), bytes: 0 };
        claim.resize(bytes).map(|()| claim)
    }

    /// What is left of the cap, if there is one.
    pub(crate) fn room(&self) -> Option<u64> {
        super::room(self.budget.cap, self.claimed.get())
    }
}

/// Bytes that count against a [`Ledger`] until this is dropped.
pub(crate) struct Claim {
    ledger: Rc<Ledger>,
    bytes: u128,
}

impl Claim {
    pub(crate) fn resize(&mut self, bytes: u128) -> Result<()> {
        let claimed = self.ledger.claimed.get() - self.bytes + bytes;
        if bytes > self.bytes {
            self.ledger.budget.check(claimed)?;
        }
        self.bytes = bytes;
        self.ledger.claimed.set(claimed);
        Ok(())
    }

    pub(crate) fn grow(&mut self, bytes: u128) -> Result<()> {
        self.resize(self.bytes + bytes)
    }

    /// Takes over another claim on the same ledger.
    pub(crate) fn absorb(&mut self, mut other: Claim) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    pub(crate) fn on<T>(self, value: T) -> Claimed<T> {
        Claimed { value, claim: self }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.ledger.claimed.set(self.ledger.claimed.get() - self.bytes);
    }
}

/// A value with the claim on its memory.
pub(crate) struct Claimed<T> {
    pub(crate) value: T,
    pub(crate) claim: Claim,
}

impl<T> Deref for Claimed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Claimed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// Restates a refusal that was given only `part` of `cap`, so that it names the whole.
pub(crate) fn against_whole(error: Error, part: Option<u64>, cap: Option<u64>) -> Error {
    match (error, cap.map(u128::from)) {
        (Error::OutOfMemory { needed, limit }, Some(cap))
            if Some(limit) == part.map(u128::from) =>
        {
            Error::OutOfMemory { needed: needed.saturating_add(cap - limit), limit: cap }
        }
        (error, _) => error,
    }
}
