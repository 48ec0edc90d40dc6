//! The one client for the center: how a call travels. The calls are in the modules below.

mod cluster;
mod public;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tickwarden_proto::Message;
use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_URL_BYTES, QUICK_CALL};
use ureq::http::{Method, Request, Uri, header};

use crate::trust::{self, Roots};
use crate::{Invalid, Key, Problem};

/// Calls a center with one key. Calls block, so it needs no async runtime; each has a time limit.
/// Given several centers, it keeps to one until that fails.
#[derive(Clone, Debug)]
pub struct CenterClient {
    agent: ureq::Agent,
    urls: Arc<[String]>,
    /// Counts through `urls`. Clones share it.
    turn: Arc<AtomicUsize>,
    key: Key,
    timeout: Duration,
}

/// Why a call to the center failed.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The call was never made.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// No whole answer came.
    #[error("cannot reach the center at {url}: {cause}")]
    Unreachable {
        /// Where it was sought.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The center said no.
    #[error("the center answered {} {}: {}", .0.status, .0.title, .0.detail)]
    Refused(Problem),
    /// Something answered, and not as a center does.
    #[error("the answer is not a Tickwarden center's: {0}")]
    Strange(String),
}

impl CenterClient {
    /// A client for the center at `urls`: one URL, or several with commas between them.
    ///
    /// # Errors
    /// As for [`center_urls`].
    pub fn new(urls: &str, key: Key) -> Result<Self, Invalid> {
        Self::trusting(urls, key, None)
    }

    /// The same, with these roots for HTTPS in place of the system's.
    fn trusting(urls: &str, key: Key, roots: Option<Roots>) -> Result<Self, Invalid> {
        let urls: Arc<[String]> = center_urls(urls)?.into();
        let uses_tls = urls.iter().any(|url| url.starts_with("https:"));
        let roots = uses_tls.then(|| roots.unwrap_or_else(Roots::of_system));
        let agent = trust::agent(roots.as_ref());
        Ok(Self { agent, urls, turn: Arc::default(), key, timeout: HTTP_TIMEOUT })
    }

    /// The same client, for a call that must not take long.
    fn within(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// A call goes on to the next center if one is silent or unavailable. None does harm if it is
    /// made twice.
    fn call(
        &self,
        method: Method,
        path: &str,
        body: &[u8],
        limit: usize,
    ) -> Result<Vec<u8>, ClientError> {
        let first = self.turn.load(Ordering::Relaxed);
        let mut turn = first;
        loop {
            let url = &self.urls[turn % self.urls.len()];
            let answer = self.call_one(url, method.clone(), path, body, limit);
            if !answer.as_ref().is_ok_and(|&(status, _)| status < 500) {
                let _ = self.turn.compare_exchange(
                    turn,
                    turn + 1,
                    Ordering::Relaxed,
                    Ordering::Relaxed,
                );
            }
            turn += 1;
            return match answer {
                Ok((200..300, body)) => Ok(body),
                Ok((502..=504, _)) if turn < first + self.urls.len() => continue,
                Ok((status, body)) => Err(serde_json::from_slice(&body).map_or_else(
                    |_| ClientError::Strange(format!("status {status}")),
                    ClientError::Refused,
                )),
                Err(_) if turn < first + self.urls.len() => continue,
                Err(error) => Err(ClientError::Unreachable {
                    url: url.clone(),
                    cause: trust::explain(&error),
                }),
            };
        }
    }

    fn call_one(
        &self,
        url: &str,
        method: Method,
        path: &str,
        body: &[u8],
        limit: usize,
    ) -> Result<(u16, Vec<u8>), ureq::Error> {
        let content_type = match path {
            _ if path.starts_with("/cluster/") => "application/x-protobuf",
            _ if path.starts_with("/v1/games/") => "application/octet-stream",
            _ => "application/json",
        };
        let request = Request::builder()
            .method(method)
            .uri(format!("{url}{path}"))
            .header(header::AUTHORIZATION, format!("Bearer {}", self.key.expose()))
            .header(header::CONTENT_TYPE, content_type)
            .body(body)?;
        let request = self.agent.configure_request(request).timeout_global(Some(self.timeout));
        let mut response = self.agent.run(request.timeout_connect(Some(QUICK_CALL / 2)).build())?;
        let body = response.body_mut().with_config().limit(limit as u64 + 1).read_to_vec()?;
        Ok((response.status().as_u16(), body))
    }
}

impl ClientError {
    /// The status with which the center refused, if it did.
    pub fn status(&self) -> Option<u16> {
        if let Self::Refused(problem) = self { Some(problem.status) } else { None }
    }

    /// Whether the same call could succeed later.
    pub fn is_temporary(&self) -> bool {
        !matches!(self, Self::Invalid(_) | Self::Refused(Problem { status: 400..500, .. }))
    }
}

/// The URLs in `text`, which has commas between them, as calls and tickets use them.
///
/// # Errors
/// One is not an `http://` or `https://` URL, or they are too long.
pub fn center_urls(text: &str) -> Result<Vec<String>, Invalid> {
    if text.len() > MAX_URL_BYTES {
        return Err(Invalid::whole(format!("the URLs are longer than {MAX_URL_BYTES} bytes")));
    }
    if text.contains('@') {
        return Err(Invalid::whole("a center's URL takes no user name or password"));
    }
    let read = |url: &str| {
        let url = url.trim().trim_end_matches('/');
        let uri = url.parse::<Uri>().unwrap_or_default();
        match uri.scheme_str().filter(|_| !url.contains(['?', '#'])) {
            Some(scheme @ ("http" | "https")) => Ok(format!("{scheme}{}", &url[scheme.len()..])),
            _ => Err(Invalid::whole(format!("{url:?} is not a URL like http://127.0.0.1:7700"))),
        }
    };
    text.split(',').map(read).collect()
}

fn decode<M: Message + Default>(body: &[u8]) -> Result<M, ClientError> {
    M::decode(body).map_err(|error| ClientError::Strange(error.to_string()))
}
