//! The routes for battle and check servers.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequest, Request, State};
use axum::routing::post;
use tickwarden_api::{Invalid, cluster, validate_id};
use tickwarden_proto::limits::{LONG_POLL, MAX_CLUSTER_BODY_BYTES};
use tickwarden_proto::{Message, random_bytes, wire};

use super::read_body;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::{jobs, placement, rooms};

type Shared = State<Arc<Service>>;

pub(super) fn routes() -> Router<Arc<Service>> {
    Router::new()
        .route(cluster::OFFERS, post(offers))
        .route(cluster::BATCH, post(batch))
        .route(cluster::TAKE_JOB, post(take_job))
        .route(cluster::JOB_LOG, post(job_log))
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
    service.run(move |s, _| s.store.write(|store| placement::take_answers(store, &poll))).await?;
    let offers = service.wait_for(LONG_POLL, move |s, _| {
        Ok(Some(placement::offers(&s.store.read(), &server_id)?)
            .filter(|offers| !offers.is_empty()))
    });
    Ok(wire::Offers { offers: offers.await?.unwrap_or_default() }.encode_to_vec())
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
    service.run(move |s, _| jobs::log(&s.store.read(), &lease)).await
}

async fn renew_job(State(service): Shared, Wire(lease): Wire<wire::Lease>) -> Result<()> {
    service.run(move |s, now| s.store.write(|store| jobs::renew(store, now, &lease))).await
}

async fn finish_job(State(service): Shared, Wire(report): Wire<wire::JobReport>) -> Result<()> {
    let (lease, verdict) =
        report.lease.zip(report.verdict).ok_or(Invalid::whole("it needs a lease and a verdict"))?;
    service.run(move |s, _| jobs::finish(&s.store, &lease, &verdict)).await
}
