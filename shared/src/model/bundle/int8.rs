//! A member's weights as small integers in safetensors.

use eyelevel_kernels::Int8Matrix;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::narrow::{self, PLANES, plane_name};
use crate::model::network::{Array, Arrays, expect_shape};
use crate::model::{Error, Result};

/// A matrix `name` has its f32 scales in `name.scale`.
pub(super) const SCALE_SUFFIX: &str = ".scale";

/// A member's `weights.safetensors`: matrices in int8, or in fewer bits if that loses nothing, and vectors as they are.
pub fn quantize(weights: &Arrays) -> Result<Vec<u8>> {
    let mut tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)> = Vec::new();
    let floats = |name, values: &[f32], shape| {
        (name, Dtype::F32, shape, bytemuck::cast_slice(values).to_vec())
    };
    for (name, Array { shape, values }) in &weights.0 {
        if !values.iter().all(|value| value.is_finite()) {
            return Err(Error::malformed(name, "it holds numbers that are not finite"));
        }
        let [rows @ (1..), columns @ (1..)] = shape[..] else {
            tensors.push(floats(name.clone(), values, shape.clone()));
            continue;
        };
        let scales = if let Some((bits, matrix)) = narrow::without_loss(values, columns) {
            tensors.extend(narrow::pack(&matrix, bits).into_iter().map(|(width, bytes)| {
                (plane_name(name, width), Dtype::U8, vec![rows, bytes.len() / rows], bytes)
            }));
            matrix.scales
        } else {
            let matrix = Int8Matrix::quantize(values, columns);
            let bytes = bytemuck::cast_slice(&matrix.values).to_vec();
            tensors.push((name.clone(), Dtype::I8, shape.clone(), bytes));
            matrix.scales
        };
        tensors.push(floats(format!("{name}{SCALE_SUFFIX}"), &scales, vec![rows]));
    }
    let views = tensors.iter().map(|(name, dtype, shape, bytes)| {
        TensorView::new(*dtype, shape.clone(), bytes).map(|view| (name, view))
    });
    let unwritable = |error| Error::malformed("a tensor", error);
    safetensors::serialize(views.collect::<Result<Vec<_>, _>>().map_err(unwritable)?, None)
        .map_err(unwritable)
}

/// Whether any of those matrices has fewer than eight bits.
pub fn is_narrow(weights: &[u8]) -> bool {
    SafeTensors::deserialize(weights)
        .is_ok_and(|tensors| tensors.iter().any(|(_, view)| view.dtype() == Dtype::U8))
}

/// The weights of a member's `weights.safetensors`, to go on training from. `file` names it in errors.
pub fn dequantize(file: &str, bytes: &[u8]) -> Result<Arrays> {
    let tensors = SafeTensors::deserialize(bytes).map_err(|e| Error::malformed(file, e))?;
    let mut arrays = Arrays::default();
    for (name, view) in tensors.iter() {
        if let Some(name) = name.strip_suffix(SCALE_SUFFIX) {
            let matrix = read_matrix(&tensors, name)?;
            let shape = vec![matrix.rows(), matrix.columns()];
            let values = matrix.dequantize_rows(0..shape[0]);
            arrays.0.insert(name.into(), Array { shape, values });
        } else if !matches!(view.dtype(), Dtype::I8 | Dtype::U8) {
            arrays.0.insert(name.into(), Array::from_view(name, &view)?);
        }
    }
    Ok(arrays)
}

pub(super) fn tensor<'a>(tensors: &SafeTensors<'a>, name: &str) -> Result<TensorView<'a>> {
    tensors.tensor(name).map_err(|_| Error::MissingTensor(name.into()))
}

pub(super) fn read_matrix(tensors: &SafeTensors, name: &str) -> Result<Int8Matrix> {
    let plane = |width| Some((width, tensors.tensor(&plane_name(name, width)).ok()?));
    let planes = Vec::from_iter(PLANES.into_iter().filter_map(plane));
    let (width, dtype, first) = match planes.first() {
        Some((width, first)) => (*width, Dtype::U8, first.clone()),
        None => (8, Dtype::I8, tensor(tensors, name)?),
    };
    let &[rows @ (1..), bytes @ (1..)] = first.shape() else {
        return Err(Error::malformed(name, "it is no matrix"));
    };
    let columns = bytes * 8 / usize::from(width);
    let mut views = planes.iter().map(|plane| &plane.1).chain([&first]);
    if let Some(view) = views.find(|view| view.dtype() != dtype) {
        return Err(Error::malformed(name, format!("it holds {:?}, not int8", view.dtype())));
    }
    let values = if planes.is_empty() {
        bytemuck::cast_slice(first.data()).to_vec()
    } else if columns.is_multiple_of(8) {
        for (width, view) in &planes {
            expect_shape(name, view.shape(), &[rows, columns * usize::from(*width) / 8])?;
        }
        let planes = Vec::from_iter(planes.iter().map(|(width, view)| (*width, view.data())));
        narrow::unpack(&planes, [rows, columns])
    } else {
        return Err(Error::malformed(name, "its rows do not fill whole bytes"));
    };
    let scale_name = format!("{name}{SCALE_SUFFIX}");
    let scales = tensor(tensors, &scale_name)?;
    expect_shape(&scale_name, scales.shape(), &[rows])?;
    Ok(Int8Matrix { values, scales: Array::from_view(&scale_name, &scales)?.values })
}
