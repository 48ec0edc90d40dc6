//! The frame clock, and what goes into each frame.

use std::time::Duration;

use tickwarden_link::{Time, prefetch};
use tickwarden_proto::input::frame_capacity;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::{EndCause, Entry, ForfeitCause, FrameNo, Seat, SeatSet, borrowed, log};

use super::commands::FrameClock;
use super::{Output, Phase, Presence, Room};

impl Room {
    /// What a frame uses that the room itself points to.
    pub(crate) fn prefetch_parts(&self) {
        prefetch(&self.seats[..]);
        prefetch(&*self.backend);
        prefetch(&self.header.setup.seats[..]);
        self.scratch.iter().for_each(|it| prefetch(&it[..]));
        self.hashes.prefetch();
    }

    /// What those parts point to.
    pub(crate) fn prefetch_buffers(&self) {
        self.log.prefetch();
        self.seats.iter().for_each(|seat| seat.commands.prefetch());
    }

    /// Worked out from the start each time, so that rounding never adds up.
    pub(super) fn next_frame_at(&self, started: Time) -> Time {
        let here = self.log.last_frame().next().0 - self.moves.last().map_or(0, |last| last.frame);
        started + Duration::from_nanos((f64::from(here) * 1e9 / self.pace + 0.5) as u64)
    }

    /// The frame clock has stood still from `since` until `now`, and so has the time away.
    pub(super) fn skip_stopped_time(&mut self, since: Time, now: Time) {
        let move_on = |time: &mut Time| *time = now.min(*time + (now - since));
        if let Phase::Running { started } = &mut self.phase {
            move_on(started);
        }
        self.seats.iter_mut().flat_map(|seat| seat.away.moments()).for_each(move_on);
    }

    pub(super) fn take_command(
        &mut self,
        seat: Seat,
        command: borrowed::Command<'_>,
        out: &mut Vec<Output>,
    ) {
        let is_running = matches!(self.phase, Phase::Running { .. });
        let joins_waiting = self.backend.joins_waiting(seat);
        let state = &mut self.seats[seat.index()];
        let next_frame = if !is_running || state.presence != Presence::Present {
            Err(Reason::NotPlaying)
        } else if self.log.is_out_of_memory() {
            Err(Reason::OverBudget)
        } else {
            Ok(FrameNo(self.log.last_frame().next().0 + joins_waiting))
        };
        state.commands.offer(command, next_frame, &mut self.shared_space);
        if !is_running {
            self.send_refusals(seat, out);
        }
    }

    pub(super) fn send_refusals(&mut self, seat: Seat, out: &mut Vec<Output>) {
        let refusals = self.seats[seat.index()].commands.take_refusals();
        out.extend(
            refusals.into_iter().map(|refusal| Output::Notice(seat, Kind::Refused(refusal))),
        );
    }

    /// It takes a frame to forfeit in, so this begins the countdown of any pause.
    pub(super) fn surrender(&mut self, now: Time, seat: Seat, out: &mut Vec<Output>) {
        self.seats[seat.index()].forfeit.get_or_insert(ForfeitCause::Surrendered);
        self.begin_resume_countdown(now, out);
    }

    pub(super) fn close_frame(&mut self, now: Time, out: &mut Vec<Output>) {
        let abandoned = self.due_to_forfeit(now);
        let [mut entries, mut encoded] = std::mem::take(&mut self.scratch);
        entries.clear();
        encoded.clear();
        let frame = self.log.last_frame().next();
        let clock = FrameClock { frame, pace: self.pace };

        for seat in self.playing().iter() {
            if !self.write_join(frame, seat, &mut entries) {
                self.write_presence(frame, seat, &mut entries);
            }
            self.seats[seat.index()].commands.fill_frame(seat, clock, &mut entries);
            self.send_refusals(seat, out);
        }
        self.write_events(frame, frame_capacity(self.header.roster.all.len()), &mut entries);
        let has_joined = |&seat: &Seat| self.backend.joins_waiting(seat) == 0;
        let forfeits: SeatSet = (abandoned | self.leaving()).iter().filter(has_joined).collect();
        for seat in forfeits.iter() {
            let cause = *self.seats[seat.index()].forfeit.get_or_insert(ForfeitCause::Abandoned);
            self.dismiss_forfeited(now, seat, out);
            let state = &mut self.seats[seat.index()];
            (state.presence, state.is_held_in_log) = (Presence::Forfeited, false);
            log::put_event(&mut entries, Entry::Forfeited { seat, cause });
        }
        if let Some(cause) = self.end_cause(frame) {
            log::put_event(&mut entries, Entry::End { cause });
            self.has_end_event = true;
            self.await_ending(now);
        }

        log::put_delimited(&mut encoded, &entries);
        self.log.append(&encoded);
        self.shared_space.close(frame);
        self.scratch = [entries, encoded];
        self.sample_if_due();
        self.review_split(now);
        self.review_if_unopposed();
        if !forfeits.is_empty() {
            self.review_claims(now, out);
        }
    }

    /// At most one such event per seat and second, so that a flapping link cannot swell the log.
    fn write_presence(&mut self, frame: FrameNo, seat: Seat, entries: &mut Vec<u8>) {
        let state = &mut self.seats[seat.index()];
        let present = state.presence == Presence::Present;
        if present != state.logged_present && frame >= state.next_presence_event {
            state.logged_present = present;
            state.next_presence_event = FrameNo(frame.0 + self.header.setup.frame_rate);
            let event =
                if present { Entry::Reconnected { seat } } else { Entry::Disconnected { seat } };
            log::put_event(entries, event);
        }
    }

    fn end_cause(&self, frame: FrameNo) -> Option<EndCause> {
        let roster = &self.header.roster;
        let taken = self.seats_where(|seat| seat.presence != Presence::Open);
        // A match of one team against the game goes on until that team is gone.
        if roster.teams_among(taken - self.forfeited()) < roster.teams_among(taken).min(2) {
            Some(EndCause::Forfeit)
        } else {
            // Whoever has been given a seat is named in the result.
            (self.ordered_end.filter(|_| !self.backend.has_joins_waiting()))
                .or((frame.0 >= self.header.rules.max_frames).then_some(EndCause::TimeUp))
        }
    }
}
