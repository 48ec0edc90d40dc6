//! All three servers and real clients, on loopback sockets and a real store.

#![allow(clippy::unwrap_used)]

mod browsers;
mod clients;
mod games;
mod http;
mod lobby;
mod network;
mod results;
mod sdk;
mod spectators;

use std::ops::ControlFlow;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tickwarden_api::{Key, MatchRequest};
use tickwarden_client::{Client, Error, Options, Status, Transport};
use tickwarden_judge::{MatchResult, SyncState};
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::Native;
use tickwarden_skirmish::{GAME, Skirmish};
use tickwarden_system::bot::{self, Plan, Progress};
use tickwarden_system::{Conditions, Relay, System, SystemConfig, demo};

type Player = Client<Native<Skirmish>>;

struct Site {
    system: System,
    api_key: Key,
    cluster_key: Key,
    _data: tempfile::TempDir,
}

fn duel(extra: Value) -> Value {
    let mut body = json!({"game": "skirmish", "seats": [{"player": "a", "team": 0}, {"player": "b", "team": 1}]});
    body.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    body
}

impl Site {
    fn start(speed: f64) -> Self {
        Self::start_with(|config| config.battle.speed = speed)
    }

    fn start_with(change: impl FnOnce(&mut SystemConfig)) -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut config = SystemConfig::new(data.path());
        change(&mut config);
        let (api_key, cluster_key) =
            (config.center.api_key.clone(), config.center.cluster_key.clone());
        Self { system: System::start(config).unwrap(), api_key, cluster_key, _data: data }
    }

    /// Creates a 1v1 with these further fields, and returns its tickets.
    fn create(&self, id: &str, extra: Value) -> Vec<String> {
        let request = MatchRequest::from_json(duel(extra).to_string().as_bytes()).unwrap();
        let view = self.system.api().put_match(id, &request).unwrap();
        view.seats.into_iter().filter_map(|seat| seat.ticket).collect()
    }

    fn result(&self, id: &str) -> MatchResult {
        demo::wait_for_result(self.system.api(), id).unwrap()
    }

    fn replay(&self, id: &str) -> Replay {
        Replay::read(&self.system.api().get_replay(id).unwrap()).unwrap()
    }
}

fn syncs(result: &MatchResult) -> Vec<SyncState> {
    result.seats.iter().map(|seat| seat.sync).collect()
}

fn spawn_bot(ticket: &str) -> JoinHandle<Result<Progress, Error>> {
    let ticket = ticket.to_owned();
    thread::spawn(move || bot::play(&ticket, &Plan::default(), |_| ControlFlow::Continue(())))
}

fn player(ticket: &str, transport: Transport) -> Player {
    let mut options = Options::default();
    options.transport = transport;
    let mut client = Client::connect(ticket, GAME, Native::new(), options).unwrap();
    client.ready();
    client
}

/// Polls until `done` says so or the client fails. The limit only keeps a broken test from hanging.
fn poll_until(client: &mut Player, mut done: impl FnMut(&mut Player) -> bool) -> Result<(), Error> {
    let began = Instant::now();
    while !done(client) {
        assert!(began.elapsed() < Duration::from_secs(120), "stuck in {:?}", client.status());
        client.poll()?;
        thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

fn finish(client: &mut Player) -> Result<(), Error> {
    poll_until(client, |client| client.status() == Status::Finished)
}
