//! The worker that runs the model on WebGPU.

use burn_tensor::Device;
use eyelevel_core::{Batching, Checker};

fn main() {
    eyelevel_web::worker::serve(async |manifest, files| {
        let device = Device::wgpu_options()
            .init_async()
            .await
            .map_err(|error| format!("WebGPU did not start: {error}"))?;
        let checker =
            Checker::on_device(manifest, |file| files.read(file), &device, Batching::Bucketed)?;
        // Drivers do get sums wrong without a word.
        checker.run_probes().await?;
        Ok(checker)
    });
}
