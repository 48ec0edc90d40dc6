//! What a center can take, with stand-ins for its battle servers.

pub mod intake;
pub mod lookup;
mod stand_in;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::Result;

use super::joined;
use stand_in::StandIn;

/// Does `work` while the stand-ins take offers and each is also given to `report`, which goes on
/// until the flag that it is given is set. Returns what both gave.
fn beside<T, R: Send>(
    servers: &[StandIn],
    report: impl Fn(usize, &AtomicBool) -> Result<R> + Sync,
    work: impl FnOnce() -> Result<T>,
) -> Result<(T, Vec<R>)> {
    let (is_done, report) = (&AtomicBool::new(false), &report);
    thread::scope(|scope| {
        let takers: Vec<_> =
            servers.iter().map(|it| scope.spawn(|| it.take_offers(is_done))).collect();
        let reporters: Vec<_> =
            (0..servers.len()).map(|number| scope.spawn(move || report(number, is_done))).collect();
        let done = work();
        is_done.store(true, Ordering::Relaxed);
        // A stand-in that has failed is the cause of whatever else has.
        let reported = reporters.into_iter().map(joined).collect::<Result<_>>()?;
        takers.into_iter().try_for_each(joined)?;
        Ok((done?, reported))
    })
}
