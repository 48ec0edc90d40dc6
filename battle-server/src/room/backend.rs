//! Writes into the log what a backend has asked for: its events, and the players that it seats.
//!
//! The center repeats each until a chunk names it with its frame, and the room knows by id which it has
//! had. After a move, the log may end with entries that no stored chunk has named. They can only be the
//! oldest of those that the center still repeats, so they are matched with those and not written again.

use std::collections::{HashSet, VecDeque};

use tickwarden_link::Time;
use tickwarden_proto::input::cost;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{Entry, ForfeitCause, FrameNo, Seat, SeatSet, log, wire};

use super::{Output, Phase, Presence, Room};

#[derive(Default)]
pub(super) struct Backend {
    /// Of the events and joins that are in the log, or wait for it. No event has a join's id.
    known_ids: HashSet<String>,
    events: VecDeque<wire::BackendEvent>,
    /// Each with the cause for which the seat's last player forfeits, if that has yet to happen.
    joins: Vec<(wire::Join, ForfeitCause)>,
    unnamed: VecDeque<Unnamed>,
    /// How many players this room has seated.
    pub(super) joins_heard: u32,
}

/// An entry from another server, whose id is not known.
struct Unnamed {
    frame: FrameNo,
    is_join: bool,
    seat: Option<u32>,
    data: Vec<u8>,
}

impl Backend {
    /// How many frames will pass before the log has this seat's newest player. Each takes one join.
    pub(super) fn joins_waiting(&self, seat: Seat) -> u32 {
        self.joins.iter().filter(|(join, _)| join.seat == u32::from(seat.0)).count() as u32
    }

    pub(super) fn has_joins_waiting(&self) -> bool {
        !self.joins.is_empty()
    }

    fn take_join_of(&mut self, seat: Seat) -> Option<(wire::Join, ForfeitCause)> {
        let at = self.joins.iter().position(|(join, _)| join.seat == u32::from(seat.0))?;
        Some(self.joins.remove(at))
    }

    fn take_unnamed(&mut self, is_it: impl Fn(&Unnamed) -> bool) -> Option<FrameNo> {
        let at = self.unnamed.iter().position(is_it)?;
        self.unnamed.remove(at).map(|entry| entry.frame)
    }
}

impl Room {
    fn seat_numbered(&self, seat: u32) -> Option<Seat> {
        self.header.roster.all.iter().find(|it| u32::from(it.0) == seat)
    }

    pub(crate) fn is_in_play(&self) -> bool {
        matches!(self.phase, Phase::Loading { .. } | Phase::Running { .. })
    }

    /// Whether these orders give the seat to a player for whom it is too late here. That one must be left
    /// to ask the center, and not be taken for the seat's last player.
    pub(crate) fn misses_join(&self, orders: &wire::Orders, seat: Seat) -> bool {
        let is_new = |it: &wire::Join| it.frame == 0 && !self.backend.known_ids.contains(&it.id);
        !self.is_in_play()
            && orders.joins.iter().any(|it| it.seat == u32::from(seat.0) && is_new(it))
    }

    pub(super) fn take_backend_orders(
        &mut self,
        now: Time,
        (events, joins): (Vec<wire::BackendEvent>, Vec<wire::Join>),
        out: &mut Vec<Output>,
    ) {
        if !self.is_in_play() {
            return;
        }
        for event in events {
            let has_real_seat = event.seat.is_none_or(|seat| self.seat_numbered(seat).is_some());
            if has_real_seat && self.backend.known_ids.insert(event.id.clone()) {
                self.backend.events.push_back(event);
            }
        }
        for join in joins {
            let Some(seat) = self.seat_numbered(join.seat) else { continue };
            if join.frame == 0 && self.backend.known_ids.insert(join.id.clone()) {
                self.seat_player(now, seat, join.clone());
            }
            if join.is_kicked && self.seats[seat.index()].join_id.as_ref() == Some(&join.id) {
                self.kick(now, seat, join.has_surrendered, out);
            }
        }
        self.name_entries();
    }

    /// The seat is this player's at once, so that it can load in a pause or before the start. The log
    /// follows with the next frame.
    fn seat_player(&mut self, now: Time, seat: Seat, join: wire::Join) {
        let state = &mut self.seats[seat.index()];
        let cause = state.forfeit.unwrap_or(ForfeitCause::Operator);
        let id = join.id.clone();
        self.backend.joins.push((join, cause));
        self.backend.joins_heard += 1;
        let first_frame = FrameNo(self.log.last_frame().0 + self.backend.joins_waiting(seat));
        self.begin_tenure(now, seat, first_frame);
        self.seats[seat.index()].join_id = Some(id);
        self.tails.iter_mut().for_each(|tails| tails.wait_for(seat));
        let is_awaited = self.awaits_all();
        if let Phase::Loading { awaited, .. } = &mut self.phase {
            *awaited =
                (*awaited - SeatSet::of(seat)) | is_awaited.then_some(seat).into_iter().collect();
        }
    }

    /// Nothing that the seat has said or done before is held against its new player.
    fn begin_tenure(&mut self, now: Time, seat: Seat, first_frame: FrameNo) {
        self.seats[seat.index()].hand_over(self.pauses.clock(now), self.log.last_frame());
        self.disputes.outvoted = self.disputes.outvoted - SeatSet::of(seat);
        self.answer_from(seat, first_frame);
    }

