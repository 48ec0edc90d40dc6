//! What a receiver's answer asks of its sender, as Standard Webhooks recommends.

use std::time::Duration;

use ureq::http::{Response, StatusCode, header};

use tickwarden_store::UnixMs;

/// A mistaken `Retry-After` must not hold results back for days.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);
/// How long all webhooks wait for a receiver that is overloaded and names no time.
const THROTTLE: Duration = Duration::from_secs(1);

/// An answer that is no acknowledgement.
#[derive(Debug, thiserror::Error)]
#[error("it answered {status}")]
pub(crate) struct Refusal {
    status: StatusCode,
    retry_after: Option<Duration>,
}

impl Refusal {
    /// `Retry-After` is a number of seconds or a date. Anything else there is ignored.
    pub(crate) fn of<B>(response: &Response<B>, now: UnixMs) -> Self {
        let read = |text: &str| match text.parse() {
            Ok(seconds) => Some(Duration::from_secs(seconds)),
            Err(_) => Some(UnixMs::from(httpdate::parse_http_date(text).ok()?).since(now)),
        };
        let text = response.headers().get(header::RETRY_AFTER).and_then(|it| it.to_str().ok());
        let retry_after = text.and_then(read).map(|wait| wait.min(LONGEST_RETRY_AFTER));
        Self { status: response.status(), retry_after }
    }

    /// Whether the receiver wants no more webhooks.
    pub(super) fn is_gone(&self) -> bool {
        self.status == StatusCode::GONE
    }

    /// The least that this webhook must wait.
    pub(super) fn retry_after(&self) -> Duration {
        self.retry_after.unwrap_or_default()
    }

    /// How long every webhook must wait, if the answer is about the receiver's load.
    pub(super) fn pause(&self) -> Option<Duration> {
        match self.status.as_u16() {
            429 | 502 | 504 => Some(self.retry_after.unwrap_or(THROTTLE)),
            503 => self.retry_after,
            _ => None,
        }
    }
}
