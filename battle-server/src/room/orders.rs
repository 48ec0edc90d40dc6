//! What the center or an operator has decided about a room.

use tickwarden_link::Time;
use tickwarden_proto::{EndCause, ForfeitCause, SeatSet, wire};

use super::{Output, RecallCause, Room};

impl Room {
    pub(super) fn take_orders(&mut self, now: Time, orders: wire::Orders, out: &mut Vec<Output>) {
        let orders = wire::Orders { match_id: String::new(), secrets: Vec::new(), ..orders };
        // A center withdraws a room only before its tickets are out, unless it has forgotten them.
        let is_withdrawn = orders.is_cancelled && orders.route.is_none();
        if is_withdrawn && self.has_players() {
            return self.recall(RecallCause::Doubt);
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
        let kicked = SeatSet(orders.kicked_seats) & self.playing();
        for seat in kicked.iter() {
            let has_surrendered = SeatSet(orders.surrendered_seats).contains(seat);
            let cause =
                if has_surrendered { ForfeitCause::Surrendered } else { ForfeitCause::Operator };
            self.seats[seat.index()].forfeit.get_or_insert(cause);
            self.dismiss_forfeited(now, seat, out);
        }
        let cause = if orders.is_deserted { EndCause::Forfeit } else { EndCause::Operator };
        self.ordered_end = self.ordered_end.or(orders.is_ended.then_some(cause));
        // It takes a frame to forfeit or to end in.
        if !kicked.is_empty() || orders.is_ended {
            self.begin_resume_countdown(now, out);
            self.start_if_all_loaded(now, out);
        }
    }
}
