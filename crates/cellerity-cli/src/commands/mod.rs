//! The commands, with a file or a folder for each.
//!
//! A command has an `Args`, whose doc comments are its `--help`, and an `execute`. It may use every
//! other module of the program. `batch` is no command: it is what `search`, `rulespace` and `ecology sweep`
//! share.

mod batch;
mod census;
mod collide;
mod convert;
mod devices;
mod ecology;
mod find;
mod identify;
mod info;
mod judge;
mod objects;
mod render;
mod rules;
mod rulespace;
mod run;
mod search;
mod serve;
mod site;
mod view;

use anyhow::Result;
use cellerity::Cluster;
use clap::Subcommand;

use crate::interrupt::Interrupt;
use crate::output::message;

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(Box<run::Args>),
    Serve(Box<serve::Args>),
    View(Box<view::Args>),
    Render(Box<render::Args>),
    Site(site::Args),
    Info(info::Args),
    Convert(convert::Args),
    Identify(identify::Args),
    Census(census::Args),
    Match(objects::matching::Args),
    Replace(objects::replace::Args),
    Split(objects::split::Args),
    Canonical(objects::canonical::Args),
    Rewind(objects::rewind::Args),
    Collide(collide::Args),
    Find(Box<find::Args>),
    Search(search::Args),
    Merge(search::merge::Args),
    Rulespace(Box<rulespace::Args>),
    Ecology(Box<ecology::Args>),
    Rules(rules::Args),
    Devices(devices::Args),
    Judge(judge::Args),
}

pub(crate) fn execute(
    command: Command,
    interrupt: &'static Interrupt,
    cluster: Option<&Cluster>,
) -> Result<()> {
    let knows_of_ranks = match &command {
        Command::Ecology(args) => args.is_a_sweep(),
        other => matches!(
            other,
            Command::Run(_)
                | Command::Find(_)
                | Command::Search(_)
                | Command::Rulespace(_)
                | Command::Devices(_)
        ),
    };
    if cluster.is_some() && !knows_of_ranks {
        message::print(
            "note",
            "this runs on rank 0 alone; ranks share run, find, search, rulespace and ecology sweep",
        );
    }
    match command {
        Command::Run(args) => run::execute(&args, interrupt, cluster),
        Command::Info(args) => info::execute(&args),
        Command::Convert(args) => convert::execute(&args, interrupt),
        Command::Serve(args) => serve::execute(&args, interrupt),
        Command::View(args) => view::execute(&args, interrupt),
        Command::Render(args) => render::execute(&args, interrupt),
        Command::Site(args) => site::execute(&args),
        Command::Identify(args) => identify::execute(&args),
        Command::Census(args) => census::execute(&args),
        Command::Match(args) => objects::matching::execute(&args),
        Command::Replace(args) => objects::replace::execute(&args, interrupt),
        Command::Split(args) => objects::split::execute(&args),
        Command::Canonical(args) => objects::canonical::execute(&args, interrupt),
        Command::Rewind(args) => objects::rewind::execute(&args, interrupt),
        Command::Collide(args) => collide::execute(&args, interrupt),
        Command::Find(args) => find::execute(&args, interrupt, cluster),
        Command::Search(args) => search::execute(&args, interrupt, cluster),
        Command::Merge(args) => search::merge::execute(&args, interrupt),
        Command::Rulespace(args) => rulespace::execute(&args, interrupt, cluster),
        Command::Ecology(args) => ecology::execute(&args, interrupt, cluster),
        Command::Rules(args) => rules::execute(&args),
        Command::Devices(args) => devices::execute(&args, cluster.map_or(1, Cluster::ranks)),
        Command::Judge(args) => judge::execute(&args),
    }
}
