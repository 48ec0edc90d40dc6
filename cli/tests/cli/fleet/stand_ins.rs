//! A studio's webhook receiver, and a network path that can be cut.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use super::*;

pub(super) struct Receiver {
    pub(super) url: String,
    /// Each acknowledged request, as its headers with its `body` among them.
    pub(super) received: Arc<Mutex<Vec<BTreeMap<String, String>>>>,
    pub(super) is_failing: Arc<AtomicBool>,
}

fn read_request(stream: &TcpStream) -> Option<BTreeMap<String, String>> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().skip(1).map_while(Result::ok);
    let mut request: BTreeMap<_, _> = lines
        .map_while(|line| {
            line.split_once(": ").map(|(name, value)| (name.into(), String::from(value)))
        })
        .collect();
    let mut body = vec![0; request.get("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    request.insert("body".into(), String::from_utf8(body).ok()?);
    Some(request)
}

impl Receiver {
    pub(super) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hook?token=url-secret", listener.local_addr().unwrap());
        let this = Self { url, received: Arc::default(), is_failing: Arc::default() };
        let (received, is_failing) = (this.received.clone(), this.is_failing.clone());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read_request(&stream).filter(|_| !is_failing.load(Ordering::Relaxed));
                let status =
                    if request.is_some() { "204 No Content" } else { "500 Internal Server Error" };
                received.lock().unwrap().extend(request);
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"
                );
            }
        });
        this
    }

    /// Each of the first `matches` has one webhook, with its result, which passes the check of the
    /// `standardwebhooks` package if `is_verified`. A center that is killed may send one twice.
    pub(super) fn assert_told(&self, fleet: &Fleet, matches: usize, is_verified: bool) {
        wait_until("all are sent", || {
            fleet.api().get_webhooks().is_ok_and(|left| left.webhooks.is_empty())
        });
        let received = self.received.lock().unwrap();
        let by_id: BTreeMap<_, _> =
            received.iter().map(|it| (&it["webhook-id"], &it["body"])).collect();
        assert_eq!(by_id.len(), matches);
        for body in by_id.into_values().map(|body| serde_json::from_str::<Value>(body).unwrap()) {
            let result = fleet.result(body["data"]["id"].as_str().unwrap());
            assert_eq!(
                (&body["type"], &body["data"]["result"]),
                (&json!("match.finished"), &result)
            );
        }
        let script = "import json, sys, standardwebhooks
for it in json.loads(sys.argv[2]): standardwebhooks.Webhook(sys.argv[1]).verify(it['body'], it)";
        let verify = || {
            Command::new("python3")
                .args(["-c", script, WEBHOOK_SECRET, &json!(*received).to_string()])
                .status()
        };
        assert!(!is_verified || verify().unwrap().success());
    }
}

/// Carries TCP to a center, until it is cut.
pub(super) struct Path {
    pub(super) url: String,
    is_cut: Arc<AtomicBool>,
}

impl Path {
    /// A connection on which more than `most` bytes come at once carries nothing from then on.
    pub(super) fn to(url: &str, most: usize) -> Self {
        let (listener, far) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), url.replace("http://", ""));
        let this = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            is_cut: Arc::default(),
        };
        let is_cut = this.is_cut.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(&far) else { continue };
                for (from, to) in
                    [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)]
                {
                    let is_cut = is_cut.clone();
                    thread::spawn(move || carry(from, to, &is_cut, most));
                }
            }
        });
        this
    }

    /// While it is cut, bytes vanish and nothing is refused.
    pub(super) fn set_cut(&self, is_cut: bool) {
        self.is_cut.store(is_cut, Ordering::Relaxed);
    }
}

fn carry(
    mut from: TcpStream,
    mut to: TcpStream,
    is_cut: &AtomicBool,
    most: usize,
) -> io::Result<()> {
    let (mut buffer, mut is_broken) = ([0; 16_384], false);
    while let len @ 1.. = from.read(&mut buffer)? {
        is_broken |= len > most || is_cut.load(Ordering::Relaxed);
        to.write_all(&buffer[..if is_broken { 0 } else { len }])?;
    }
    to.shutdown(Shutdown::Both)
}
