//! Whether a battle server that the center does not hear is dead or only cut off, and so whether its
//! rooms may move.
//!
//! A move costs nothing to a client that hears of it in time. So all that these rules guard is the
//! seat which would play on at the old server unawares, or has left, and then forfeit.

use std::time::Duration;

use tickwarden_proto::limits::{
    BATCH_INTERVAL, CUT_OFF_AFTER, FAILOVER_SILENCE, OLD_CLIENT_WAIT, RECONNECT_TIMEOUT,
    SERVER_LAPSED, STORED_WAIT,
};
use tickwarden_proto::{NO_CHECK_INS, SeatSet};
use tickwarden_store::UnixMs;

use super::Clock;
use super::records::Server;

/// A heartbeat is overdue after this.
const OVERDUE: Duration = BATCH_INTERVAL.saturating_add(Duration::from_millis(250));
/// For this long after a server's loss, every client that has not been closed is still trying.
const CLIENTS_PERSIST: Duration = RECONNECT_TIMEOUT.saturating_sub(Duration::from_secs(20));
/// For this long after its match has ended, a client stays though no center answers.
const WINNERS_STAY: Duration = STORED_WAIT.saturating_sub(Duration::from_secs(5));
const ATTENDANCE_INTERVAL: Duration = Duration::from_secs(2);
/// Fewer rooms than this could all be one liar's.
const LEAST_WITNESSES: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Health {
    Heard,
    /// Its clients prove that it is alive.
    CutOff,
    /// It is lost at this time, unless it is heard of first.
    Overdue(UnixMs),
    Lost,
}

impl Server {
    pub(super) fn health(&self, Clock { now, listening_since }: Clock) -> Health {
        // A center that was away gives a server the time for one call to fail and the next to arrive.
        let lost_at = match self.life.has_stopped {
            true => self.heard_at + CUT_OFF_AFTER,
            false => (self.heard_at.max(self.alive_at) + FAILOVER_SILENCE)
                .max(listening_since + SERVER_LAPSED),
        };
        if now < self.heard_at + OVERDUE {
            Health::Heard
        } else if now >= lost_at {
            Health::Lost
        } else if self.heard_at < self.alive_at && now < self.alive_at + FAILOVER_SILENCE {
            Health::CutOff
        } else {
            Health::Overdue(lost_at)
        }
    }

    /// A record from release 0.1 has only its last heartbeat.
    fn last_alive(&self) -> UnixMs {
        Some(self.alive_at).filter(|at| at.0 > 0).unwrap_or(self.heard_at)
    }

    /// Whether it may have run unheard for so long that a match has ended there, and its winner has
    /// left. The loser alone could then have the match played again from the stored log.
    fn may_hide_endings(&self, clock: Clock) -> bool {
        // One that has stopped has delivered its endings, or its successor has.
        !self.life.has_stopped
            && (clock.listening_since >= self.heard_at.max(self.attended_at) + WINNERS_STAY
                || self.alive_at >= self.heard_at + CLIENTS_PERSIST)
    }

    /// A center has just told one of its clients to wait. Returns whether that is worth storing.
    pub(super) fn note_attendance(&mut self, clock: Clock) -> bool {
        let is_due = clock.now >= self.heard_at.max(self.attended_at) + ATTENDANCE_INTERVAL;
        (is_due && !self.may_hide_endings(clock)).then(|| self.attended_at = clock.now).is_some()
    }

    /// For a lost one: whether all of its rooms are to move, asked for or not. It has stopped, its data
    /// folder has a new process, or most of its rooms have lost it.
    pub(super) fn is_to_be_evacuated(&self, clock: Clock) -> bool {
        let is_deserted =
            self.rooms_asked_for >= LEAST_WITNESSES && self.rooms_asked_for > self.rooms / 2;
        (self.life.has_stopped || is_deserted)
            && clock.now < self.last_alive() + CLIENTS_PERSIST
            && !self.may_hide_endings(clock)
    }

    /// The seats of one of its rooms that must ask before it moves, unless most seats of both sides do.
    pub(super) fn awaited_seats(&self, clock: Clock, playing: SeatSet, old: SeatSet) -> SeatSet {
        let (alive_at, given_up_at) = (self.last_alive(), self.last_alive() + CLIENTS_PERSIST);
        // Where nobody can check in, no length of silence tells a dead server from a cut one.
        let is_waited_out = old != NO_CHECK_INS
            && clock.now >= alive_at.max(clock.listening_since) + OLD_CLIENT_WAIT;
        // No center was there to tell any client to keep trying.
        let was_unattended = clock.listening_since >= given_up_at;
        if was_unattended || self.may_hide_endings(clock) {
            playing
        } else if clock.now < given_up_at && (is_waited_out || self.is_to_be_evacuated(clock)) {
            SeatSet::EMPTY
        } else {
            playing & old
        }
    }
}
