//! How a player's link fares, and how the other seats do.

use std::time::Duration;

use tickwarden_client::{Transport, WaitCause};

use crate::handle::{TwClient, with};
use crate::pointers::Out;
use crate::result::{Failure, TwResult};

/// How packets reach the server.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwTransport {
    /// UDP, and TCP where that gets no answer.
    Auto = 0,
    /// The main path.
    Udp = 1,
    /// For networks that block UDP.
    Tcp = 2,
    /// Plain `ws://`, for networks that pass only what looks like HTTP. The packets are sealed as ever.
    WebSocket = 3,
}

impl From<Transport> for TwTransport {
    fn from(transport: Transport) -> Self {
        match transport {
            Transport::Udp => Self::Udp,
            Transport::Tcp => Self::Tcp,
            Transport::WebSocket => Self::WebSocket,
            _ => Self::Auto,
        }
    }
}

/// How the way to the server fares. The counts run from the client's start.
#[repr(C)]
pub struct TwLinkStats {
    /// The one in use, or auto while there is no connection.
    pub transport: TwTransport,
    /// Smoothed, or 0 until it has been measured.
    pub round_trip_us: u32,
    /// How far round trips stray from that, on average.
    pub jitter_us: u32,
    /// The share of the server's recent packets that were lost, from 0 to 1.
    pub loss_down: f32,
    /// The same for this client's.
    pub loss_up: f32,
    /// The time since the server was last heard. Over half a second means trouble.
    pub silence_ms: u32,
    /// How long frames are held back.
    pub buffer_ms: u32,
    /// How many frames had not come when it was time to run them.
    pub frames_waited_for: u32,
    /// How many connections it has had after the first.
    pub reconnects: u32,
    /// Packets that were forged, damaged or repeats.
    pub packets_dropped: u32,
    /// Without the headers of IP, UDP and TCP.
    pub bytes_down: u64,
    /// Likewise.
    pub bytes_up: u64,
}

fn capped(count: impl TryInto<u32>) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

fn ms(time: Option<Duration>) -> u32 {
    capped(time.unwrap_or_default().as_millis())
}

/// Fills in `stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_link_stats(
    client: *mut TwClient,
    stats: *mut TwLinkStats,
    size: usize,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let (out, stats) = (Out::new(stats, size, "stats")?, handle.player()?.link_stats());
            out.set(TwLinkStats {
                transport: stats.transport.unwrap_or_default().into(),
                round_trip_us: capped(stats.round_trip.unwrap_or_default().as_micros()),
                jitter_us: capped(stats.jitter.as_micros()),
                loss_down: stats.loss_down,
                loss_up: stats.loss_up,
                silence_ms: capped(stats.silence.as_millis()),
                buffer_ms: capped(stats.buffer.as_millis()),
                frames_waited_for: stats.frames_waited_for,
                reconnects: stats.reconnects,
                packets_dropped: capped(stats.packets_dropped),
                bytes_down: stats.bytes_down,
                bytes_up: stats.bytes_up,
            });
            Ok(())
        })
    }
}

/// What a client that has no server waits for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwWaitCause {
    /// The server cannot be reached from here.
    Connection = 0,
    /// Neither the server nor a center answers.
    Center = 1,
    /// The match is moving to another server.
    NewServer = 2,
    /// The server was lost, and no other has room yet.
    FreeServer = 3,
    /// The server was lost, and the match is waiting for the other players.
    OtherPlayers = 4,
}

/// Why a client has no server to play on.
#[repr(C)]
pub struct TwWaiting {
    /// What it waits for.
    pub cause: TwWaitCause,
    /// The time since it last heard its server.
    pub elapsed_ms: u32,
    /// How much longer it will try, if nothing changes.
    pub gives_up_in_ms: u32,
}

/// Fills in `waiting`, or gives `TW_RESULT_NOTHING` while the client has a server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_waiting(
    client: *mut TwClient,
    waiting: *mut TwWaiting,
    size: usize,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let out = Out::new(waiting, size, "waiting")?;
            let waiting = handle.player()?.waiting().ok_or_else(Failure::nothing)?;
            out.set(TwWaiting {
                cause: match waiting.cause {
                    WaitCause::Center => TwWaitCause::Center,
                    WaitCause::NewServer => TwWaitCause::NewServer,
                    WaitCause::FreeServer => TwWaitCause::FreeServer,
                    WaitCause::OtherPlayers => TwWaitCause::OtherPlayers,
                    _ => TwWaitCause::Connection,
                },
                elapsed_ms: ms(Some(waiting.elapsed)),
                gives_up_in_ms: ms(Some(waiting.gives_up_in)),
            });
            Ok(())
        })
    }
}

/// How one seat is doing, as the server last said.
#[repr(C)]
pub struct TwSeatStatus {
    /// How far it has loaded before the start; 100 means loaded.
    pub loading_percent: u32,
    /// How far its game is behind, or 0 if it keeps up.
    pub behind_ms: u32,
    /// Whether its client is away.
    pub is_away: bool,
    /// If so, the playing time until it forfeits.
    pub forfeits_in_ms: u32,
    /// The time for pauses that its team has left, before any present one. 0 until the start.
    pub pause_budget_ms: u32,
}

/// Fills in `status`, or gives `TW_RESULT_NOTHING` past the last seat and before the game's start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_seat_status(
    client: *mut TwClient,
    seat: u32,
    status: *mut TwSeatStatus,
    size: usize,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let (out, client, seat) =
                (Out::new(status, size, "status")?, handle.player()?, seat as usize);
            let setup = client.setup().and_then(|setup| setup.seats.get(seat));
            let team = setup.ok_or_else(Failure::nothing)?.team;
            let lag = client.lagging().iter().find(|lag| lag.seat.index() == seat);
            let forfeits_in = lag.and_then(|lag| lag.forfeits_in);
            out.set(TwSeatStatus {
                loading_percent: client.loading_progress().get(seat).map_or(0, |&it| it.into()),
                behind_ms: ms(lag.map(|lag| lag.behind)),
                is_away: forfeits_in.is_some(),
                forfeits_in_ms: ms(forfeits_in),
                pause_budget_ms: ms(client.pause_budgets().get(team.index()).copied()),
            });
            Ok(())
        })
    }
}
