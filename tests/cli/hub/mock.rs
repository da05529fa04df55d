//! A stand-in for the hub on this machine, which serves the tiny BERT under any name.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::support::tests_folder;

#[derive(Clone)]
pub struct Request {
    pub is_get: bool,
    pub model: String,
    pub revision: String,
    pub file: String,
    /// The first byte that it asks for.
    pub start: usize,
    pub token: Option<String>,
    /// How often this file has been asked for in this way before.
    pub earlier: usize,
}

pub struct Reply {
    pub status: u16,
    pub headers: Vec<String>,
    pub body: Vec<u8>,
    /// Sends only so many bytes of the body.
    pub cut_at: usize,
    /// Then keeps the connection open.
    pub stalls: bool,
}

impl Reply {
    pub fn empty(status: u16, header: &str) -> Self {
        Self {
            status,
            headers: vec![header.into()],
            body: Vec::new(),
            cut_at: usize::MAX,
            stalls: false,
        }
    }

    /// As the hub answers when all is well.
    pub fn to(request: &Request) -> Self {
        let whole = file(&request.file);
        let mut reply = Self {
            body: whole[request.start..].into(),
            ..Self::empty(200, "x-repo-commit: abc123")
        };
        if request.start > 0 {
            reply.status = 206;
            reply.headers.push(format!(
                "content-range: bytes {}-{}/{}",
                request.start,
                whole.len() - 1,
                whole.len()
            ));
        }
        reply
    }
}

pub fn file(name: &str) -> Vec<u8> {
    std::fs::read(tests_folder(&format!("reference/tiny-bert/{name}"))).unwrap()
}

pub struct Hub {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Hub {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = hub.requests.clone();
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let request = parse(&head, &requests.lock().unwrap());
                requests.lock().unwrap().push(request.clone());
                let Reply { status, headers, body, cut_at, stalls } = answer(&request);
                let (headers, length) = (headers.join("\r\n"), body.len());
                let head = format!(
                    "HTTP/1.1 {status} \r\n{headers}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n"
                );
                let sent = if request.is_get { length.min(cut_at) } else { 0 };
                let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
                stalled.extend(stalls.then_some(stream));
            }
        });
        hub
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn parse(head: &[String], earlier: &[Request]) -> Request {
    let words: Vec<_> = head[0].split([' ', '/']).collect();
    let header = |start: &str| head.iter().find_map(|line| line.strip_prefix(start));
    let (is_get, file) = (words[0] == "GET", words[6]);
    Request {
        is_get,
        model: words[3].into(),
        revision: words[5].into(),
        file: file.into(),
        start: header("range: bytes=")
            .map_or(0, |range| range.trim_end_matches('-').parse().unwrap()),
        token: header("authorization: Bearer ").map(String::from),
        earlier: earlier.iter().filter(|it| (it.is_get, &*it.file) == (is_get, file)).count(),
    }
}
