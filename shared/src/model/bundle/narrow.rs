//! Matrices with fewer than eight bits to a weight. They are stored so, and computed with as int8.

use std::ops::RangeInclusive;

use eyelevel_kernels::Int8Matrix;

/// The bits that a narrow weight may have.
const NARROW_BITS: RangeInclusive<u8> = 4..=7;

/// A weight's bits are split among planes of these widths, the highest bits first. Whole bytes of like bits
/// unpack quickly, and gzip finds the pattern in the first.
pub(super) const PLANES: [u8; 3] = [4, 2, 1];

/// The name of one of a matrix's planes.
pub(super) fn plane_name(matrix: &str, width: u8) -> String {
    format!("{matrix}.bits{width}")
}

/// The same matrix with each row in the fewest bits that hold it, and the most of those, if all are under eight.
pub(super) fn without_loss(values: &[f32], columns: usize) -> Option<(u8, Int8Matrix)> {
    let (mut most, mut matrix) = (0, Int8Matrix { values: Vec::new(), scales: Vec::new() });
    for row in values.chunks(columns) {
        let holds = |(_, rounded): &(u8, Int8Matrix)| {
            let steps = row.iter().map(|value| value / rounded.scales[0]);
            steps.zip(&rounded.values).all(|(exact, &it)| (exact - f32::from(it)).abs() < 1e-3)
        };
        let widths = NARROW_BITS.filter(|_| columns.is_multiple_of(8));
        let (bits, rounded) =
            widths.map(|bits| (bits, Int8Matrix::in_bits(row, columns, bits))).find(holds)?;
        most = bits.max(most);
        matrix.values.extend(rounded.values);
        matrix.scales.extend(rounded.scales);
    }
    Some((most, matrix))
}

/// Each plane's width and bytes. A row of N bytes has its first N weights in their lowest bits, the next N above those, and so on.
pub(super) fn pack(matrix: &Int8Matrix, bits: u8) -> Vec<(u8, Vec<u8>)> {
    let (columns, mut below) = (matrix.columns(), bits);
    let plane = |width: u8| {
        below -= width;
        let length = columns * usize::from(width) / 8;
        let mut bytes = vec![0; matrix.rows() * length];
        for (bytes, row) in bytes.chunks_mut(length).zip(matrix.values.chunks(columns)) {
            for (part, weights) in (0..).zip(row.chunks(length)) {
                for (byte, weight) in bytes.iter_mut().zip(weights) {
                    let own = (weight + (1 << (bits - 1))) as u8 >> below & mask(width);
                    *byte |= own << (part * width);
                }
            }
        }
        (width, bytes)
    };
    PLANES.into_iter().filter(|width| bits & width != 0).map(plane).collect()
}

/// The weights, row after row. Each plane must be of the size that `shape` gives it.
pub(super) fn unpack(planes: &[(u8, &[u8])], [rows, columns]: [usize; 2]) -> Vec<i8> {
    let zero = 1 << (planes.iter().map(|plane| plane.0).sum::<u8>() - 1);
    let mut values = vec![0_i8; rows * columns];
    for (at, row) in values.chunks_mut(columns).enumerate() {
        for &(width, bytes) in planes {
            let length = columns * usize::from(width) / 8;
            for (part, weights) in (0..).zip(row.chunks_mut(length)) {
                for (weight, byte) in weights.iter_mut().zip(&bytes[at * length..][..length]) {
                    *weight = *weight << width | (byte >> (part * width) & mask(width)) as i8;
                }
            }
        }
        row.iter_mut().for_each(|weight| *weight -= zero);
    }
    values
}

fn mask(width: u8) -> u8 {
    (1 << width) - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_weights_come_back_from_as_few_bits_as_they_were_rounded_to() {
        let exact = Vec::from_iter((0..3 * 32).map(|at| (at as f32 * 0.7).sin()));
        assert!(without_loss(&exact, 32).is_none());
        for bits in NARROW_BITS {
            let rounded = Int8Matrix::in_bits(&exact, 32, bits);
            let (found, matrix) = without_loss(&rounded.dequantize_rows(0..3), 32).unwrap();
            let planes = pack(&matrix, found);
            let planes = Vec::from_iter(planes.iter().map(|(width, it)| (*width, &it[..])));
            let stored: usize = planes.iter().map(|plane| 8 * plane.1.len()).sum();
            assert_eq!(stored, exact.len() * usize::from(bits));
            assert_eq!(unpack(&planes, [3, 32]), rounded.values);
        }
    }

    #[test]
    fn a_coarser_row_keeps_its_small_numbers_among_finer_ones() {
        let exact = Vec::from_iter((0..32).map(|at| (at as f32 * 0.7).sin()));
        let rows = [4, 5].map(|bits| Int8Matrix::in_bits(&exact, 32, bits));
        let values = rows.each_ref().map(|it| it.dequantize_rows(0..1)).concat();
        let (bits, matrix) = without_loss(&values, 32).unwrap();
        assert_eq!((bits, matrix.values), (5, rows.map(|it| it.values).concat()));
    }
}
