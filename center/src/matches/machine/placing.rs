//! Offers to battle servers: of a new room, and of one that moves.

use std::time::Duration;

use tickwarden_api::MoveCause;
use tickwarden_proto::limits::OFFER_TIMEOUT;
use tickwarden_service::Result;
use tickwarden_store::UnixMs;

use super::{Effect, Effects};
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
        server_id: String,
        present_seats: Option<u32>,
        now: UnixMs,
        out: &mut Effects,
    ) -> Result<()> {
        self.room_mut()?;
        self.withdraw_offer(true, out);
        let room = self.room_mut()?;
        room.last_epoch += 1;
        let (epoch, head) = (room.last_epoch, room.play.head);
        let until = now + OFFER_TIMEOUT + TIME_PER_CHUNK * head.chunks;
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