    fn answer_from(&mut self, seat: Seat, first_frame: FrameNo) {
        self.seats[seat.index()].since = first_frame;
        self.hashes.reset_seat(seat, FrameNo(first_frame.0 - 1));
    }

    /// Called when a tail has moved the end of the log, and with it the joins that wait.
    pub(super) fn postpone_joins(&mut self) {
        for seat in self.header.roster.all.iter() {
            if let waiting @ 1.. = self.backend.joins_waiting(seat) {
                self.answer_from(seat, FrameNo(self.log.last_frame().0 + waiting));
            }
        }
    }

    /// Writes the seat's next join, and returns whether it had one. That takes the seat's whole share of
    /// the frame.
    pub(super) fn write_join(&mut self, frame: FrameNo, seat: Seat, entries: &mut Vec<u8>) -> bool {
        let Some((join, cause)) = self.backend.take_join_of(seat) else { return false };
        if self.seats[seat.index()].is_held_in_log {
            log::put_event(entries, Entry::Forfeited { seat, cause });
        }
        log::put_event(entries, Entry::Joined { seat, data: &join.data });
        self.note_joined(seat);
        self.name_join(join, frame);
        true
    }

    fn note_joined(&mut self, seat: Seat) {
        let state = &mut self.seats[seat.index()];
        (state.is_held_in_log, state.logged_present) = (true, true);
        state.next_presence_event = FrameNo::START;
        self.header.roster.humans |= SeatSet::of(seat);
    }

    fn name_join(&mut self, wire::Join { id, seat, player, .. }: wire::Join, frame: FrameNo) {
        self.recorder.joins.push(wire::Join {
            id,
            seat,
            player,
            frame: frame.0,
            ..Default::default()
        });
    }

    fn name_event(&mut self, event: wire::BackendEvent, frame: FrameNo) {
        self.recorder.events.push(wire::BackendEvent { data: Vec::new(), frame: frame.0, ..event });
    }

    /// Writes the waiting events, as far as the frame stays within `capacity` bytes.
    pub(super) fn write_events(&mut self, frame: FrameNo, capacity: u32, entries: &mut Vec<u8>) {
        while let Some(event) = (self.backend.events)
            .pop_front_if(|event| entries.len() as u32 + cost(event.data.len()) <= capacity)
        {
            let seat = event.seat.map(|seat| Seat(seat as u8));
            log::put_event(entries, Entry::Backend { seat, data: &event.data });
            self.name_event(event, frame);
        }
    }

    /// Takes note of an event or a join that another server has logged in the log's last frame.
    pub(super) fn restore_backend_entry(&mut self, now: Time, entry: Entry<'_>) {
        let frame = self.log.last_frame();
        // What a fork was given has no ids, and its header names the players.
        let is_own = frame > self.header.forked_at();
        let (is_join, seat, data) = match entry {
            Entry::Backend { seat, data } => (false, seat, data),
            Entry::Joined { seat, data } => {
                self.note_joined(seat);
                if self.backend.joins_waiting(seat) == 0 {
                    self.begin_tenure(now, seat, frame);
                    self.seats[seat.index()].join_id = is_own.then(String::new);
                }
                (true, Some(seat), data)
            }
            _ => return,
        };
        if is_own {
            let (seat, data) = (seat.map(|seat| seat.0.into()), data.into());
            self.backend.unnamed.push_back(Unnamed { frame, is_join, seat, data });
            self.name_entries();
        }
    }

    /// Called once the stored log's entries have been restored.
    pub(super) fn restore_backend_ids(&mut self, stored: &Replay) {
        for (_, event) in &stored.events {
            self.backend.known_ids.insert(event.id.clone());
            self.backend.take_unnamed(|it| {
                !it.is_join && (it.frame.0, it.seat) == (event.frame, event.seat)
            });
        }
        for (_, join) in &stored.joins {
            self.backend.known_ids.insert(join.id.clone());
            self.backend.take_unnamed(|it| {
                it.is_join && (it.frame.0, it.seat) == (join.frame, Some(join.seat))
            });
            let state = &mut self.seats[join.seat as usize];
            if state.since.0 == join.frame {
                state.join_id = Some(join.id.clone());
            }
        }
    }

    /// Matches what waits with what the log has already.
    fn name_entries(&mut self) {
        if self.backend.unnamed.is_empty() {
            return;
        }
        for event in std::mem::take(&mut self.backend.events) {
            match self
                .backend
                .take_unnamed(|it| !it.is_join && (it.seat, &it.data) == (event.seat, &event.data))
            {
                Some(frame) => self.name_event(event, frame),
                None => self.backend.events.push_back(event),
            }
        }
        for (join, cause) in std::mem::take(&mut self.backend.joins) {
            let is_it =
                |it: &Unnamed| it.is_join && (it.seat, &it.data) == (Some(join.seat), &join.data);
            let Some(frame) = self.backend.take_unnamed(is_it) else {
                self.backend.joins.push((join, cause));
                continue;
            };
            let seat = Seat(join.seat as u8);
            if self.seats[seat.index()].join_id.as_ref() == Some(&join.id) {
                self.answer_from(seat, frame);
                let state = &mut self.seats[seat.index()];
                state.presence =
                    if state.is_held_in_log { state.presence } else { Presence::Forfeited };
            }
            self.name_join(join, frame);
        }
    }
}
