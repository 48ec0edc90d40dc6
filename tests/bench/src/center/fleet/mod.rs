//! Stand-ins for a center's battle servers, each on two threads of its own.

mod room;
mod stand_in;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use tickwarden_proto::Ticket;
use tickwarden_proto::limits::BATCH_INTERVAL;

use crate::cluster::Cluster;
pub(super) use room::EndedMatch;
use room::Room;
use stand_in::StandIn;

/// Once it is dropped, each thread ends with the call that it is making.
#[derive(Default)]
pub(super) struct Fleet {
    servers: Vec<Arc<StandIn>>,
    shared: Arc<Shared>,
}

/// What the stand-ins' threads and their fleet tell each other.
#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    /// The first error that ended a thread.
    failure: Mutex<Option<Error>>,
    failed_calls: AtomicU32,
    deliveries: Mutex<Vec<Delivery>>,
    ended: Mutex<Vec<EndedMatch>>,
}

/// One server's chunks of one second, which the center has stored.
#[derive(Clone, Copy)]
pub(super) struct Delivery {
    due: Instant,
    pub(super) took: Duration,
    pub(super) chunks: u32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Fleet {
    /// Adds servers until there are `count`. Their batches are spread evenly over the second.
    pub(super) fn grow_to(&mut self, cluster: &Cluster, count: u32, capacity: u32) -> Result<()> {
        let now = Instant::now();
        for number in self.servers.len() as u32..count {
            let server =
                StandIn::new(cluster.member()?, number, capacity, Arc::clone(&self.shared));
            let (server, due) = (Arc::new(server), now + BATCH_INTERVAL * number / count);
            self.spawn(&server, StandIn::poll_until_stopped)?;
            self.spawn(&server, move |server| server.report_until_stopped(due))?;
            self.servers.push(server);
        }
        Ok(())
    }

    fn spawn(
        &self,
        server: &Arc<StandIn>,
        work: impl FnOnce(&StandIn) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (server, shared) = (Arc::clone(server), Arc::clone(&self.shared));
        let thread = thread::Builder::new().spawn(move || {
            if let Err(error) = work(&server) {
                lock(&shared.failure).get_or_insert(error);
            }
        });
        thread.map(drop).context("cannot start two threads for each stand-in")
    }

    pub(super) fn require_running(&self) -> Result<()> {
        lock(&self.shared.failure).take().map_or(Ok(()), Err)
    }

    /// `None` if the ticket is for a server that is no stand-in.
    fn with_room<T>(&self, ticket: &Ticket, act: impl FnOnce(&mut Room) -> T) -> Option<Result<T>> {
        let server = self.servers.iter().find(|server| server.address == ticket.server)?;
        let done = lock(&server.rooms).get_mut(&ticket.room.0[..]).map(act);
        let Ticket { match_id, server, .. } = ticket;
        Some(done.with_context(|| format!("match {match_id} has no room at {server}")))
    }

    /// The ticket's players come to their room, and play for this many seconds.
    pub(super) fn start_match(&self, ticket: &Ticket, seconds: u32) -> Result<()> {
        self.with_room(ticket, |room| room.start(Instant::now(), seconds))
            .with_context(|| format!("a ticket names {}, which is no stand-in", ticket.server))?
    }

    /// Whether the referee tried the match's setup in time, if a stand-in has its room.
    pub(super) fn was_tried(&self, ticket: &Ticket) -> Result<Option<bool>> {
        self.with_room(ticket, |room| room.was_tried).transpose()
    }

    pub(super) fn open_rooms(&self) -> usize {
        self.servers.iter().map(|server| lock(&server.rooms).len()).sum()
    }

    /// How many calls to the center failed, and were made again.
    pub(super) fn failed_calls(&self) -> u32 {
        self.shared.failed_calls.load(Ordering::Relaxed)
    }

    /// Those that were due in this time, and have been stored by now.
    pub(super) fn deliveries(&self, time: Range<Instant>) -> Vec<Delivery> {
        lock(&self.shared.deliveries).iter().filter(|it| time.contains(&it.due)).copied().collect()
    }

    /// The matches whose last chunk has been stored since this was last called.
    pub(super) fn take_ended(&self) -> Vec<EndedMatch> {
        std::mem::take(&mut lock(&self.shared.ended))
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
    }
}
