//! Offers to battle servers: of a new room, and of one that moves.

use std::time::Duration;

use tickwarden_api::MoveCause;
use tickwarden_proto::limits::{OFFER_TIMEOUT, ROOM_LINGER};
use tickwarden_service::Result;
use tickwarden_store::UnixMs;

use super::{Effect, Effects, MoveTerms};
use crate::matches::record::Match;
use crate::matches::stage::{Head, Move, MoveOffer, Placing, Play, Rejection, Room, Stage};

/// For the new server to fetch the log.
const TIME_PER_CHUNK: Duration = Duration::from_millis(2);
/// A fork's chunks are all full.
const TIME_PER_FORKED_CHUNK: Duration = Duration::from_millis(10);
/// A suspended match's old room has gone by then.
const OLD_ROOM_LINGERS: Duration = ROOM_LINGER.saturating_mul(4);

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
            out.extend(self.fork.map(|_| Effect::RemoveLog));
        }
    }

    pub(super) fn offer(&mut self, server_id: String, now: UnixMs, out: &mut Effects) {
        let fetching = TIME_PER_FORKED_CHUNK * self.fork.map_or(0, |fork| fork.head.chunks);
        if let Stage::Placing(Placing { offer: offer @ None, .. }) = &mut self.stage {
            *offer = Some((server_id, now + OFFER_TIMEOUT + fetching));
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
        self.next_room_mut()?;
        self.withdraw_offer(true, out);
        let room = self.next_room_mut()?;
        room.last_epoch = (room.last_epoch + 1).max(if skips_epochs { by_age } else { 0 });
        let (epoch, head) = (room.last_epoch, room.play.head);
        let until = now + OFFER_TIMEOUT + extra_time + TIME_PER_CHUNK * head.chunks;
        room.move_offer = Some(MoveOffer { server_id, epoch, head, until, present_seats });
        out.push(Effect::SendOffer);
        Ok(())
    }

    pub(super) fn call_move_off(&mut self, out: &mut Effects) -> Result<()> {
        let room = self.next_room_mut()?;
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
            Stage::Hosted(room) | Stage::Suspended(room) => {
                (room.move_offer.take().map(|offer| offer.server_id), &mut room.declined_by)
            }
            _ => return,
        };
        declined_by.extend(server_id.clone());
        out.extend(server_id.map(Effect::RecallOffer));
    }

    pub(super) fn take_acceptance(&mut self, address: String, now: UnixMs, out: &mut Effects) {
        match &mut self.stage {
            Stage::Placing(Placing { offer: Some((server_id, _)), .. }) => {
                out.push(Effect::RecallOffer(server_id.clone()));
                let play =
                    Play { server_id: server_id.clone(), address, ..Play::before_start(self.fork) };
                let last_epoch = play.head.epoch;
                self.stage = Stage::Hosted(Room { play, last_epoch, ..Room::default() });
                out.extend([Effect::ListSeats, Effect::NoteWithServer("placed")]);
                // A room that was given a log lets nobody in until its orders come.
                if self.fork.is_some() {
                    self.send_orders(out);
                }
            }
            Stage::Hosted(room) => {
                let Some(offer) = room.move_offer.take() else { return };
                out.push(Effect::RecallOffer(offer.server_id.clone()));
                // Otherwise the old server is there after all, and the new one has a shorter log.
                if offer.head == room.play.head {
                    let cause =
                        offer.present_seats.map_or(MoveCause::Failover, |_| MoveCause::Drain);
                    room.move_to(offer, (address, cause), true, out);
                }
            }
            Stage::Suspended(room) => {
                let Some(offer) = room.move_offer.take() else { return };
                out.push(Effect::RecallOffer(offer.server_id.clone()));
                let is_recent =
                    room.play.suspended.is_some_and(|(at, _)| now < at + OLD_ROOM_LINGERS);
                room.move_to(offer, (address, MoveCause::Resume), is_recent, out);
                self.stage = Stage::Hosted(std::mem::take(room));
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
        match &mut self.stage {
            Stage::Placing(_) => {
                // A fork's first frames may have been lost too.
                let play = Play { head: Head::default(), ..Play::before_start(self.fork) };
                self.stage = Stage::Hosted(Room { play, ..Room::default() });
                out.push(Effect::ListSeats);
            }
            Stage::Suspended(room) => self.stage = Stage::Hosted(std::mem::take(room)),
            _ => {}
        }
        let first_epoch = self.fork.unwrap_or_default().head.epoch;
        let room = self.room_mut()?;
        let (old, epoch) =
            (std::mem::take(room), moves.last().map_or(first_epoch, |last| last.epoch));
        let (left, head) = (old.play.server_id.clone(), Head { epoch, ..old.play.head });
        room.play = Play { server_id, address, head, moves, ..old.play };
        // It may have been suspended and resumed since. The room says if it has been told so itself.
        room.play.orders.is_suspended = false;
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
    fn move_to(
        &mut self,
        MoveOffer { server_id, epoch, head, .. }: MoveOffer,
        (address, cause): (String, MoveCause),
        may_have_old_room: bool,
        out: &mut Effects,
    ) {
        let event = match cause {
            MoveCause::Drain => "handed_over",
            MoveCause::Failover => "failed_over",
            MoveCause::Resume => "resumed",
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
        ]);
        // The old room may be alive and paused, with no chunk to have refused.
        out.extend(may_have_old_room.then_some(Effect::SendRoute(old)));
        out.push(Effect::SendOrders);
    }
}
