//! The transport over MPI. MPI's own waiting takes a whole core, so all waiting here is by asking.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;

use mpi::Threading;
use mpi::point_to_point::MatchedReceiveVec;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

use super::launch::Launch;
use super::{Allowance, Channel, Connection, Message, Transport};
use crate::platform::backoff::wait_for;
use crate::platform::{environment, memory, threads};

pub(super) fn with_connection<T>(
    launch: Launch,
    work: impl FnOnce(Option<Connection>) -> T,
) -> Result<T, &'static str> {
    let (session, threading) = mpi::initialize_with_threading(Threading::Serialized)
        .ok_or("MPI has been started already in this process")?;
    let (world, abort) = (SimpleCommunicator::world(), AbortOnPanic);
    let ranks = world.size() as usize;
    if ranks < launch.least_ranks || launch.ranks.is_some_and(|started| started != ranks) {
        return Err(
            "MPI does not see them all; use the mpirun of the MPI that this was built with, \
                    or srun --mpi=pmix",
        );
    } else if ranks == 1 {
        drop((abort, session));
        return Ok(work(None));
    } else if threading < Threading::Serialized {
        return Err("this MPI library cannot be used with threads");
    }
    let (own, mut all) = (fingerprint(), vec![[0u64; 3]; ranks]);
    world.all_gather_into(&own[..], all.as_flattened_mut());
    if all.iter().any(|other| other[0] != own[0]) {
        return Err("they are not all the same release");
    }
    let sharers = |part: usize| all.iter().filter(|other| other[part] == own[part]).count();
    let share = allowance(sharers(1), sharers(2));
    Ok(work(Some(Connection::new(world.rank() as usize, ranks, share, Mpi::default()))))
}

/// The release, the machine, and the cores there that this rank may use.
fn fingerprint() -> [u64; 3] {
    let status = environment::own_process_file("status");
    let allowed = status.lines().find(|line| line.starts_with("Cpus_allowed_list"));
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let release = env!("CARGO_PKG_VERSION")
        .bytes()
        .fold(0, |all, byte| crate::base::random::hash(all, byte.into()));
    let machine = mpi::environment::processor_name().ok();
    [release, hasher.hash_one(&machine), hasher.hash_one((&machine, allowed))]
}

/// A rank's part of its machine. Each would otherwise take all the memory, and those that are not
/// bound to cores of their own would each start a thread for every one.
fn allowance(on_machine: usize, on_cores: usize) -> Allowance {
    let memory = memory::shared().filter(|_| on_machine > 1);
    Allowance {
        cores: (threads::cores() / on_cores).max(1),
        memory: memory.map(|bytes| bytes / on_machine as u64),
    }
}

/// Ending MPI in the usual way would wait for the other ranks, which wait for this one.
struct AbortOnPanic;

impl Drop for AbortOnPanic {
    fn drop(&mut self) {
        if threads::panicking() {
            SimpleCommunicator::world().abort(101);
        }
    }
}

/// Only one thread is in MPI at a time.
#[derive(Default)]
struct Mpi(Mutex<()>);

impl Transport for Mpi {
    fn send(&self, messages: &[Message], is_ready: &mut dyn FnMut() -> bool) {
        mpi::request::scope(|scope| {
            let lock = threads::lock(&self.0);
            let world = SimpleCommunicator::world();
            let mut requests: Vec<_> = (messages.iter())
                .map(|&(to, channel, bytes)| {
                    world.process_at_rank(to as i32).immediate_send_with_tag(
                        scope,
                        bytes,
                        channel as i32,
                    )
                })
                .collect();
            drop(lock);
            wait_for(|| {
                let lock = threads::lock(&self.0);
                requests = requests.drain(..).filter_map(|request| request.test().err()).collect();
                drop(lock);
                (is_ready() && requests.is_empty()).then_some(())
            });
        });
    }

    fn try_receive(&self, from: Option<usize>, channel: Channel) -> Option<(usize, Vec<u8>)> {
        let (_lock, world) = (threads::lock(&self.0), SimpleCommunicator::world());
        let message = match from {
            Some(rank) => {
                world.process_at_rank(rank as i32).immediate_matched_probe_with_tag(channel as i32)
            }
            None => world.any_process().immediate_matched_probe_with_tag(channel as i32),
        };
        let (bytes, status) = message?.matched_receive_vec();
        Some((status.source_rank() as usize, bytes))
    }
}
