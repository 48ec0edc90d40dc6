//! The calls of players and spectators, who hold a ticket and no key.

use tickwarden_proto::limits::{
    ASSET_TRANSFER_TIME, MAX_ASSET_BYTES, MAX_CLUSTER_BODY_BYTES, MAX_FEED_BYTES,
    MAX_SEGMENTS_KEY_BYTES, QUICK_CALL,
};
use tickwarden_proto::offline::upload_time;
use tickwarden_proto::{AssetId, FrameNo, Seat, Secret, StateHash, wire};
use ureq::http::Method;

use crate::trust::Roots;
use crate::{
    Body, ClientError, HttpClient, Invalid, RouteView, decode_json, decode_protobuf, match_path,
};

/// Opens a match's cacheable feed. It is safe to put in a path.
#[derive(Clone)]
pub struct SegmentsKey(String);

impl SegmentsKey {
    /// The key that a feed gives, unless it has none or one that is not ASCII letters and digits.
    pub fn of(feed: &wire::Feed) -> Option<Self> {
        let key = &feed.segments_key;
        let is_valid = (1..=MAX_SEGMENTS_KEY_BYTES).contains(&key.len())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_valid.then(|| Self(key.clone()))
    }
}

impl HttpClient {
    /// A client for the routes that a ticket's `pass` opens. `roots` replace the system's.
    ///
    /// # Errors
    /// The ticket's `centers` are no URLs.
    pub fn with_pass(
        centers: &[String],
        pass: &Secret,
        roots: Option<Roots>,
    ) -> Result<Self, Invalid> {
        Self::new(&centers.join(","), hex::encode(pass.0).parse()?, roots)
    }

    /// `POST /v1/matches/{id}/seats/{seat}/route`
    pub fn ask_route(&self, id: &str, seat: Seat) -> Result<RouteView, ClientError> {
        self.post_for_route(&format!("{}/seats/{seat}/route", match_path(id)?))
    }

    /// `POST /v1/matches/{id}/seats/{seat}/check-in/{proof}`
    pub fn check_in(&self, id: &str, seat: Seat, proof: &[u8]) -> Result<RouteView, ClientError> {
        let proof = hex::encode(proof);
        self.post_for_route(&format!("{}/seats/{seat}/check-in/{proof}", match_path(id)?))
    }

    fn post_for_route(&self, path: &str) -> Result<RouteView, ClientError> {
        // Some proxies refuse a POST that states no length.
        let empty = Some(Body { content_type: "application/json", bytes: &[] });
        let center = self.with_timeout(QUICK_CALL / 2);
        decode_json(&center.send(Method::POST, path, empty, MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `PUT /v1/matches/{id}/log`, with the state's `hash` after the last frame.
    pub fn upload_log(
        &self,
        id: &str,
        log: &[u8],
        hash: Option<StateHash>,
    ) -> Result<(), ClientError> {
        let query = hash.map(|hash| format!("?hash={hash}")).unwrap_or_default();
        let path = format!("{}/log{query}", match_path(id)?);
        let body = Some(Body { content_type: "application/octet-stream", bytes: log });
        let center = self.with_timeout(upload_time(log.len()));
        center.send(Method::PUT, &path, body, MAX_CLUSTER_BODY_BYTES).map(drop)
    }

    /// `GET /v1/matches/{id}/watch/after/{frame}`
    pub fn watch(&self, id: &str, after: FrameNo) -> Result<wire::Feed, ClientError> {
        self.get_feed(&format!("{}/watch/after/{after}", match_path(id)?))
    }

    /// `GET /v1/matches/{id}/segments/{key}/after/{frame}`, without the pass: a CDN may bypass its
    /// cache for a request that has an `Authorization` header.
    pub fn watch_segments(
        &self,
        id: &str,
        SegmentsKey(key): &SegmentsKey,
        after: FrameNo,
    ) -> Result<wire::Feed, ClientError> {
        self.anonymous().get_feed(&format!("{}/segments/{key}/after/{after}", match_path(id)?))
    }

    /// `GET /v1/matches/{id}/watch/snapshot`
    pub fn watch_snapshot(&self, id: &str) -> Result<wire::Snapshot, ClientError> {
        let path = match_path(id)? + "/watch/snapshot";
        decode_protobuf(&self.send(Method::GET, &path, None, MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/assets/{sha256}`, with no key or pass, so that a CDN can answer.
    ///
    /// # Errors
    /// The call failed, with status 404 if the center has no such asset, or gave other bytes.
    pub fn download_asset(&self, id: AssetId) -> Result<Vec<u8>, ClientError> {
        // A center that hangs is passed over here, and does not hold the download for its whole time.
        let center = self.anonymous();
        let probe =
            center.with_timeout(QUICK_CALL).send(Method::GET, "/healthz", None, MAX_FEED_BYTES);
        if let Err(error @ ClientError::Unreachable { .. }) = probe {
            return Err(error);
        }
        let path = format!("/v1/assets/{id}");
        let center = center.with_timeout(ASSET_TRANSFER_TIME);
        let bytes = center.send(Method::GET, &path, None, MAX_ASSET_BYTES)?;
        let wrong = || ClientError::Strange("bytes with another SHA-256".into());
        (AssetId::of(&bytes) == id).then_some(bytes).ok_or_else(wrong)
    }

    fn get_feed(&self, path: &str) -> Result<wire::Feed, ClientError> {
        // The setup and the result have less than this between them.
        decode_protobuf(&self.send(Method::GET, path, None, 4 * MAX_FEED_BYTES)?)
    }
}

#[test]
fn a_segments_key_is_1_to_64_ascii_letters_and_digits() {
    let is_taken = |key: &str| {
        SegmentsKey::of(&wire::Feed { segments_key: key.into(), ..Default::default() }).is_some()
    };
    assert!(is_taken("aZ09") && is_taken(&"k".repeat(64)));
    for key in ["", &"k".repeat(65), "..", "a/b", "a?b", "a%2f", "a b", "a\n", "é"] {
        assert!(!is_taken(key), "{key:?}");
    }
}
