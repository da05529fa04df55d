//! The files of a pretrained model, in a folder or on the hub.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use eyelevel_core::network::{Array, Arrays};
use pytorch_reader::{DType, PytorchReader};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::system::files;
use crate::system::hub::{self, Hub};

pub enum ModelFiles {
    Folder(PathBuf),
    Hub(Hub, String),
}

impl ModelFiles {
    /// `name` is a folder, relative to `base`, or else a model on the hub.
    pub fn locate(name: &str, base: &Path) -> Result<Self> {
        let local = base.join(name);
        if local.is_dir() {
            Ok(Self::Folder(local))
        } else if hub::is_model_name(name) {
            Ok(Self::Hub(Hub::from_environment()?, name.into()))
        } else {
            bail!(
                "`{name}` is neither a hub name such as FacebookAI/roberta-base nor a folder (looked for {})",
                local.display()
            )
        }
    }

    pub fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        match self {
            Self::Folder(folder) => Ok(Some(folder.join(name)).filter(|path| path.is_file())),
            Self::Hub(hub, model) => hub.file(model, name),
        }
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        files::read(&self.find(name)?.with_context(|| format!("it has no {name}"))?)
    }

    /// Its floating-point tensors. Older models have them in PyTorch's format only.
    pub fn tensors(&self) -> Result<Arrays> {
        let (path, read): (_, fn(&Path) -> Result<Arrays>) = match self.find("model.safetensors")? {
            Some(path) => (path, read_safetensors),
            None => (
                self.find("pytorch_model.bin")?
                    .context("it has no model.safetensors or pytorch_model.bin")?,
                read_pytorch,
            ),
        };
        read(&path)
            .with_context(|| format!("{} is damaged; remove it and fetch it again", path.display()))
    }
}

fn read_safetensors(path: &Path) -> Result<Arrays> {
    let (bytes, mut arrays) = (files::read(path)?, Arrays::default());
    for (name, view) in SafeTensors::deserialize(&bytes)?.iter() {
        if matches!(view.dtype(), Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            arrays.0.insert(name.into(), Array::from_view(name, &view)?);
        }
    }
    Ok(arrays)
}

/// The reader only parses the file's pickle, and runs nothing in it.
fn read_pytorch(path: &Path) -> Result<Arrays> {
    let mut arrays = Arrays::default();
    for (name, tensor) in PytorchReader::new(path)?.tensors() {
        let kind = match tensor.dtype() {
            DType::F32 => Dtype::F32,
            DType::F16 => Dtype::F16,
            DType::BF16 => Dtype::BF16,
            _ => continue,
        };
        let bytes = tensor.read()?;
        arrays.0.insert(
            name.clone(),
            Array::from_view(name, &TensorView::new(kind, tensor.shape().into(), &bytes)?)?,
        );
    }
    Ok(arrays)
}
