use wide::i32x4;

use super::*;
use crate::packed::byte_matrices;
use crate::simd::Baseline;

/// The instructions as their manuals define them, so that each layout is tested on any processor.
#[derive(Clone, Copy)]
struct Plain<const HALVES: bool, const ZERO: u8>;

impl<const HALVES: bool, const ZERO: u8> ByteDot for Plain<HALVES, ZERO> {
    type Simd = Baseline;
    const HALVES: bool = HALVES;
    const ZERO: u8 = ZERO;
    const ROWS: usize = 3;
    // As in WebAssembly.
    const HOLDS_WEIGHTS: bool = !HALVES && ZERO != 0;

    fn simd(self) -> Baseline {
        Baseline
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn multiply_bytes(self, inputs: i32x4, weights: i32x4, sums: i32x4) -> i32x4 {
        let [inputs, weights]: [[i8; 16]; 2] = bytemuck::cast([inputs, weights]);
        assert!(ZERO == 0 || inputs.iter().all(|&input| input >= 0), "{inputs:?}");
        let (mut halves, mut wholes): ([i16; 8], _) = (bytemuck::cast(sums), sums.to_array());
        for byte in 0..16 {
            let product = i16::from(inputs[byte]) * i16::from(weights[byte]);
            halves[byte / 2] = halves[byte / 2].wrapping_add(product);
            wholes[byte / 4] += i32::from(product);
        }
        if HALVES { bytemuck::cast(halves) } else { wholes.into() }
    }
}

/// The product, once every instruction set has given the same bits.
fn agreed_product(matrix: &Int8Matrix, input: &[f32], bias: &[f32]) -> Vec<f32> {
    let plain: [Box<dyn Product>; 3] = [
        Box::new(ByteMatrix::new(Plain::<true, 64>, matrix).unwrap()),
        Box::new(ByteMatrix::new(Plain::<false, 64>, matrix).unwrap()),
        Box::new(ByteMatrix::new(Plain::<false, 0>, matrix).unwrap()),
    ];
    let product = |packed: Box<dyn Product>| {
        let mut output = vec![f32::NAN; input.len() / matrix.columns() * bias.len()];
        packed.apply(input, bias, &mut output);
        output
    };
    let mut products: Vec<_> =
        plain.into_iter().chain(byte_matrices(matrix)).map(product).collect();
    assert!(products.windows(2).all(|pair| pair[0] == pair[1]), "the instruction sets differ");
    products.remove(0)
}

fn noise(count: usize, mut seed: u32) -> Vec<f32> {
    let mut uniform = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        seed as f32 / (1_u32 << 31) as f32 - 1.0
    };
    (0..count).map(|_| uniform() + uniform() + uniform()).collect()
}

/// The length of the error, as a share of the exact product's.
fn error(matrix: &Int8Matrix, input: &[f32]) -> f32 {
    let (inputs, bias) = (matrix.columns(), noise(matrix.rows(), 3));
    let weights = matrix.dequantize_rows(0..matrix.rows());
    let exact = input.chunks(inputs).flat_map(|row| {
        weights.chunks(inputs).zip(&bias).map(|(weights, bias)| bias + crate::dot(row, weights))
    });
    let pairs = exact.zip(agreed_product(matrix, input, &bias));
    let (errors, sizes) = pairs.fold((0.0, 0.0), |(errors, sizes), (exact, found)| {
        (errors + (found - exact).powi(2), sizes + exact * exact)
    });
    f32::sqrt(errors / sizes)
}

#[test]
fn any_shape_is_within_rounding_of_the_float_product() {
    for [rows, inputs, outputs] in [[1, 128, 32], [7, 384, 96], [53, 1536, 32], [113, 128, 64]] {
        let matrix = Int8Matrix::quantize(&noise(outputs * inputs, 1), inputs);
        let error = error(&matrix, &noise(rows * inputs, 2));
        assert!(error < 0.015, "{error} for {inputs} inputs");
    }
}

#[test]
fn an_outlier_coarsens_only_its_own_group() {
    let (mut weights, mut input) = (noise(32 * 768, 1), noise(5 * 768, 2));
    weights.iter_mut().step_by(768).for_each(|weight| *weight = 0.0);
    input.iter_mut().step_by(768).for_each(|value| *value = 50.0);
    // With one scale for the row, it would be 0.23.
    assert!(error(&Int8Matrix::quantize(&weights, 768), &input) < 0.05);
}

#[test]
fn the_largest_possible_sums_do_not_overflow() {
    for (inputs, weight, value) in
        [(128, -128, -3.0), (384, 127, 1e9), (MOST_INPUTS, -128, 3.0), (MOST_INPUTS, 33, 3.0)]
    {
        let matrix = Int8Matrix { values: vec![weight; 32 * inputs], scales: vec![1.0; 32] };
        assert!(error(&matrix, &vec![value; inputs]) < 0.04, "for {inputs} inputs");
    }
}

#[test]
fn zeros_give_the_bias_and_rows_do_not_affect_each_other() {
    let (matrix, bias) = (Int8Matrix::quantize(&noise(32 * 128, 1), 128), noise(32, 3));
    let input = [vec![0.0; 128], noise(128, 2)].concat();
    let alone = agreed_product(&matrix, &input[128..], &bias);
    assert_eq!(agreed_product(&matrix, &input, &bias), [bias, alone].concat());
}

#[test]
fn other_shapes_are_left_to_16_bit_inputs() {
    for [inputs, outputs] in [[96, 32], [384, 8], [2 * MOST_INPUTS, 32]] {
        let matrix = Int8Matrix::quantize(&noise(inputs * outputs, 1), inputs);
        assert!(ByteMatrix::new(Plain::<true, 64>, &matrix).is_none());
    }
}

/// scripts/test-arm relies on this, so that an emulator without the instruction cannot pass for one with it.
#[cfg(target_arch = "aarch64")]
#[test]
#[ignore = "needs a processor with the dot product"]
fn arm_multiplies_bytes() {
    assert_eq!(byte_matrices(&Int8Matrix::quantize(&noise(32 * 128, 1), 128)).count(), 1);
}
