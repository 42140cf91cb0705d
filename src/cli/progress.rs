//! Shows how far long work has come: a bar on a terminal, a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::say;
use crate::learn::Progress;

const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// Clears its bar when dropped.
pub struct Meter {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Meter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {msg} {bar:30} {elapsed}");
        let bar = ProgressBar::new(1).with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(200));
        let last_line = Mutex::new(Instant::now());
        Self { bar, last_line }
    }

    pub fn show(&self, Progress { stage, done, total }: Progress) {
        if !self.bar.is_hidden() {
            self.bar.set_message(stage);
            self.bar.set_length(total.max(1) as u64);
            self.bar.set_position(done as u64);
        } else if let Ok(mut last) = self.last_line.try_lock()
            && last.elapsed() >= LINE_INTERVAL
        {
            *last = Instant::now();
            say!("{stage}: {}%", 100 * done / total.max(1));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
