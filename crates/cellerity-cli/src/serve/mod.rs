//! `cellerity serve`: the browser viewer.
//!
//! It has a page for automata and a page for ecology. They are in `page`, and are served as they are
//! written. They draw and take input, and all else happens here, behind a WebSocket for each. No other
//! route changes anything or gives the cells away.

mod commands;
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
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use axum::Router;
use axum::routing::get;
use axum::serve::ListenerExt;
use clap::Parser;
use tokio::sync::watch;

use self::opening::Opener;
use crate::ecology::live::Experiment;
use crate::player::{Player, PlayerArgs};
use crate::{message, pattern_args};

/// The browser keeps the chosen theme for one port, so the same one is tried first each time.
const USUAL_PORT: u16 = 2323;

const EXAMPLES: &str = "\
Examples:
  cellerity serve
  cellerity serve gemini.mc.gz
  cellerity serve --soup 16384 --rule :T16384
  cellerity serve acorn --port 8000 --no-open --paused

It prints its address, which only this machine can reach, and runs until Ctrl-C.";

/// Play with a pattern in the browser
#[derive(Parser)]
#[command(after_help = pattern_args::after_help(EXAMPLES))]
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
    /// Tells a page whether what it remembers is from this run of the server.
    started: u128,
}

impl Server {
    fn start(args: &PlayerArgs) -> Result<Self> {
        let (changed, changes) = watch::channel(());
        let player = args.start(move || changed.send_replace(()))?;
        Ok(Server {
            opener: Opener::new(args.start.rule.folders(), player.status().moment.snapshot.rule()),
            player,
            changes,
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis(),
        })
    }
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    let listener = listen(args.listen.port)?;
    let automata = Server::start(&args.player)?;
    let ecology = ecology::Server::start(Experiment::usual()?, true)?;
    serve(listener, routes(automata, ecology), "/", &args.listen)
}

/// Opens at the ecology page. The other is as `cellerity serve` has it without flags.
pub(crate) fn execute_with_lattice(
    args: &ListenArgs,
    experiment: Experiment,
    is_playing: bool,
) -> Result<()> {
    let listener = listen(args.port)?;
    let automata = Server::start(&Args::parse_from(["serve"]).player)?;
    let ecology = ecology::Server::start(experiment, is_playing)?;
    serve(listener, routes(automata, ecology), "/ecology", args)
}

fn routes(automata: Server, ecology: ecology::Server) -> Router {
    Router::new()
        .route("/", get(page::index))
        .route("/page/{*name}", get(page::file))
        .route("/thumbnail/{theme}/{name}", get(gallery::thumbnail))
        .route("/socket", get(socket::upgrade))
        .route("/ecology", get(page::ecology))
        .route("/ecology/socket", get(ecology::upgrade).with_state(ecology))
        .layer(axum::middleware::from_fn(guard::guard))
        .with_state(Arc::new(automata))
}

fn serve(listener: TcpListener, routes: Router, first_page: &str, args: &ListenArgs) -> Result<()> {
    let address = format!("http://{}{first_page}", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    if !args.no_open {
        // Some systems' openers last as long as the browser does.
        std::thread::spawn(move || {
            if open::that(&address).is_err() {
                message::print("note", "no browser could be started; open that address in one");
            }
        });
    }
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        listener.set_nonblocking(true)?;
        // Otherwise a short message can wait 40 ms for the last one's acknowledgement.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| _ = stream.set_nodelay(true));
        Ok(axum::serve(listener, routes).await?)
    })
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}")),
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on any port"),
    }
}
