//! The WebGPU worker's checker outside a browser, for scripts/gpu-check.

use std::path::PathBuf;
use std::time::Instant;

use burn_tensor::Device;
use eyelevel_core::bundle::{FileEntry, Manifest};
use eyelevel_core::{Batching, Checker, Sensitivity};
use serde_json::json;

use crate::worker::Failure;

/// Takes a bundle's folder as the argument. Prints a line of JSON on the adapter, and then one with the scores for
/// each line of input, which is a JSON list of paragraphs.
pub async fn check_input() -> Result<(), Failure> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a bundle's folder")?);
    let (device, setup) = Device::wgpu_options().init_with_setup_async().await?;
    let adapter = setup.adapter.get_info();
    let kind = format!("{:?}", adapter.device_type);
    println!("{}", json!({"name": adapter.name, "api": adapter.backend.to_str(), "kind": kind}));

    let manifest = Manifest::from_json(&std::fs::read(folder.join(Manifest::FILE))?)?;
    let read = |file: &FileEntry| Ok::<_, Failure>(std::fs::read(folder.join(&file.path))?);
    let checker = Checker::on_device(manifest, read, &device, Batching::Bucketed)?;
    checker.run_probes().await?;
    for line in std::io::stdin().lines() {
        let texts: Vec<String> = serde_json::from_str(&line?)?;
        let (texts, started) = (Vec::from_iter(texts.iter().map(String::as_str)), Instant::now());
        let paragraphs = checker.check_paragraphs(&texts, Sensitivity::Normal).await?;
        let scores = Vec::from_iter(paragraphs.iter().map(|paragraph| paragraph.score));
        println!("{}", json!({"scores": scores, "seconds": started.elapsed().as_secs_f64()}));
    }
    Ok(())
}
