//! Direct access to the numbers of a CPU backend's tensors.

use burn_core::backend::flex::FlexTensor;
use burn_core::backend::tensor::FloatTensor;
use burn_core::backend::{Autodiff, Backend, DispatchKindConversion, DispatchTensor, Flex};
use burn_core::tensor::{Device, Shape, TensorData};
use rayon::prelude::*;

/// A backend whose f32 tensors are in main memory.
pub trait Host: Backend {
    /// Carries Burn's conversions, so that no other signature has to name them.
    type Bridge: DispatchKindConversion<Self> + DispatchKindConversion<Autodiff<Self>>;

    /// What users know it as.
    const LIBRARY: &str;

    fn cpu() -> Device;
    /// A tensor of zeros.
    fn allocate(shape: Shape) -> FloatTensor<Self>;
    /// The same numbers, row after row.
    fn contiguous(tensor: FloatTensor<Self>) -> FloatTensor<Self>;
    fn slice(contiguous: &FloatTensor<Self>) -> &[f32];
    /// Copies the numbers first if another tensor shares them.
    fn slice_mut(contiguous: &mut FloatTensor<Self>) -> &mut [f32];
}

impl Host for Flex {
    type Bridge = DispatchTensor;

    const LIBRARY: &str = "flex";

    fn cpu() -> Device {
        Device::flex()
    }

    fn allocate(shape: Shape) -> FlexTensor {
        // On every core, since this is also where fresh memory is first touched.
        let zeros = rayon::iter::repeat_n(0.0_f32, shape.num_elements()).with_min_len(1 << 16);
        FlexTensor::from_data(TensorData::new(zeros.collect(), shape))
    }

    fn contiguous(tensor: FlexTensor) -> FlexTensor {
        if tensor.layout().contiguous_offsets() == Some((0, tensor.storage::<f32>().len())) {
            return tensor;
        }
        FlexTensor::from_data(tensor.into_data())
    }

    fn slice(contiguous: &FlexTensor) -> &[f32] {
        contiguous.storage()
    }

    fn slice_mut(contiguous: &mut FlexTensor) -> &mut [f32] {
        contiguous.storage_mut()
    }
}
