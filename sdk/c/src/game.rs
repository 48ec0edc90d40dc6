//! The engine's game, behind its one function.

use std::ffi::c_void;
use std::slice;

use tickwarden_sim_core::Fault;
use tickwarden_sim_core::abi::{Call, Channel, REPLY_HEADER_BYTES, Remote, STATUSES};

/// A game: it runs one call of the game ABI on `state`, and gives its reply. That is a status and a
/// length, each a little-endian `uint32_t`, and then that many bytes. It must stay as it is until
/// the next call on that state.
///
/// The function must return, and not throw or jump out. `tickwarden_game.h` helps to write one.
pub type TwGameFn = Option<
    unsafe extern "C" fn(
        state: *mut c_void,
        call: u32,
        input: *const u8,
        length: usize,
    ) -> *const u8,
>;

pub(crate) type Game = Remote<Callback>;

pub(crate) struct Callback {
    pub(crate) function: TwGameFn,
    pub(crate) state: *mut c_void,
    pub(crate) is_prediction: bool,
}

impl Channel for Callback {
    fn exchange(&mut self, call: Call, input: &[u8]) -> Result<&[u8], Fault> {
        // SAFETY: the engine gave this function for this state, and keeps both until `tw_free`.
        let run = |function: unsafe extern "C" fn(_, _, _, _) -> *const u8| unsafe {
            function(self.state, call as u32, input.as_ptr(), input.len())
        };
        let reply = self.function.map(run).filter(|reply| !reply.is_null());
        let reply = reply.ok_or_else(|| Fault::Failed(format!("its reply to {call:?} is null")))?;
        // SAFETY: a reply begins with these two.
        let head = unsafe { reply.cast::<[[u8; 4]; 2]>().read() };
        let [status, length] = head.map(u32::from_le_bytes);
        // Bytes that are no reply must not be taken at their word for a length.
        let length = if STATUSES.contains(&status) { length as usize } else { 0 };
        let length = REPLY_HEADER_BYTES.saturating_add(length).min(isize::MAX as usize);
        // SAFETY: that many bytes follow, and stay until the next call, which needs `self` again.
        Ok(unsafe { slice::from_raw_parts(reply, length) })
    }
}
