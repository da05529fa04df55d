//! `eyelevel serve`.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use tiny_http::Server;

use crate::checking::site::Site;
use crate::system::terminal;

/// Serve the page on this machine alone, for use without a network
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  eyelevel serve\n  eyelevel serve --site dist --port 9000")]
pub struct Serve {
    /// The built page [default: site/ beside the program, or else dist/ here]
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// 0 takes any that is free. The browser keeps drafts apart for each port
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let site = Arc::new(Site::read(&self.folder()?)?);
        let server = Server::http((Ipv4Addr::LOCALHOST, self.port)).map_err(|error| {
            anyhow!("cannot listen on port {} ({error}); choose another with --port", self.port)
        })?;
        let address = format!("http://{}/", server.server_addr());
        terminal::print(|out| writeln!(out, "{address}"))?;
        terminal::note("Eyelevel is at that address, for this machine only. Ctrl-C stops it.");
        if !self.no_open && std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            // The address is on the screen, for where there is no browser to start.
            let _ = open::that_detached(&address);
        }
        for request in server.incoming_requests() {
            let site = site.clone();
            std::thread::spawn(move || site.answer(request));
        }
        Ok(())
    }

    fn folder(&self) -> Result<PathBuf> {
        let program = std::env::current_exe().and_then(|path| path.canonicalize()).ok();
        let usual = [program.map(|path| path.with_file_name("site")), Some("dist".into())];
        let has_page = |folder: &PathBuf| Path::new(folder).join("index.html").is_file();
        self.site.clone().or_else(|| usual.into_iter().flatten().find(has_page)).context(
            "there is no page to serve; use the archive from scripts/package, or give --site the dist/ that scripts/start builds",
        )
    }
}
