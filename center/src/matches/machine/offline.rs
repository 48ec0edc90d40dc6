//! An offline run has no room. It waits for its log, and then goes to the referee.

use tickwarden_service::Result;
use tickwarden_store::UnixMs;

use super::{Effect, Effects};
use crate::checks::Purpose;
use crate::matches::record::Match;
use crate::matches::stage::{Head, Play, Stage};

impl Match {
    pub(super) fn finish_vetting(&mut self, out: &mut Effects) {
        let is_offline = self.stage == Stage::Vetting && self.deadline.is_some();
        self.leave_vetting(out);
        if is_offline {
            self.stage = Stage::Offline(Play::default());
            out.extend([Effect::ListSeats, Effect::Note("issued")]);
        }
    }

    pub(super) fn take_upload(
        &mut self,
        head: Head,
        log_sha256: String,
        now: UnixMs,
        out: &mut Effects,
    ) -> Result<()> {
        let mut ended = self.close_room(now, out)?;
        (ended.play.head, ended.play.log_sha256) = (head, Some(log_sha256));
        self.stage = Stage::Checking(ended);
        out.push(Effect::Note("uploaded"));
        self.queue(Purpose::Final, out);
        Ok(())
    }
}
