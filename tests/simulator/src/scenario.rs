//! All that is to happen in a simulated match.

use std::ops::Range;
use std::time::Duration;

use serde_json::json;
use tickwarden_api::{MatchRequest, Netcode, OnMissing, SeatRequest};
use tickwarden_client::{Audience, Options};
use tickwarden_proto::wire;

use crate::Behaviour;
use crate::race::GAME;
use tickwarden_system::Conditions;

/// Longer than a run and any fault together.
const OFFLINE_DEADLINE_S: u32 = 90;

/// A match of [`Race`](super::Race). Times count from when its room opens.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// Of the game, the players and the network.
    pub seed: u64,
    /// One per seat.
    pub seats: Vec<SeatPlan>,
    /// Frames per second.
    pub frame_rate: u32,
    /// How the server runs it.
    pub rules: wire::Rules,
    /// The score that wins.
    pub goal: u32,
    /// Makes the game's state this much larger.
    pub padding: usize,
    /// Whether the game can save and load.
    pub can_save: bool,
    /// What the players choose from.
    pub commands: Vec<Vec<u8>>,
    /// If set, the players give no command after this, and none may be left unanswered at the end.
    pub quiet_from: Option<Duration>,
    /// When the center is down. This and the next count only in a match that is played alone.
    pub center_down: Range<Duration>,
    /// What happens to the battle server that has the room, and when.
    pub server_faults: Vec<(Duration, ServerFault)>,
    /// What its backend does, and when.
    pub deeds: Vec<(Duration, Deed)>,
    /// Whether it is an offline run, in which every seat but the first is a bot's.
    pub is_offline: bool,
    /// The number of the match that it is a fork of, and the frame to ask for.
    pub fork_of: Option<(usize, u32)>,
}

/// Something that a backend does to a match. It repeats each call until it has an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// Posts an event that has this number as its data.
    Post(u8),
    /// Gives this seat to an honest player, after kicking any that it has.
    Give(u8),
    /// Suspends the match. It is resumed a few seconds later.
    Suspend,
}

/// Something that happens to a battle server. Another is always ready to take its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerFault {
    /// It is killed.
    Crash,
    /// It hands the room over, as soon as that can be done.
    Drain,
    /// It cannot reach the center for this long. Its players still reach it.
    CutOff(Duration),
}

/// One seat's player, phone and network.
#[derive(Clone, Debug)]
pub struct SeatPlan {
    /// Its team.
    pub team: u32,
    /// Whether it has no player until the backend gives it one.
    pub is_open: bool,
    /// Its path, to begin with.
    pub conditions: Conditions,
    /// Its client's.
    pub options: Options,
    /// Whether its client predicts.
    pub predicts: bool,
    /// Whether its player also holds a stick, which moves before every poll.
    pub has_stick: bool,
    /// The time between its polls.
    pub poll_every: Duration,
    /// How much faster its clock is than the server's: 0.01 is 1%.
    pub drift: f64,
    /// How many frames it can run in a second, to begin with.
    pub top_speed: f64,
    /// How long it takes to load.
    pub load_time: Duration,
    /// How many commands it gives in a minute, at random times.
    pub commands_per_minute: u32,
    /// Whether it leaves out those that do not fit in the budget that its client shows.
    pub keeps_to_budget: bool,
    /// The lifetime of every second one of those, if they have any.
    pub lifetime: Option<Duration>,
    /// What it does, and from which frame on.
    pub behaviour: (Behaviour, u32),
    /// How it deals with the center and with moves.
    pub conduct: Conduct,
    /// What else happens, and when.
    pub acts: Vec<(Duration, Act)>,
}

/// What a client does about failovers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    /// What the protocol says.
    Honest,
    /// Honest too: as release 0.1, it does not check in, and asks for a route only after 3 s.
    OldClient,
    /// It plays on, never checks in, and keeps telling the center that its server is gone.
    ReportsServerLost,
    /// It asks for a route when its server is lost, and never comes to the new one.
    AsksAndStaysAway,
    /// It never calls the center.
    NeverAsks,
    /// It says that it is an old client, and never calls the center.
    PosesAsOld,
    /// It never asks for a route, and keeps bringing the last proof that it had of its server's life.
    VouchesForTheDead,
}

