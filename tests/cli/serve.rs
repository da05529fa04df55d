//! `serve`, on a made-up site.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use crate::support::Scratch;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(scratch: &Scratch) -> Self {
        let mut child =
            scratch.command(&["serve", "--site", "site", "--port", "0"]).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: url.trim_start_matches("http://").trim_end_matches('/').into() }
    }

    /// The answer's head and body.
    fn ask(&self, request: &str, header: &str) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(
            stream,
            "{request} HTTP/1.1\r\nHost: localhost\r\n{header}Connection: close\r\n\r\n"
        )
        .unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let body =
            answer.split_off(answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(answer).unwrap(), body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_site_is_served_on_loopback_with_its_types_and_nothing_else_is() {
    let scratch = Scratch::new();
    scratch.run(&["serve"]).fails_with("there is no page to serve");
    std::fs::create_dir(scratch.path("site")).unwrap();
    for name in ["site/index.html", "site/page.wasm", "site/.hidden", "private.txt"] {
        scratch.write(name, name);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.txt", scratch.path("site/link.txt")).unwrap();
    let server = Server::start(&scratch);
    let port = server.address.strip_prefix("127.0.0.1:").unwrap();

    let (head, body) = server.ask("GET /?backend=cpu", "");
    assert!(head.contains("text/html") && body == b"site/index.html", "{head}");
    let (head, body) = server.ask("GET /page.wasm", "Accept-Encoding: br, gzip\r\n");
    assert!(head.contains("application/wasm") && head.contains("Content-Encoding: gzip"), "{head}");
    assert_eq!(
        std::io::read_to_string(flate2::read::GzDecoder::new(&body[..])).unwrap(),
        "site/page.wasm"
    );
    for path in ["/../private.txt", "/%2e%2e/private.txt", "/link.txt", "/.hidden"] {
        assert!(server.ask(&format!("GET {path}"), "").0.starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(server.ask("POST /", "").0.starts_with("HTTP/1.1 405"));
    scratch
        .run(&["serve", "--site", "site", "--port", port])
        .fails_with("choose another with --port");
}
