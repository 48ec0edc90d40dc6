//! Ends what would otherwise wait for ever. Any number of centers may do so at once.

use std::time::Duration;

use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_JOB_ATTEMPTS};
use tickwarden_proto::wire;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use crate::error::Result;
use crate::record::{Match, Purpose, UnixMs};
use crate::store::{Listing, Store};
use crate::vigil::Clock;
use crate::{Timings, jobs, removal, rooms};

pub(crate) const INTERVAL: Duration = Duration::from_secs(2);
/// Of each kind in one sweep. What is overdue is at the front of its listing.
const PER_SWEEP: usize = 256;

/// Each part is tried, so that one that fails holds up no other.
pub(crate) fn run(
    store: &Store,
    clock: Clock,
    timings: &Timings,
    bookmarks: &mut removal::Bookmarks,
) -> Result<()> {
    let outcomes = [
        end_orphans(store, clock, timings.lost_after),
        forget_unplaced(store, clock.now),
        forget_members(store, clock.now),
        give_up_jobs(store, clock.now),
        removal::sweep(store, clock.now, timings, bookmarks),
    ];
    outcomes.into_iter().collect()
}

/// Ends the matches of each battle server that is lost, and then forgets it.
fn end_orphans(store: &Store, clock: Clock, lost_after: Duration) -> Result<()> {
    let servers = store.read().servers()?;
    for server in servers.iter().filter(|server| server.is_silent_for(lost_after, clock)) {
        store.write(|store| -> Result<()> {
            let still = store.server(&server.id)?.filter(|it| it.is_silent_for(lost_after, clock));
            let Some(server) = still else { return Ok(()) };
            let orphans = store.places(Listing::HostedBy(&server.id), None, PER_SWEEP)?;
            if orphans.is_empty() {
                return Ok(store.remove_server(&server.id)?);
            }
            // Written as it is, so that a heartbeat which comes meanwhile saves them all.
            store.save_server(&server);
            for place in orphans {
                let found =
                    store.find(&place.id)?.filter(|it| it.has_room() && it.server_id == server.id);
                let Some(mut record) = found else { continue };
                store.note_server(&record, "server_lost");
                rooms::end_play(store, clock.now, &mut record, None)?;
                store.save(&record)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Their creators stopped waiting long ago.
fn forget_unplaced(store: &Store, now: UnixMs) -> Result<()> {
    let is_old = |created_at: UnixMs| created_at + HTTP_TIMEOUT < now;
    store.write(|store| {
        let places = store.places(Listing::Unplaced, None, PER_SWEEP)?;
        for place in places.iter().filter(|place| is_old(UnixMs(place.order))) {
            let found =
                store.find(&place.id)?.filter(|it| !it.is_placed() && is_old(it.created_at));
            found.map_or(Ok(()), |record| store.remove(&record, now))?;
        }
        Ok(())
    })
}

fn forget_members(store: &Store, now: UnixMs) -> Result<()> {
    store.write(|store| {
        let gone =
            store.members()?.into_iter().filter(|member| member.heard_at + HTTP_TIMEOUT < now);
        gone.for_each(|member| store.remove_member(&member.view.id));
        Ok(())
    })
}

fn give_up_jobs(store: &Store, now: UnixMs) -> Result<()> {
    let detail = format!("{MAX_JOB_ATTEMPTS} check servers took the job and none finished it");
    let stop = Stop::Obstacle(wire::Obstacle { kind: Kind::RefereeFailed.into(), detail });
    let (verdict, view) = (wire::Verdict { stop: Some(stop), ..Default::default() }, store.read());
    let give_up = |record: Match| {
        last_lease(&record, now).map_or(Ok(()), |lease| jobs::finish(store, now, &lease, &verdict))
    };
    let mut outcomes = Vec::new();
    for purpose in Purpose::ALL {
        for program in view.job_queues(purpose)? {
            let queued = view.listed(Listing::Jobs(purpose, program.as_deref())).take(PER_SWEEP);
            outcomes.extend(queued.map(|record| give_up(record?)));
        }
    }
    outcomes.into_iter().collect()
}

/// That of a job which has used up its attempts.
fn last_lease(record: &Match, now: UnixMs) -> Option<wire::Lease> {
    let job = record
        .job
        .as_ref()
        .filter(|job| job.attempts >= MAX_JOB_ATTEMPTS && !job.is_leased(now))?;
    Some(wire::Lease { match_id: record.id.clone(), token: job.lease?.token })
}
