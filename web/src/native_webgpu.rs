//! The WebGPU worker's checker outside a browser, for scripts/gpu-check.

use std::path::PathBuf;
use std::time::Instant;

use burn_tensor::Device;
use burn_tensor::wgpu::{MemoryConfiguration, WgpuSetup, wgpu};
use eyelevel_core::Sensitivity;
use eyelevel_core::bundle::{FileEntry, Manifest};
use serde_json::json;

use crate::worker::Failure;

/// An adapter with only the features that the page gets. A native one has more, such as subgroup operations.
async fn as_in_a_browser() -> Result<WgpuSetup, Failure> {
    let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
    settings.backends = wgpu::Backends::PRIMARY;
    settings.flags = wgpu::InstanceFlags::STRICT_WEBGPU_COMPLIANCE;
    let instance = wgpu::Instance::new(settings);
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let wanted = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = instance.request_adapter(&wanted).await?;
    let everything = wgpu::DeviceDescriptor {
        required_features: adapter.features(),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = adapter.request_device(&everything).await?;
    Ok(WgpuSetup { backend: adapter.get_info().backend, instance, adapter, device, queue })
}

/// Takes a bundle's folder as the argument. Prints a line of JSON on the adapter, and then one with the scores for
/// each line of input, which is a JSON list of paragraphs.
pub async fn check_input() -> Result<(), Failure> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a bundle's folder")?);
    let setup = as_in_a_browser().await?;
    let adapter = setup.adapter.get_info();
    let description = json!({
        "name": adapter.name,
        "api": adapter.backend.to_str(),
        "kind": format!("{:?}", adapter.device_type),
        "subgroups": setup.adapter.features().contains(wgpu::Features::SUBGROUP),
    });
    println!("{description}");
    // As in a browser, no buffer holds two tensors.
    let memory = MemoryConfiguration::ExclusivePages;
    let device = Device::wgpu_options().setup(setup).memory_config(memory).init()?;

    let manifest = Manifest::from_json(&std::fs::read(folder.join(Manifest::FILE))?)?;
    let read = |file: &FileEntry| Ok::<_, Failure>(std::fs::read(folder.join(&file.path))?);
    let checker = crate::shaders::checker(manifest, read, &device).await?;
    // Near an exit's bar, two devices may rightly choose differently.
    let checker = checker.without_exits();
    for line in std::io::stdin().lines() {
        let texts: Vec<String> = serde_json::from_str(&line?)?;
        let (texts, started) = (Vec::from_iter(texts.iter().map(String::as_str)), Instant::now());
        let paragraphs = checker.check_paragraphs(&texts, Sensitivity::Normal).await?;
        let scores = Vec::from_iter(paragraphs.iter().map(|paragraph| paragraph.score));
        println!("{}", json!({"scores": scores, "seconds": started.elapsed().as_secs_f64()}));
    }
    Ok(())
}
