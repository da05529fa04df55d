//! When to save a checkpoint.

use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_secs(120);
/// On a slow disk, the work between two checkpoints lasts at least this many times as long as saving one.
const WORK_PER_SAVE: u32 = 20;

pub enum Pace {
    /// Also after each epoch.
    EverySteps(usize),
    /// By the clock, since a step on a GPU takes a hundredth of one on a CPU.
    NextAt(Instant),
}

impl Pace {
    pub fn start(steps: Option<usize>, now: Instant) -> Self {
        steps.map_or(Self::NextAt(now + INTERVAL), Self::EverySteps)
    }

    pub fn is_due(&self, steps_done: usize, ends_epoch: bool, now: Instant) -> bool {
        match *self {
            Self::EverySteps(steps) => ends_epoch || steps_done.is_multiple_of(steps),
            Self::NextAt(next) => now >= next,
        }
    }

    pub fn saved(&mut self, began: Instant, ended: Instant) {
        if let Self::NextAt(next) = self {
            *next = ended + INTERVAL.max((ended - began) * WORK_PER_SAVE);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_decides_unless_steps_are_asked_for() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut pace = Pace::start(None, start);
        assert!(!pace.is_due(10_000, true, at(119)) && pace.is_due(1, false, at(120)));
        pace.saved(at(120), at(121));
        assert!(!pace.is_due(2, false, at(240)) && pace.is_due(2, false, at(241)));
        pace.saved(at(241), at(271));
        assert!(!pace.is_due(3, false, at(870)) && pace.is_due(3, false, at(871)));

        let pace = Pace::start(Some(7), start);
        let due = [(6, false), (7, false), (8, true)]
            .map(|(steps, ends_epoch)| pace.is_due(steps, ends_epoch, at(999)));
        assert_eq!(due, [false, true, true]);
    }
}
