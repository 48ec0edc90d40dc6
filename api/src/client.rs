use serde::de::DeserializeOwned;
use tickwarden_proto::limits::{
    HTTP_TIMEOUT, MAX_BUILD_BYTES, MAX_CLUSTER_BODY_BYTES, MAX_FEED_BYTES, MAX_REPLAY_BYTES,
    MAX_SNAPSHOT_BYTES, MAX_URL_BYTES,
};
use tickwarden_proto::{FrameNo, Message, SpectatorTicket, wire};
use ureq::http::{Method, Request, Uri, header};

use crate::{
    GameView, Invalid, Key, Keys, MatchRequest, MatchView, Problem, Regions, Report, SpectatorView,
    cluster, validate_id,
};

/// Calls one center with one key. Calls block, so it needs no async runtime; each has a time limit.
#[derive(Clone, Debug)]
pub struct CenterClient {
    agent: ureq::Agent,
    url: String,
    key: Key,
}

/// Why a call to the center failed.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The call was never made.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// No whole answer came.
    #[error("cannot reach the center at {url}: {cause}")]
    Unreachable {
        /// Where it was sought.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The center said no.
    #[error("the center answered {} {}: {}", .0.status, .0.title, .0.detail)]
    Refused(Problem),
    /// Something answered, and not as a center does.
    #[error("the answer is not a Tickwarden center's: {0}")]
    Strange(String),
}

impl CenterClient {
    /// A client for the center at `url`.
    ///
    /// # Errors
    /// `url` is not an `http://` URL.
    pub fn new(url: &str, key: Key) -> Result<Self, Invalid> {
        let url = center_url(url)?;
        // The key goes to the center and nowhere else: through no proxy, and after no redirect.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let config = config.timeout_global(Some(HTTP_TIMEOUT)).http_status_as_error(false);
        Ok(Self { agent: config.build().into(), url, key })
    }

    /// A client for the routes that a spectator's ticket opens.
    ///
    /// # Errors
    /// The ticket's URL is not an `http://` URL.
    pub fn for_spectator(ticket: &SpectatorTicket) -> Result<Self, Invalid> {
        Self::new(&ticket.center, hex::encode(ticket.pass.0).parse()?)
    }

