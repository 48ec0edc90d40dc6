//! The center's part, which is only played here: it passes messages between the real room, referee
//! and judge.

use anyhow::{Context, Result};
use tickwarden_battle_server::Dropped;
use tickwarden_battle_server::logic::Shard;
use tickwarden_judge::{decide, live, report, settle};
use tickwarden_link::Time;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{SigningKey, wire};
use tickwarden_sim_core::Fault;

use super::network::Network;
use super::{Finished, Played, ROOM, Scenario, Trace};

pub(super) struct Center<'a> {
    scenario: &'a Scenario,
    file: Vec<u8>,
    answered: u32,
    jobs: u32,
    resume: Option<wire::Snapshot>,
    uploads: Vec<wire::Upload>,
    dropped: Dropped,
    pub(super) has_closing: bool,
}

impl<'a> Center<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        let (answered, jobs, resume, uploads, dropped, has_closing) = Default::default();
        let file = replay::opening(&scenario.header());
        Self { scenario, file, answered, jobs, resume, uploads, dropped, has_closing }
    }

    fn new_game(&self) -> impl Fn() -> Result<Played, Fault> + use<> {
        let can_save = self.scenario.can_save;
        move || Ok(Played::honest(can_save))
    }

    fn referee(&mut self, replay: &Replay, is_live: bool) -> Result<wire::Verdict> {
        let (until_frame, resume) = (replay.last_frame.0, self.resume.take().filter(|_| is_live));
        let job = wire::Job { until_frame, is_live, resume, ..Default::default() };
        self.jobs += 1;
        tickwarden_check_server::run(self.new_game(), replay, &job, || true)
            .context("the referee stopped")
    }

    pub(super) fn take_batch(
        &mut self,
        now: Time,
        shard: &mut Shard,
        network: &mut Network,
    ) -> Result<()> {
        if self.scenario.center_down.contains(&now.0) {
            return Ok(());
        }
        let mut news = shard.take_news(usize::MAX);
        self.dropped = news.dropped;
        let Some(report) = news.reports.pop() else { return Ok(()) };
        self.has_closing = replay::read_chunk_record(&report.chunk)?.closing.is_some();
        self.file.extend(report.chunk);
        self.uploads.extend(report.upload);
        shard.take_receipt(now, ROOM, wire::Receipt::Stored, network);
        if report.questions > self.answered && !self.has_closing {
            let replay = Replay::read(&self.file)?;
            let verdict = self.referee(&replay, true)?;
            let ruling = live::rule(&replay, &verdict);
            (self.answered, self.resume) = (report.questions, verdict.snapshot);
            shard.take_ruling(
                now,
                wire::Ruling { room_id: ROOM.0.into(), question: self.answered, ..ruling },
                network,
            );
        }
        Ok(())
    }

    pub(super) fn finish(mut self, traces: Vec<Trace>) -> Result<Finished> {
        let (replay, mut explanations) = (Replay::read(&self.file)?, Vec::new());
        let result = match settle(&replay) {
            Some(result) => result,
            None => {
                let mut uploads = std::mem::take(&mut self.uploads);
                uploads.sort_by_key(|upload| upload.state.as_ref().map(|state| state.frame));
                let explained =
                    tickwarden_check_server::explain(self.new_game(), &replay, uploads, || true);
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
            result,
            replay,
            traces,
        })
    }
}
