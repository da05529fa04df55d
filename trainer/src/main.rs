//! The `eyelevel` program.

fn main() -> std::process::ExitCode {
    eyelevel::run()
}
