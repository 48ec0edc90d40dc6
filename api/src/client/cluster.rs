//! The calls of battle and check servers.

use tickwarden_proto::limits::{
    HANDOVER_TIMEOUT, LONG_POLL, MAX_BUILD_BYTES, MAX_CLUSTER_BODY_BYTES, MAX_REPLAY_BYTES,
    QUICK_CALL,
};
use tickwarden_proto::{Message, wire};
use ureq::http::Method;

use super::{CenterClient, ClientError, decode};
use crate::cluster;

impl CenterClient {
    /// Answers earlier offers, and waits a short while for new ones.
    pub fn poll_offers(&self, poll: &wire::OfferPoll) -> Result<wire::Offers, ClientError> {
        self.within(LONG_POLL + QUICK_CALL).exchange(cluster::OFFERS, poll)
    }

    /// Delivers a battle server's heartbeat and chunks.
    pub fn send_batch(&self, batch: &wire::Batch) -> Result<wire::BatchReply, ClientError> {
        self.within(QUICK_CALL).exchange(cluster::BATCH, batch)
    }

    /// The replay so far of a room that is on offer.
    pub fn room_log(&self, query: &wire::LogQuery) -> Result<Vec<u8>, ClientError> {
        self.call(Method::POST, cluster::ROOM_LOG, &query.encode_to_vec(), MAX_REPLAY_BYTES)
    }

    /// Has the center find other servers for these rooms.
    pub fn hand_over(&self, rooms: &wire::Handover) -> Result<wire::HandoverReply, ClientError> {
        self.within(HANDOVER_TIMEOUT + QUICK_CALL).exchange(cluster::HAND_OVER, rooms)
    }

    /// Delivers a check server's heartbeat.
    pub fn announce_check_server(
        &self,
        heartbeat: &wire::CheckServerHeartbeat,
    ) -> Result<(), ClientError> {
        self.within(QUICK_CALL).exchange(cluster::CHECK_SERVER, heartbeat)
    }

    /// Waits a short while for a check job.
    pub fn take_job(&self, poll: &wire::JobPoll) -> Result<Option<wire::Job>, ClientError> {
        self.within(LONG_POLL + QUICK_CALL)
            .exchange(cluster::TAKE_JOB, poll)
            .map(|jobs: wire::Jobs| jobs.job)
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
        self.within(QUICK_CALL).exchange(cluster::RENEW_JOB, lease)
    }

    /// Delivers a verdict, or gives the job back.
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
}
