//! How a failure, or a panic, reaches the caller.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use tickwarden_client::{Error, SendError};

/// How a call went. From 2 up, `tw_last_error` says more. A later library may add codes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwResult {
    /// It was done.
    Ok = 0,
    /// There is nothing to give, which is no error.
    Nothing = 1,
    /// An argument is unusable, or the client is in use. The call did nothing.
    Misuse = 2,

    /// The match has not started, or has ended. No code under 20 does the client harm.
    NotPlaying = 10,
    /// The command is too long.
    TooLarge = 11,
    /// Too many commands are on their way.
    Backlog = 12,
    /// There is no connection just now. Until there is, only commands and a surrender are taken.
    NotConnected = 13,
    /// The text cannot be sent as chat.
    BadChat = 14,

    /// The text is no ticket. After this and all that follow, a client can only be freed.
    BadTicket = 20,
    /// An option cannot be used.
    BadOptions = 21,
    /// The ticket opens no seat.
    UnknownTicket = 22,
    /// The server did not answer.
    Unreachable = 23,
    /// The client's game or protocol is not the match's.
    Outdated = 24,
    /// Another client has the seat.
    Replaced = 25,
    /// The seat has left the match for good.
    Forfeited = 26,
    /// The match never started, or an operator cancelled it.
    Cancelled = 27,
    /// The room closed before this client's game ended.
    Interrupted = 28,
    /// One side sent what the other could not accept.
    Protocol = 29,
    /// The game refused or failed a call.
    GameFailed = 30,
    /// A fault in this library.
    Internal = 31,
    /// One of the match's assets cannot be fetched.
    MissingAsset = 32,
    /// The match has no room for now. Once it is resumed, a new client can take the same ticket.
    Suspended = 33,
    /// An offline run's file cannot be read or written.
    RunFile = 34,
    /// An offline run is over, and no center has answered. A new client with the ticket tries again.
    NotUploaded = 35,
    /// The center will not take an offline run.
    UploadRefused = 36,
}

pub(crate) struct Failure(pub(crate) TwResult, pub(crate) String);

impl Failure {
    pub(crate) fn misuse(why: impl ToString) -> Self {
        Self(TwResult::Misuse, why.to_string())
    }

    pub(crate) fn nothing() -> Self {
        Self(TwResult::Nothing, String::new())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::BadTicket(_) => TwResult::BadTicket,
            Error::BadOptions(_) => TwResult::BadOptions,
            Error::UnknownTicket => TwResult::UnknownTicket,
            Error::Unreachable(_) => TwResult::Unreachable,
            Error::Outdated(_) => TwResult::Outdated,
            Error::Replaced => TwResult::Replaced,
            Error::Forfeited(_) => TwResult::Forfeited,
            Error::Cancelled { .. } => TwResult::Cancelled,
            Error::Interrupted => TwResult::Interrupted,
            Error::MissingAsset(_) => TwResult::MissingAsset,
            Error::Suspended => TwResult::Suspended,
            Error::RunFile(_) => TwResult::RunFile,
            Error::NotUploaded(_) => TwResult::NotUploaded,
            Error::UploadRefused(_) => TwResult::UploadRefused,
            Error::Protocol(_) => TwResult::Protocol,
            Error::Game(_) => TwResult::GameFailed,
            _ => TwResult::Internal,
        };
        Self(code, error.to_string())
    }
}

impl From<SendError> for Failure {
    fn from(error: SendError) -> Self {
        let code = match error {
            SendError::NotPlaying => TwResult::NotPlaying,
            SendError::TooLarge => TwResult::TooLarge,
            SendError::Backlog => TwResult::Backlog,
            SendError::NotConnected => TwResult::NotConnected,
            SendError::BadChat => TwResult::BadChat,
            _ => TwResult::Misuse,
        };
        Self(code, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// What went wrong in this thread's last call that failed. It is valid until the next that does.
#[unsafe(no_mangle)]
pub extern "C" fn tw_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Every function's body runs in this, so that no panic reaches C.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> TwResult {
    let done = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure(TwResult::Internal, format!("the library panicked: {text}")))
    });
    let Err(Failure(code, why)) = done else { return TwResult::Ok };
    if code != TwResult::Nothing {
        // A thread that is ending has no place for it any more.
        let _ = LAST_ERROR.try_with(|text| text.replace(c_text(&why)));
    }
    code
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
