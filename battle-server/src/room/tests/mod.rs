//! A room on a fake clock, seen as its seats and the center see it.

mod absence;
mod backend;
mod budgets;
mod disputes;
mod ending;
mod frames;
mod hashes;
mod loading;
mod requests;
mod resending;
mod samples;
mod streamed;
mod tails;

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::{notice, refused, report};
use tickwarden_proto::{Entry, LogKey, Seat, StateHash, wire};

use super::{Input, Output, Room, RoomConfig};

const TRUE: StateHash = StateHash([1; 16]);
const FALSE: StateHash = StateHash([2; 16]);

struct Fixture {
    room: Room,
    now: Time,
    started: Time,
    out: Vec<Output>,
    /// What the center has been sent.
    file: Vec<u8>,
    questions: u32,
    uploads: Vec<wire::Upload>,
}

impl Fixture {
    fn new(teams: &[u32], change: impl FnOnce(&mut wire::Rules, &mut wire::Setup)) -> Self {
        let mut header = wire::Header { build_sha256: vec![5; 32], ..wire::Header::sample(teams) };
        change(header.rules.as_mut().unwrap(), header.setup.as_mut().unwrap());
        let file = replay::opening(&header);
        let config = RoomConfig {
            header: header.try_into().unwrap(),
            start_hash: Some(TRUE),
            log_key: LogKey::from_slice(&[3; 32]),
            speed: 1.0,
        };
        let room = Room::new(Time::ZERO, config, Default::default());
        Self {
            room,
            now: Time::ZERO,
            started: Time::ZERO,
            out: vec![],
            file,
            questions: 0,
            uploads: vec![],
        }
    }

    fn started(teams: &[u32]) -> Self {
        Self::new(teams, |_, _| {}).with_all_joined()
    }

    fn with_all_joined(mut self) -> Self {
        self.room.playing().iter().for_each(|seat| self.join(seat.0));
        self.started = self.now;
        self
    }

    fn input(&mut self, input: Input<'_>) {
        self.room.handle(self.now, input, &mut self.out);
    }

    fn report(&mut self, seat: u8, report: report::Kind) {
        self.input(Input::Report(Seat(seat), report));
    }

    fn load(&mut self, seat: u8, game: &str, hash: StateHash, frames_held: u32) {
        self.input(Input::Connected(Seat(seat)));
        let loaded = wire::Loaded {
            game: game.into(),
            start_hash: hash.0.into(),
            frames_held,
            follows_moves: true,
            ..Default::default()
        };
        self.report(seat, report::Kind::Loaded(loaded));
    }

    fn join(&mut self, seat: u8) {
        self.load(seat, "test@1", TRUE, 0);
    }

    fn leave(&mut self, seat: u8) {
        self.input(Input::Disconnected(Seat(seat)));
    }

    fn send(&mut self, seat: u8, number: u32, payload: &[u8]) {
        let frames_held = self.room.log.last_frame().0;
        let command = wire::Command {
            number,
            payload: payload.into(),
            frames_held,
            last_frame: 0,
            ..Default::default()
        };
        self.input(Input::Command(Seat(seat), (&command).into()));
    }

    fn hash(&mut self, seat: u8, frame: u32, hash: StateHash) {
        self.report(seat, report::Kind::Hash(wire::FrameHash { frame, hash: hash.0.into() }));
    }

    fn claim(&mut self, seat: u8, frame: u32, hash: StateHash) {
        let outcome = Some(wire::Outcome { places: vec![1, 2], summary: String::new() });
        self.report(seat, report::Kind::Claim(wire::Claim { frame, hash: hash.0.into(), outcome }));
    }

    fn wait_ms(&mut self, ms: u64) {
        self.now = self.now + Duration::from_millis(ms);
        self.room.advance(self.now, &mut self.out);
    }

    /// Waits until just after `frame` closes at 15 Hz.
    fn run_to(&mut self, frame: u32) {
        self.now = self.started + Duration::from_millis(u64::from(frame) * 1000 / 15);
        self.wait_ms(1);
    }

    /// Plays the center: stores every waiting chunk, and reads the replay so far.
    fn stored(&mut self) -> Replay {
        while let Some((report, _)) = self.room.take_report() {
            self.file.extend(report.chunk);
            self.questions = report.questions;
            self.uploads.extend(report.upload);
            self.input(Input::Receipt(wire::Receipt::Stored));
        }
        Replay::read(&self.file).unwrap()
    }

    /// Every command in the log, as frame, seat and number.
    fn commands(&mut self) -> Vec<(u32, u8, u32)> {
        let replay = self.stored();
        let commands = replay.entries().filter_map(|(frame, logged)| match logged.entry {
            Entry::Command { seat, .. } => Some((frame.0, seat.0, logged.number)),
            _ => None,
        });
        commands.collect()
    }

    fn assert_events(&mut self, expected: &[(u32, Entry<'_>)]) {
        let replay = self.stored();
        let entries = replay.entries().map(|(frame, logged)| (frame.0, logged.entry));
        assert_eq!(
            entries.filter(|(_, e)| !matches!(e, Entry::Command { .. })).collect::<Vec<_>>(),
            expected
        );
    }

    fn closed_by(&mut self) -> Option<Cause> {
        self.stored().closing.map(|closing| closing.cause())
    }

    fn notices(&self, seat: u8) -> impl DoubleEndedIterator<Item = &notice::Kind> {
        self.out.iter().filter_map(move |output| match output {
            Output::Notice(to, notice) if to.0 == seat => Some(notice),
            _ => None,
        })
    }

    fn dismissals(&self) -> Vec<(u8, Reason)> {
        let dismissals = self.out.iter().filter_map(|output| match output {
            Output::Dismiss(seat, notice) => Some((seat.0, notice.reason())),
            _ => None,
        });
        dismissals.collect()
    }
}

fn refusals(fixture: &Fixture, seat: u8) -> Vec<(refused::Reason, u32, u32)> {
    let refusals = fixture.notices(seat).filter_map(|notice| match notice {
        notice::Kind::Refused(refused) => Some((refused.reason(), refused.first, refused.last)),
        _ => None,
    });
    refusals.collect()
}
