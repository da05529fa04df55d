//! Chooses how plainly clean a window must look to leave.

/// Of all flagged windows, for each exit. Other text is harder, and all exits together may lose 1%.
const LOST_SHARE: f64 = 0.001;
/// Of the windows that leave, those whose estimate may be further off than backends are from each other.
const STRAY_SHARE: f64 = 0.01;
const STRAY: f32 = 0.03;

/// One window's calibrated scores.
#[derive(Clone, Copy)]
pub struct Guess {
    pub estimate: f32,
    pub score: f32,
}

/// How many may leave, of guesses sorted by their estimates. `flagged` counts those of earlier exits too.
pub fn leaving(guesses: &[Guess], threshold: f32, flagged: usize) -> usize {
    let (mut lost, mut stray, mut most) = (0.0, 0.0, 0);
    for (count, Guess { estimate, score }) in (1..).zip(guesses) {
        lost += f64::from(*score >= threshold);
        stray += f64::from((score - estimate).abs() > STRAY);
        if lost > LOST_SHARE * flagged as f64 || *estimate >= threshold {
            break;
        } else if stray <= STRAY_SHARE * count as f64 {
            most = count;
        }
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaving_with(score_at: &[(usize, f32)], flagged: usize) -> usize {
        let exact = |at| Guess { estimate: at as f32 / 1024.0, score: at as f32 / 1024.0 };
        let mut guesses: Vec<_> = (0..1024).map(exact).collect();
        score_at.iter().for_each(|&(at, score)| guesses[at].score = score);
        leaving(&guesses, 0.25, flagged)
    }

    #[test]
    fn the_bar_stops_at_the_threshold_at_a_lost_flag_and_at_stray_scores() {
        assert_eq!(leaving_with(&[], 500), 256);
        assert_eq!(leaving_with(&[(150, 0.9)], 500), 150);
        assert_eq!(leaving_with(&[(150, 0.9), (220, 0.9)], 1000), 220);
        assert_eq!(leaving_with(&[(10, 0.1), (120, 0.2), (121, 0.2)], 500), 120);
    }
}
