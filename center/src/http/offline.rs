//! The route that takes an offline run's log, from its backend or straight from its player.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde::Deserialize;
use tickwarden_api::{Invalid, read_query};
use tickwarden_proto::StateHash;
use tickwarden_proto::limits::QUEUE_TIMEOUT;
use tickwarden_proto::offline::upload_time;
use tickwarden_service::extract::{Ids, read_body_within};
use tickwarden_service::{Error, Lane, Result};
use utoipa_axum::routes;

use super::{Routes, Shared, passes, shows};
use crate::matches::offline::{Run, Uploader};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(upload_log))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Claim {
    /// The client's hash of the state after the last frame, in hex. Without it, the seat's `sync` is unknown.
    hash: Option<String>,
}

/// Upload an offline run's frames
///
/// It takes the API key too. The same log again changes nothing, and nor does one that is refused.
#[utoipa::path(put, path = "/v1/matches/{id}/log", params(Claim),
    request_body(description = "The frames, in the log encoding", content_type = "application/octet-stream"),
    responses(
        (status = 202, description = "The referee will judge it"),
        (status = 409, description = "It has another log, is past its deadline, or is no offline run"),
        (status = 425, description = "It was played faster than `max_speed` allows, so far"),
    ),
)]
async fn upload_log(
    State(service): Shared,
    Ids([id]): Ids<1>,
    request: Request,
) -> Result<StatusCode> {
    let uploader = match shows(&request, &service.config.api_key) {
        true => Uploader::Backend,
        false => Uploader::Player(passes::pass(request.headers())),
    };
    let run = service
        .core
        .run(Lane::Uploads, move |core, _| Run::open(&core.store.read(), &id, &uploader));
    let run = run.await?;
    let Claim { hash } = read_query(request.uri().query().unwrap_or_default())?;
    let read = |text: String| StateHash::from_slice(&hex::decode(text).ok()?);
    let hash = hash
        .map(|text| read(text).ok_or(Invalid::at("hash", "must be 32 hex digits")))
        .transpose()?;

    let (body, longest) = (request.into_body(), run.longest_log());
    let bytes =
        body.size_hint().upper().map_or(longest, |bytes| bytes.min(longest as u64) as usize);
    let turn = Arc::clone(&service.log_bytes).acquire_many_owned(bytes as u32);
    let turn = tokio::time::timeout(QUEUE_TIMEOUT, turn).await;
    let turn = turn.map_err(|_| Error::Unavailable("other logs are being uploaded".into()))?;
    let log = read_body_within(body, longest, upload_time(bytes)).await?;
    let taken = service.core.run(Lane::Uploads, move |core, now| {
        let _turn = turn;
        run.take_log(core, now, &log, hash)
    });
    taken.await.map(|()| StatusCode::ACCEPTED)
}
