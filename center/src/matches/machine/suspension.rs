//! A match gives up its room, and keeps its log open. Resuming it is a move to a new room.

use tickwarden_proto::SeatSet;
use tickwarden_proto::limits::MAX_MOVES_TO_SUSPEND;
use tickwarden_service::{Error, Result};
use tickwarden_store::UnixMs;

use super::{Effect, Effects};
use crate::matches::record::Match;
use crate::matches::stage::{Room, Stage};

impl Match {
    pub(super) fn order_suspension(&mut self, out: &mut Effects) -> Result<()> {
        if matches!(self.stage, Stage::Suspended(_)) {
            return self.call_move_off(out);
        }
        let (id, is_for_lobby) = (self.id.clone(), self.is_for_lobby);
        let play = &mut self.room_mut()?.play;
        let why = match () {
            () if play.orders.is_suspended => return Ok(()),
            () if is_for_lobby => "is the lobby's, whose players could not leave it".into(),
            () if !play.has_started() => "has not started yet".into(),
            () if play.orders.is_ended => "is ending".into(),
            () if play.moves.len() >= MAX_MOVES_TO_SUSPEND => {
                format!("has moved or been resumed {MAX_MOVES_TO_SUSPEND} times; fork it to go on")
            }
            () => {
                play.orders.is_suspended = true;
                play.send_orders(out);
                return Ok(());
            }
        };
        Err(Error::Conflict(format!("match {id} {why}")))
    }

    /// Its room has delivered all that it ever will.
    pub(super) fn suspend(
        &mut self,
        missing: SeatSet,
        now: UnixMs,
        out: &mut Effects,
    ) -> Result<()> {
        let last_epoch = self.room_mut()?.last_epoch;
        let mut play = self.close_room(now, out)?.play;
        (play.orders.is_suspended, play.suspended) = (false, Some((now, play.head.last_frame)));
        // Their backend is told that they are not in the log, so they must not get there later.
        play.backend.waiting.clear();
        self.stage = Stage::Suspended(Room {
            play,
            last_epoch,
            missing_seats: missing.0,
            ..Room::default()
        });
        out.push(Effect::Note("suspended"));
        Ok(())
    }
}
