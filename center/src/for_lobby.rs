//! The routes that the lobby calls, without the HTTP between.

use tickwarden_api::{ForfeitRequest, JoinRequest, MatchView, Regions, SpectatorView};
use tickwarden_lobby::Matches;
use tickwarden_proto::Seat;
use tickwarden_service::Result;
use tickwarden_store::{Download, UnixMs};

use crate::archive::results;
use crate::core::Core;
use crate::matches::orders::{self, Order};
use crate::matches::view::{self, Tickets};
use crate::matches::{Loaded, list};
use crate::{fleet, spectators};

impl Matches for Core {
    fn get(&self, id: &str) -> Result<Option<MatchView>> {
        let tx = self.store.read();
        let placed = Loaded::find(&tx, id)?.filter(|it| it.record.is_placed());
        placed.map(|loaded| view::of(&tx, &loaded, Tickets::Hidden)).transpose()
    }

    fn get_with_tickets(&self, ids: &[&str]) -> Result<Vec<MatchView>> {
        list::views(&self.store.read(), ids, Tickets::Shown)
    }

    fn get_many(&self, ids: &[&str]) -> Result<Vec<MatchView>> {
        list::views(&self.store.read(), ids, Tickets::Hidden)
    }

    fn regions(&self, now: UnixMs) -> Result<Regions> {
        fleet::regions(&self.store.read(), self.clock(now))
    }

    fn give_seat(&self, now: UnixMs, id: &str, seat: Seat, to: JoinRequest) -> Result<()> {
        orders::give(self, now, id, &Order::Backfill(seat, to)).map(drop)
    }

    fn mute(&self, now: UnixMs, id: &str, seat: Seat, is_muted: bool) -> Result<()> {
        orders::give(self, now, id, &Order::Mute(seat, is_muted)).map(drop)
    }

    fn kick(&self, now: UnixMs, id: &str, seat: Seat, how: ForfeitRequest) -> Result<()> {
        orders::give(self, now, id, &Order::Kick(seat, how)).map(drop)
    }

    fn surrender(&self, now: UnixMs, id: &str, seat: Seat, how: ForfeitRequest) -> Result<()> {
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
