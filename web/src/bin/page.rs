//! The page.

fn main() {
    eyelevel_web::page::mount();
}
