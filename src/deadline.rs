//! The moment at which work should end.

use std::time::{Duration, Instant};

/// A moment, or by default never.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// So long from now; never if there is no limit.
    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// Whether the moment has come.
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    /// The time that is left, if there is a limit.
    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The moment at which one of so many equal parts of the remaining time will have passed.
    pub fn part(self, parts: usize) -> Self {
        Self::after(self.remaining().map(|left| left.div_f64(parts.max(1) as f64)))
    }
}
