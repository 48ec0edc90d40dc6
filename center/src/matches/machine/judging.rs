//! From a closed room to its results, and what becomes of those.

use tickwarden_judge::{MatchResult, Outcome, SyncState};
use tickwarden_proto::limits::MAX_REVISIONS;
use tickwarden_service::{Error, Result};
use tickwarden_store::{StoreError, UnixMs};

use super::{Effect, Effects};
use crate::checks::Purpose;
use crate::matches::record::Match;
use crate::matches::stage::{Ended, Judged, Recheck, Revision, Stage};

impl Match {
    pub(super) fn send_to_referee(&mut self, out: &mut Effects) {
        if let Stage::Counting(ended) = &mut self.stage {
            self.stage = Stage::Checking(std::mem::take(ended));
            out.push(Effect::DropCounting);
            self.queue(Purpose::Final, out);
        }
    }

    pub(super) fn seal(
        &mut self,
        revision: Revision,
        is_explained: bool,
        out: &mut Effects,
    ) -> Result<()> {
        let mut judged = match &self.stage {
            Stage::Counting(ended) | Stage::Checking(ended) => {
                out.extend(first_result_notes(&revision)?.chain([Effect::RemoveLog]));
                Judged { ended: ended.clone(), revisions: Vec::new(), recheck: None }
            }
            Stage::Finished(judged) => Judged { recheck: None, ..judged.clone() },
            _ => return Err(Error::Conflict(format!("match {} has no result due", self.id))),
        };
        let was_counted = matches!(self.stage, Stage::Counting(_));
        out.push(if was_counted { Effect::DropCounting } else { Effect::DropJob });
        if is_explained {
            judged.ended.play.upload_frames.clear();
            out.push(Effect::DropUploads);
        }
        judged.revisions.push(revision);
        self.stage = Stage::Finished(judged);
        out.extend([Effect::DiscardDrafts, Effect::SendWebhook, Effect::TellLobby]);
        Ok(())
    }

    /// Refuses a match that has no replay to give or to judge again.
    pub(crate) fn require_replay(&self) -> Result<()> {
        let id = &self.id;
        match self.stage {
            Stage::Finished(_) => self.require_frames(),
            Stage::Cancelled { .. } => {
                Err(Error::NotFound(format!("match {id} was cancelled, and has no result")))
            }
            _ => Err(Error::Conflict(format!("match {id} is not finished yet"))),
        }
    }

    pub(crate) fn require_frames(&self) -> Result<()> {
        let has_expired = self.ended().is_some_and(|ended| ended.has_expired_frames);
        if has_expired { Err(Error::Gone(self.id.clone())) } else { Ok(()) }
    }

    pub(super) fn queue_recheck(&mut self, now: UnixMs, out: &mut Effects) -> Result<()> {
        self.require_replay()?;
        let refuse = |why: &str| Err(Error::Conflict(format!("match {} {why}", self.id)));
        match &mut self.stage {
            _ if !self.has_build => refuse("is of a game with no build to run"),
            Stage::Finished(Judged { recheck: Some(Recheck::Queued { .. }), .. }) => Ok(()),
            Stage::Finished(judged) if judged.revisions.len() < MAX_REVISIONS => {
                judged.recheck = Some(Recheck::Queued { since: now });
                self.queue(Purpose::Recheck, out);
                Ok(())
            }
            _ => refuse(&format!("has all {MAX_REVISIONS} revisions")),
        }
    }

    pub(super) fn fail_recheck(&mut self, error: String, now: UnixMs, out: &mut Effects) {
        if let Stage::Finished(judged) = &mut self.stage {
            judged.recheck = Some(Recheck::Failed { at: now, error });
            out.extend([Effect::DropJob, Effect::Note("recheck_failed")]);
        }
    }

    pub(super) fn expire_frames(&mut self, out: &mut Effects) {
        if let Stage::Finished(Judged { ended, .. }) | Stage::Cancelled { ended, .. } =
            &mut self.stage
        {
            (ended.has_expired_frames, ended.play.upload_frames) = (true, Vec::new());
            out.extend([Effect::RemoveLog, Effect::DropUploads, Effect::DiscardReplays]);
        }
    }

    pub(super) fn take_sealed(
        &mut self,
        revisions: Vec<Revision>,
        now: UnixMs,
        out: &mut Effects,
    ) -> Result<()> {
        let ended = match self.ended() {
            Some(ended) => ended.clone(),
            None if self.room().is_some() => self.close_room(now, out)?,
            None => Ended { at: now, ..Ended::default() },
        };
        self.stage = Stage::Finished(Judged { ended, revisions, recheck: None });
        out.extend([Effect::DropJob, Effect::DropCounting, Effect::TellLobby]);
        Ok(())
    }

    pub(super) fn restore(&mut self, out: &mut Effects) {
        out.extend(match &self.stage {
            Stage::Hosted(room) if room.questions.has_job => Some(Effect::QueueJob(Purpose::Live)),
            Stage::Counting(_) => Some(Effect::QueueCounting),
            Stage::Checking(_) => Some(Effect::QueueJob(Purpose::Final)),
            Stage::Finished(Judged { recheck: Some(Recheck::Queued { .. }), .. }) => {
                Some(Effect::QueueJob(Purpose::Recheck))
            }
            _ => None,
        });
        out.push(Effect::TellLobby);
    }
}

fn first_result_notes(revision: &Revision) -> Result<impl Iterator<Item = Effect> + use<>> {
    let result: MatchResult =
        serde_json::from_str(&revision.proof.result_json).map_err(StoreError::damaged)?;
    let notes = [
        ("finished", true),
        ("inconclusive", result.outcome == Outcome::Inconclusive),
        ("diverged", result.seats.iter().any(|seat| seat.sync == SyncState::Diverged)),
    ];
    Ok(notes.into_iter().filter(|&(_, is_so)| is_so).map(|(event, _)| Effect::Note(event)))
}
