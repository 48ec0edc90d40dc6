//! What the center or an operator has decided about a room.

use std::mem::take;

use tickwarden_link::Time;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{EndCause, ForfeitCause, Seat, SeatSet, wire};

use super::{Output, RecallCause, Room};

impl Room {
    pub(super) fn take_orders(&mut self, now: Time, orders: wire::Orders, out: &mut Vec<Output>) {
        let mut orders = wire::Orders { match_id: String::new(), secrets: Vec::new(), ..orders };
        let for_the_log = (take(&mut orders.events), take(&mut orders.joins));
        // A center withdraws a room only before its tickets are out, unless it has forgotten them.
        let is_withdrawn = orders.is_cancelled && orders.route.is_none();
        if is_withdrawn && self.has_players() {
            return self.recall(RecallCause::Doubt);
        } else if is_withdrawn && !self.moves.is_empty() {
            // It means this server's late answer to the match's first offer, and not the room that has moved here since.
            return;
        }
        // A store that has gone back gives older orders, which take nothing back.
        if orders.is_cancelled || orders.serial >= self.orders.serial {
            *self.orders = orders.clone();
        }
        if orders.is_cancelled {
            return self.take_receipt(now, wire::Receipt::Cancelled, out);
        }
        match &orders.route {
            Some(route) if route.epoch > self.epoch().0 => {
                return self.mark_moved(now, orders.route.clone(), out);
            }
            Some(route) if route.epoch == self.epoch().0 => self.confirm_move(now),
            _ => {}
        }
        let first_players = self.seats_where(|seat| seat.join_id.is_none());
        for seat in (SeatSet(orders.kicked_seats) & first_players).iter() {
            self.kick(now, seat, SeatSet(orders.surrendered_seats).contains(seat), out);
        }
        self.take_backend_orders(now, for_the_log, out);
        let cause = if orders.is_deserted { EndCause::Forfeit } else { EndCause::Operator };
        self.ordered_end = self.ordered_end.or(orders.is_ended.then_some(cause));
        self.is_told_to_suspend |= orders.is_suspended;
        self.suspend_if_due(now, out);
        // It takes a frame to forfeit or to end in.
        if !self.leaving().is_empty() || orders.is_ended {
            self.begin_resume_countdown(now, out);
            self.start_if_all_loaded(now, out);
        }
    }

    pub(super) fn kick(
        &mut self,
        now: Time,
        seat: Seat,
        is_surrender: bool,
        out: &mut Vec<Output>,
    ) {
        if self.playing().contains(seat) {
            let cause =
                if is_surrender { ForfeitCause::Surrendered } else { ForfeitCause::Operator };
            self.seats[seat.index()].forfeit.get_or_insert(cause);
            self.dismiss_forfeited(now, seat, out);
        }
    }

    /// A match that is about to end is left to do so.
    pub(super) fn is_due_to_suspend(&self) -> bool {
        self.is_told_to_suspend && !self.has_end_event && self.ordered_end.is_none()
    }

    /// After a move, it first gathers the frames that its clients have.
    pub(super) fn suspend_if_due(&mut self, now: Time, out: &mut Vec<Output>) {
        if self.is_due_to_suspend()
            && self.is_in_play()
            && self.tails.is_none()
            && self.is_confirmed()
        {
            self.close(now, Cause::Suspended, out);
        }
    }
}
