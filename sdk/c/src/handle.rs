//! What a `TwClient *` points to.

use std::ffi::CString;
use std::sync::{Mutex, TryLockError};

use tickwarden_client::{Client, Spectator};

use crate::game::Game;
use crate::result::{Failure, TwResult, guard};

/// A player's or a spectator's connection to a match.
pub struct TwClient(pub(crate) Mutex<Handle>);

/// The engine draws from its own state, so a picture says only which of its two that is.
pub(crate) type IsPrediction = bool;

pub(crate) enum Role {
    Player(Box<Client<Game, IsPrediction>>),
    Spectator(Box<Spectator<Game, IsPrediction>>),
}

pub(crate) struct Handle {
    pub(crate) role: Role,
    pub(crate) texts: Texts,
}

/// What the caller has been given pointers into.
#[derive(Default)]
pub(crate) struct Texts {
    pub(crate) match_id: CString,
    pub(crate) prediction_fault: Option<CString>,
    pub(crate) result: Option<CString>,
    pub(crate) summary: CString,
    pub(crate) event: CString,
}

impl Handle {
    pub(crate) fn player(&mut self) -> Result<&mut Client<Game, IsPrediction>, Failure> {
        match &mut self.role {
            Role::Player(client) => Ok(client),
            Role::Spectator(_) => Err(Failure::misuse("a spectator has no seat to do that from")),
        }
    }
}

/// Runs a function's body on a client. The lock turns a call from within the game, or from a second
/// thread, into an error; and after a panic, it keeps the client from being used.
pub(crate) unsafe fn with(
    client: *mut TwClient,
    body: impl FnOnce(&mut Handle) -> Result<(), Failure>,
) -> TwResult {
    guard(|| {
        // SAFETY: it is null, or came from `tw_connect` or `tw_spectate` and has not been freed.
        let client =
            unsafe { client.as_ref() }.ok_or_else(|| Failure::misuse("`client` is null"))?;
        match client.0.try_lock() {
            Ok(mut handle) => body(&mut handle),
            Err(TryLockError::WouldBlock) => Err(in_use()),
            Err(TryLockError::Poisoned(_)) => {
                Err(Failure(TwResult::Internal, "the library has panicked with this client".into()))
            }
        }
    })
}

pub(crate) fn in_use() -> Failure {
    Failure::misuse("the client is in use; call it neither from its game nor from two threads")
}
