//! The fleet as an operator sees it.

use std::time::Duration;

use tickwarden_api::{
    DamagedRecord, FailedRecheck, FleetStatus, LongCheck, LostServer, ServerState, ServerView,
};
use tickwarden_proto::limits::{LOST_SHOWN_FOR, SERVER_LAPSED};
use tickwarden_service::Result;
use tickwarden_store::{Damage, Position, Query, Scan, Transaction, UnixMs};

use super::records::{Member, Process, Server, all, servers};
use super::{lost, upkeep};
use crate::checks::backlog::{self, MOST_COUNTED};
use crate::core::Core;
use crate::matches::{FAILED_RECHECKS, HOSTED, Match, Recheck};
use crate::webhooks;

/// A result that has waited or been run for this long is worth an operator's attention.
const SLOW_CHECK: Duration = Duration::from_secs(30);
/// Of failed rechecks, and of damaged records.
const MOST_LISTED: usize = 100;

fn failed_rechecks(now: UnixMs) -> Scan<Match> {
    let order = now.order() - LOST_SHOWN_FOR.as_millis() as i64;
    Scan::by(&FAILED_RECHECKS, "", MOST_LISTED).after(Some(Position { order, id: String::new() }))
}

/// All that [`of`] reads while nothing is queued and no server has lapsed.
pub(crate) fn queries(now: UnixMs) -> impl Iterator<Item = Query> {
    let own = [failed_rechecks(now).query(), Scan::<Damage>::all(MOST_LISTED).query()];
    own.into_iter().chain(upkeep::queries()).chain(backlog::queries()).chain(webhooks::queries())
}

pub(crate) fn of(core: &Core, tx: &Transaction<'_>, now: UnixMs) -> Result<FleetStatus> {
    tx.prefetch(queries(now))?;
    let (members, servers) = (tx.scan(&all::<Member>())?, tx.scan(&servers())?);
    let processes = (members.iter().cloned().map(Process::from))
        .chain(servers.iter().cloned().map(Process::from));
    let lost_servers = lost::among(processes.collect(), tx.scan(&all())?, core.clock(now));
    let running = members.into_iter().filter(|member| member.is_running(now));
    let (check_servers, centers) =
        running.map(|member| member.view).partition(|view| view.workers.is_some());
    let lapsed = servers.iter().filter(|server| has_lapsed(server, now));
    tx.prefetch(lapsed.map(|server| hosted_by(&server.id).count_query()))?;
    let servers = servers.into_iter().filter_map(|server| view(tx, now, server).transpose());
    let slow = SLOW_CHECK.min(core.timings.max_backlog_age);
    let checks = backlog::survey(tx, now, slow)?;
    let (webhook_backlog, webhook_problem) = webhooks::survey(core, tx, now)?;
    let failed =
        tx.scan(&failed_rechecks(now))?.into_iter().filter_map(|it| match it.recheck()? {
            Recheck::Failed { error, .. } => {
                Some(FailedRecheck { error: error.clone(), match_id: it.id })
            }
            Recheck::Queued { .. } => None,
        });
    let damaged = tx.scan(&Scan::all(MOST_LISTED))?.into_iter();
    let mut status = FleetStatus {
        problems: Vec::new(),
        centers,
        battle_servers: servers.collect::<Result<_>>()?,
        check_servers,
        lost_servers,
        check_backlog: checks.waiting,
        long_checks: checks.long,
        failed_rechecks: failed.collect(),
        webhook_backlog,
        damaged_records: damaged
            .map(|Damage { table, id, error }| DamagedRecord { table, id, error })
            .collect(),
    };
    status.problems = problems(&status, slow);
    let stranded =
        |game| format!("results of {game} are waiting, and no check server has it installed");
    status.problems.extend(checks.stranded.iter().map(stranded).chain(webhook_problem));
    Ok(status)
}

fn has_lapsed(server: &Server, now: UnixMs) -> bool {
    server.heard_at + SERVER_LAPSED <= now
}

pub(super) fn hosted_by(server_id: &str) -> Scan<Match> {
    Scan::by(&HOSTED, server_id, MOST_COUNTED)
}

/// Nothing for one that has gone and left no match behind.
fn view(tx: &Transaction<'_>, now: UnixMs, server: Server) -> Result<Option<ServerView>> {
    let has_lapsed = has_lapsed(&server, now);
    let Server { id, version, host, region, rooms, capacity, spool_bytes, heard_at, .. } = server;
    let (state, rooms) = match capacity {
        _ if has_lapsed => (ServerState::Lapsed, tx.count(&hosted_by(&id))? as u32),
        0 => (ServerState::Draining, rooms),
        _ => (ServerState::Ready, rooms),
    };
    let (region, silent_ms) =
        (Some(region).filter(|name| !name.is_empty()), now.0.saturating_sub(heard_at.0));
    let view =
        ServerView { id, version, host, region, state, rooms, capacity, spool_bytes, silent_ms };
    Ok(Some(view).filter(|_| state == ServerState::Ready || rooms > 0))
}

fn problems(status: &FleetStatus, slow: Duration) -> Vec<String> {
    let in_state = |state| status.battle_servers.iter().filter(move |server| server.state == state);
    let waited = Duration::from_millis(status.check_backlog.oldest_ms);
    let general = [
        match in_state(ServerState::Ready).map(|server| server.rooms < server.capacity).max() {
            None => Some("no battle server takes rooms".into()),
            Some(has_room) => (!has_room).then(|| "every battle server is full".into()),
        },
        status.check_servers.is_empty().then(|| "no check server is running".into()),
        (status.check_backlog.count > 0 && waited >= slow).then(|| {
            format!("a result has waited {} s for the referee or the store", waited.as_secs())
        }),
    ];
    let lapsed =
        in_state(ServerState::Lapsed).map(|ServerView { id, host, silent_ms, rooms, .. }| {
            format!(
                "battle server {id} on {host} has been silent for {} s, and has {rooms} of the rooms",
                silent_ms / 1000
            )
        });
    let lost =
        status.lost_servers.iter().map(|LostServer { role, id, host, region, silent_ms }| {
            let region = region.as_ref().map_or(String::new(), |region| format!(" in {region}"));
            let (role, seconds) = (role.name(), silent_ms / 1000);
            format!("the {role} on {host}{region} is lost: {id} was last heard {seconds} s ago")
        });
    let long = status.long_checks.iter().map(|LongCheck { match_id, game, running_ms }| {
        format!(
            "the referee has been running match {match_id} of {game} for {} s",
            running_ms / 1000
        )
    });
    let failed = status.failed_rechecks.iter().map(|FailedRecheck { match_id, error }| {
        format!("the recheck of match {match_id} failed: {error}")
    });
    let damaged = status.damaged_records.iter().map(|DamagedRecord { table, id, error }| {
        format!("the record {id} in the table {table} cannot be read, and is set aside: {error}")
    });
    let all = general.into_iter().flatten().chain(lapsed).chain(lost).chain(long).chain(failed);
    all.chain(damaged).collect()
}
