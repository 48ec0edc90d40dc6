//! The routes for battle and check servers.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequest, Request, State};
use axum::response::Response;
use axum::routing::post;
use tickwarden_api::{Invalid, cluster, validate_id};
use tickwarden_proto::limits::{LONG_POLL, MAX_CLUSTER_BODY_BYTES};
use tickwarden_proto::{Message, random_bytes, wire};

use super::{Shared, files, read_body};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::{jobs, placement, rooms, rulings};

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route(cluster::OFFERS, post(offers))
        .route(cluster::BATCH, post(batch))
        .route(cluster::TAKE_JOB, post(take_job))
        .route(cluster::JOB_LOG, post(job_log))
        .route(cluster::JOB_UPLOAD, post(job_upload))
        .route(cluster::BUILD, post(build))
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

async fn offers(State(service): Shared, Wire(poll): Wire<wire::OfferPoll>) -> Result<Vec<u8>> {
    validate_id("server_id", &poll.server_id)?;
    let server_id = poll.server_id.clone();
    let answered = service.run(move |s, _| {
        s.store.write(|store| {
            placement::take_answers(store, &poll)?;
            rulings::take_heard(store, &poll)
        })
    });
    answered.await?;
    let news = service.wait_for(LONG_POLL, move |s, _| {
        let store = s.store.read();
        let offers = placement::offers(&store, &server_id)?;
        let rulings = rulings::waiting(&store, &server_id)?;
        Ok((offers.len() + rulings.len() > 0).then_some(wire::Offers { offers, rulings }))
    });
    Ok(news.await?.unwrap_or_default().encode_to_vec())
}

async fn batch(State(service): Shared, Wire(batch): Wire<wire::Batch>) -> Result<Vec<u8>> {
    validate_id("server_id", &batch.server_id)?;
    let reply = service.run(|s, now| s.store.write(|store| rooms::take_batch(store, now, batch)));
    Ok(reply.await?.encode_to_vec())
}

async fn take_job(State(service): Shared, Wire(poll): Wire<wire::JobPoll>) -> Result<Vec<u8>> {
    let token = u64::from_le_bytes(random_bytes());
    let job = service.wait_for(LONG_POLL, move |s, now| {
        s.store.write(|store| jobs::take(store, now, &poll, token))
    });
    Ok(wire::Jobs { job: job.await? }.encode_to_vec())
}

async fn job_log(State(service): Shared, Wire(lease): Wire<wire::Lease>) -> Result<Vec<u8>> {
    service.run(move |s, _| jobs::log(&s.store, &lease)).await
}

async fn job_upload(
    State(service): Shared,
    Wire(query): Wire<wire::UploadQuery>,
) -> Result<Vec<u8>> {
    Ok(service.run(move |s, _| jobs::upload(&s.store.read(), &query)).await?.encode_to_vec())
}

async fn build(State(service): Shared, Wire(query): Wire<wire::BuildQuery>) -> Result<Response> {
    let path = service.store.builds.path(&hex::encode(query.sha256));
    if !tokio::fs::try_exists(&path).await.unwrap_or(false) {
        return Err(Error::NotFound("there is no such build".into()));
    }
    files::send(&path, files::BUILD).await
}

async fn renew_job(State(service): Shared, Wire(lease): Wire<wire::Lease>) -> Result<()> {
    service.run(move |s, now| s.store.write(|store| jobs::renew(store, now, &lease))).await
}

async fn finish_job(State(service): Shared, Wire(report): Wire<wire::JobReport>) -> Result<()> {
    let (lease, verdict) =
        report.lease.zip(report.verdict).ok_or(Invalid::whole("it needs a lease and a verdict"))?;
    service.run(move |s, now| jobs::finish(&s.store, now, &lease, &verdict)).await
}
