//! What a client says of itself and of the match.

use std::fmt;
use std::time::Duration;

use tickwarden_sim_core::{FrameNo, Seat};

use crate::Transport;

/// What a [`Client`](crate::Client) or a [`Spectator`](crate::Spectator) is doing. Each poll
/// returns this, so that you can choose which screen to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has not yet heard from the server.
    Connecting,
    /// The match is about to begin. A player waits for its assets, for [`Client::ready`](crate::Client::ready)
    /// and for the other seats, and a spectator for the first frames to be old enough.
    Loading,
    /// Frames are coming in.
    Playing,
    /// It is over a second behind, and runs frames as fast as its budget lets it. Commands still go
    /// through.
    CatchingUp,
    /// A seat has stopped the frame clock. Commands wait for the next frame.
    Paused,
    /// Its state was found wrong, and is being put right. Its frame may jump either way, and an
    /// [`Ending`](crate::Ending) is taken back. Commands still go through.
    Repairing,
    /// The connection is lost. Commands are kept, and sent when it is back.
    Reconnecting,
    /// There is nothing left to play. A player stays until the center has stored the ending or the run, and a
    /// spectator until the result may be shown.
    Ending,
    /// It is done, or its poll has given an error. It can be dropped.
    Finished,
}

/// The progress of a client that is far behind, from [`Client::catch_up`](crate::Client::catch_up).
/// Show [`fraction`](Self::fraction) as a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatchUp {
    /// Where it began.
    pub from: FrameNo,
    /// Where it is.
    pub frame: FrameNo,
    /// The newest frame that it knows of, which moves on.
    pub to: FrameNo,
}

impl CatchUp {
    /// From 0 to 1, for a progress bar.
    pub fn fraction(&self) -> f32 {
        let [done, all] = [self.frame, self.to].map(|frame| frame.0.saturating_sub(self.from.0));
        (done as f32 / all.max(1) as f32).min(1.0)
    }
}

/// The quality of the connection, from [`Client::link_stats`](crate::Client::link_stats), for a
/// ping display or telemetry. The counts begin when the client is made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkStats {
    /// The one in use, while there is a connection. It is never [`Transport::Auto`].
    pub transport: Option<Transport>,
    /// Smoothed, once it has been measured.
    pub round_trip: Option<Duration>,
    /// How far round trips stray from that, on average.
    pub jitter: Duration,
    /// The share of the server's recent packets that were lost, from 0 to 1.
    pub loss_down: f32,
    /// The same for this client's.
    pub loss_up: f32,
    /// The time since the server was last heard. Over half a second means trouble.
    pub silence: Duration,
    /// How long the jitter buffer holds a frame that came as fast as any does.
    pub buffer: Duration,
    /// How many frames had not come when it was time to run them.
    pub frames_waited_for: u32,
    /// How many connections it has had after the first.
    pub reconnects: u32,
    /// Packets that were forged, damaged or repeats.
    pub packets_dropped: u64,
    /// The bytes received, without the headers of IP, UDP and TCP.
    pub bytes_down: u64,
    /// The bytes sent, likewise without those headers.
    pub bytes_up: u64,
}

/// Who has paused the match and for how long, from [`Client::paused`](crate::Client::paused).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pause {
    /// Who stopped it. Any seat of that team may resume.
    pub by: Seat,
    /// When it goes on by itself. After a request to resume this is three seconds at most.
    pub resumes_in: Duration,
}

/// A seat that is behind or disconnected, from [`Client::lagging`](crate::Client::lagging). The
/// match does not wait for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lag {
    /// Which, perhaps this client's own.
    pub seat: Seat,
    /// How far its game is behind the server's clock.
    pub behind: Duration,
    /// Set while it is away: the playing time until it forfeits.
    pub forfeits_in: Option<Duration>,
}

/// Why a client has no server to play on, from [`Client::waiting`](crate::Client::waiting). Show
/// this to the player while the client reconnects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waiting {
    /// What it waits for.
    pub cause: WaitCause,
    /// The time since it last heard its server.
    pub elapsed: Duration,
    /// How much longer it will try, if nothing changes.
    pub gives_up_in: Duration,
}

/// What a client is [`Waiting`] for. Its `Display` is a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitCause {
    /// A center says that the server is alive, so the fault is on this client's path to it.
    Connection,
    /// No center answers. In live play, neither does the server.
    Center,
    /// The match is moving to another server.
    NewServer,
    /// The server was lost, and no other has room yet.
    FreeServer,
    /// The server was lost, and the match waits to hear from the other players.
    OtherPlayers,
}

impl fmt::Display for WaitCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Connection => "the server cannot be reached from here; check the connection",
            Self::Center => "no server answers",
            Self::NewServer => "the match is moving to another server",
            Self::FreeServer => "the server was lost, and no other has room yet",
            Self::OtherPlayers => {
                "the server was lost, and the match is waiting for the other players"
            }
        })
    }
}
