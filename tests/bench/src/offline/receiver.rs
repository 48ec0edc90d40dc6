//! A studio's backend, which takes webhooks and notes when each match's came.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Instant;

use anyhow::Result;
use tickwarden_api::WebhookBody;
use tickwarden_judge::MatchResult;

/// By match id. A cancelled match has no result.
type Heard = BTreeMap<String, (Instant, Option<MatchResult>)>;

pub(super) struct Receiver {
    address: SocketAddr,
    heard: Arc<Mutex<Heard>>,
}

impl Receiver {
    pub(super) fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let receiver = Self { address: listener.local_addr()?, heard: Arc::default() };
        let heard = Arc::downgrade(&receiver.heard);
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| heard.strong_count() > 0) {
                let heard = heard.clone();
                thread::spawn(move || while answer(&stream, &heard).is_some() {});
            }
        });
        Ok(receiver)
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub(super) fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes one webhook, unless the connection has ended.
fn answer(mut stream: &TcpStream, heard: &Weak<Mutex<Heard>>) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let lengths = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; lengths.last()?];
    reader.read_exact(&mut body).ok()?;
    let view = serde_json::from_slice::<WebhookBody>(&body).ok()?.data;
    heard.upgrade()?.lock().ok()?.entry(view.id).or_insert((Instant::now(), view.result));
    stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").ok()
}
