//! Runs a shader on the memory of Burn's tensors.

use burn_cubecl::cubecl::ir::UIntKind;
use burn_cubecl::cubecl::ir::metadata::Info;
use burn_cubecl::cubecl::ir::settings::Dim3;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::cubecl::server::{Handle, KernelArguments};
use burn_cubecl::cubecl::{CubeKernel, PrecompiledSource};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::{Cube, tensor::CubeTensor};
use burn_tensor::{Device, Tensor, TensorData};

/// WGSL whose entry is `main`. It is compiled once for each set of constants.
pub struct Shader {
    pub code: &'static str,
    /// Declarations that the code relies on.
    pub constants: String,
}

impl Shader {
    /// Binds the inputs in order, and then a new tensor of this shape, which it returns.
    pub fn run(
        self,
        device: &Device,
        inputs: impl IntoIterator<Item = Handle>,
        shape: [usize; 2],
        [across, down]: [usize; 2],
    ) -> Tensor<2> {
        let output = primitive(Tensor::<2>::empty(shape, device));
        let buffers = inputs.into_iter().chain([output.handle.clone()]).map(Handle::binding);
        let arguments = KernelArguments::new().with_buffers(buffers.collect());
        let workgroups = CubeCount::Static(across as u32, down as u32, 1);
        output.client.launch(Box::new(self), workgroups, arguments);
        Tensor::from_primitive::<Cube>(output)
    }
}

fn primitive<const D: usize>(tensor: Tensor<D>) -> CubeTensor {
    into_contiguous(tensor.try_into_primitive::<Cube>().expect("the network is on the GPU"))
}

/// A tensor's numbers, row after row.
pub fn buffer<const D: usize>(tensor: Tensor<D>) -> Handle {
    primitive(tensor).handle
}

/// Copies words to the device, whatever they stand for.
pub fn upload(words: impl IntoIterator<Item = u32>, device: &Device) -> Handle {
    let words = Vec::from_iter(words.into_iter().map(f32::from_bits));
    let shape = [words.len()];
    buffer(Tensor::<1>::from_data(TensorData::new(words, shape), device))
}

impl KernelMetadata for Shader {
    fn id(&self) -> KernelId {
        KernelId::new::<Self>().info((self.code.as_ptr() as usize, self.constants.clone()))
    }

    fn address_type(&self) -> ElemType {
        UIntKind::U32.into()
    }
}

impl CubeKernel for Shader {
    /// Empty, since the source stands in for it.
    fn define(&self) -> KernelDefinition {
        let settings =
            KernelSettings::new(Dim3::new_single(), ExecutionMode::Checked, AddressType::U32);
        KernelDefinition { body: Scope::root(settings.clone()), settings, info: Info::default() }
    }

    fn source(&self) -> Option<PrecompiledSource> {
        let source = format!("{}\n{}", self.constants, self.code);
        Some(PrecompiledSource { source, entrypoint_name: "main".into(), lang: "wgsl" })
    }
}
