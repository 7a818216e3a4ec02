//! The web server behind `cellerity serve` and `cellerity ecology serve`.
//!
//! It may use `args`, `output`, `interrupt` and `player_thread`. The pages are in the crate
//! `cellerity-web`, and all that they can ask for is done in `cellerity-player`. This module adds
//! what a browser tab lacks: a socket, threads, and a disk for rule files and kept drawings.
//!
//! Both pages are always served, each with one player that all its tabs share. Only their WebSockets
//! change anything or give the cells away, and `guard` keeps other users and other sites out.

mod browser;
mod drawings;
mod guard;
mod socket;
mod storage;

use std::io::{self, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
use axum::Router;
use axum::http::{StatusCode, header};
use axum::response::Html;
use axum::routing::get;
use axum::serve::ListenerExt;
use cellerity_player::Handle;
use cellerity_player::lattice::{self, Experiment, LatticePage};
use cellerity_player::life::{Document, LifePage};

use self::drawings::Drawings;
use self::guard::Secret;
use self::socket::Endpoint;
use self::storage::Disk;
use crate::args::player::PlayerArgs;
use crate::interrupt::{Interrupt, StopAt};
use crate::player_thread::Priority;

pub(crate) const LIFE_PATH: &str = "/";
pub(crate) const LATTICE_PATH: &str = "/ecology";
const SCRIPT_PATH: &str = "/cellerity.js";

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);

pub(crate) struct Server {
    life: Endpoint<LifePage>,
    lattice: Endpoint<LatticePage>,
    disk: Arc<Disk>,
}

impl Server {
    /// Starts both players. Neither plays until its page is open.
    pub(crate) fn start(
        life: &PlayerArgs,
        experiment: Experiment,
        is_lattice_paused: bool,
    ) -> Result<Self> {
        let document = life.document()?;
        let (options, rule_folders) =
            (document.options().clone(), life.start.rule.folders().into());
        let disk =
            Arc::new(Disk { rule_folders, drawings: Drawings::new(), started: SystemTime::now() });
        let page = |player| LifePage::new(player, options, Arc::<Disk>::clone(&disk));
        Ok(Server {
            life: Endpoint::start(document, life.paused, Priority::Low, page)?,
            lattice: Endpoint::start(
                lattice::Document::new(experiment),
                is_lattice_paused,
                Priority::Normal,
                LatticePage::new,
            )?,
            disk,
        })
    }

    pub(crate) fn latest_drawing(&self) -> Option<PathBuf> {
        self.disk.drawings.latest().map(|(_, path)| path)
    }

    /// Prints the address of `first_page`, and serves until a signal comes.
    pub(crate) fn run(
        self,
        listener: TcpListener,
        first_page: &str,
        opens_browser: bool,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let secret = Secret::new()?;
        let address = format!("http://{}{first_page}?{}", listener.local_addr()?, secret.0);
        let routes = self.routes(secret);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let answer = async {
            // Otherwise a short message can wait 40 ms for the last one's acknowledgement.
            let listener = tokio::net::TcpListener::from_std(listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, routes).await
        };
        interrupt.deferred(StopAt::FirstSignal, || {
            writeln!(io::stdout(), "{address}")?;
            let _redirect = opens_browser.then(|| browser::open(&address));
            let server = thread::Builder::new()
                .name("server".into())
                .spawn(move || runtime.block_on(answer))?;
            while !interrupt.was_signalled() && !server.is_finished() {
                thread::sleep(BETWEEN_CHECKS);
            }
            let failure = server.is_finished().then(|| server.join().ok()?.err()).flatten();
            let cause = failure.map(|error| format!(": {error}")).unwrap_or_default();
            let kept = keep_drawings(self.life.player(), &self.disk.drawings, interrupt);
            bail!("the server has stopped{cause}{kept}")
        })
    }

    fn routes(&self, secret: Secret) -> Router {
        Router::new()
            .route(LIFE_PATH, get(Html(cellerity_web::page("life", "server"))))
            .route(LATTICE_PATH, get(Html(cellerity_web::page("lattice", "server"))))
            .route(
                SCRIPT_PATH,
                get(([(header::CONTENT_TYPE, "text/javascript")], cellerity_web::SCRIPT)),
            )
            // A socket that is refused does not tell its page why.
            .route("/access", get(StatusCode::NO_CONTENT))
            .route("/socket", self.life.route())
            .route("/ecology/socket", self.lattice.route())
            .layer(axum::middleware::from_fn_with_state(secret, guard::guard))
    }
}

/// Saves all that was drawn, and returns what to tell the user.
fn keep_drawings(player: &Handle<Document>, drawings: &Drawings, interrupt: &Interrupt) -> String {
    let (sender, drawn) = mpsc::channel();
    player.pause();
    let ask = || {
        let sender = sender.clone();
        player.change(|document| document.drawings(), move |all| _ = sender.send(all))
    };
    // Its queue may be full for a moment.
    while ask().is_err() {
        thread::sleep(BETWEEN_CHECKS);
    }
    drop(sender);
    let keep = |(scene, cells)| match drawings.keep(scene, &cells, interrupt) {
        Ok(path) => format!(
            "; what was drawn is kept in {}, and is offered at the next start",
            path.display()
        ),
        Err(error) => format!("; {error:#}"),
    };
    let drawn = drawn.recv().unwrap_or_default().into_iter();
    interrupt.deferred(StopAt::SecondSignal, || drawn.map(keep).collect())
}
