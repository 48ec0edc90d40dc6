//! The routes for battle and check servers.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequest, Request, State};
use axum::response::Response;
use axum::routing::post;
use tickwarden_api::{Invalid, cluster, validate_id};
use tickwarden_proto::AssetId;
use tickwarden_proto::limits::{
    HANDOVER_TIMEOUT, HTTP_TIMEOUT, LONG_POLL, MAX_CLUSTER_BODY_BYTES, MAX_PROGRAMS,
};
use tickwarden_proto::{Message, wire};
use tickwarden_service::extract::read_body;
use tickwarden_service::{Error, Lane, Result, clock, send_file};

use super::{Service, Shared};
use crate::checks::{leases, verdicts};
use crate::fleet::{self, batches, mail, moves};
use crate::matches;

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route(cluster::OFFERS, post(poll))
        .route(cluster::BATCH, post(batch))
        .route(cluster::ROOM_LOG, post(room_log))
        .route(cluster::HAND_OVER, post(hand_over))
        .route(cluster::CHECK_SERVER, post(check_server))
        .route(cluster::TAKE_JOB, post(take_job))
        .route(cluster::JOB_LOG, post(job_log))
        .route(cluster::JOB_UPLOAD, post(job_upload))
        .route(cluster::BUILD, post(build))
        .route(cluster::ASSET, post(asset))
        .route(cluster::RENEW_JOB, post(renew_job))
        .route(cluster::FINISH_JOB, post(finish_job))
}

/// A protobuf body.
struct Wire<T>(T);

impl<S: Sync, T: Message + Default> FromRequest<S> for Wire<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = read_body(request.into_body(), MAX_CLUSTER_BODY_BYTES).await?;
        Ok(Self(T::decode(bytes).map_err(|error| Invalid::whole(error.to_string()))?))
    }
}

async fn poll(State(service): Shared, Wire(poll): Wire<wire::OfferPoll>) -> Result<Vec<u8>> {
    validate_id("server_id", &poll.server_id)?;
    let (core, server_id) = (&service.core, poll.server_id.clone());
    if !core.run(Lane::Servers, move |core, now| mail::take_answers(core, now, &poll)).await? {
        return Ok(wire::Offers::default().encode_to_vec());
    }
    let mut news = core.store.subscribe();
    news.follow(&mail::topic(&server_id));
    let mail = core.wait((Lane::Servers, LONG_POLL), news, move |core, _| {
        mail::waiting(&core.store.read(), &server_id)
    });
    Ok(mail.await?.unwrap_or_default().encode_to_vec())
}

async fn batch(State(service): Shared, Wire(batch): Wire<wire::Batch>) -> Result<Vec<u8>> {
    validate_id("server_id", &batch.server_id)?;
    validate_programs(&batch.programs)?;
    if !batch.region.is_empty() {
        validate_id("region", &batch.region)?;
    }
    let reply = service.core.run(Lane::Heartbeats, |core, now| batches::take(core, now, batch));
    Ok(reply.await?.encode_to_vec())
}

async fn room_log(State(service): Shared, Wire(query): Wire<wire::LogQuery>) -> Result<Vec<u8>> {
    service.core.run(Lane::Servers, move |core, _| moves::log(core, &query)).await
}

/// Answers once every room has moved or is to stay.
async fn hand_over(
    State(service): Shared,
    Wire(handover): Wire<wire::Handover>,
) -> Result<Vec<u8>> {
    let (deadline, mut news) = (clock::now() + HANDOVER_TIMEOUT, service.core.store.subscribe());
    handover.rooms.iter().for_each(|room| news.follow(&matches::topic(&room.match_id)));
    let routes =
        service.core.wait((Lane::Servers, 2 * HANDOVER_TIMEOUT), news, move |core, now| {
            moves::hand_over(core, now, &handover, deadline)
        });
    Ok(wire::HandoverReply { routes: routes.await?.unwrap_or_default() }.encode_to_vec())
}

fn validate_programs(programs: &[Vec<u8>]) -> Result<()> {
    let is_valid = programs.len() <= MAX_PROGRAMS && programs.iter().all(|it| it.len() == 32);
    let why = || Invalid::at("programs", format!("must be at most {MAX_PROGRAMS} SHA-256s"));
    Ok(is_valid.then_some(()).ok_or_else(why)?)
}

async fn check_server(
    State(service): Shared,
    Wire(heartbeat): Wire<wire::CheckServerHeartbeat>,
) -> Result<()> {
    validate_id("server_id", &heartbeat.server_id)?;
    validate_programs(&heartbeat.programs)?;
    service
        .core
        .run(Lane::Heartbeats, |core, now| fleet::announce_check_server(core, now, heartbeat))
        .await
}

async fn take_job(State(service): Shared, Wire(poll): Wire<wire::JobPoll>) -> Result<Vec<u8>> {
    validate_programs(&poll.programs)?;
    Ok(service.job_polls.ask(poll, HTTP_TIMEOUT).await?.unwrap_or_default().encode_to_vec())
}

async fn job_log(State(service): Shared, Wire(lease): Wire<wire::Lease>) -> Result<Vec<u8>> {
    service.core.run(Lane::Servers, move |core, now| leases::log(core, now, &lease)).await
}

async fn job_upload(
    State(service): Shared,
    Wire(query): Wire<wire::UploadQuery>,
) -> Result<Vec<u8>> {
    let upload =
        service.core.run(Lane::Servers, move |core, _| leases::upload(&core.store.read(), &query));
    Ok(upload.await?.encode_to_vec())
}

async fn build(State(service): Shared, Wire(query): Wire<wire::BuildQuery>) -> Result<Response> {
    let build = service.core.run(Lane::Results, move |core, _| {
        Ok(core.store.builds.download(&hex::encode(query.sha256))?)
    });
    let build = build.await?.ok_or_else(|| Error::NotFound("there is no such build".into()))?;
    Ok(send_file(build))
}

/// One that is damaged counts as missing, so that the referee says so and does not keep trying.
async fn asset(State(service): Shared, Wire(query): Wire<wire::BuildQuery>) -> Result<Response> {
    let id =
        query.sha256.try_into().map_err(|_| Error::NotFound("there is no such asset".into()))?;
    let file = service
        .core
        .run(Lane::Results, move |core, now| crate::assets::get(core, now, AssetId(id)));
    Ok(send_file(file.await?))
}

async fn renew_job(State(service): Shared, Wire(lease): Wire<wire::Lease>) -> Result<()> {
    service.core.run(Lane::Heartbeats, move |core, now| leases::renew(core, now, &lease)).await
}

async fn finish_job(State(service): Shared, Wire(report): Wire<wire::JobReport>) -> Result<()> {
    service
        .core
        .run(Lane::Results, move |core, now| verdicts::take_report(core, now, &report))
        .await
}
