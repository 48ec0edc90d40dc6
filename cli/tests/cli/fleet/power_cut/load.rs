//! Callers who keep a center busy, and remember every answer that it must stand by.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Condvar, Mutex};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Creation,
    Cancellation,
    Result,
    Rating,
    Key,
}

#[derive(Default)]
struct Answers {
    counts: BTreeMap<Kind, usize>,
    /// By a path to `GET` and a JSON pointer into its answer.
    values: BTreeMap<(String, String), Value>,
    /// How many matches each player's rating was seen to count.
    rated: BTreeMap<String, u64>,
}

pub(super) struct Load<'a> {
    fleet: &'a Fleet,
    answers: Mutex<Answers>,
    news: Condvar,
    matches: AtomicU32,
    /// While this is unset the callers wait, so that checking has the center to itself.
    pub(super) is_on: AtomicBool,
    pub(super) is_over: AtomicBool,
}

fn rated_matches(player: &Value) -> Option<u64> {
    ["wins", "losses", "draws"].iter().map(|it| player["standings"]["1v1"][it].as_u64()).sum()
}

impl<'a> Load<'a> {
    pub(super) fn new(fleet: &'a Fleet) -> Self {
        let (answers, news, matches, is_on, is_over) = Default::default();
        Self { fleet, answers, news, matches, is_on, is_over }
    }

    /// `None` unless it succeeds. A body that is not JSON stands as its SHA-256.
    pub(super) fn call(&self, key: &str, request: &str, body: Value) -> Option<Value> {
        let (method, path) = request.split_once(' ').unwrap();
        let call = ureq::http::Request::builder().method(method);
        let call = call.uri(format!("{}/v1/{path}", self.fleet.urls));
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let call = call.header("authorization", format!("Bearer {key}")).body(body).unwrap();
        let mut answer = tickwarden_api::trust::agent(None).run(call).ok()?;
        let body = answer.body_mut().read_to_vec().ok().filter(|_| answer.status().is_success())?;
        let hash = || json!(hex::encode(tickwarden_proto::sha256(&body)));
        Some(serde_json::from_slice(&body).unwrap_or_else(|_| hash()))
    }

    fn api(&self, request: &str, body: Value) -> Option<Value> {
        self.call("api-secret", request, body)
    }

    fn remember(&self, kind: Kind, path: &str, pointer: &str, answer: &Value) {
        let (mut answers, value) = (self.answers.lock().unwrap(), answer.pointer(pointer).unwrap());
        answers.values.insert((path.into(), pointer.into()), value.clone());
        *answers.counts.entry(kind).or_default() += 1;
        self.news.notify_all();
    }

    /// Returns the moment that this many more answers of a kind have arrived.
    pub(super) fn wait_for(&self, kind: Kind, more: usize) {
        let count = |answers: &Answers| answers.counts.get(&kind).copied().unwrap_or(0);
        let answers = self.answers.lock().unwrap();
        let (wanted, limit) = (count(&answers) + more, Duration::from_secs(120));
        let waited = self.news.wait_timeout_while(answers, limit, |it| count(it) < wanted);
        let is_late = waited.unwrap().1.timed_out();
        assert!(!is_late, "never: {kind:?}");
    }

    pub(super) fn assert_nothing_is_lost(&self, when: &str) {
        let answers = self.answers.lock().unwrap();
        for ((path, pointer), value) in &answers.values {
            let now = self.api(&format!("GET {path}"), Value::Null).unwrap_or_default();
            assert_eq!(now.pointer(pointer), Some(value), "{when}: {path} has lost {pointer}");
        }
        for (session, &rated) in &answers.rated {
            let me = self.call(session, "GET lobby/me", Value::Null).unwrap_or_default();
            assert!(rated_matches(&me["player"]) >= Some(rated), "{when}: a rating is lost");
        }
    }

    pub(super) fn repeat(&self, pause_ms: u64, mut step: impl FnMut() -> Option<()>) {
        while !self.is_over.load(Ordering::Relaxed) {
            self.is_on.load(Ordering::Relaxed).then(&mut step);
            sleep(Duration::from_millis(pause_ms));
        }
    }

    /// Its records are large, so that sled writes blob files and the journal is compacted.
    pub(super) fn create_and_cancel(&self) -> Option<()> {
        let path = format!("matches/m{}", self.matches.fetch_add(1, Ordering::Relaxed));
        let seat = |team| json!({"player": format!("p{team}"), "team": team});
        let body = json!({
            "game": "elsewhere@1", "verify": "never", "seats": [seat(0), seat(1)],
            "config": "c".repeat(16_000), "metadata": {"text": "m".repeat(4000)},
        });
        let created = self.api(&format!("PUT {path}"), body)?;
        self.remember(Kind::Creation, &path, "/created_unix_ms", &created);
        let cancelled = self.api(&format!("POST {path}/cancel"), Value::Null)?;
        self.remember(Kind::Cancellation, &path, "/state", &cancelled);
        Some(())
    }

    pub(super) fn rotate_key(&self) -> Option<()> {
        let keys = self.api("POST keys/rotate", Value::Null)?;
        let newest = keys["keys"].as_array().unwrap().len() - 1;
        self.remember(Kind::Key, "keys", &format!("/keys/{newest}/public_key"), &keys);
        Some(())
    }

    /// Queues a guest for rated matches, which bots play, until the load is over.
    pub(super) fn play(&self, session: &str) {
        let (mut bot, mut unfinished) = (None::<(Value, Process)>, Vec::new());
        self.repeat(110, || {
            let me = self.call(session, "GET lobby/me", Value::Null)?;
            let rated = rated_matches(&me["player"]).unwrap();
            let mut answers = self.answers.lock().unwrap();
            if answers.rated.insert(session.into(), rated).is_some_and(|before| before < rated) {
                *answers.counts.entry(Kind::Rating).or_default() += 1;
                self.news.notify_all();
            }
            drop(answers);
            let id = &me["match"]["id"];
            match me["match"]["ticket"].as_str() {
                Some(ticket) if bot.as_ref().is_none_or(|(playing, _)| playing != id) => {
                    let mut command = self.fleet.command(&format!("bot --ticket {ticket}"));
                    bot = Some((id.clone(), Process::spawn(command.stderr(Stdio::null()))));
                    unfinished.push(format!("matches/{}", id.as_str().unwrap()));
                }
                None if id.is_null() && me["queue"].is_null() => {
                    self.call(session, "PUT lobby/queue", json!({"mode": "1v1"}));
                }
                _ => {}
            }
            unfinished.retain(|path| self.remember_result(path).is_none());
            Some(())
        });
    }

    fn remember_result(&self, path: &str) -> Option<()> {
        let view = self.api(&format!("GET {path}"), Value::Null)?;
        let replay = format!("{path}/replay");
        (view["state"] == "finished").then_some(())?;
        let hash = self.api(&format!("GET {replay}"), Value::Null);
        self.remember(Kind::Result, path, "/proof", &view);
        self.remember(Kind::Result, &replay, "", &hash?);
        // A log is cut if the center has lost a chunk that it had acknowledged.
        assert_ne!(view["result"]["reason"], "cut_log");
        Some(())
    }
}
