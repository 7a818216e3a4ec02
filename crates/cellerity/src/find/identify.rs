//! Identifying many finds. Parents can be methuselahs, so this can take longer than finding them did.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use crate::analysis::{Identity, Limits};
use crate::base::Result;
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::jobs::batch::{self, Ranges, Worker};
use crate::universe::Universe;

/// What [`Universe::identify`] says of each find, with the usual limits. The threads share the finds out.
/// `watch` is called at least twenty times a second, on this thread, and can cancel.
pub fn identify_each(
    finds: &[PatternFile],
    options: &Options,
    mut watch: impl FnMut() -> ControlFlow<()>,
) -> Result<Vec<Result<Identity>>> {
    let all_threads = options.thread_limit();
    let options = options.on_this_rank().with_threads(finds.len().clamp(1, all_threads));
    let (threads, share) = batch::threads_within(&options);
    let share = share.with_threads(all_threads / threads);
    let identities: Vec<_> = finds.iter().map(|_| OnceLock::new()).collect();
    let thread = |worker: &Worker<()>| {
        let identify = |find| {
            Universe::from_pattern_file(find, &share)?
                .identify_with(&Limits::default(), |_| worker.flow())
        };
        worker.work(1, |numbers| {
            let index = numbers.start as usize;
            identities[index].get_or_init(|| identify(&finds[index]));
            Ok(())
        })
    };
    let numbers = Ranges::default().missing_from(0..finds.len() as u64);
    batch::distribute(numbers, threads, None::<(_, _, ())>, thread, |_| watch())?;
    Ok(identities.into_iter().filter_map(OnceLock::into_inner).collect())
}
