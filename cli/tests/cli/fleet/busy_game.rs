//! A game whose state is a checksum of every frame, and players who send it much input.

use tickwarden_client::{Client, Event, Options, Status};
use tickwarden_sim_core::{Entry, Fault, Frame, Outcome, Setup, Simulation, StateHash};

use super::*;

pub(super) const GAME: &str = "checksum@1";

/// The referee's build of [`Checksum`]. The state is at 8, between the head and the tail of the
/// reply to `hash`. The reply at 32 is empty, and that at 40 places one team second.
const BUILD: &str = r#"(module (memory (export "memory") 3)
  (data (i32.const 0) "\00\00\00\00\10\00\00\00")
  (data (i32.const 40) "\00\00\00\00\09\00\00\00\01\00\00\00\02\00\00\00\00")
  (data (i32.const 64) "\02\00\00\00\00\00\00\00")
  (global $end (mut i32) (i32.const 0))
  (func (export "tw_abi_version") (result i32) (i32.const 1))
  (func (export "tw_input") (param i32) (result i32)
    (global.set $end (i32.add (i32.const 1024) (local.get 0))) (i32.const 1024))
  (func $step (result i32) (local $at i32)
    (local.set $at (i32.const 1024))
    (loop $bytes
      (i64.store (i32.const 8) (i64.add (i64.load8_u (local.get $at))
        (i64.mul (i64.load (i32.const 8)) (i64.const 31))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $bytes (i32.lt_u (local.get $at) (global.get $end))))
    ;; The end event is the last seven bytes of its frame.
    (select (i32.const 40) (i32.const 32)
      (i32.eq (i32.load (i32.sub (global.get $end) (i32.const 7))) (i32.const 0x0001ff04))))
  (func (export "tw_call") (param i32) (result i32)
    (if (i32.eq (local.get 0) (i32.const 1))
      (then (i64.store (i32.const 8) (i64.const 0)) (return (i32.const 32))))
    (if (i32.eq (local.get 0) (i32.const 2)) (then (return (call $step))))
    (select (i32.const 0) (i32.const 64) (i32.eq (local.get 0) (i32.const 3)))))"#;

/// A co-op game that its one team always loses, when the time is up.
#[derive(Default)]
pub(super) struct Checksum(u64);

impl Simulation for Checksum {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        self.0 = 0;
        Ok(())
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        for &byte in frame.encoded() {
            self.0 = self.0.wrapping_mul(31).wrapping_add(byte.into());
        }
        let is_over = frame.entries().any(|entry| matches!(entry, Entry::End { .. }));
        Ok(is_over.then(|| Outcome::new(vec![2])))
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash(u128::from(self.0).to_le_bytes()))
    }
}

impl Fleet {
    /// Publishes the game, and creates the match "m" of so many seats with these further fields.
    pub(super) fn create_checksum_match(&self, seats: u32, mut body: Value) -> Run {
        fs::write(self.folder.path().join("game.wasm"), wat::parse_str(BUILD).unwrap()).unwrap();
        self.run(&format!("game publish {GAME} game.wasm --json")).json(0);
        self.wait_for_servers(1);
        body["game"] = json!(GAME);
        body["seats"] = (0..seats).map(|n| json!({"player": format!("p{n}"), "team": 0})).collect();
        fs::write(self.folder.path().join("m.json"), body.to_string()).unwrap();
        self.run("match create m.json --id m --json")
    }
}

/// Sends a command of `len` bytes for every so-manyth frame, and fails if one is refused.
pub(super) struct BusyPlayer {
    ticket: String,
    pub(super) client: Client<Checksum>,
    pub(super) sent: u32,
}

fn connect(ticket: &str) -> Client<Checksum> {
    let mut client = Client::connect(ticket, GAME, Checksum(0), Options::default()).unwrap();
    client.ready();
    client
}

impl BusyPlayer {
    pub(super) fn all_of(created: &Value) -> Vec<Self> {
        let join = |ticket: &str| Self { ticket: ticket.into(), client: connect(ticket), sent: 0 };
        let tickets = column(created, "ticket");
        tickets.as_array().unwrap().iter().map(|it| join(it.as_str().unwrap())).collect()
    }

    /// Its client leaves, and a new one starts from nothing.
    pub(super) fn restart(&mut self) {
        assert!(self.client.leave(Duration::from_secs(60)));
        self.client = connect(&self.ticket);
    }

    /// It sends nothing more after frame `until`.
    pub(super) fn poll(&mut self, (every, len): (u32, usize), until: u32) -> Status {
        let status = self.client.poll().unwrap();
        while let Some(event) = self.client.next_event() {
            assert!(matches!(event, Event::Moved { .. }), "{event:?}");
        }
        let newest = self.client.frame().0 + self.client.frames_behind();
        while self.sent < newest.min(until) / every && self.client.send(&vec![7; len]).is_ok() {
            self.sent += 1;
        }
        status
    }
}
