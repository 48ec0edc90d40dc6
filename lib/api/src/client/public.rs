//! The calls of matchmakers and operators.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwarden_http::{decode_json, match_path};
use tickwarden_proto::limits::{
    HTTP_CONNECTION_LIFETIME, MAX_BUILD_BYTES, MAX_CLUSTER_BODY_BYTES, MAX_REPLAY_BYTES, QUICK_CALL,
};
use tickwarden_proto::{AssetId, Seat, sha256};
use ureq::http::Method;

use super::retry::note_unknown_outcome;
use super::{CallResult, CenterClient, ClientError};
use crate::{
    AssetView, EventRequest, EventView, FleetStatus, GameView, Games, Invalid, JoinRequest, Keys,
    MatchPage, MatchQuery, MatchRequest, MatchView, Regions, Report, SeatView, SpectatorView,
    Webhooks, validate_id,
};

impl CenterClient {
    /// `PUT /v1/matches/{id}`
    pub fn put_match(&self, id: &str, request: &MatchRequest) -> CallResult<MatchView> {
        let body = serde_json::json!(request).to_string().into_bytes();
        let path = match_path(id)?;
        let answer = self
            .with_growing_timeout(|it| it.call(Method::PUT, &path, &body, MAX_CLUSTER_BODY_BYTES));
        decode_json(
            &answer.map_err(note_unknown_outcome("repeat it with the same id, which is safe"))?,
        )
    }

    /// `GET /v1/matches/{id}`
    pub fn get_match(&self, id: &str) -> CallResult<MatchView> {
        self.call_json(Method::GET, &match_path(id)?)
    }

    /// `GET /v1/matches`
    pub fn list_matches(&self, query: &MatchQuery) -> CallResult<MatchPage> {
        let query =
            serde_urlencoded::to_string(query).map_err(|e| Invalid::whole(e.to_string()))?;
        self.call_json(Method::GET, &format!("/v1/matches?{query}"))
    }

    /// `DELETE /v1/matches/{id}`
    pub fn delete_match(&self, id: &str) -> CallResult<()> {
        self.call(Method::DELETE, &match_path(id)?, &[], MAX_CLUSTER_BODY_BYTES)
            .map(drop)
            .map_err(note_unknown_outcome("`match list` shows whether the match is still there"))
    }

    /// `GET /v1/matches/{id}/replay`
    pub fn get_replay(&self, id: &str) -> CallResult<Vec<u8>> {
        let path = match_path(id)? + "/replay";
        self.with_growing_timeout(|it| it.call(Method::GET, &path, &[], MAX_REPLAY_BYTES))
    }

    /// `GET /v1/matches/{id}/report`
    pub fn get_report(&self, id: &str) -> CallResult<Report> {
        let path = match_path(id)? + "/report";
        self.with_growing_timeout(|it| it.call_json(Method::GET, &path))
    }

    /// `POST /v1/matches/{id}/recheck`
    pub fn recheck(&self, id: &str) -> CallResult<MatchView> {
        self.post_idempotent(&(match_path(id)? + "/recheck"))
    }

    /// `POST /v1/matches/{id}/cancel`
    pub fn cancel(&self, id: &str) -> CallResult<MatchView> {
        self.post_idempotent(&(match_path(id)? + "/cancel"))
    }

    /// `POST /v1/matches/{id}/end`
    pub fn end(&self, id: &str) -> CallResult<MatchView> {
        self.post_idempotent(&(match_path(id)? + "/end"))
    }

    /// `POST /v1/matches/{id}/suspend`
    pub fn suspend(&self, id: &str) -> CallResult<MatchView> {
        self.post_idempotent(&(match_path(id)? + "/suspend"))
    }

    /// `POST /v1/matches/{id}/resume`
    pub fn resume(&self, id: &str) -> CallResult<MatchView> {
        self.post_idempotent(&(match_path(id)? + "/resume"))
    }

    /// `POST /v1/matches/{id}/events`
    pub fn post_event(&self, id: &str, event: &EventRequest) -> CallResult<EventView> {
        self.send_idempotent(Method::POST, &(match_path(id)? + "/events"), event)
    }

    /// `PUT /v1/matches/{id}/seats/{seat}`
    pub fn give_seat(&self, id: &str, seat: Seat, join: &JoinRequest) -> CallResult<SeatView> {
        self.send_idempotent(Method::PUT, &format!("{}/seats/{seat}", match_path(id)?), join)
    }

    /// `POST /v1/matches/{id}/spectators`
    pub fn add_spectator(&self, id: &str) -> CallResult<SpectatorView> {
        self.call_json(Method::POST, &(match_path(id)? + "/spectators"))
    }

    /// `POST /v1/matches/{id}/seats/{seat}/kick`
    pub fn kick(&self, id: &str, seat: Seat) -> CallResult<MatchView> {
        self.post_idempotent(&format!("{}/seats/{seat}/kick", match_path(id)?))
    }

