//! Dropout whose mask is a hash of each number's position, so that it is recomputed and never stored.

#[derive(Clone, Copy)]
pub struct Mask {
    key: u32,
    /// A number is dropped if its hash is below this.
    cutoff: u32,
    /// What the others are multiplied by.
    boost: f32,
}

impl Mask {
    pub fn new(rate: f64, seed: u64) -> Self {
        let key = scramble(scramble((seed >> 32) as u32) ^ seed as u32);
        Self {
            key,
            cutoff: (rate * f64::from(u32::MAX)) as u32,
            boost: (1.0 - rate).recip() as f32,
        }
    }

    /// An unrelated mask of the same rate.
    pub fn part(self, index: usize) -> Self {
        Self { key: scramble(self.key ^ scramble(index as u32)), ..self }
    }

    #[inline(always)]
    pub fn apply(self, values: &mut [f32]) {
        if self.cutoff == 0 {
            return;
        }
        let mut counter = self.key;
        for value in values {
            counter = counter.wrapping_add(0x9E37_79B9);
            *value *= if scramble(counter) < self.cutoff { 0.0 } else { self.boost };
        }
    }
}

/// MurmurHash3's finaliser.
#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85EB_CA6B);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
    bits ^ (bits >> 16)
}

#[cfg(test)]
mod tests {
    use super::Mask;

    #[test]
    fn masks_drop_their_share_keep_the_mean_and_are_independent() {
        let masks = [
            Mask::new(0.2, 1),
            Mask::new(0.2, 2),
            Mask::new(0.2, 1).part(0),
            Mask::new(0.2, 1).part(1),
        ];
        let mut values = vec![1.0; 100_000];
        for (applied, mask) in (1..).zip(masks) {
            mask.apply(&mut values);
            let kept = values.iter().filter(|&&value| value != 0.0).count() as f32 / 1e5;
            assert!(
                (kept - 0.8_f32.powi(applied)).abs() < 0.006,
                "{kept} kept after {applied} masks"
            );
            assert!((values.iter().sum::<f32>() / 1e5 - 1.0).abs() < 0.015);
        }
    }
}
