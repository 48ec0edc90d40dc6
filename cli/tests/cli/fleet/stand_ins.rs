//! A studio's webhook receiver, a proxy, and a network path that can be cut.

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
    refusal: Arc<Mutex<Option<&'static str>>>,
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
        let (received, is_failing, refusal) = Default::default();
        let this = Self { url, received, is_failing, refusal };
        let (received, is_failing) = (this.received.clone(), this.is_failing.clone());
        let refusal = this.refusal.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (request, refusal) = (read_request(&stream), *refusal.lock().unwrap());
                let request =
                    request.filter(|_| refusal.is_none() && !is_failing.load(Ordering::Relaxed));
                let status = match request {
                    Some(_) => "204 No Content",
                    None => refusal.unwrap_or("500 Internal Server Error"),
                };
                received.lock().unwrap().extend(request);
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"
                );
            }
        });
        this
    }

    /// Has it answer with this status, and any headers after that.
    pub(super) fn refuse_with(&self, status: Option<&'static str>) {
        *self.refusal.lock().unwrap() = status;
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
        received.iter().for_each(|it| assert_eq!(&it["body"], by_id[&it["webhook-id"]]));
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

/// An HTTP proxy that takes every host for one server on loopback. It refuses a tunnel to port 443,
/// and S3's bulk delete, as Google's buckets do.
pub(super) struct Proxy {
    pub(super) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    pub(super) fn to(server: &str) -> Self {
        let (listener, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), server.to_owned());
        let url = format!("http://{}", listener.local_addr().unwrap());
        let this = Self { url, requests: Arc::default() };
        let requests = this.requests.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let (far, requests) = (TcpStream::connect(&server).unwrap(), requests.clone());
                thread::spawn(move || Self::forward(near, far, &requests));
            }
        });
        this
    }

    /// Each one's method and target, and the credentials that it gave the proxy.
    pub(super) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// The server is told to close the connection, so that it carries one request.
    fn forward(
        mut near: TcpStream,
        mut far: TcpStream,
        requests: &Mutex<Vec<String>>,
    ) -> io::Result<()> {
        let mut reader = BufReader::new(near.try_clone()?);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let Some((request, _)) = head.first().and_then(|it| it.rsplit_once(' ')) else {
            return Ok(());
        };
        let user = head.iter().find_map(|line| line.strip_prefix("Proxy-Authorization: Basic"));
        let user = user.map_or(String::new(), |user| format!(" as{user}"));
        requests.lock().unwrap().push(format!("{request}{user}"));
        if request.ends_with(":443") || request.contains("?delete") {
            return near.write_all(b"HTTP/1.1 501 Not Implemented\r\ncontent-length: 0\r\n\r\n");
        } else if request.starts_with("CONNECT") {
            near.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        } else {
            write!(far, "{}\r\nconnection: close\r\n\r\n", head.join("\r\n"))?;
        }
        let mut to_far = far.try_clone()?;
        thread::spawn(move || io::copy(&mut reader, &mut to_far));
        io::copy(&mut far, &mut near).and_then(|_| near.shutdown(Shutdown::Write))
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
