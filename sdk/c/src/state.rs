//! Polling, and what a client then says of its game.

use std::ffi::{CString, c_char};
use std::ptr;

use tickwarden_client::{CatchUp, Status, View};

use crate::handle::{Handle, IsPrediction, Role, TwClient, with};
use crate::pointers::Out;
use crate::result::{Failure, TwResult, c_text};

/// What a client is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwStatus {
    /// It has not yet heard from the server.
    Connecting = 0,
    /// The game has started. The match waits for `tw_ready`, and for the other seats.
    Loading = 1,
    /// Frames are coming in.
    Playing = 2,
    /// It is over a second behind, and runs frames as fast as its budget lets it.
    CatchingUp = 3,
    /// A seat has stopped the frame clock.
    Paused = 4,
    /// Its state was found wrong, and is being put right.
    Repairing = 5,
    /// The connection is lost. Commands are kept for the next.
    Reconnecting = 6,
    /// There is nothing left to play, and it waits for the center.
    Ending = 7,
    /// It is done, or its poll has failed. It can be freed.
    Finished = 8,
}

impl From<Status> for TwStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Connecting => Self::Connecting,
            Status::Loading => Self::Loading,
            Status::CatchingUp => Self::CatchingUp,
            Status::Paused => Self::Paused,
            Status::Repairing => Self::Repairing,
            Status::Reconnecting => Self::Reconnecting,
            Status::Ending => Self::Ending,
            Status::Finished => Self::Finished,
            _ => Self::Playing,
        }
    }
}

/// A client after a poll. Its texts last until `tw_free`.
#[repr(C)]
pub struct TwClientState {
    /// What it is doing.
    pub status: TwStatus,
    /// Its seat, or -1 for a spectator.
    pub seat: i32,
    /// The last frame that the game has run.
    pub frame: u32,
    /// Draw the frame before that, blended toward it by this, from 0 to 1.
    pub fraction: f32,
    /// Whether `predicted_state` is the one to draw just now.
    pub is_predicting: bool,
    /// Its frame; or, if it is not, `frame` again.
    pub predicted_frame: u32,
    /// Likewise.
    pub predicted_fraction: f32,
    /// From 0 to 1 while it catches up, and otherwise 1.
    pub catch_up_fraction: f32,
    /// How many frames are known to exist beyond `frame`. This and the next four are a player's.
    pub frames_behind: u32,
    /// The real time between frames, or 0 until the server has said.
    pub frame_period_us: u32,
    /// How often this client has diverged and been repaired.
    pub repairs: u32,
    /// The seat that has paused the match, or -1.
    pub paused_by: i32,
    /// When it goes on by itself.
    pub resumes_in_ms: u32,
    /// The match's id.
    pub match_id: *const c_char,
    /// Why prediction has stopped, or null.
    pub prediction_fault: *const c_char,
    /// For a spectator that has finished, the center's result as JSON. Otherwise null.
    pub result: *const c_char,
    /// Whether the server runs the game and sends only this seat's views, once the server has said.
    pub is_streamed: bool,
}

/// The size of the state in the header of release 0.1.
const FIRST_STATE_BYTES: usize = std::mem::offset_of!(TwClientState, is_streamed);

/// Reads what has arrived, has the game run the frames that are due, sends what waits, and fills in
/// `state`, even if the client has failed. It never blocks. Call it once per display frame; after
/// three seconds without a poll the seat counts as away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_poll(
    client: *mut TwClient,
    state: *mut TwClientState,
    size: usize,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let out = Out::of_grown(state, (size, FIRST_STATE_BYTES), "state")?;
            let polled = match &mut handle.role {
                Role::Player(client) => client.poll(),
                Role::Spectator(spectator) => spectator.poll(),
            };
            out.set(state_of(handle));
            Ok(polled.map(drop)?)
        })
    }
}

fn state_of(Handle { role, texts }: &mut Handle) -> TwClientState {
    let fraction =
        |view: &Option<View<'_, IsPrediction>>| view.as_ref().map_or(1.0, |it| it.fraction);
    let shared = |status: Status, frame, view, catch_up: Option<CatchUp>| TwClientState {
        status: status.into(),
        seat: -1,
        frame,
        fraction: fraction(&view),
        is_predicting: false,
        predicted_frame: frame,
        predicted_fraction: fraction(&view),
        catch_up_fraction: catch_up.map_or(1.0, |it| it.fraction()),
        frames_behind: 0,
        frame_period_us: 0,
        repairs: 0,
        paused_by: -1,
        resumes_in_ms: 0,
        match_id: texts.match_id.as_ptr(),
        prediction_fault: ptr::null(),
        result: ptr::null(),
        is_streamed: false,
    };
    match role {
        Role::Spectator(it) => TwClientState {
            result: keep(&mut texts.result, it.result()),
            ..shared(it.status(), it.frame().0, it.view(), it.catch_up())
        },
        Role::Player(it) => {
            let predicted = it.predicted_view();
            TwClientState {
                seat: it.seat().0.into(),
                is_predicting: predicted.as_ref().is_some_and(|view| *view.current),
                predicted_frame: predicted.as_ref().map_or(it.frame(), |view| view.frame).0,
                predicted_fraction: fraction(&predicted),
                is_streamed: it.is_streamed(),
                frames_behind: it.frames_behind(),
                frame_period_us: it.frame_period().unwrap_or_default().as_micros() as u32,
                repairs: it.repairs(),
                paused_by: it.paused().map_or(-1, |pause| pause.by.0.into()),
                resumes_in_ms: it.paused().map_or(0, |pause| pause.resumes_in.as_millis() as u32),
                prediction_fault: keep(&mut texts.prediction_fault, it.prediction_fault()),
                ..shared(it.status(), it.frame().0, it.view(), it.catch_up())
            }
        }
    }
}

/// For a text that comes once and then stays.
fn keep(place: &mut Option<CString>, text: Option<impl ToString>) -> *const c_char {
    text.map_or(ptr::null(), |text| place.get_or_insert_with(|| c_text(&text.to_string())).as_ptr())
}

/// How a client's own game ended. It is a claim: the result is the center's. Its pointers last until
/// the next `tw_poll` or `tw_ending`.
#[repr(C)]
pub struct TwEnding {
    /// The frame on which it ended.
    pub frame: u32,
    /// How many places there are.
    pub team_count: u32,
    /// Each team's, from 1.
    pub places: *const u8,
    /// JSON, or empty.
    pub summary: *const c_char,
    /// The state's hash after that frame.
    pub hash: [u8; 16],
}

/// Fills in `ending`, or gives `TW_RESULT_NOTHING` if the game has not ended. A client that diverged
/// or surrendered can finish without one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ending(
    client: *mut TwClient,
    ending: *mut TwEnding,
    size: usize,
) -> TwResult {
    unsafe {
        with(client, |Handle { role, texts }| {
            let out = Out::new(ending, size, "ending")?;
            let ending = match role {
                Role::Player(client) => client.ending(),
                Role::Spectator(spectator) => spectator.ending(),
            };
            let ending = ending.ok_or_else(Failure::nothing)?;
            texts.summary = c_text(&ending.outcome.summary);
            out.set(TwEnding {
                frame: ending.frame.0,
                team_count: ending.outcome.places.len() as u32,
                places: ending.outcome.places.as_ptr(),
                summary: texts.summary.as_ptr(),
                hash: ending.hash.0,
            });
            Ok(())
        })
    }
}
