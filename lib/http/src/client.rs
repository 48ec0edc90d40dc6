//! Sends a request to one of several centers, and fails over between them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tickwarden_proto::limits::{HTTP_TIMEOUT, MAX_URL_BYTES, QUICK_CALL};
use ureq::AsSendBody;
use ureq::http::{Method, Request, Response, Uri, header};

use crate::trust::{self, Roots};
use crate::{ClientError, Invalid, Key};

/// Calls a center with one key. Calls block, so it needs no async runtime; each has a time limit.
/// Given several centers, it keeps to one until that fails. Clones share their open connections.
#[derive(Clone, Debug)]
pub struct HttpClient {
    agent: ureq::Agent,
    urls: Arc<[String]>,
    /// The index of the center in use, modulo the number of `urls`. Clones share it.
    current: Arc<AtomicUsize>,
    key: Option<Key>,
    timeout: Duration,
}

/// The body of a request.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// Its media type.
    pub content_type: &'static str,
    /// Its content.
    pub bytes: &'a [u8],
}

impl HttpClient {
    /// A client for the center at `urls`: one URL, or several with commas between them. For HTTPS,
    /// `roots` replace the system's.
    ///
    /// # Errors
    /// As for [`center_urls`].
    pub fn new(urls: &str, key: Key, roots: Option<Roots>) -> Result<Self, Invalid> {
        let urls: Arc<[String]> = center_urls(urls)?.into();
        let uses_tls = urls.iter().any(|url| url.starts_with("https:"));
        let roots = uses_tls.then(|| roots.unwrap_or_else(Roots::of_system));
        let agent = trust::agent(roots.as_ref());
        Ok(Self { agent, urls, current: Arc::default(), key: Some(key), timeout: HTTP_TIMEOUT })
    }

    /// How long a call may take at each center.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The same client with another time limit.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// The same client, sending no `Authorization` header.
    pub(crate) fn anonymous(&self) -> Self {
        Self { key: None, ..self.clone() }
    }

    /// Returns the body of a successful answer, which may have up to `limit` bytes. The request
    /// goes on to the next center if one is silent or unavailable, so it must be idempotent.
    ///
    /// # Errors
    /// See [`ClientError`].
    pub fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<Body<'_>>,
        limit: usize,
    ) -> Result<Vec<u8>, ClientError> {
        let first = self.current.load(Ordering::Relaxed);
        let mut index = first;
        loop {
            let url = &self.urls[index % self.urls.len()];
            let answer = self.send_to(url, method.clone(), path, body, limit);
            if !answer.as_ref().is_ok_and(|&(status, _)| status < 500) {
                let _ = self.current.compare_exchange(
                    index,
                    index + 1,
                    Ordering::Relaxed,
                    Ordering::Relaxed,
                );
            }
            index += 1;
            return match answer {
                Ok((200..300, body)) => Ok(body),
                Ok((502..=504, _)) if index < first + self.urls.len() => continue,
                Ok((status, body)) => Err(serde_json::from_slice(&body).map_or_else(
                    |_| ClientError::Strange(format!("status {status}")),
                    ClientError::Refused,
                )),
                Err(_) if index < first + self.urls.len() => continue,
                Err(error) => Err(ClientError::Unreachable {
                    url: url.clone(),
                    cause: trust::explain(&error),
                }),
            };
        }
    }

    fn send_to(
        &self,
        url: &str,
        method: Method,
        path: &str,
        body: Option<Body<'_>>,
        limit: usize,
    ) -> Result<(u16, Vec<u8>), ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{url}{path}"));
        if let Some(key) = &self.key {
            request = request.header(header::AUTHORIZATION, format!("Bearer {}", key.expose()));
        }
        let mut response = match body {
            Some(Body { content_type, bytes }) => {
                self.run(request.header(header::CONTENT_TYPE, content_type).body(bytes)?)
            }
            None => self.run(request.body(())?),
        }?;
        // Reading to the end is what returns the connection to the pool.
        let body = response.body_mut().with_config().limit(limit as u64 + 1).read_to_vec()?;
        Ok((response.status().as_u16(), body))
    }

    fn run(&self, request: Request<impl AsSendBody>) -> Result<Response<ureq::Body>, ureq::Error> {
        let request = self.agent.configure_request(request).timeout_global(Some(self.timeout));
        self.agent.run(request.timeout_connect(Some(QUICK_CALL / 2)).build())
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
