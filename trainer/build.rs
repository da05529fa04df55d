//! Records where libtorch is, so that the binary runs without a library path being set.

use std::env;

fn main() {
    println!("cargo:rerun-if-env-changed=LIBTORCH");
    if env::var_os("CARGO_FEATURE_TORCH").is_some()
        && env::var_os("CARGO_CFG_UNIX").is_some()
        && let Ok(libtorch) = env::var("LIBTORCH")
    {
        println!("cargo:rustc-link-arg=-Wl,-rpath,{libtorch}/lib");
    }
}
