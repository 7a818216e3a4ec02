//! Going back from the first generation, to a parent that the solver finds.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use cellerity::find::{Finder, Query};
use cellerity::{Error, Instant, Options, PatternFile, Snapshot};

use super::commands::Responder;

/// A page cannot cancel the search, so it ends by itself.
const LONGEST_SEARCH: Duration = Duration::from_secs(15);

pub(super) fn go_to_parent(responder: Responder) {
    responder.paused().prepare(
        |page, now| {
            let child = now.snapshot.pattern_file()?;
            Ok((parent_of(&child, &page.options)?, child))
        },
        |responder, (parent, child)| {
            responder.change(move |document| {
                ensure!(
                    document.now().pattern_file()? == child,
                    "the cells have changed meanwhile"
                );
                document.restart(parent);
                Ok(())
            })
        },
    );
}

fn parent_of(child: &PatternFile, options: &Options) -> Result<Snapshot> {
    let (mut finder, start) = (Finder::new(&Query::parent(child, 1, None))?, Instant::now());
    let outcome = finder.run_with(options, |_| match start.elapsed() < LONGEST_SEARCH {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    });
    if matches!(outcome, Err(Error::Cancelled)) {
        let seconds = LONGEST_SEARCH.as_secs();
        bail!("no parent was found in {seconds} seconds; `cellerity find parent` looks for longer");
    }
    outcome?;
    let Some(parent) = finder.finds().next() else { bail!(finder.describe()) };
    let mut parent = parent?;
    parent.metadata = child.metadata.clone();
    Ok(Snapshot::from_pattern_file(&parent, options)?)
}
