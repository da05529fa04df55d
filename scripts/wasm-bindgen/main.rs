//! As much of the wasm-bindgen program as Trunk needs. The whole one also has a test runner and a
//! web server, and takes three times as long to compile.

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let (mut bindgen, mut folder) = (Bindgen::new(), None);
    bindgen.omit_default_module_path(false);
    for argument in std::env::args().skip(1) {
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--version", _) => {
                println!("wasm-bindgen {}", wasm_bindgen_shared::version());
                return Ok(());
            }
            ("--target", "web") => _ = bindgen.web(true)?,
            ("--target", "no-modules") => _ = bindgen.no_modules(true)?,
            ("--out-dir", path) => folder = Some(path.to_owned()),
            ("--out-name", name) => _ = bindgen.out_name(name),
            ("--no-typescript", _) => _ = bindgen.typescript(false),
            _ if argument.starts_with('-') => {
                bail!("{argument} is not supported here; add it to {}", file!())
            }
            _ => _ = bindgen.input_path(&argument),
        }
    }
    bindgen.generate(folder.context("--out-dir is missing")?)
}
