//! The moment at which work should end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A switch by which another thread ends work early. By default there is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cancellation(Option<&'static AtomicBool>);

impl Cancellation {
    /// A new switch. Its one byte is never freed, so that deadlines can be copied freely.
    pub fn switch() -> Self {
        Self(Some(Box::leak(Box::default())))
    }

    /// Ends the work.
    pub fn cancel(self) {
        self.0.inspect(|own| own.store(true, Relaxed));
    }

    /// Whether that was asked for.
    pub fn is_cancelled(self) -> bool {
        self.0.is_some_and(|own| own.load(Relaxed))
    }
}

/// A moment, or by default never.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline(Option<Instant>, Cancellation);

impl Deadline {
    /// So long from now; never if there is no limit.
    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)), Cancellation::default())
    }

    /// The same, or else the moment of a cancellation.
    pub fn or(self, cancellation: Cancellation) -> Self {
        Self(self.0, cancellation)
    }

    /// Whether the moment has come.
    pub fn has_passed(self) -> bool {
        self.1.is_cancelled() || self.0.is_some_and(|end| Instant::now() >= end)
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The moment at which one of so many equal parts of the remaining time will have passed.
    pub fn part(self, parts: usize) -> Self {
        Self::after(self.remaining().map(|left| left.div_f64(parts.max(1) as f64))).or(self.1)
    }
}
