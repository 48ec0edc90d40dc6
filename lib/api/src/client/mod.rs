//! The client for operators and servers. Its calls are in the modules below.

mod cluster;
mod public;
mod retry;

use std::ops::Deref;
use std::time::Duration;

use tickwarden_http::{Body, HttpClient, decode_protobuf as decode};
use tickwarden_proto::Secret;
use ureq::http::Method;

use crate::trust::Roots;
use crate::{ClientError, Invalid, Key};

type CallResult<T> = Result<T, ClientError>;

/// An [`HttpClient`] that also has the calls which take the API key or the cluster key.
#[derive(Clone, Debug)]
pub struct CenterClient(HttpClient);

impl Deref for CenterClient {
    type Target = HttpClient;

    fn deref(&self) -> &HttpClient {
        &self.0
    }
}

impl CenterClient {
    /// A client for the center at `urls`: one URL, or several with commas between them.
    ///
    /// # Errors
    /// As for [`center_urls`](crate::center_urls).
    pub fn new(urls: &str, key: Key) -> Result<Self, Invalid> {
        HttpClient::new(urls, key, None).map(Self)
    }

    /// A client that shows a ticket's `pass` in place of a key.
    ///
    /// # Errors
    /// As for [`HttpClient::with_pass`].
    pub fn with_pass(
        centers: &[String],
        pass: &Secret,
        roots: Option<Roots>,
    ) -> Result<Self, Invalid> {
        HttpClient::with_pass(centers, pass, roots).map(Self)
    }

    fn with_timeout(&self, timeout: Duration) -> Self {
        Self(self.0.with_timeout(timeout))
    }

    fn call(&self, method: Method, path: &str, bytes: &[u8], limit: usize) -> CallResult<Vec<u8>> {
        let content_type = match path {
            _ if path.starts_with("/cluster/") => "application/x-protobuf",
            _ if path.starts_with("/v1/games/") || path.starts_with("/v1/assets/") => {
                "application/octet-stream"
            }
            _ => "application/json",
        };
        self.0.send(method, path, Some(Body { content_type, bytes }), limit)
    }
}
