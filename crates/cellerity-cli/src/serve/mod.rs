//! `cellerity serve`: the browser viewer.
//!
//! It has a page for automata and a page for ecology. They are in `page`, and are served as they are
//! written. They draw and take input, and all else happens here, behind a WebSocket for each. No other
//! route changes anything or gives the cells away.

mod commands;
mod drawings;
mod ecology;
mod errand;
mod exports;
mod gallery;
mod guard;
mod messages;
mod opening;
mod page;
mod socket;
mod status;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use axum::serve::ListenerExt;
use clap::Parser;
use tempfile::NamedTempFile;
use tokio::sync::watch;

use self::drawings::Drawings;
use self::guard::Secret;
use self::opening::Opener;
use crate::args;
use crate::commands::ecology::live::Experiment;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::message;
use crate::player::{Player, PlayerArgs};

/// The browser keeps the chosen theme for one port, so the same one is tried first each time.
const USUAL_PORT: u16 = 2323;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

const EXAMPLES: &str = "\
Examples:
  cellerity serve
  cellerity serve gemini.mc.gz
  cellerity serve --soup 16384 --rule :T16384
  cellerity serve acorn --port 8000 --no-open --paused

It prints its address, which holds a secret and works only from this machine, and runs until Ctrl-C.
What was drawn is then kept, and offered at the next start.";

/// Play with a pattern in the browser
#[derive(Parser)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    listen: ListenArgs,

    #[command(flatten)]
    player: PlayerArgs,
}

#[derive(clap::Args)]
pub(crate) struct ListenArgs {
    /// The port to listen on; 0 is any that is free [default: 2323, or any if that is taken]
    #[arg(short, long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

/// What all connections of the automata page share.
struct Server {
    player: Player,
    /// Marked whenever the player's status changes.
    changes: watch::Receiver<()>,
    opener: Opener,
    drawings: Arc<Drawings>,
    /// Tells a page whether what it remembers is from this run of the server.
    started: u128,
}

impl Server {
    fn start(args: &PlayerArgs) -> Result<Self> {
        let (changed, changes) = watch::channel(());
        let player = args.start(move || changed.send_replace(()))?;
        Ok(Server {
            opener: Opener::new(args.start.rule.folders(), player.status().moment.snapshot.rule()),
            drawings: Arc::new(Drawings::new()),
            player,
            changes,
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis(),
        })
    }

    /// Returns what to tell the user.
    fn keep_drawings(&self, interrupt: &Interrupt) -> String {
        let (sender, drawings) = mpsc::channel();
        self.player.pause();
        let ask = || {
            self.player.change(|document| document.drawings(), {
                let sender = sender.clone();
                move |all| _ = sender.send(all)
            })
        };
        // Its queue may be full for a moment.
        while ask().is_err() {
            thread::sleep(BETWEEN_LOOKS);
        }
        drop(sender);
        let keep = |(scene, cells)| match self.drawings.keep(scene, &cells, interrupt) {
            Ok(path) => format!(
                "; what was drawn is kept in {}, and is offered at the next start",
                path.display()
            ),
            Err(error) => format!("; {error:#}"),
        };
        let drawings = drawings.recv().unwrap_or_default().into_iter();
        interrupt.deferred(StopAt::SecondPress, || drawings.map(keep).collect())
    }
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let listener = listen(args.listen.port)?;
    let automata = Server::start(&args.player)?;
    let ecology = ecology::Server::start(Experiment::usual()?, true)?;
    if let Some(path) = automata.drawings.latest() {
        message::print(
            "note",
            format_args!("the page offers an earlier drawing, {}", path.display()),
        );
    }
    serve(listener, automata, ecology, "/", &args.listen, interrupt)
}

/// Opens at the ecology page. The other is as `cellerity serve` has it without flags.
pub(crate) fn execute_with_lattice(
    args: &ListenArgs,
    experiment: Experiment,
    is_playing: bool,
    interrupt: &Interrupt,
) -> Result<()> {
    let listener = listen(args.port)?;
    let automata = Server::start(&Args::parse_from(["serve"]).player)?;
    let ecology = ecology::Server::start(experiment, is_playing)?;
    serve(listener, automata, ecology, "/ecology", args, interrupt)
}

fn routes(automata: Arc<Server>, ecology: ecology::Server, secret: Secret) -> Router {
    Router::new()
        .route("/", get(page::index))
        .route("/page/{*name}", get(page::file))
        // A socket that is refused does not tell its page why.
        .route("/access", get(StatusCode::NO_CONTENT))
        .route("/thumbnail/{theme}/{name}", get(gallery::thumbnail))
        .route("/socket", get(socket::upgrade))
        .route("/ecology", get(page::ecology))
        .route("/ecology/socket", get(ecology::upgrade).with_state(ecology))
        .layer(axum::middleware::from_fn_with_state(secret, guard::guard))
        .with_state(automata)
}

/// Until a signal comes.
fn serve(
    listener: TcpListener,
    automata: Server,
    ecology: ecology::Server,
    first_page: &str,
    args: &ListenArgs,
    interrupt: &Interrupt,
) -> Result<()> {
    let (automata, secret) = (Arc::new(automata), Secret::new()?);
    let address = format!("http://{}{first_page}?{}", listener.local_addr()?, secret.0);
    let routes = routes(Arc::clone(&automata), ecology, secret);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let answer = async {
        // Otherwise a short message can wait 40 ms for the last one's acknowledgement.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, routes).await
    };
    interrupt.deferred(StopAt::FirstPress, || {
        writeln!(io::stdout(), "{address}")?;
        let _first_page = (!args.no_open).then(|| open_browser(&address));
        let server =
            thread::Builder::new().name("server".into()).spawn(move || runtime.block_on(answer))?;
        while !interrupt.was_pressed() && !server.is_finished() {
            thread::sleep(BETWEEN_LOOKS);
        }
        let failure = server.is_finished().then(|| server.join().ok()?.err()).flatten();
        let cause = failure.map(|error| format!(": {error}")).unwrap_or_default();
        bail!("the server has stopped{cause}{}", automata.keep_drawings(interrupt))
    })
}

/// Other users can read a program's arguments, so the browser is given a private file that leads to the
/// address. That is removed when the result is dropped.
fn open_browser(address: &str) -> Option<NamedTempFile> {
    let fail = || message::print("note", "no browser could be started; open that address in one");
    let file = tempfile::Builder::new().prefix("cellerity-").suffix(".html").tempfile();
    let page = format!(
        "<!doctype html><title>Cellerity</title><meta http-equiv=\"refresh\" content=\"0; url={address}\">\
         <a href=\"{address}\">Open Cellerity</a>\n"
    );
    let file = file.and_then(|mut file| file.write_all(page.as_bytes()).map(|()| file));
    let file = file.inspect_err(|_| fail()).ok()?;
    let path = file.path().to_owned();
    // Some systems' openers last as long as the browser does.
    thread::spawn(move || open::that(path).unwrap_or_else(|_| fail()));
    Some(file)
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}")),
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on any port"),
    }
}
