use std::mem;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tickwarden_api::CenterClient;
use tickwarden_host::Installed;
use tickwarden_link::Time;
use tickwarden_proto::wire;

use crate::monitor::Monitor;
use crate::net::ShardHandle;
use crate::spool::{DiskSpool, Spool};
use crate::uplink::{Input, Output, Uplink};

pub(crate) struct UplinkDriver {
    pub(crate) center: CenterClient,
    pub(crate) shards: Vec<ShardHandle>,
    pub(crate) spool: Option<DiskSpool>,
    pub(crate) monitor: Monitor,
    pub(crate) installed: Installed,
    /// A message begins a drain, and closing the channel stops the server.
    pub(crate) drain_requests: Option<Receiver<()>>,
}

impl UplinkDriver {
    /// Returns once the server has drained or stopped.
    pub(crate) fn run(mut self, heartbeat: wire::Batch) {
        let origin = Instant::now();
        let now = || Time(origin.elapsed());
        let spool = self.spool.as_ref().map(Spool::status);
        let (mut uplink, mut out) =
            (Uplink::new(now(), heartbeat, self.shards.len(), spool), Vec::new());
        while !uplink.has_stopped() {
            let due = uplink.next_deadline().expect("every output has had its answer");
            if let Some(request) = self.wait(due - now()) {
                uplink.handle(now(), request, &mut out);
            }
            if self.shards.iter().any(ShardHandle::has_died) {
                uplink.handle(now(), Input::ShardDied, &mut out);
            }
            uplink.advance(now(), &mut out);
            while !out.is_empty() {
                for output in mem::take(&mut out) {
                    if let Some(answer) = self.carry_out(output) {
                        uplink.handle(now(), answer, &mut out);
                    }
                }
            }
        }
    }

    /// Returns early with a request to drain or stop.
    fn wait(&mut self, at_most: Duration) -> Option<Input> {
        let Some(requests) = &self.drain_requests else {
            std::thread::sleep(at_most);
            return None;
        };
        match requests.recv_timeout(at_most) {
            Ok(()) => Some(Input::Drain),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                self.drain_requests = None;
                Some(Input::Stop)
            }
        }
    }

    fn carry_out(&mut self, output: Output) -> Option<Input> {
        match output {
            Output::Tell(shard, command) => {
                self.shards[shard].tell(command);
                None
            }
            Output::Ask(shard, query) => Some(Input::Shard(self.shards[shard].ask(query).wait())),
            Output::Spool(request) => Some(Input::Spool(self.spool.as_mut()?.answer(request))),
            Output::SendBatch(mut batch) => {
                if let programs @ [_, ..] = &self.installed.list()[..] {
                    Arc::make_mut(&mut batch).programs = programs.into();
                }
                Some(Input::BatchReply(self.center.send_batch(&batch).map_err(Into::into)))
            }
            Output::HandOver(rooms) => {
                Some(Input::HandoverReply(self.center.hand_over(&rooms).map_err(Into::into)))
            }
            Output::Metrics(metrics) => {
                self.monitor.show(*metrics);
                None
            }
        }
    }
}
