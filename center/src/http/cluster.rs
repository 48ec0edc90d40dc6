//! The routes for battle and check servers.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{FromRequest, Request, State};
use axum::response::Response;
use axum::routing::post;
use tickwarden_api::{Invalid, MemberView, cluster, validate_id};
use tickwarden_proto::limits::{HANDOVER_TIMEOUT, LONG_POLL, MAX_CLUSTER_BODY_BYTES, MAX_PROGRAMS};
use tickwarden_proto::{Message, random_bytes, wire};

use super::extract::read_body;
use super::{Shared, files};
use crate::error::{Error, Result};
use crate::record::UnixMs;
use crate::service::{Service, Share};
use crate::{jobs, moves, offers, rooms, status};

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
    let server_id = poll.server_id.clone();
    let answered = service.run(move |s, _| {
        s.store.write(|store| {
            store.take_heard::<wire::Ruling>(&poll.server_id, &poll.rulings_heard)?;
            store.take_heard::<wire::Orders>(&poll.server_id, &poll.orders_heard)?;
            offers::take_answers(store, &poll)
        })
    });
    answered.await?;
    let news = service.wait_for(LONG_POLL, move |s, _| {
        let store = s.store.read();
        let news = wire::Offers {
            offers: offers::waiting(&store, &server_id)?,
            rulings: store.mail_for(&server_id)?,
            orders: store.mail_for(&server_id)?,
        };
        Ok(Some(news).filter(|news| *news != wire::Offers::default()))
    });
    Ok(news.await?.unwrap_or_default().encode_to_vec())
}

async fn batch(State(service): Shared, Wire(batch): Wire<wire::Batch>) -> Result<Vec<u8>> {
    validate_id("server_id", &batch.server_id)?;
    if !batch.region.is_empty() {
        validate_id("region", &batch.region)?;
    }
    Ok(service
        .run(|s, now| rooms::take_batch(&s.store, s.vigil.clock(now), batch))
        .await?
        .encode_to_vec())
}

async fn room_log(State(service): Shared, Wire(query): Wire<wire::LogQuery>) -> Result<Vec<u8>> {
    service.run(move |s, _| moves::log(&s.store.read(), &query)).await
}

/// Answers once every room has moved or is to stay.
async fn hand_over(
    State(service): Shared,
    Wire(handover): Wire<wire::Handover>,
) -> Result<Vec<u8>> {
    let deadline = UnixMs::now() + HANDOVER_TIMEOUT;
    let routes = service.wait_for(2 * HANDOVER_TIMEOUT, move |s, now| {
        let (clock, server_id) = (s.vigil.clock(now), &handover.server_id);
        let step = |room| {
            s.store.write(|store| moves::hand_over(store, clock, server_id, room, now >= deadline))
        };
        let routes: Vec<_> = handover.rooms.iter().map(step).collect::<Result<_>>()?;
        Ok(routes.into_iter().collect())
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
    let view = MemberView {
        id: heartbeat.server_id,
        version: heartbeat.version,
        workers: Some(heartbeat.workers),
        programs: heartbeat.programs.iter().map(hex::encode).collect(),
    };
    service
        .run(move |s, now| s.store.write(|store| status::announce(store, now, view.clone())))
        .await
}

async fn take_job(State(service): Shared, Wire(poll): Wire<wire::JobPoll>) -> Result<Vec<u8>> {
    validate_programs(&poll.programs)?;
    let token = u64::from_le_bytes(random_bytes());
    let began = Instant::now();
    let job = service.wait_for(LONG_POLL, move |s, now| {
        let job = s.store.write(|store| jobs::take(store, now, &poll, token))?;
        // Not at once, or a server that lacks the program would poll without rest.
        let is_cut_short = job.is_none()
            && began.elapsed() > LONG_POLL / 10
            && jobs::may_be_stale(&s.store.read(), &poll)?;
        Ok((job.is_some() || is_cut_short).then_some(job))
    });
    Ok(wire::Jobs { job: job.await?.flatten() }.encode_to_vec())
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
    let build = service.run_in(Share::Files, move |s, _| {
        Ok(s.store.builds.download(&hex::encode(query.sha256))?)
    });
    let build = build.await?.ok_or_else(|| Error::NotFound("there is no such build".into()))?;
    Ok(files::send(build))
}

async fn renew_job(State(service): Shared, Wire(lease): Wire<wire::Lease>) -> Result<()> {
    service.run(move |s, now| s.store.write(|store| jobs::renew(store, now, &lease))).await
}

async fn finish_job(State(service): Shared, Wire(report): Wire<wire::JobReport>) -> Result<()> {
    let lease = report.lease.ok_or(Invalid::whole("it needs a lease"))?;
    let done = service.run_in(Share::Files, move |s, now| match &report.verdict {
        Some(verdict) => jobs::finish(&s.store, now, &lease, verdict),
        None => s.store.write(|store| jobs::give_back(store, &lease)),
    });
    done.await
}
