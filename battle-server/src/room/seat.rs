use tickwarden_link::{RateLimiter, Time};
use tickwarden_proto::input::Budget;
use tickwarden_proto::limits::CHAT_RATE;
use tickwarden_proto::replay::Claim;
use tickwarden_proto::{ForfeitCause, FrameNo, SeatSetup};

use super::absence::TimeAway;
use super::commands::CommandQueue;
use super::repair::Repairs;
use super::requests::Answers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Bot,
    /// Nobody has had it yet.
    Open,
    Away,
    /// Connected and not yet loaded. That counts as away, or a client could stall for good.
    Loading {
        percent: u8,
    },
    Present,
    Forfeited,
}

/// What a room keeps for a seat. It outlasts the seat's connections.
pub(super) struct SeatState {
    pub(super) presence: Presence,
    /// The id of the join that gave it to its player, unless the header names that one.
    pub(super) join_id: Option<String>,
    /// The first frame that its player answers for.
    pub(super) since: FrameNo,
    /// Whether the log so far has a player in it.
    pub(super) is_held_in_log: bool,
    pub(super) away: TimeAway,
    /// To this server.
    pub(super) has_connected: bool,
    pub(super) has_ever_loaded: bool,
    /// What its client said when it last loaded.
    pub(super) follows_moves: bool,
    pub(super) inflates: bool,
    pub(super) awaits_command: u32,
    /// Whether the log last said that it is present, and the first frame that may say otherwise.
    pub(super) logged_present: bool,
    pub(super) next_presence_event: FrameNo,
    pub(super) commands: CommandQueue,
    pub(super) answers: Answers,
    pub(super) claim: Option<Claim>,
    pub(super) claims_made: u8,
    /// The latest frame in any of its claims.
    pub(super) claimed_through: FrameNo,
    pub(super) repairs: Repairs,
    /// 0 if it has not been heard from since the last sample.
    pub(super) round_trip_ms: u32,
    /// The last frame that it says it has run.
    pub(super) ran: FrameNo,
    /// Why it has forfeited, or does with the next frame.
    pub(super) forfeit: Option<ForfeitCause>,
    pub(super) chat: RateLimiter,
    /// Whether its connection waits for a snapshot to rejoin from, and how often one has.
    pub(super) wants_snapshot: bool,
    pub(super) snapshots_asked: u8,
}

impl SeatState {
    pub(super) fn new(now: Time, setup: &SeatSetup, budget: Budget) -> Self {
        let presence = match setup {
            SeatSetup { bot: true, .. } => Presence::Bot,
            SeatSetup { open: true, .. } => Presence::Open,
            _ => Presence::Away,
        };
        Self {
            presence,
            join_id: None,
            since: FrameNo::START,
            is_held_in_log: presence == Presence::Away,
            away: TimeAway::new(now),
            has_connected: false,
            has_ever_loaded: false,
            follows_moves: false,
            inflates: false,
            awaits_command: 0,
            logged_present: presence == Presence::Away,
            next_presence_event: FrameNo::START,
            commands: CommandQueue::new(budget),
            answers: Answers::default(),
            claim: None,
            claims_made: 0,
            claimed_through: FrameNo::START,
            repairs: Repairs::default(),
            round_trip_ms: 0,
            ran: FrameNo::START,
            forfeit: None,
            chat: RateLimiter::new(CHAT_RATE),
            wants_snapshot: false,
            snapshots_asked: 0,
        }
    }

    /// Gives it to a new player, who has yet to connect. Its budget and its numbering go on.
    pub(super) fn hand_over(&mut self, now: Time, last_frame: FrameNo) {
        (self.presence, self.away, self.forfeit) = (Presence::Away, TimeAway::new(now), None);
        (self.claim, self.claims_made, self.claimed_through) = (None, 0, FrameNo::START);
        (self.wants_snapshot, self.snapshots_asked, self.ran) = (false, 0, last_frame);
        // Its starting hash is no evidence: the start was before its time.
        self.has_ever_loaded = true;
        self.repairs.hand_over();
        self.commands.drop_waiting();
    }

    pub(super) fn is_connected(&self) -> bool {
        matches!(self.presence, Presence::Loading { .. } | Presence::Present)
    }

    pub(super) fn is_absent(&self) -> bool {
        matches!(self.presence, Presence::Away | Presence::Loading { .. })
    }

    pub(super) fn percent_loaded(&self) -> u8 {
        match self.presence {
            Presence::Away | Presence::Forfeited => 0,
            Presence::Loading { percent } => percent,
            Presence::Bot | Presence::Open | Presence::Present => 100,
        }
    }
}
