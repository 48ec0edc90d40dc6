//! The calls of matchmakers, operators, players and spectators.

use serde::de::DeserializeOwned;
use tickwarden_proto::limits::{
    MAX_BUILD_BYTES, MAX_CLUSTER_BODY_BYTES, MAX_FEED_BYTES, MAX_REPLAY_BYTES, MAX_SNAPSHOT_BYTES,
    QUICK_CALL,
};
use tickwarden_proto::{FrameNo, Seat, Secret, wire};
use ureq::http::Method;

use super::{CenterClient, ClientError, decode};
use crate::trust::Roots;
use crate::{
    FleetStatus, GameView, Invalid, Keys, MatchPage, MatchQuery, MatchRequest, MatchView, Regions,
    Report, RouteView, SeatView, SpectatorView, Webhooks, validate_id,
};

type Answer<T> = Result<T, ClientError>;

/// With a ticket.
impl CenterClient {
    /// A client for the routes that a ticket's `pass` opens. `roots` replace the system's.
    ///
    /// # Errors
    /// The ticket's `centers` are no URLs.
    pub fn with_pass(
        centers: &[String],
        pass: &Secret,
        roots: Option<Roots>,
    ) -> Result<Self, Invalid> {
        Self::trusting(&centers.join(","), hex::encode(pass.0).parse()?, roots)
    }

    /// `POST /v1/matches/{id}/seats/{seat}/route`
    pub fn ask_route(&self, id: &str, seat: Seat) -> Answer<RouteView> {
        self.within(QUICK_CALL / 2)
            .ask(Method::POST, &format!("{}/seats/{seat}/route", match_path(id)?))
    }

    /// `GET /v1/matches/{id}/watch/after/{frame}`
    pub fn watch(&self, id: &str, after: FrameNo) -> Answer<wire::Feed> {
        let path = format!("{}/watch/after/{after}", match_path(id)?);
        // The setup and the result have less than this between them.
        decode(&self.call(Method::GET, &path, &[], 4 * MAX_FEED_BYTES)?)
    }

    /// `GET /v1/matches/{id}/watch/snapshot`
    pub fn watch_snapshot(&self, id: &str) -> Answer<wire::Snapshot> {
        let path = match_path(id)? + "/watch/snapshot";
        decode(&self.call(Method::GET, &path, &[], 2 * MAX_SNAPSHOT_BYTES)?)
    }
}

/// With a key.
impl CenterClient {
    /// `PUT /v1/matches/{id}`
    pub fn put_match(&self, id: &str, request: &MatchRequest) -> Answer<MatchView> {
        let body = serde_json::json!(request).to_string().into_bytes();
        json(&self.call(Method::PUT, &match_path(id)?, &body, MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/matches/{id}`
    pub fn get_match(&self, id: &str) -> Answer<MatchView> {
        self.ask(Method::GET, &match_path(id)?)
    }

    /// `GET /v1/matches`
    pub fn list_matches(&self, query: &MatchQuery) -> Answer<MatchPage> {
        let query =
            serde_urlencoded::to_string(query).map_err(|e| Invalid::whole(e.to_string()))?;
        self.ask(Method::GET, &format!("/v1/matches?{query}"))
    }

    /// `DELETE /v1/matches/{id}`
    pub fn delete_match(&self, id: &str) -> Answer<()> {
        self.call(Method::DELETE, &match_path(id)?, &[], MAX_CLUSTER_BODY_BYTES).map(drop)
    }

    /// `GET /v1/matches/{id}/replay`
    pub fn get_replay(&self, id: &str) -> Answer<Vec<u8>> {
        self.call(Method::GET, &(match_path(id)? + "/replay"), &[], MAX_REPLAY_BYTES)
    }

    /// `GET /v1/matches/{id}/report`
    pub fn get_report(&self, id: &str) -> Answer<Report> {
        self.ask(Method::GET, &(match_path(id)? + "/report"))
    }

    /// `POST /v1/matches/{id}/recheck`
    pub fn recheck(&self, id: &str) -> Answer<MatchView> {
        self.ask(Method::POST, &(match_path(id)? + "/recheck"))
    }

    /// `POST /v1/matches/{id}/cancel`
    pub fn cancel(&self, id: &str) -> Answer<MatchView> {
        self.ask(Method::POST, &(match_path(id)? + "/cancel"))
    }

    /// `POST /v1/matches/{id}/end`
    pub fn end(&self, id: &str) -> Answer<MatchView> {
        self.ask(Method::POST, &(match_path(id)? + "/end"))
    }

    /// `POST /v1/matches/{id}/spectators`
    pub fn add_spectator(&self, id: &str) -> Answer<SpectatorView> {
        self.ask(Method::POST, &(match_path(id)? + "/spectators"))
    }

    /// `POST /v1/matches/{id}/seats/{seat}/kick`
    pub fn kick(&self, id: &str, seat: Seat) -> Answer<MatchView> {
        self.ask(Method::POST, &format!("{}/seats/{seat}/kick", match_path(id)?))
    }

    /// `POST /v1/matches/{id}/seats/{seat}/ticket`
    pub fn reissue_ticket(&self, id: &str, seat: Seat) -> Answer<SeatView> {
        self.ask(Method::POST, &format!("{}/seats/{seat}/ticket", match_path(id)?))
    }

    /// `PUT /v1/games/{name}/{version}`, for `game` as `name@version`.
    pub fn put_game(&self, game: &str, build: &[u8]) -> Answer<GameView> {
        json(&self.call(Method::PUT, &game_path(game)?, build, MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/games/{name}/{version}`, for `game` as `name@version`.
    pub fn get_game(&self, game: &str) -> Answer<Vec<u8>> {
        self.call(Method::GET, &game_path(game)?, &[], MAX_BUILD_BYTES)
    }

    /// `GET /v1/regions`
    pub fn get_regions(&self) -> Answer<Regions> {
        self.ask(Method::GET, "/v1/regions")
    }

    /// `GET /v1/status`
    pub fn get_status(&self) -> Answer<FleetStatus> {
        self.within(QUICK_CALL).ask(Method::GET, "/v1/status")
    }

    /// `GET /v1/webhooks`
    pub fn get_webhooks(&self) -> Answer<Webhooks> {
        self.ask(Method::GET, "/v1/webhooks")
    }

    /// `GET /v1/keys`
    pub fn get_keys(&self) -> Answer<Keys> {
        self.ask(Method::GET, "/v1/keys")
    }

    /// `POST /v1/keys/rotate`
    pub fn rotate_key(&self) -> Answer<Keys> {
        self.ask(Method::POST, "/v1/keys/rotate")
    }

    fn ask<T: DeserializeOwned>(&self, method: Method, path: &str) -> Answer<T> {
        json(&self.call(method, path, &[], MAX_CLUSTER_BODY_BYTES)?)
    }
}

fn match_path(id: &str) -> Result<String, Invalid> {
    validate_id("id", id).map(|()| format!("/v1/matches/{id}"))
}

fn game_path(game: &str) -> Result<String, Invalid> {
    let (name, version) = (game.split_once('@')).ok_or_else(|| {
        Invalid::whole(format!("{game:?} is not a name and version, such as my-game@1"))
    })?;
    validate_id("name", name).and(validate_id("version", version))?;
    Ok(format!("/v1/games/{name}/{version}"))
}

fn json<T: DeserializeOwned>(body: &[u8]) -> Result<T, ClientError> {
    serde_json::from_slice(body).map_err(|error| ClientError::Strange(error.to_string()))
}