    /// `POST /v1/matches/{id}/spectators`
    pub fn add_spectator(&self, id: &str) -> Result<SpectatorView, ClientError> {
        let path = match_path(id)? + "/spectators";
        json(&self.call(Method::POST, &path, &[], MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/matches/{id}/watch/after/{frame}`
    pub fn watch(&self, id: &str, after: FrameNo) -> Result<wire::Feed, ClientError> {
        let path = format!("{}/watch/after/{after}", match_path(id)?);
        // The setup and the result have less than this between them.
        decode(&self.call(Method::GET, &path, &[], 4 * MAX_FEED_BYTES)?)
    }

    /// `GET /v1/matches/{id}/watch/snapshot`
    pub fn watch_snapshot(&self, id: &str) -> Result<wire::Snapshot, ClientError> {
        let path = match_path(id)? + "/watch/snapshot";
        decode(&self.call(Method::GET, &path, &[], 2 * MAX_SNAPSHOT_BYTES)?)
    }

    /// `PUT /v1/matches/{id}`
    pub fn put_match(&self, id: &str, request: &MatchRequest) -> Result<MatchView, ClientError> {
        let body = serde_json::json!(request).to_string().into_bytes();
        json(&self.call(Method::PUT, &match_path(id)?, &body, MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/matches/{id}`
    pub fn get_match(&self, id: &str) -> Result<MatchView, ClientError> {
        json(&self.call(Method::GET, &match_path(id)?, &[], MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/matches/{id}/replay`
    pub fn get_replay(&self, id: &str) -> Result<Vec<u8>, ClientError> {
        self.call(Method::GET, &(match_path(id)? + "/replay"), &[], MAX_REPLAY_BYTES)
    }

    /// `GET /v1/matches/{id}/report`
    pub fn get_report(&self, id: &str) -> Result<Report, ClientError> {
        json(&self.call(
            Method::GET,
            &(match_path(id)? + "/report"),
            &[],
            MAX_CLUSTER_BODY_BYTES,
        )?)
    }

    /// `POST /v1/matches/{id}/recheck`
    pub fn recheck(&self, id: &str) -> Result<MatchView, ClientError> {
        json(&self.call(
            Method::POST,
            &(match_path(id)? + "/recheck"),
            &[],
            MAX_CLUSTER_BODY_BYTES,
        )?)
    }

    /// `PUT /v1/games/{name}/{version}`, for `game` as `name@version`.
    pub fn put_game(&self, game: &str, build: &[u8]) -> Result<GameView, ClientError> {
        json(&self.call(Method::PUT, &game_path(game)?, build, MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/games/{name}/{version}`, for `game` as `name@version`.
    pub fn get_game(&self, game: &str) -> Result<Vec<u8>, ClientError> {
        self.call(Method::GET, &game_path(game)?, &[], MAX_BUILD_BYTES)
    }

    /// `GET /v1/regions`
    pub fn get_regions(&self) -> Result<Regions, ClientError> {
        json(&self.call(Method::GET, "/v1/regions", &[], MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `GET /v1/keys`
    pub fn get_keys(&self) -> Result<Keys, ClientError> {
        json(&self.call(Method::GET, "/v1/keys", &[], MAX_CLUSTER_BODY_BYTES)?)
    }

    /// `POST /v1/keys/rotate`
    pub fn rotate_key(&self) -> Result<Keys, ClientError> {
        json(&self.call(Method::POST, "/v1/keys/rotate", &[], MAX_CLUSTER_BODY_BYTES)?)
    }

    /// Answers earlier offers, and waits a short while for new ones.
    pub fn poll_offers(&self, poll: &wire::OfferPoll) -> Result<wire::Offers, ClientError> {
        self.exchange(cluster::OFFERS, poll)
    }

    /// Delivers a battle server's heartbeat and chunks.
    pub fn send_batch(&self, batch: &wire::Batch) -> Result<wire::BatchReply, ClientError> {
        self.exchange(cluster::BATCH, batch)
    }

    /// Waits a short while for a check job.
    pub fn take_job(&self, poll: &wire::JobPoll) -> Result<Option<wire::Job>, ClientError> {
        self.exchange(cluster::TAKE_JOB, poll).map(|jobs: wire::Jobs| jobs.job)
    }

    /// The replay so far of a leased job's match.
    pub fn job_log(&self, lease: &wire::Lease) -> Result<Vec<u8>, ClientError> {
        self.call(Method::POST, cluster::JOB_LOG, &lease.encode_to_vec(), MAX_REPLAY_BYTES)
    }

    /// One of the states that a leased job is to explain.
    pub fn job_upload(&self, query: &wire::UploadQuery) -> Result<wire::Upload, ClientError> {
        self.exchange(cluster::JOB_UPLOAD, query)
    }

    /// The build with this SHA-256.
    pub fn build(&self, sha256: [u8; 32]) -> Result<Vec<u8>, ClientError> {
        let query = wire::BuildQuery { sha256: sha256.into() };
        self.call(Method::POST, cluster::BUILD, &query.encode_to_vec(), MAX_BUILD_BYTES)
    }

    /// Keeps a job from going to another check server.
    pub fn renew_job(&self, lease: &wire::Lease) -> Result<(), ClientError> {
        self.exchange(cluster::RENEW_JOB, lease)
    }

    /// Delivers a verdict.
    pub fn finish_job(&self, report: &wire::JobReport) -> Result<(), ClientError> {
        self.exchange(cluster::FINISH_JOB, report)
    }

    fn exchange<R: Message + Default>(
        &self,
        path: &str,
        body: &impl Message,
    ) -> Result<R, ClientError> {
        decode(&self.call(Method::POST, path, &body.encode_to_vec(), MAX_CLUSTER_BODY_BYTES)?)
    }

    fn call(
        &self,
        method: Method,
        path: &str,
        body: &[u8],
        limit: usize,
    ) -> Result<Vec<u8>, ClientError> {
        let unreachable = |error: ureq::Error| ClientError::Unreachable {
            url: self.url.clone(),
            cause: error.to_string(),
        };
        let content_type = match path {
            _ if path.starts_with("/cluster/") => "application/x-protobuf",
            _ if path.starts_with("/v1/games/") => "application/wasm",
            _ => "application/json",
        };
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header(header::AUTHORIZATION, format!("Bearer {}", self.key.expose()))
            .header(header::CONTENT_TYPE, content_type)
            .body(body)
            .map_err(|error| unreachable(error.into()))?;
        let mut response = self.agent.run(request).map_err(unreachable)?;
        let body = response.body_mut().with_config().limit(limit as u64 + 1).read_to_vec();
        let (status, body) = (response.status(), body.map_err(unreachable)?);
        if status.is_success() {
            return Ok(body);
        }
        let problem = serde_json::from_slice(&body);
        Err(problem.map_or_else(|_| ClientError::Strange(status.to_string()), ClientError::Refused))
    }
}

impl ClientError {
    /// Whether the same call could succeed later.
    pub fn is_temporary(&self) -> bool {
        !matches!(self, Self::Invalid(_) | Self::Refused(Problem { status: 400..500, .. }))
    }
}

/// A center's URL as calls and tickets use it.
///
/// # Errors
/// `text` is not an `http://` URL.
pub fn center_url(text: &str) -> Result<String, Invalid> {
    let url = text.trim().trim_end_matches('/');
    let uri = url.parse::<Uri>().unwrap_or_default();
    if uri.scheme_str() == Some("https") {
        return Err(Invalid::whole("HTTPS is not supported; use the center's own http:// address"));
    }
    if uri.scheme_str() != Some("http") || uri.query().is_some() || url.len() > MAX_URL_BYTES {
        return Err(Invalid::whole(format!("{url:?} is not a URL like http://127.0.0.1:7700")));
    }
    Ok(url.into())
}

fn decode<M: Message + Default>(body: &[u8]) -> Result<M, ClientError> {
    M::decode(body).map_err(|error| ClientError::Strange(error.to_string()))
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
