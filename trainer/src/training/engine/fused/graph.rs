//! Adds a hand-written operation to Burn's autodiff graph.

use std::fmt;

use burn_core::backend::autodiff::checkpoint::base::Checkpointer;
use burn_core::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn_core::backend::autodiff::grads::Gradients;
use burn_core::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn_core::backend::tensor::FloatTensor;
use burn_core::backend::{Autodiff, BackendTensor, DispatchKindConversion};
use burn_core::tensor::Tensor;

use super::buffer::Buffer;
use crate::system::device::Host;

/// A tensor with its place in the graph.
pub struct Input<B: Host>(FloatTensor<Autodiff<B>>);

impl<B: Host> Input<B> {
    pub fn new<const D: usize>(tensor: &Tensor<D>) -> Self {
        let unwrapped = <B::Bridge as DispatchKindConversion<Autodiff<B>>>::try_into_backend(
            tensor.clone().autodiff().into_dispatch(),
        );
        Self(unwrapped.expect("the network is on the engine's device").float())
    }
}

/// Runs `forward` on the inputs' numbers. Beside the output, it returns the backward pass: from
/// the output's gradient and which inputs need one, to their gradients.
pub fn record<B: Host, const N: usize, F>(
    inputs: [Input<B>; N],
    forward: impl FnOnce([Buffer<B>; N]) -> (Buffer<B>, F),
) -> Tensor<2>
where
    F: FnOnce(Buffer<B>, [bool; N]) -> [Option<Buffer<B>>; N] + Send + 'static,
{
    let nodes = inputs.each_ref().map(|input| input.0.node());
    let (output, backward) =
        forward(inputs.map(|input| Buffer::from_primitive(input.0.into_primitive())));
    let output = match Node(backward).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(node) => node.finish((), output.into_primitive()),
        OpsKind::UnTracked(node) => node.finish(output.into_primitive()),
    };
    Tensor::from_dispatch(<B::Bridge as DispatchKindConversion<Autodiff<B>>>::from_backend(
        BackendTensor::Float(output),
    ))
}

struct Node<F>(F);

impl<F> fmt::Debug for Node<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(std::any::type_name::<F>())
    }
}

impl<B: Host, const N: usize, F> Backward<B, N> for Node<F>
where
    F: FnOnce(Buffer<B>, [bool; N]) -> [Option<Buffer<B>>; N] + Send + 'static,
{
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Buffer::from_primitive(gradients.consume::<B>(&ops.node));
        let computed = self.0(gradient, ops.parents.each_ref().map(Option::is_some));
        for (parent, gradient) in ops.parents.into_iter().zip(computed) {
            if let (Some(parent), Some(gradient)) = (parent, gradient) {
                gradients.register::<B>(parent.id, gradient.into_primitive());
            }
        }
    }
}
