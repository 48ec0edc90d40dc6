//! The calls of battle and check servers.

use tickwarden_proto::limits::{
    HANDOVER_TIMEOUT, LONG_POLL, MAX_ASSET_BYTES, MAX_BUILD_BYTES, MAX_CLUSTER_BODY_BYTES,
    MAX_REPLAY_BYTES, QUICK_CALL,
};
use tickwarden_proto::{AssetId, Message, wire};
use ureq::http::Method;

use super::{CenterClient, ClientError, decode};
use crate::cluster;

impl CenterClient {
    /// Answers earlier offers, and waits a short while for new ones.
    pub fn poll_offers(&self, poll: &wire::OfferPoll) -> Result<wire::Offers, ClientError> {
        self.with_timeout(LONG_POLL + QUICK_CALL).exchange(cluster::OFFERS, poll)
    }

    /// Delivers a battle server's heartbeat and chunks.
    pub fn send_batch(&self, batch: &wire::Batch) -> Result<wire::BatchReply, ClientError> {
        self.with_timeout(QUICK_CALL).exchange(cluster::BATCH, batch)
    }

    /// The replay so far of a room that is on offer.
    pub fn room_log(&self, query: &wire::LogQuery) -> Result<Vec<u8>, ClientError> {
        let query = query.encode_to_vec();
        self.with_growing_timeout(|it| {
            it.call(Method::POST, cluster::ROOM_LOG, &query, MAX_REPLAY_BYTES)
        })
    }

    /// Has the center find other servers for these rooms.
    pub fn hand_over(&self, rooms: &wire::Handover) -> Result<wire::HandoverReply, ClientError> {
        self.with_timeout(HANDOVER_TIMEOUT + QUICK_CALL).exchange(cluster::HAND_OVER, rooms)
    }

    /// Delivers a check server's heartbeat.
    pub fn announce_check_server(
        &self,
        heartbeat: &wire::CheckServerHeartbeat,
    ) -> Result<(), ClientError> {
        self.with_timeout(QUICK_CALL).exchange(cluster::CHECK_SERVER, heartbeat)
    }

    /// Waits a short while for a check job, or for a batch of setups to try.
    pub fn take_jobs(&self, poll: &wire::JobPoll) -> Result<wire::Jobs, ClientError> {
        self.with_timeout(LONG_POLL + QUICK_CALL).exchange(cluster::TAKE_JOB, poll)
    }

    /// The replay so far of a leased job's match.
    pub fn job_log(&self, lease: &wire::Lease) -> Result<Vec<u8>, ClientError> {
        let lease = lease.encode_to_vec();
        self.with_growing_timeout(|it| {
            it.call(Method::POST, cluster::JOB_LOG, &lease, MAX_REPLAY_BYTES)
        })
    }

    /// One of the states that a leased job is to explain.
    pub fn job_upload(&self, query: &wire::UploadQuery) -> Result<wire::Upload, ClientError> {
        self.exchange(cluster::JOB_UPLOAD, query)
    }

    /// The build with this SHA-256.
    pub fn build(&self, sha256: [u8; 32]) -> Result<Vec<u8>, ClientError> {
        let query = wire::BuildQuery { sha256: sha256.into() }.encode_to_vec();
        self.with_growing_timeout(|it| {
            it.call(Method::POST, cluster::BUILD, &query, MAX_BUILD_BYTES)
        })
    }

    /// An asset, which the center has checked against its name.
    pub fn asset(&self, id: AssetId) -> Result<Vec<u8>, ClientError> {
        let query = wire::BuildQuery { sha256: id.0.into() }.encode_to_vec();
        self.with_growing_timeout(|it| {
            it.call(Method::POST, cluster::ASSET, &query, MAX_ASSET_BYTES)
        })
    }

    /// Keeps a job from going to another check server.
    pub fn renew_job(&self, lease: &wire::Lease) -> Result<(), ClientError> {
        self.with_timeout(QUICK_CALL).exchange(cluster::RENEW_JOB, lease)
    }

    /// Delivers verdicts, and gives back the jobs that have none.
    pub fn finish_job(&self, report: &wire::JobReport) -> Result<(), ClientError> {
        self.with_growing_timeout(|it| it.exchange(cluster::FINISH_JOB, report))
    }

    fn exchange<R: Message + Default>(
        &self,
        path: &str,
        body: &impl Message,
    ) -> Result<R, ClientError> {
        decode(&self.call(Method::POST, path, &body.encode_to_vec(), MAX_CLUSTER_BODY_BYTES)?)
    }
}
