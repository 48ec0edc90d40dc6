//! What a player sends. It leaves with the next poll.

use std::ffi::c_char;
use std::time::Duration;

use tickwarden_client::{Audience, InputBudget};

use crate::handle::{TwClient, with};
use crate::pointers::{self, Out};
use crate::result::{Failure, TwResult};

/// Who hears a line of chat.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwAudience {
    /// Every seat.
    All = 0,
    /// The seats of the speaker's team.
    Team = 1,
}

/// Shows the other seats how far this one has loaded, from 0 to 99.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_report_progress(client: *mut TwClient, percent: u8) -> TwResult {
    unsafe { with(client, |handle| handle.player().map(|it| it.report_progress(percent))) }
}

/// Says that this seat has loaded. The match starts when all have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ready(client: *mut TwClient) -> TwResult {
    unsafe { with(client, |handle| handle.player().map(|it| it.ready())) }
}

/// Has an offline run go this many times as fast as real time, within the match's `max_speed`. With
/// infinity, each poll runs as many frames as its budget allows. Live play ignores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_set_speed(client: *mut TwClient, speed: f64) -> TwResult {
    unsafe { with(client, |handle| handle.player().map(|it| it.set_speed(speed))) }
}

/// Sends a command. It is in the log once, unless an event refuses it or the match ends first.
/// Unless `lifetime_ms` is 0, it is refused if its frame cannot be back within that. `number`, which
/// may be null, gets what such an event would call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_send(
    client: *mut TwClient,
    command: *const u8,
    length: usize,
    lifetime_ms: u32,
    number: *mut u32,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let (client, command) =
                (handle.player()?, pointers::bytes(command, length, "command")?);
            let sent = match lifetime_ms {
                0 => client.send(command)?,
                ms => client.send_expiring(command, Duration::from_millis(ms.into()))?,
            };
            if !number.is_null() {
                Out::new(number, size_of::<u32>(), "number")?.set(sent.0);
            }
            Ok(())
        })
    }
}

/// Sets the input that the player holds, such as a stick. The game gets it as a command, but only when
/// it has changed, and a value that a newer one overtakes is left out. With prediction it is aimed at
/// the predicted frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_set_input(
    client: *mut TwClient,
    input: *const u8,
    length: usize,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            Ok(handle.player()?.set_input(pointers::bytes(input, length, "input")?)?)
        })
    }
}

/// How much this seat may send. Each command takes its length and 8 bytes more from the budget.
#[repr(C)]
pub struct TwInputBudget {
    /// What is left now. Commands that fit in it are not refused as over budget.
    pub left_bytes: u32,
    /// The size of a full budget.
    pub burst_bytes: u32,
    /// How fast it refills, per second of play.
    pub bytes_per_s: u32,
    /// The length of the longest command.
    pub max_command_bytes: u32,
}

/// Fills in `budget`, or gives `TW_RESULT_NOTHING` until the server has stated its limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_input_budget(
    client: *mut TwClient,
    budget: *mut TwInputBudget,
    size: usize,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let out = Out::new(budget, size, "budget")?;
            let InputBudget { left_bytes, burst_bytes, bytes_per_s, max_command_bytes, .. } =
                handle.player()?.input_budget().ok_or_else(Failure::nothing)?;
            out.set(TwInputBudget { left_bytes, burst_bytes, bytes_per_s, max_command_bytes });
            Ok(())
        })
    }
}

/// Says a line to a `TwAudience`. It works while loading too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_chat(
    client: *mut TwClient,
    audience: u32,
    text: *const c_char,
) -> TwResult {
    unsafe {
        with(client, |handle| {
            let audience = match audience {
                _ if audience == TwAudience::All as u32 => Audience::All,
                _ if audience == TwAudience::Team as u32 => Audience::Team,
                _ => return Err(Failure::misuse("`audience` is no TwAudience")),
            };
            Ok(handle.player()?.chat(audience, pointers::text(text, "text")?)?)
        })
    }
}

/// Asks to stop the frame clock, at the cost of this team's budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_pause(client: *mut TwClient) -> TwResult {
    unsafe { with(client, |handle| Ok(handle.player()?.pause()?)) }
}

/// Asks to end this team's pause, after a countdown of three seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_resume(client: *mut TwClient) -> TwResult {
    unsafe { with(client, |handle| Ok(handle.player()?.resume()?)) }
}

/// Gives the seat up for good. Poll on until it has finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_surrender(client: *mut TwClient) -> TwResult {
    unsafe { with(client, |handle| Ok(handle.player()?.surrender()?)) }
}

/// Waits up to `patience_ms` for the server to have all that was sent, and then says goodbye. It
/// gives `TW_RESULT_NOT_CONNECTED` if something may not have arrived. The client has then finished
/// either way, and must still be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_leave(client: *mut TwClient, patience_ms: u32) -> TwResult {
    unsafe {
        with(client, |handle| {
            let is_delivered = handle.player()?.leave(Duration::from_millis(patience_ms.into()));
            let why = "the server has not confirmed all that was sent";
            is_delivered.then_some(()).ok_or_else(|| Failure(TwResult::NotConnected, why.into()))
        })
    }
}
