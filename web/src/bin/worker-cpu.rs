//! The worker that runs any bundle on the CPU, in any browser with wasm SIMD.

use burn_tensor::Device;
use eyelevel_core::Checker;

fn main() {
    eyelevel_web::worker::serve(async |manifest, files| {
        Checker::on_cpu(manifest, |file| files.read(file), &Device::flex())
    });
}
