//! Forgets the servers that have gone, and ends the matches that they have left behind.

use tickwarden_proto::limits::{HTTP_TIMEOUT, LOST_SHOWN_FOR};
use tickwarden_service::Result;
use tickwarden_store::{Query, Scan, Transaction, UnixMs};

use super::mail;
use super::records::{Member, Process, Server, all, servers};
use crate::archive::results;
use crate::core::Core;
use crate::matches::{HOSTED, Loaded, Match};

/// Of one lost server, in one sweep.
const MATCHES_AT_ONCE: usize = 256;

/// What this and the fleet's status read of the servers.
pub(crate) fn queries() -> [Query; 3] {
    [servers().query(), all::<Member>().query(), all::<Process>().query()]
}

/// Ends the matches of each battle server that is lost, and then forgets it.
pub(crate) fn end_orphans(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<()> {
    let is_lost = |it: &Server| it.is_silent_for(core.timings.lost_after, core.clock(now));
    view.scan(&servers())?.into_iter().filter(is_lost).try_for_each(|Server { id, .. }| {
        core.store.write(|tx| {
            let hosted = Scan::<Match>::by(&HOSTED, &id, MATCHES_AT_ONCE);
            tx.prefetch([
                Query::ids::<Server>([&id[..]]),
                hosted.query(),
                Query::log_writers([&id[..]]),
            ])?;
            let Some(server) = tx.get_if_readable(&id)?.filter(is_lost) else { return Ok(()) };
            let (orphans, mut ended) = (tx.scan(&hosted)?, 0);
            let logs = Query::logs(orphans.iter().map(|orphan| &orphan.room_id.0));
            tx.prefetch(
                Loaded::queries(orphans.iter().map(|it| &it.id[..])).into_iter().chain([logs]),
            )?;
            for orphan in &orphans {
                let Some(mut loaded) = Loaded::find_if_readable(tx, &orphan.id)? else { continue };
                core.note(tx, "server_lost", &orphan.id, Some(id.clone()));
                results::cut(core, tx, now, &mut loaded)?;
                ended += 1;
            }
            if ended == 0 {
                tx.delete::<Server>(&id);
                tx.remove_log_writer(&id);
                mail::remove_all(tx, &id);
                tx.put(&Process::from(server));
            }
            Ok(())
        })
    })
}

pub(crate) fn forget_members(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<()> {
    let is_gone = |member: &Member| member.heard_at + HTTP_TIMEOUT < now;
    let (members, departed) = (view.scan(&all::<Member>())?, view.scan(&all::<Process>())?);
    core.store.write(|tx| {
        for process in departed.iter().filter(|it| it.heard_at + LOST_SHOWN_FOR <= now) {
            tx.delete::<Process>(&process.id);
        }
        for id in members.iter().filter(|it| is_gone(it)).map(|member| &member.view.id) {
            if let Some(member) = tx.get_if_readable(id)?.filter(is_gone) {
                tx.delete::<Member>(id);
                tx.put(&Process::from(member));
            }
        }
        Ok(())
    })
}
