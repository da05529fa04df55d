//! Reads what generate.py wrote.

use std::path::{Path, PathBuf};

use eyelevel_core::network::Arrays;
use safetensors::SafeTensors;
use serde::de::DeserializeOwned;

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/reference")
}

/// A file's tensors, and the inputs that they were computed from.
pub fn read_reference<T: DeserializeOwned>(name: &str) -> (Arrays, T) {
    let bytes = std::fs::read(folder().join(format!("{name}.safetensors"))).unwrap();
    let (_, header) = SafeTensors::read_metadata(&bytes).unwrap();
    let inputs = serde_json::from_str(&header.metadata().as_ref().unwrap()["inputs"]).unwrap();
    (Arrays::from_safetensors(name, &bytes).unwrap(), inputs)
}

/// Not a number if any difference is, so that no comparison with it passes.
pub fn largest_difference(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}
