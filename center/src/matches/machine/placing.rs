//! Offers to battle servers: of a new room, and of one that moves.

use std::time::Duration;

use tickwarden_api::MoveCause;
use tickwarden_proto::limits::OFFER_TIMEOUT;
use tickwarden_service::Result;
use tickwarden_store::UnixMs;

use super::{Effect, Effects, MoveTerms};
use crate::matches::record::Match;
use crate::matches::stage::{Head, Move, MoveOffer, Placing, Play, Rejection, Room, Stage};

/// For the new server to fetch the log.
const TIME_PER_CHUNK: Duration = Duration::from_millis(2);

impl Match {
    pub(super) fn leave_vetting(&mut self, out: &mut Effects) {
        if self.stage == Stage::Vetting {
            self.stage = Stage::Placing(Placing::default());
            out.push(Effect::DropJob);
        }
    }

    pub(super) fn reject(&mut self, why: Rejection, out: &mut Effects) {
        if !self.is_placed() {
            self.leave_vetting(out);
            self.withdraw_offer(false, out);
            self.stage = Stage::Rejected(why);
        }
    }

    pub(super) fn offer(&mut self, server_id: String, now: UnixMs, out: &mut Effects) {
        if let Stage::Placing(Placing { offer: offer @ None, .. }) = &mut self.stage {
            *offer = Some((server_id, now + OFFER_TIMEOUT));
            out.push(Effect::SendOffer);
        }
    }

    pub(super) fn offer_move(
        &mut self,
        terms: MoveTerms,
        now: UnixMs,
        out: &mut Effects,
    ) -> Result<()> {
        let MoveTerms { server_id, present_seats, extra_time, skips_epochs } = terms;
        // No room is offered as often as this counts, so it is past every epoch that was ever used.
        let by_age = (now.since(self.created_at).as_millis() / 100) as u32;
        self.room_mut()?;
        self.withdraw_offer(true, out);
        let room = self.room_mut()?;
        room.last_epoch = (room.last_epoch + 1).max(if skips_epochs { by_age } else { 0 });
        let (epoch, head) = (room.last_epoch, room.play.head);
        let until = now + OFFER_TIMEOUT + extra_time + TIME_PER_CHUNK * head.chunks;
        room.move_offer = Some(MoveOffer { server_id, epoch, head, until, present_seats });
        out.push(Effect::SendOffer);
        Ok(())
    }

    pub(super) fn call_move_off(&mut self, out: &mut Effects) -> Result<()> {
        let room = self.room_mut()?;
        room.declined_by.clear();
        out.extend(room.move_offer.take().map(|offer| Effect::RecallOffer(offer.server_id)));
        Ok(())
    }

    /// Any server that has an offer will not have the room, and is passed over next time.
    pub(super) fn withdraw_offer(&mut self, was_ignored: bool, out: &mut Effects) {
        let (server_id, declined_by) = match &mut self.stage {
            Stage::Placing(placing) => {
                placing.was_ignored |= was_ignored;
                (placing.offer.take().map(|(server_id, _)| server_id), &mut placing.declined_by)
            }
            Stage::Hosted(room) => {
                (room.move_offer.take().map(|offer| offer.server_id), &mut room.declined_by)
            }
            _ => return,
        };
        declined_by.extend(server_id.clone());
        out.extend(server_id.map(Effect::RecallOffer));
    }

    pub(super) fn take_acceptance(&mut self, address: String, out: &mut Effects) {
        match &mut self.stage {
            Stage::Placing(Placing { offer: Some((server_id, _)), .. }) => {
                out.push(Effect::RecallOffer(server_id.clone()));
                let play = Play { server_id: server_id.clone(), address, ..Play::default() };
                self.stage = Stage::Hosted(Room { play, ..Room::default() });
                out.extend([Effect::ListSeats, Effect::NoteWithServer("placed")]);
            }
            Stage::Hosted(room) => {
                let Some(offer) = room.move_offer.take() else { return };
                out.push(Effect::RecallOffer(offer.server_id.clone()));
                // Otherwise the old server is there after all, and the new one has a shorter log.
                if offer.head == room.play.head {
                    room.move_to(offer, address, out);
                }
            }
            _ => {}
        }
    }

    /// Gives the match to the room that had it before the store went back.
    pub(super) fn reclaim(
        &mut self,
        server_id: String,
        address: String,
        moves: Vec<Move>,
        out: &mut Effects,
    ) -> Result<()> {
        self.leave_vetting(out);
        self.withdraw_offer(false, out);
        if let Stage::Placing(_) = self.stage {
            self.stage = Stage::Hosted(Room::default());
            out.push(Effect::ListSeats);
        }
        let room = self.room_mut()?;
        let (old, epoch) = (std::mem::take(room), moves.last().map_or(0, |last| last.epoch));
        let (left, head) = (old.play.server_id.clone(), Head { epoch, ..old.play.head });
        room.play = Play { server_id, address, head, moves, ..old.play };
        room.last_epoch = old.last_epoch.max(epoch);
        out.extend([Effect::NoteWithServer("recalled"), Effect::DropJob]);
        if !left.is_empty() {
            out.extend([
                Effect::FenceLog(left.clone()),
                Effect::RecallMail(left.clone()),
                Effect::SendRoute(left),
            ]);
        }
        Ok(())
    }
}

impl Room {
    /// The new room has no vote against it, and counts its own questions.
    fn move_to(&mut self, offer: MoveOffer, address: String, out: &mut Effects) {
        let MoveOffer { server_id, epoch, head, present_seats, .. } = offer;
        let (cause, event) = match present_seats {
            Some(_) => (MoveCause::Drain, "handed_over"),
            None => (MoveCause::Failover, "failed_over"),
        };
        let mut play = std::mem::take(&mut self.play);
        let old = std::mem::replace(&mut play.server_id, server_id);
        (play.address, play.head) = (address, Head { epoch, ..head });
        play.moves.push(Move { epoch, frame: head.last_frame, cause });
        play.orders.serial = play.orders.serial.wrapping_add(1);
        *self = Self { play, last_epoch: self.last_epoch, ..Self::default() };
        out.extend([
            Effect::NoteWithServer(event),
            Effect::DropJob,
            Effect::FenceLog(old.clone()),
            Effect::RecallMail(old.clone()),
            // The old room may be alive and paused, with no chunk to have refused.
            Effect::SendRoute(old),
            Effect::SendOrders,
        ]);
    }
}
