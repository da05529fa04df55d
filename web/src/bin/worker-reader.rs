//! The worker that reads files and tells languages apart.

fn main() {
    eyelevel_web::reader::serve();
}
