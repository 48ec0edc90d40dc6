//! The center's part, which is only played here: it passes messages between the real room, referee
//! and judge.

use anyhow::{Context, Result};
use tickwarden_api::{MatchState, RouteView};
use tickwarden_battle_server::Dropped;
use tickwarden_judge::{FailoverVote, decide, live, report, settle};
use tickwarden_link::Time;
use tickwarden_proto::limits::SERVER_LAPSED;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{Epoch, Seat, SeatSet, SigningKey, wire};
use tickwarden_sim_core::Fault;

use crate::fleet::Fleet;
use crate::network::Network;
use crate::{Finished, Played, ROOM, Scenario, Trace};

pub(crate) struct Center<'a> {
    scenario: &'a Scenario,
    pub(crate) fleet: Fleet,
    /// When it last heard the room's server, or could not have.
    heard_at: Time,
    vote: FailoverVote,
    forfeited: SeatSet,
    file: Vec<u8>,
    answered: u32,
    jobs: u32,
    snapshot: Option<wire::Snapshot>,
    uploads: Vec<wire::Upload>,
    dropped: Dropped,
    pub(crate) has_closing: bool,
}

impl<'a> Center<'a> {
    pub(crate) fn new(scenario: &'a Scenario, network: &mut Network) -> Result<Self> {
        let (answered, jobs, snapshot, uploads, dropped, has_closing) = Default::default();
        let (heard_at, vote, forfeited) = Default::default();
        let (fleet, file) = (Fleet::new(scenario, network)?, replay::opening(&scenario.header()));
        Ok(Self {
            scenario,
            fleet,
            heard_at,
            vote,
            forfeited,
            file,
            answered,
            jobs,
            snapshot,
            uploads,
            dropped,
            has_closing,
        })
    }

    fn is_down(&self, now: Time) -> bool {
        self.scenario.center_down.contains(&now.0)
    }

    /// Does all that is due on the servers' side but for the batches.
    pub(crate) fn advance(&mut self, now: Time, network: &mut Network) -> Result<()> {
        self.fleet.advance(now, network);
        let (epoch, may_leave) = (self.fleet.epoch(), self.fleet.is_draining && !self.is_down(now));
        let shard = self.fleet.connected_server(now, epoch).filter(|_| may_leave);
        let leaver =
            shard.and_then(|shard| shard.begin_handover(now, 1, network.as_server(epoch)).pop());
        let Some(leaver) = leaver else { return Ok(()) };
        while self.take_batch(now, network)? {}
        let route = self.move_room(now, Some(leaver.present_seats), network)?;
        let shard = self.fleet.connected_server(now, epoch).context("the old server is gone")?;
        shard.take_route(now, ROOM, Epoch(epoch as u32), Some(route), network.as_server(epoch));
        Ok(())
    }

    fn move_room(
        &mut self,
        now: Time,
        present_seats: Option<u32>,
        network: &mut Network,
    ) -> Result<wire::Route> {
        (self.heard_at, self.answered) = (now, 0);
        self.fleet.resume(now, &Replay::read(&self.file)?, present_seats, network)
    }

    pub(crate) fn ask_route(
        &mut self,
        now: Time,
        seat: Seat,
        network: &mut Network,
    ) -> Option<RouteView> {
        if self.is_down(now) {
            return None;
        }
        let (silence, ms) = (now - self.heard_at, now.0.as_millis() as u64);
        if silence >= SERVER_LAPSED / 2 && !self.has_closing {
            self.vote.ask(seat, ms);
            let roster = tickwarden_proto::Header::try_from(self.scenario.header()).ok()?.roster;
            if silence >= SERVER_LAPSED && self.vote.is_carried(&roster, self.forfeited, ms) {
                self.move_room(now, None, network).expect("a stored log can be resumed");
            }
        }
        let (state, epoch) = (
            if self.has_closing { MatchState::Checking } else { MatchState::Running },
            self.fleet.epoch(),
        );
        Some(RouteView { state, server: epoch.to_string(), epoch: epoch as u32 })
    }

    fn new_game(&self) -> impl Fn() -> Result<Played, Fault> + use<> {
        let can_save = self.scenario.can_save;
        move || Ok(Played::honest(can_save))
    }

    fn referee(&mut self, replay: &Replay, is_live: bool) -> Result<wire::Verdict> {
        let (until_frame, snapshot) =
            (replay.last_frame.0, self.snapshot.take().filter(|_| is_live));
        let job = wire::Job { until_frame, is_live, snapshot, ..Default::default() };
        self.jobs += 1;
        tickwarden_host::run(self.new_game(), replay, &job, || true).context("the referee stopped")
    }

    /// Returns whether the room has more to give.
    pub(crate) fn take_batch(&mut self, now: Time, network: &mut Network) -> Result<bool> {
        if self.is_down(now) {
            self.heard_at = now;
            return Ok(false);
        }
        let number = self.fleet.epoch();
        for old in 0..number {
            if let Some(shard) = self.fleet.connected_server(now, old) {
                shard.take_receipt(
                    now,
                    ROOM,
                    Epoch(old as u32),
                    wire::Receipt::Moved,
                    network.as_server(old),
                );
            }
        }
        let Some(shard) = self.fleet.connected_server(now, number) else { return Ok(false) };
        let mut collected = shard.take_report(usize::MAX);
        (self.heard_at, self.dropped) = (now, collected.dropped);
        let Some(report) = collected.reports.pop() else { return Ok(false) };
        (self.has_closing, self.forfeited) = (report.is_last, SeatSet(report.forfeited_seats));
        self.file.extend(report.chunk);
        self.uploads.extend(report.upload);
        shard.take_receipt(
            now,
            ROOM,
            Epoch(report.epoch),
            wire::Receipt::Stored,
            network.as_server(number),
        );
        if report.questions > self.answered && !self.has_closing {
            let replay = Replay::read(&self.file)?;
            let verdict = self.referee(&replay, true)?;
            let ruling = wire::Ruling {
                room_id: ROOM.0.into(),
                question: report.questions,
                ..live::rule(&replay, &verdict)
            };
            (self.answered, self.snapshot) = (report.questions, verdict.snapshot);
            self.fleet
                .connected_server(now, number)
                .into_iter()
                .for_each(|shard| shard.take_ruling(now, ruling.clone(), network));
        }
        Ok(collected.more)
    }

    pub(crate) fn finish(mut self, traces: Vec<Trace>) -> Result<Finished> {
        let (replay, mut explanations) = (Replay::read(&self.file)?, Vec::new());
        let result = match settle(&replay) {
            Some(result) => result,
            None => {
                let mut uploads = std::mem::take(&mut self.uploads);
                uploads.sort_by_key(|upload| upload.state.as_ref().map(|state| state.frame));
                let explained =
                    tickwarden_host::explain(self.new_game(), &replay, uploads, || true);
                explanations = explained.context("the referee stopped")?;
                decide(&replay, &self.referee(&replay, false)?)
            }
        };
        let key = SigningKey::from_seed(&[1; 32]);
        replay::seal(&mut self.file, &replay.header, 1, &serde_json::to_vec(&result)?, &key);
        Ok(Finished {
            report: report::seats(&replay, Some(&result), &explanations),
            file_bytes: self.file.len(),
            check_jobs: self.jobs,
            dropped: self.dropped,
            moves: self.fleet.moves,
            result,
            replay,
            traces,
        })
    }
}
