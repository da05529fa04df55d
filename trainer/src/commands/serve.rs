//! `eyelevel serve`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::note_options::NoteArgs;
use super::options::ModelArgs;
use crate::checking::Live;
use crate::checking::server::{self, LanguageTool, Server, StaticFiles};
use crate::system::bundles::{Model, OPEN, RESEARCH};
use crate::system::{terminal, thorough};

const EXAMPLES: &str = "Examples:
  eyelevel serve
  eyelevel serve --site dist --port 9000
  eyelevel serve --port 8081 --no-open";
const NO_PAGE: &str = "There is no page to serve. For one, use the archive from scripts/package, or give --site the dist/ that scripts/start builds.";

/// Serve the page, and LanguageTool's API for editors, on this machine alone
///
/// The flags that choose notes are for the API. The page has settings of its own.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    /// Let a site or an app use the API, as browser extensions and Obsidian may. May be repeated
    #[arg(long, value_name = "SCHEME://HOST", value_parser = server::origin)]
    allow_origin: Vec<String>,
    #[command(flatten)]
    notes: NoteArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let mut site = self.folder().as_deref().map(StaticFiles::read).transpose()?;
        let styles = self.notes.styles()?;
        let style = styles.of(Path::new("-"))?;
        let chosen = self.model.given().or(style
            .house
            .settings()
            .model
            .is_some()
            .then(|| style.model.clone()));
        let live = Live::new(chosen.clone().unwrap_or_default().open()?, self.notes.choices());
        if let Some(site) = &mut site {
            let quick = [&OPEN, &RESEARCH].map(Model::Edition);
            let models = quick.into_iter().chain(thorough::ALL.iter().map(Model::Thorough));
            models.filter(Model::is_at_hand).try_for_each(|model| site.fill_in(&model))?;
        }
        let api = Arc::new(LanguageTool::new(live, &styles)?);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(|error| {
            anyhow!("cannot listen on port {} ({error}); choose another with --port", self.port)
        })?;
        let root = format!("http://{}/", listener.local_addr()?);
        let address = match chosen {
            Some(model @ (Model::Edition(_) | Model::Thorough(_))) if site.is_some() => {
                format!("{root}?model={model}")
            }
            _ => root.clone(),
        };
        terminal::print(|out| writeln!(out, "{address}"))?;
        terminal::note(if site.is_some() { "The page is at that address." } else { NO_PAGE });
        terminal::note(format_args!(
            "LanguageTool's clients can use {root}v2, on this machine only. Ctrl-C stops it."
        ));
        if site.is_some() && !self.no_open && std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            // The address is on the screen, for where there is no browser to start.
            let _ = open::that_detached(&address);
        }
        Server { site, api, origins: self.allow_origin }.run(listener)
    }

    fn folder(&self) -> Option<PathBuf> {
        let program = std::env::current_exe().and_then(|path| path.canonicalize()).ok();
        let usual = [program.map(|path| path.with_file_name("site")), Some("dist".into())];
        let has_page = |folder: &PathBuf| Path::new(folder).join("index.html").is_file();
        self.site.clone().or_else(|| usual.into_iter().flatten().find(has_page))
    }
}
