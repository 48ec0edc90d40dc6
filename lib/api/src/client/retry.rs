//! Calls that can outlast the usual timeout, and what to say when no answer came.

use std::time::Instant;

use tickwarden_proto::limits::{HTTP_CONNECTION_LIFETIME, QUICK_CALL};
use ureq::http::Method;

use super::{CallResult, CenterClient, ClientError};

const MAX_HEALTH_BYTES: usize = 1024;

impl CenterClient {
    /// Makes a call that is safe to repeat. While it runs out of time at a center that is alive, it
    /// is made again with twice as much: the file is large, or the center is busy. A center that
    /// hangs costs only the first timeout and a probe.
    pub(super) fn with_growing_timeout<T>(
        &self,
        call: impl Fn(&Self) -> CallResult<T>,
    ) -> CallResult<T> {
        let is_alive = || {
            self.with_timeout(QUICK_CALL)
                .call(Method::GET, "/healthz", &[], MAX_HEALTH_BYTES)
                .is_ok()
        };
        let mut timeout = self.timeout();
        loop {
            let began = Instant::now();
            match call(&self.with_timeout(timeout)) {
                // A socket's timeout can end a little early.
                Err(ClientError::Unreachable { .. })
                    if began.elapsed() >= timeout / 2
                        && 2 * timeout <= HTTP_CONNECTION_LIFETIME
                        && is_alive() =>
                {
                    timeout *= 2;
                }
                answer => return answer,
            }
        }
    }
}

/// Adds to the error of an unanswered change that the center may have made it, and what to do.
pub(super) fn note_unknown_outcome(advice: &str) -> impl Fn(ClientError) -> ClientError {
    move |error| {
        let doubt =
            format!("If the request reached the center, it may have taken effect; {advice}");
        match error {
            ClientError::Unreachable { url, cause } => {
                ClientError::Unreachable { url, cause: format!("{cause}. {doubt}") }
            }
            // Such as the 504 of a proxy that stopped waiting.
            ClientError::Strange(what) => ClientError::Strange(format!("{what}. {doubt}")),
            certain => certain,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;
    use std::thread;
    use std::time::Duration;

    use serde_json::json;
    use tickwarden_proto::{sha256, wire};

    use crate::{CenterClient, Key};

    const TIMEOUT: Duration = Duration::from_millis(200);

    /// A client with a short timeout, for a center that gives the body that `answer` has for each
    /// request's first line, or else hangs up.
    fn client_of(answer: fn(&str) -> Option<String>) -> CenterClient {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take(32) {
                thread::spawn(move || {
                    let mut reader = BufReader::new(&stream);
                    let lines = (&mut reader).lines().map_while(Result::ok);
                    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                    let length = head.iter().find_map(|it| it.strip_prefix("content-length: "));
                    reader.read_exact(&mut vec![0; length?.parse().ok()?]).ok()?;
                    let body = answer(head.first()?)?;
                    let head = format!("connection: close\r\ncontent-length: {}", body.len());
                    write!(&stream, "HTTP/1.1 200 OK\r\n{head}\r\n\r\n{body}").ok()
                });
            }
        });
        CenterClient::new(&url, Key::generate()).unwrap().with_timeout(TIMEOUT)
    }

    fn version() -> serde_json::Value {
        let sha256 = hex::encode(sha256(b"build"));
        json!({"name": "g", "version": "1", "host": "wasm", "sha256": sha256, "bytes": 5})
    }

    fn slowly(request: &str, body: String) -> Option<String> {
        if !request.contains("/healthz") {
            thread::sleep(3 * TIMEOUT);
        }
        Some(body)
    }

    #[test]
    fn a_publish_waits_for_a_center_that_is_slow_to_compile() {
        let center = client_of(|request| slowly(request, version().to_string()));
        assert_eq!(center.put_game("g@1", b"build").unwrap().version, "1");
    }

    #[test]
    fn a_publish_whose_answer_is_lost_finds_out_whether_it_was_stored() {
        let center = client_of(|it| {
            it.starts_with("GET").then(|| json!({"games": [version()]}).to_string())
        });
        assert_eq!(
            center.with_timeout(100 * TIMEOUT).put_game("g@1", b"build").unwrap().version,
            "1"
        );
        assert!(center.put_game("g@1", b"another").is_err());
    }

    #[test]
    fn a_log_that_takes_longer_than_the_timeout_still_arrives() {
        let center = client_of(|request| slowly(request, "log".into()));
        assert_eq!(center.job_log(&wire::Lease::default()).unwrap(), b"log");
        assert_eq!(center.get_replay("m").unwrap(), b"log");
    }

    #[test]
    fn a_change_that_got_no_answer_is_not_reported_as_undone() {
        let center = client_of(|_| None);
        let errors =
            [center.delete_match("m").err(), center.rotate_key().err(), center.end("m").err()];
        for error in errors.map(|error| error.unwrap().to_string()) {
            assert!(error.contains("may have taken effect"), "{error}");
        }
    }
}
