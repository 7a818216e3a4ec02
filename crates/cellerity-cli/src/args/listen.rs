//! The flags that `serve` and `ecology serve` share.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};

/// The browser keeps the chosen theme for one port, so the same one is tried first each time.
const USUAL_PORT: u16 = 2323;

#[derive(clap::Args)]
pub(crate) struct ListenArgs {
    /// The port to listen on; 0 is any that is free [default: 2323, or any if that is taken]
    #[arg(short, long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long)]
    pub(crate) no_open: bool,
}

impl ListenArgs {
    pub(crate) fn listen(&self) -> Result<TcpListener> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        match self.port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}")),
            None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on any port"),
        }
    }
}
