//! The routes that the lobby calls, without the HTTP between.

use tickwarden_api::{MatchView, SpectatorView, Surrender};
use tickwarden_lobby::Matches;
use tickwarden_proto::Seat;
use tickwarden_service::Result;
use tickwarden_store::{Download, UnixMs};

use crate::archive::results;
use crate::core::Core;
use crate::matches::orders::{self, Order};
use crate::matches::view::{self, Tickets};
use crate::matches::{Loaded, list};
use crate::spectators;

impl Matches for Core {
    fn get(&self, id: &str, centers: Option<&[String]>) -> Result<Option<MatchView>> {
        let tx = self.store.read();
        let Some(mut loaded) = Loaded::find(&tx, id)?.filter(|it| it.record.is_placed()) else {
            return Ok(None);
        };
        loaded.record.centers = centers.unwrap_or_default().into();
        view::of(&tx, &loaded, centers.map_or(Tickets::Hidden, |_| Tickets::Shown)).map(Some)
    }

    fn get_many(&self, ids: &[&str]) -> Result<Vec<MatchView>> {
        list::views(&self.store.read(), ids)
    }

    fn surrender(&self, now: UnixMs, id: &str, seat: Seat, how: Surrender) -> Result<()> {
        orders::give(self, now, id, &Order::Surrender(seat, how)).map(drop)
    }

    fn desert(&self, now: UnixMs, id: &str) -> Result<()> {
        orders::give(self, now, id, &Order::Desert).map(drop)
    }

    fn replay(&self, id: &str) -> Result<Download> {
        results::download(self, id, None)
    }

    fn add_spectator(&self, id: &str, centers: Vec<String>) -> Result<SpectatorView> {
        spectators::issue(self, id, centers)
    }
}