/// Something that happens to a seat, or that its player does.
#[derive(Clone, Debug)]
pub enum Act {
    /// Its path is like this from now on.
    Path(Conditions),
    /// Nothing gets through for this long.
    Blackout(Duration),
    /// Nothing gets through to the server for this long.
    UplinkBlackout(Duration),
    /// Nothing gets through from the server for this long.
    DownlinkBlackout(Duration),
    /// It has another address and port, unawares. A TCP stream dies of that.
    NewAddress,
    /// From now on, only this many datagrams get out of each of its sockets.
    LimitUdp(u32),
    /// It is not polled for this long, and its socket's buffer overflows.
    Freeze(Duration),
    /// From now on it can run this many frames in a second.
    TopSpeed(f64),
    /// Its client is killed, and a new one takes the ticket.
    Restart,
    /// Its client is killed.
    Quit,
    /// It gives these commands at once, with this lifetime.
    Send(Vec<Vec<u8>>, Option<Duration>),
    /// It asks to pause.
    Pause,
    /// It asks to resume.
    Resume,
    /// It surrenders.
    Surrender,
    /// It says this.
    Chat(Audience, String),
}

impl Scenario {
    /// Honest players at 150 commands a minute on these teams, all with the same `conditions`,
    /// until the time is up.
    pub fn new(seed: u64, teams: &[u32], conditions: Conditions, seconds: u32) -> Self {
        let seat = |&team| SeatPlan {
            team,
            is_open: false,
            conditions,
            options: Options::default(),
            predicts: false,
            has_stick: false,
            poll_every: Duration::from_secs(1) / 60,
            drift: 0.0,
            top_speed: 1000.0,
            load_time: Duration::ZERO,
            commands_per_minute: 150,
            keeps_to_budget: false,
            lifetime: None,
            behaviour: (Behaviour::Honest, 0),
            conduct: Conduct::Honest,
            acts: Vec::new(),
        };
        Self {
            seed,
            seats: teams.iter().map(seat).collect(),
            frame_rate: 15,
            rules: wire::Rules {
                max_frames: seconds * 15,
                ..wire::Header::sample(teams).rules.unwrap_or_default()
            },
            goal: u32::MAX,
            padding: 0,
            can_save: true,
            commands: (1..=9).map(|len| vec![len; len.into()]).collect(),
            quiet_from: None,
            center_down: Duration::ZERO..Duration::ZERO,
            server_faults: Vec::new(),
            deeds: Vec::new(),
            is_offline: false,
            fork_of: None,
        }
    }

    /// The same, where this happens to `seat` after so many seconds.
    #[must_use]
    pub fn with(mut self, seat: usize, seconds: f64, act: Act) -> Self {
        self.seats[seat].acts.push((Duration::from_secs_f64(seconds), act));
        self
    }

    /// The same, where this happens to the battle server after so many seconds.
    #[must_use]
    pub fn with_server_fault(mut self, seconds: f64, fault: ServerFault) -> Self {
        self.server_faults.push((Duration::from_secs_f64(seconds), fault));
        self
    }

    /// The same, where the backend does this after so many seconds.
    #[must_use]
    pub fn with_deed(mut self, seconds: f64, deed: Deed) -> Self {
        self.deeds.push((Duration::from_secs_f64(seconds), deed));
        self
    }

    /// The longest that its frames can take.
    pub(crate) fn length(&self) -> Duration {
        Duration::from_secs(self.rules.max_frames.into()) / self.frame_rate
    }

    /// What a matchmaker asks for.
    pub(crate) fn request(&self) -> MatchRequest {
        let seat = |(number, plan): (usize, &SeatPlan)| SeatRequest {
            player: if plan.is_open { String::new() } else { format!("p{number}") },
            team: plan.team,
            bot: self.is_offline && number > 0,
            open: plan.is_open,
            data: None,
        };
        let wire::Rules {
            max_frames,
            hash_every,
            load_timeout_s,
            abandon_after_s,
            pause_budget_s,
            input,
            ..
        } = self.rules;
        MatchRequest {
            game: GAME.into(),
            seats: self.seats.iter().enumerate().map(seat).collect(),
            seed: Some(self.seed),
            config: Some(json!([self.goal, self.padding])),
            verify: Some(self.rules.verify().into()),
            on_missing: self.rules.start_without_missing.then_some(OnMissing::Start),
            netcode: Some(if self.is_offline {
                Netcode::Offline
            } else {
                Netcode::of(&self.rules)
            }),
            deadline_s: self.is_offline.then_some(OFFLINE_DEADLINE_S),
            frame_rate: Some(self.frame_rate),
            max_frames: Some(max_frames),
            hash_every: Some(hash_every),
            load_timeout_s: Some(load_timeout_s),
            abandon_after_s: Some(abandon_after_s),
            pause_budget_s: Some(pause_budget_s),
            input_bytes_per_s: input.map(|limits| limits.bytes_per_s),
            max_command_bytes: input.map(|limits| limits.max_command_bytes),
            ..Default::default()
        }
    }
}

impl SeatPlan {
    /// Whether its client runs the game as it is, and tells nobody a lie.
    pub(crate) fn is_honest(&self) -> bool {
        matches!(self.behaviour.0, Behaviour::Honest | Behaviour::Restarts)
            && matches!(self.conduct, Conduct::Honest | Conduct::OldClient)
    }
}
