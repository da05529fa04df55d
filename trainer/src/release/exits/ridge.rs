//! Ridge regression.

/// As a share of the inputs' mean variance.
const PENALTY: f64 = 0.03;

/// For each output, the weights and the bias that best give it from the inputs. There must be an example.
pub fn fit(examples: &[(&[f32], &[f32])]) -> Vec<(Vec<f32>, f32)> {
    let (inputs, outputs) = (examples[0].0.len(), examples[0].1.len());
    let rows = || examples.iter().map(|(x, y)| x.iter().chain(*y).map(|&value| f64::from(value)));
    let mut means = vec![0.0; inputs + outputs];
    for row in rows() {
        means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / examples.len() as f64);
    }

    // The normal equations, with every output's right-hand side beside them.
    let mut system = vec![vec![0.0; inputs + outputs]; inputs];
    for row in rows() {
        let centred: Vec<_> = row.zip(&means).map(|(value, mean)| value - mean).collect();
        system.iter_mut().zip(&centred).for_each(|(sums, &factor)| add(sums, factor, &centred));
    }
    let penalty =
        PENALTY * (0..inputs).map(|at| system[at][at]).sum::<f64>() / inputs as f64 + 1e-12;
    (0..inputs).for_each(|at| system[at][at] += penalty);

    // The penalty makes it positive definite, so elimination needs no pivoting.
    for at in 0..inputs {
        let pivot: Vec<_> = system[at].iter().map(|value| value / system[at][at]).collect();
        for row in &mut system {
            let factor = -row[at];
            add(row, factor, &pivot);
        }
        system[at] = pivot;
    }
    let line = |column: usize| {
        let weights = system.iter().map(|row| row[column]);
        let at_means: f64 = weights.clone().zip(&means).map(|(weight, mean)| weight * mean).sum();
        (weights.map(|weight| weight as f32).collect(), (means[column] - at_means) as f32)
    };
    (inputs..inputs + outputs).map(line).collect()
}

fn add(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_found_but_for_the_penalty_and_a_constant_input_gets_no_weight() {
        let inputs: Vec<_> = (0..100).map(|n| [(n % 10) as f32, (n / 10) as f32, 7.0]).collect();
        let outputs: Vec<_> = inputs.iter().map(|[a, b, _]| [2.0 * a - b + 5.0, 1.0]).collect();
        let examples: Vec<_> = inputs.iter().zip(&outputs).map(|(x, y)| (&x[..], &y[..])).collect();
        let kept = 1.0 / (1.0 + PENALTY as f32 * 2.0 / 3.0);
        let expected = [[2.0 * kept, -kept, 0.0, 9.5 - 4.5 * kept], [0.0, 0.0, 0.0, 1.0]];
        for ((weights, bias), expected) in fit(&examples).into_iter().zip(expected) {
            let found = [&weights[..], &[bias]].concat();
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
        }
    }
}
