//! Ends what would otherwise wait for ever. Any number of centers may do so at once.

use std::time::Duration;

use tickwarden_service::Result;
use tickwarden_store::UnixMs;

use crate::archive::removal::{self, Bookmarks};
use crate::checks::leases;
use crate::core::Core;
use crate::damage;
use crate::fleet::{moves, status, upkeep};
use crate::matches::offline;

pub(crate) const INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Sweep(Bookmarks);

impl Sweep {
    /// Each part is tried, so that one that fails holds up no other. With nothing to do, they all
    /// share one read.
    pub(crate) fn run(&mut self, core: &Core, now: UnixMs) -> Result<()> {
        core.audience.forget_unwatched(now);
        let view = core.store.read();
        view.prefetch(status::queries(now).chain(self.0.queries(core)).chain([offline::query()]))?;
        let outcomes = [
            status::of(core, &view, now).map(|status| core.meters.show(&status)),
            moves::evacuate(core, &view, now),
            upkeep::end_orphans(core, &view, now),
            upkeep::forget_members(core, &view, now),
            leases::end_lapsed(core, &view, now),
            removal::forget_unplaced(core, &view, now),
            offline::expire(core, &view, now),
            self.0.expire(core, &view, now),
            damage::review(core, now),
        ];
        outcomes.into_iter().collect()
    }
}
