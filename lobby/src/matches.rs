use tickwarden_api::{ForfeitRequest, JoinRequest, MatchView, Regions, SpectatorView};
use tickwarden_proto::Seat;
use tickwarden_service::Result;
use tickwarden_store::{Download, UnixMs};

/// What the lobby asks of a center, beside creating matches. Each is a route of the public API.
pub trait Matches: Send + Sync {
    /// `GET /v1/matches/{id}`
    fn get(&self, id: &str) -> Result<Option<MatchView>>;

    /// The same for each of these, less any that is gone or cannot be read.
    fn get_many(&self, ids: &[&str]) -> Result<Vec<MatchView>>;

    /// Those with the tickets that the same `PUT` again would give.
    fn get_with_tickets(&self, ids: &[&str]) -> Result<Vec<MatchView>>;

    /// `GET /v1/regions`
    fn regions(&self, now: UnixMs) -> Result<Regions>;

    /// `PUT /v1/matches/{id}/seats/{seat}`
    fn give_seat(&self, now: UnixMs, id: &str, seat: Seat, to: JoinRequest) -> Result<()>;

    /// `PUT` or `DELETE /v1/matches/{id}/seats/{seat}/mute`
    fn mute(&self, now: UnixMs, id: &str, seat: Seat, is_muted: bool) -> Result<()>;

    /// `POST /v1/matches/{id}/seats/{seat}/kick`
    fn kick(&self, now: UnixMs, id: &str, seat: Seat, how: ForfeitRequest) -> Result<()>;

    /// `POST /v1/matches/{id}/seats/{seat}/surrender`
    fn surrender(&self, now: UnixMs, id: &str, seat: Seat, how: ForfeitRequest) -> Result<()>;

    /// `POST /v1/matches/{id}/desert`
    fn desert(&self, now: UnixMs, id: &str) -> Result<()>;

    /// `GET /v1/matches/{id}/replay`
    fn replay(&self, id: &str) -> Result<Download>;

    /// `POST /v1/matches/{id}/spectators`
    fn add_spectator(&self, id: &str, centers: Vec<String>) -> Result<SpectatorView>;
}
