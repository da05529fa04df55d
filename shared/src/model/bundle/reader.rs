//! Provides a member's int8 file to the network.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use burn_tensor::{Device, Tensor};
use eyelevel_kernels::Int8Matrix;
use safetensors::SafeTensors;

use super::int8::{SCALE_SUFFIX, read_matrix, tensor};
use crate::model::network::{Array, Part, Table, Weights, expect_shape};
use crate::model::{Error, Result, side_by_side};

pub(crate) struct Int8Weights<'a, M> {
    tensors: SafeTensors<'a>,
    device: &'a Device,
    prepare: &'a (dyn Fn(Int8Matrix) -> M + Sync),
    /// With their shapes.
    prepared: BTreeMap<String, ([usize; 2], M)>,
}

impl<'a, M> Int8Weights<'a, M> {
    /// `prepare` turns each linear layer's matrix into what the kernels want.
    pub fn new(
        file: &str,
        bytes: &'a [u8],
        device: &'a Device,
        prepare: &'a (dyn Fn(Int8Matrix) -> M + Sync),
    ) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|e| Error::malformed(file, e))?;
        Ok(Self { tensors, device, prepare, prepared: BTreeMap::new() })
    }

    /// Prepares the layers' matrices ahead, on two threads. A damaged one is reported when it is asked for.
    pub fn prepare_layers(&mut self)
    where
        M: Send,
    {
        let (tensors, prepare) = (&self.tensors, self.prepare);
        let matrices = tensors.names().into_iter().filter_map(|it| it.strip_suffix(SCALE_SUFFIX));
        let names = Vec::from_iter(matrices.filter(|it| matches!(Part::of(it), Part::Layer(_))));
        let next = AtomicUsize::new(0);
        let take_turns = || {
            let own = std::iter::from_fn(|| names.get(next.fetch_add(1, Ordering::Relaxed)));
            Vec::from_iter(own.filter_map(|&name| {
                let matrix = read_matrix(tensors, name).ok()?;
                Some((name.to_owned(), ([matrix.rows(), matrix.columns()], prepare(matrix))))
            }))
        };
        let (some, others) = side_by_side(take_turns, take_turns);
        self.prepared.extend(some.into_iter().chain(others));
    }

    fn int8(&self, name: &str, shape: [usize; 2]) -> Result<Int8Matrix> {
        let matrix = read_matrix(&self.tensors, name)?;
        expect_shape(name, &[matrix.rows(), matrix.columns()], &shape)?;
        Ok(matrix)
    }
}

impl<M> Weights for Int8Weights<'_, M> {
    type Matrix = M;

    fn vector(&mut self, name: &str, length: usize) -> Result<Tensor<1>> {
        let view = tensor(&self.tensors, name)?;
        expect_shape(name, view.shape(), &[length])?;
        Ok(Array::from_view(name, &view)?.into_tensor(self.device))
    }

    fn matrix(&mut self, name: &str, shape: [usize; 2]) -> Result<M> {
        match self.prepared.remove(name) {
            Some((found, matrix)) if found == shape => Ok(matrix),
            _ => Ok((self.prepare)(self.int8(name, shape)?)),
        }
    }

    fn table(&mut self, name: &str, shape: [usize; 2]) -> Result<Table> {
        Ok(Table::int8(self.int8(name, shape)?, self.device.clone()))
    }
}
