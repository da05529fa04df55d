//! Learns from ordinary text what makes two sentences alike.

use eyelevel_core::bundle::Likeness;

/// Added to each variance, as a share of their mean, so that rounding does not count as meaning.
const FLOOR: f64 = 0.03;
/// Chosen on validation, as the widest reach that passes the trials. At 0.3, forty dismissals cost a fifth of the clear cases.
const UNRELATED: f32 = 0.47;

/// There must be a state.
pub fn likeness(states: &[&[f32]]) -> Likeness {
    let (width, count) = (states[0].len(), states.len() as f64);
    let mean = |at: usize| states.iter().map(|state| f64::from(state[at])).sum::<f64>() / count;
    let centre = Vec::from_iter((0..width).map(mean));
    let mut covariance = vec![vec![0.0; width]; width];
    for state in states {
        let centred =
            Vec::from_iter(state.iter().zip(&centre).map(|(&it, mean)| f64::from(it) - mean));
        covariance.iter_mut().zip(&centred).for_each(|(row, it)| add(row, it / count, &centred));
    }
    let floor = FLOOR * (0..width).map(|at| covariance[at][at]).sum::<f64>() / width as f64 + 1e-12;
    (0..width).for_each(|at| covariance[at][at] += floor);
    Likeness {
        centre: centre.iter().map(|&it| it as f32).collect(),
        whitening: inverse_root(covariance).concat().iter().map(|&it| it as f32).collect(),
        unrelated: UNRELATED,
    }
}

/// The inverse of a positive definite matrix's Cholesky factor: elimination, with its steps kept.
fn inverse_root(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let size = matrix.len();
    for (at, row) in matrix.iter_mut().enumerate() {
        row.extend((0..size).map(|column| f64::from(column == at)));
    }
    for at in 0..size {
        let (done, rest) = matrix.split_at_mut(at + 1);
        rest.iter_mut().for_each(|row| {
            let factor = -row[at] / done[at][at];
            add(row, factor, &done[at]);
        });
    }
    let scaled =
        |(at, row): (usize, &Vec<f64>)| row[size..].iter().map(|it| it / row[at].sqrt()).collect();
    matrix.iter().enumerate().map(scaled).collect()
}

fn add(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_undoes_a_covariance() {
        // This is L Lᵀ for L = [[2, 0], [1, 3]].
        let root = inverse_root(vec![vec![4.0, 2.0], vec![2.0, 10.0]]).concat();
        let expected = [0.5, 0.0, -1.0 / 6.0, 1.0 / 3.0];
        assert!(root.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{root:?}");
    }
}
