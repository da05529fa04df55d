//! The worker that runs the model on WebGPU.

use burn_tensor::Device;
use eyelevel_web::worker::Failure;

fn main() -> Result<(), Failure> {
    if cfg!(not(target_arch = "wasm32")) {
        return burn_tensor::read_sync(eyelevel_web::native_webgpu::check_input());
    }
    eyelevel_web::worker::serve(async |manifest, files| {
        let device = Device::wgpu_options().init_async().await.map_err(|error| {
            web_sys::console::warn_1(&error.to_string().into());
            "this browser offers no GPU that WebGPU can use"
        })?;
        eyelevel_web::shaders::checker(manifest, |file| files.read(file), &device).await
    });
    Ok(())
}
