//! What a player sends. It leaves with the next poll.

use std::ffi::c_char;
use std::time::Duration;

use tickwarden_client::Audience;

use crate::handle::{TwClient, with};
use crate::pointers;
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

/// Shows the other seats how far this one has loaded its assets, from 0 to 99.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_report_progress(client: *mut TwClient, percent: u8) -> TwResult {
    unsafe { with(client, |handle| handle.player().map(|it| it.report_progress(percent))) }
}

/// Says that this seat has loaded. The match starts when all have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_ready(client: *mut TwClient) -> TwResult {
    unsafe { with(client, |handle| handle.player().map(|it| it.ready())) }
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
                pointers::Out::new(number, size_of::<u32>(), "number")?.set(sent.0);
            }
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