    /// `POST /v1/matches/{id}/seats/{seat}/ticket`
    pub fn reissue_ticket(&self, id: &str, seat: Seat) -> CallResult<SeatView> {
        self.call_json(Method::POST, &format!("{}/seats/{seat}/ticket", match_path(id)?))
            .map_err(note_unknown_outcome("the old ticket may no longer work, so reissue it again"))
    }

    /// `PUT /v1/games/{name}/{version}`, for `game` as `name@version`.
    pub fn put_game(&self, game: &str, build: &[u8]) -> CallResult<GameView> {
        // The center compiles the build before it answers, and bounds the time for that itself.
        let center = self.with_timeout(HTTP_CONNECTION_LIFETIME);
        match center.call(Method::PUT, &game_path(game)?, build, MAX_CLUSTER_BODY_BYTES) {
            Err(error @ (ClientError::Unreachable { .. } | ClientError::Strange(_))) => self
                .published(game, build)
                .ok_or_else(|| note_unknown_outcome("publish it again, which is safe")(error)),
            answer => decode_json(&answer?),
        }
    }

    /// The version, if the center says that it has this build under it.
    fn published(&self, game: &str, build: &[u8]) -> Option<GameView> {
        let Games { games } = self.call_json(Method::GET, "/v1/games").ok()?;
        let sha256 = hex::encode(sha256(build));
        games
            .into_iter()
            .find(|it| it.sha256 == sha256 && game.split_once('@') == Some((&it.name, &it.version)))
    }

    /// `GET /v1/games/{name}/{version}`, for `game` as `name@version`.
    pub fn get_game(&self, game: &str) -> CallResult<Vec<u8>> {
        let path = game_path(game)?;
        self.with_growing_timeout(|it| it.call(Method::GET, &path, &[], MAX_BUILD_BYTES))
    }

    /// `PUT /v1/games/{name}/{version}/drawing`, for `game` as `name@version`.
    pub fn put_drawing(&self, game: &str, script: &[u8]) -> CallResult<()> {
        self.call(Method::PUT, &(game_path(game)? + "/drawing"), script, MAX_CLUSTER_BODY_BYTES)
            .map(drop)
            .map_err(note_unknown_outcome("publish it again, which is safe"))
    }

    /// `PUT /v1/assets/{sha256}`
    pub fn put_asset(&self, bytes: &[u8]) -> CallResult<AssetView> {
        let path = format!("/v1/assets/{}", AssetId::of(bytes));
        let center = self.with_timeout(HTTP_CONNECTION_LIFETIME);
        let answer = center.call(Method::PUT, &path, bytes, MAX_CLUSTER_BODY_BYTES);
        decode_json(&answer.map_err(note_unknown_outcome("upload it again, which is safe"))?)
    }

    /// `GET /v1/regions`
    pub fn get_regions(&self) -> CallResult<Regions> {
        self.call_json(Method::GET, "/v1/regions")
    }

    /// `GET /v1/status`
    pub fn get_status(&self) -> CallResult<FleetStatus> {
        self.with_timeout(QUICK_CALL).call_json(Method::GET, "/v1/status")
    }

    /// `GET /v1/webhooks`
    pub fn get_webhooks(&self) -> CallResult<Webhooks> {
        self.call_json(Method::GET, "/v1/webhooks")
    }

    /// `GET /v1/keys`
    pub fn get_keys(&self) -> CallResult<Keys> {
        self.call_json(Method::GET, "/v1/keys")
    }

    /// `POST /v1/keys/rotate`
    pub fn rotate_key(&self) -> CallResult<Keys> {
        self.call_json(Method::POST, "/v1/keys/rotate")
            .map_err(note_unknown_outcome("`key list` shows whether there is a new key"))
    }

    /// For a change that does nothing more when it is asked for twice.
    fn post_idempotent(&self, path: &str) -> CallResult<MatchView> {
        self.with_growing_timeout(|it| it.call_json(Method::POST, path))
            .map_err(note_unknown_outcome("repeat it, which is safe"))
    }

    fn send_idempotent<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> CallResult<T> {
        let body = serde_json::json!(body).to_string().into_bytes();
        let answer = self.call(method, path, &body, MAX_CLUSTER_BODY_BYTES);
        decode_json(&answer.map_err(note_unknown_outcome("repeat it, which is safe"))?)
    }

    fn call_json<T: DeserializeOwned>(&self, method: Method, path: &str) -> CallResult<T> {
        decode_json(&self.call(method, path, &[], MAX_CLUSTER_BODY_BYTES)?)
    }
}

fn game_path(game: &str) -> Result<String, Invalid> {
    let (name, version) = (game.split_once('@')).ok_or_else(|| {
        Invalid::whole(format!("{game:?} is not a name and version, such as my-game@1"))
    })?;
    validate_id("name", name).and(validate_id("version", version))?;
    Ok(format!("/v1/games/{name}/{version}"))
}
