//! Shows how training is going: a bar in a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use super::learner::StepMetrics;
use crate::system::terminal;

const BETWEEN_LINES: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    last_line: Instant,
    smoothed_loss: Option<f64>,
    tokens: usize,
    steps: u32,
    spent: Duration,
}

impl Progress {
    pub fn new(steps_done: usize, total: usize) -> Self {
        let bar = terminal::progress_bar(total as u64, "[{bar:16}] {pos}/{len} {wide_msg}")
            .with_position(steps_done as u64);
        Self {
            bar,
            last_line: Instant::now(),
            smoothed_loss: None,
            tokens: 0,
            steps: 0,
            spent: Duration::ZERO,
        }
    }

    pub fn step(&mut self, epoch: usize, metrics: &StepMetrics, took: Duration) {
        let loss = self.smoothed_loss.map_or(metrics.loss, |loss| 0.9 * loss + 0.1 * metrics.loss);
        self.smoothed_loss = Some(loss);
        self.tokens += metrics.tokens;
        self.steps += 1;
        self.spent += took;
        self.bar.inc(1);

        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        let left =
            HumanDuration((self.spent / self.steps).mul_f64(total.saturating_sub(done) as f64));
        let speed = self.tokens as f64 / self.spent.as_secs_f64();
        let message = format!("epoch {epoch}, loss {loss:.3}, {speed:.0} tokens/s, {left} left");
        if self.bar.is_hidden() && (self.steps == 1 || self.last_line.elapsed() >= BETWEEN_LINES) {
            terminal::note(format_args!("step {done}/{total}: {message}"));
            self.last_line = Instant::now();
        }
        self.bar.set_message(message);
    }

    /// Runs something that writes to the terminal itself.
    pub fn aside<T>(&self, action: impl FnOnce() -> T) -> T {
        self.bar.suspend(action)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
