//! The smaller and faster worker for the CPU. It needs relaxed SIMD, and BERT's or RoBERTa's kind of tokenizer.

use burn_tensor::Device;
use eyelevel_core::Checker;

fn main() {
    eyelevel_web::worker::serve(async |manifest, files| {
        Checker::on_cpu_with_plain_tokenizers(manifest, |file| files.read(file), &Device::flex())
    });
}
