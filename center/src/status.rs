//! The fleet as an operator sees it.

use std::collections::BTreeSet;
use std::time::Duration;

use tickwarden_api::{Backlog, FleetStatus, MemberView, ServerState, ServerView};
use tickwarden_proto::limits::SERVER_LAPSED;

use crate::error::Result;
use crate::record::{Member, Purpose, Server, UnixMs};
use crate::store::{Listing, Transaction};

const MOST_COUNTED: usize = 10_000;
/// A result that has waited this long is worth an operator's attention.
const SLOW_CHECK: Duration = Duration::from_secs(30);

pub(crate) fn of(store: &Transaction<'_>, now: UnixMs) -> Result<FleetStatus> {
    let members =
        store.members()?.into_iter().filter(|member| now < member.heard_at + SERVER_LAPSED);
    let (check_servers, centers) =
        members.map(|member| member.view).partition(|view| view.workers.is_some());
    let servers =
        store.servers()?.into_iter().filter_map(|server| view(store, now, server).transpose());
    let mut jobs = store.places(Listing::Counting, None, MOST_COUNTED)?;
    for program in store.job_queues(Purpose::Final)? {
        let queue = Listing::Jobs(Purpose::Final, program.as_deref());
        jobs.extend(store.places(queue, None, MOST_COUNTED)?);
    }
    jobs.sort_unstable();
    let mut status = FleetStatus {
        problems: Vec::new(),
        centers,
        battle_servers: servers.collect::<Result<_>>()?,
        check_servers,
        check_backlog: backlog(now, jobs.iter().map(|job| UnixMs(job.order))),
        webhook_backlog: backlog(now, store.webhook_times(MOST_COUNTED)?.into_iter()),
    };
    status.problems = problems(&status);
    status.problems.extend(stranded(store, now)?);
    status.problems.extend(store.oldest_webhooks(1)?.pop().and_then(|oldest| {
        match store.has_webhook() {
            true => Some(format!("webhooks are failing: {}", oldest.view.last_error?)),
            false => {
                Some("webhooks are waiting, and this center has no URL to send them to".into())
            }
        }
    }));
    Ok(status)
}

/// A problem for each program that has work waiting and nobody to run it.
fn stranded(store: &Transaction<'_>, now: UnixMs) -> Result<BTreeSet<String>> {
    let mut problems = BTreeSet::new();
    for purpose in [Purpose::Live, Purpose::Final, Purpose::Recheck] {
        for program in store.job_queues(purpose)?.iter().flatten() {
            if !is_installed(store, now, program)?
                && let Some(first) =
                    store.places(Listing::Jobs(purpose, Some(program)), None, 1)?.pop()
            {
                let game = store.header(&first.id)?.game;
                problems.insert(format!(
                    "results of {game} are waiting, and no check server has it installed"
                ));
            }
        }
    }
    Ok(problems)
}

/// Whether a check server that is running has the program with this SHA-256.
pub(crate) fn is_installed(store: &Transaction<'_>, now: UnixMs, program: &String) -> Result<bool> {
    let has = |it: &Member| now < it.heard_at + SERVER_LAPSED && it.view.programs.contains(program);
    Ok(store.members()?.iter().any(has))
}

/// A center or a check server says that it is there.
pub(crate) fn announce(store: &mut Transaction<'_>, now: UnixMs, view: MemberView) -> Result<()> {
    store.save_member(&Member { view, heard_at: now });
    Ok(())
}

/// Nothing for one that has gone and left no match behind.
fn view(store: &Transaction<'_>, now: UnixMs, server: Server) -> Result<Option<ServerView>> {
    let Server { id, version, host, region, rooms, capacity, spool_bytes, heard_at } = server;
    let (state, rooms) = match capacity {
        _ if heard_at + SERVER_LAPSED <= now => (
            ServerState::Lapsed,
            store.places(Listing::HostedBy(&id), None, MOST_COUNTED)?.len() as u32,
        ),
        0 => (ServerState::Draining, rooms),
        _ => (ServerState::Ready, rooms),
    };
    let (region, silent_ms) =
        (Some(region).filter(|name| !name.is_empty()), now.0.saturating_sub(heard_at.0));
    let view =
        ServerView { id, version, host, region, state, rooms, capacity, spool_bytes, silent_ms };
    Ok(Some(view).filter(|_| state == ServerState::Ready || rooms > 0))
}

/// `times` come oldest first.
fn backlog(now: UnixMs, mut times: impl ExactSizeIterator<Item = UnixMs>) -> Backlog {
    let count = times.len() as u32;
    Backlog { count, oldest_ms: times.next().map_or(0, |oldest| now.0.saturating_sub(oldest.0)) }
}

fn problems(status: &FleetStatus) -> Vec<String> {
    let in_state = |state| status.battle_servers.iter().filter(move |server| server.state == state);
    let waited = Duration::from_millis(status.check_backlog.oldest_ms);
    let general = [
        match in_state(ServerState::Ready).map(|server| server.rooms < server.capacity).max() {
            None => Some("no battle server takes rooms".into()),
            Some(has_room) => (!has_room).then(|| "every battle server is full".into()),
        },
        status.check_servers.is_empty().then(|| "no check server is running".into()),
        (waited >= SLOW_CHECK).then(|| {
            format!("a result has waited {} s for the referee or the store", waited.as_secs())
        }),
    ];
    let lapsed =
        in_state(ServerState::Lapsed).map(|ServerView { id, silent_ms, rooms, .. }| {
            format!(
                "battle server {id} has been silent for {} s, and has {rooms} of the rooms",
                silent_ms / 1000
            )
        });
    general.into_iter().flatten().chain(lapsed).collect()
}
