//! The `eyelevel` program.

/// It asks for huge pages, so loading a model and training fault in far fewer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    eyelevel::run()
}
