//! Which servers fell silent without stopping, and are not back.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

use tickwarden_api::LostServer;
use tickwarden_proto::limits::{LOST_SHOWN_FOR, SERVER_LAPSED};

use super::{Clock, Process};

/// Processes that start this close together run side by side, and neither is the other's restart.
const STARTED_TOGETHER: Duration = Duration::from_secs(2);

/// `known` still have their records, and `departed` do not. The longest silent comes last.
///
/// A process has a new id at each start, so a server is back once another process of its role has
/// started on its host. Each such process stands in for one that was lost.
pub(crate) fn among(known: Vec<Process>, departed: Vec<Process>, clock: Clock) -> Vec<LostServer> {
    let (mut all, mut ids) = (known, HashSet::new());
    all.extend(departed);
    // A record from 0.1 tells neither when its server started nor whether it stopped on purpose.
    all.retain(|it| ids.insert(it.id.clone()) && it.life.started_at.0 > 0 && !it.host.is_empty());
    all.sort_by_key(|it| Reverse(it.heard_at));
    let mut newcomers: Vec<_> = all.iter().collect();
    newcomers.sort_by_key(|it| it.life.started_at);
    let is_not_back = |lost: &&Process| {
        let successor = newcomers.iter().position(|new| new.follows(lost));
        successor.map(|at| newcomers.remove(at)).is_none()
    };
    let view = |it: &Process| LostServer {
        role: it.role,
        id: it.id.clone(),
        host: it.host.clone(),
        region: Some(it.region.clone()).filter(|name| !name.is_empty()),
        silent_ms: clock.now.since(it.heard_at).as_millis() as u64,
    };
    all.iter().filter(|it| it.is_missed(clock)).filter(is_not_back).map(view).collect()
}

impl Process {
    fn is_missed(&self, Clock { now, listening_since }: Clock) -> bool {
        !self.life.has_stopped
            && self.heard_at.max(listening_since) + SERVER_LAPSED <= now
            && now < self.heard_at + LOST_SHOWN_FOR
    }

    fn follows(&self, lost: &Self) -> bool {
        (self.role, &self.host, &self.region) == (lost.role, &lost.host, &lost.region)
            && self.life.started_at > lost.heard_at.max(lost.life.started_at + STARTED_TOGETHER)
    }
}
