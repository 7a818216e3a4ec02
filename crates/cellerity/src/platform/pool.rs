//! Threads that take one task after another, for a call that has many short ones.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Sender, channel};
use std::thread::{Builder, JoinHandle};

type Task = Box<dyn FnOnce() + Send>;

/// Its threads end when it is dropped. It must not outlive a call to the library, or a `fork` would lose them.
#[derive(Default)]
pub(crate) struct Pool {
    threads: Vec<(Sender<Task>, JoinHandle<()>)>,
}

impl Pool {
    /// Gives `work` to the thread of this number, which is started if it is the next. `None` if it cannot be.
    /// The function that is returned waits for the result, and passes a panic on.
    pub(crate) fn start<T: Send + 'static, Work: FnOnce() -> T + Send + 'static>(
        &mut self,
        thread: usize,
        work: Work,
    ) -> Option<impl FnOnce() -> T + use<T, Work>> {
        if thread == self.threads.len() {
            let (sender, tasks) = channel::<Task>();
            let handle = Builder::new().spawn(|| tasks.into_iter().for_each(|task| task())).ok()?;
            self.threads.push((sender, handle));
        }
        let (sender, result) = channel();
        let task = move || _ = sender.send(catch_unwind(AssertUnwindSafe(work)));
        self.threads.get(thread)?.0.send(Box::new(task)).ok()?;
        Some(move || {
            result.recv().expect("every task answers").unwrap_or_else(|why| resume_unwind(why))
        })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for (sender, handle) in self.threads.drain(..) {
            // A thread ends when its sender has gone.
            drop(sender);
            let _ = handle.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread::current;

    use super::*;

    #[test]
    fn a_thread_takes_every_task_for_its_number_even_after_a_panic() {
        let mut pool = Pool::default();
        let id_of = |pool: &mut Pool, thread| pool.start(thread, || current().id()).unwrap()();
        let ids = [0, 1].map(|thread| id_of(&mut pool, thread));
        assert!(ids[0] != ids[1] && !ids.contains(&current().id()));

        let wait = pool.start(0, || panic!("in a task")).unwrap();
        assert!(catch_unwind(AssertUnwindSafe(wait)).is_err());
        assert_eq!([0, 1].map(|thread| id_of(&mut pool, thread)), ids);
    }
}
