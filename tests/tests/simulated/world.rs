//! One match with the real link, room, client, referee and judge, on a fake clock and a lossy
//! network. Only the center's part is played here: it passes messages between those.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwarden_battle_server::logic::{Network, Peer, Shard};
use tickwarden_client::logic::{Need, Session};
use tickwarden_client::{Options, Status};
use tickwarden_judge::report::{self, SeatReport};
use tickwarden_judge::{MatchResult, decide, live, settle};
use tickwarden_link::Time;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{RoomId, Secret, SigningKey, Ticket, wire};
use tickwarden_sim_core::{Fault, FrameNo, Rng, Seat};

use crate::race::{Conduct, Played};

const STEP: Duration = Duration::from_millis(20);
const STEPS_PER_BATCH: u32 = 50;
const ROOM: RoomId = RoomId([1; 16]);

pub(crate) struct Plan {
    pub(crate) header: wire::Header,
    /// Each seat's conduct, and the frame from which it shows.
    pub(crate) seats: Vec<(Conduct, u32)>,
    pub(crate) can_save: bool,
    /// What the seats send, in turn and at this many a minute each.
    pub(crate) commands: Vec<Vec<u8>>,
    pub(crate) commands_per_minute: u32,
}

pub(crate) struct Finished {
    pub(crate) result: MatchResult,
    pub(crate) report: Vec<SeatReport>,
    pub(crate) file: Vec<u8>,
    pub(crate) check_jobs: u32,
    /// The places in each client's own game, if that ended.
    pub(crate) places: Vec<Option<Vec<u8>>>,
}

/// Packets by when they arrive: whether at the server, and from or for which client.
struct Wire {
    now: Time,
    rng: Rng,
    sent: u64,
    packets: BTreeMap<(Time, u64), (bool, u64, Vec<u8>)>,
}

impl Wire {
    fn carry(&mut self, to_server: bool, client: u64, packet: &[u8]) {
        let at = self.now + Duration::from_millis(self.rng.range(10..=60) as u64);
        self.sent += 1;
        if !self.rng.chance(3, 100) {
            self.packets.insert((at, self.sent), (to_server, client, packet.into()));
        }
    }
}

impl Network for Wire {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        let Peer::Stream(client) = to else { unreachable!() };
        self.carry(false, client, packet);
    }
}

struct Client {
    session: Session<Played>,
    is_gone: bool,
}

#[derive(Default)]
struct Center {
    file: Vec<u8>,
    answered: u32,
    jobs: u32,
    resume: Option<wire::Snapshot>,
    uploads: Vec<wire::Upload>,
    is_closed: bool,
}

pub(crate) struct World {
    plan: Plan,
    shard: Shard,
    wire: Wire,
    clients: Vec<Client>,
    center: Center,
}

impl Plan {
    fn client(&self, seat: usize, conduct: Conduct) -> Client {
        let (match_id, game, server) = ("m1".into(), self.header.game.clone(), String::new());
        let ticket = Ticket {
            match_id,
            game,
            seat: Seat(seat as u8),
            room: ROOM,
            secret: Secret([seat as u8; 32]),
            server,
        };
        let played = Played::new(conduct, self.seats[seat].1, self.can_save);
        let mut session = Session::new(ticket, &self.header.game, played, &Options::default());
        session.set_progress(100);
        Client { session, is_gone: false }
    }

    fn referee(&self) -> impl Fn() -> Result<Played, Fault> + use<> {
        let can_save = self.can_save;
        move || Ok(Played::new(Conduct::Honest, 0, can_save))
    }
}

impl World {
    pub(crate) fn play(plan: Plan) -> Finished {
        let seed = plan.header.setup.as_ref().unwrap().seed;
        let seats = 0..plan.seats.len();
        let mut world = Self {
            shard: Shard::new([9; 32], 1.0, 1),
            wire: Wire {
                now: Time::ZERO,
                rng: Rng::with_stream(seed, 9),
                sent: 0,
                packets: BTreeMap::new(),
            },
            clients: seats.clone().map(|seat| plan.client(seat, plan.seats[seat].0)).collect(),
            center: Center { file: replay::opening(&plan.header), ..Center::default() },
            plan,
        };
        let (header, secrets) =
            (Some(world.plan.header.clone()), seats.map(|seat| vec![seat as u8; 32]).collect());
        let offer = wire::Offer { room_id: ROOM.0.into(), header, secrets, ..Default::default() };
        world.shard.open(Time::ZERO, offer, &mut world.wire).unwrap();
        for step in 1..100_000 {
            world.step();
            if step % STEPS_PER_BATCH == 0 {
                world.batch();
            }
            if world.center.is_closed {
                // A moment more, for the clients that are a few frames behind.
                (0..STEPS_PER_BATCH).for_each(|_| world.step());
                return world.finish();
            }
        }
        panic!("the room never closed");
    }

    fn step(&mut self) {
        self.wire.now = self.wire.now + STEP;
        let now = self.wire.now;
        while let Some(next) = self.wire.packets.first_entry().filter(|next| next.key().0 <= now) {
            let (to_server, client, mut packet) = next.remove();
            if to_server {
                self.shard.receive(now, Peer::Stream(client), &mut packet, &mut self.wire);
            } else if let Some(client) =
                self.clients.get_mut(client as usize).filter(|c| !c.is_gone)
            {
                client.session.receive(now, &mut packet).unwrap();
            }
        }
        self.shard.advance(now, &mut self.wire);
        (0..self.clients.len()).for_each(|seat| self.poll(seat));
    }

    fn poll(&mut self, seat: usize) {
        let (now, Client { session, is_gone }) = (self.wire.now, &mut self.clients[seat]);
        let (played, frame) = session.game();
        let conduct = if frame >= played.from { played.conduct } else { Conduct::Honest };
        *is_gone |= conduct == Conduct::Quits || session.status() == Status::Finished;
        if *is_gone {
            return;
        }
        if conduct == Conduct::Restarts {
            self.clients[seat] = self.plan.client(seat, Conduct::Honest);
            return;
        }
        session.advance(now, if conduct == Conduct::FallsSilent { 0 } else { 16 }).unwrap();
        let (rng, commands) = (&mut self.wire.rng, &self.plan.commands);
        if rng.chance(self.plan.commands_per_minute, 60 * STEPS_PER_BATCH) {
            _ = session.send(&commands[rng.below(commands.len() as u32) as usize]);
        }
        if let Need::Dial = session.need(now) {
            session.dial(now, std::array::from_fn(|_| rng.below(256) as u8));
        }
        let mut packet = Vec::new();
        while session.transmit(now, &mut packet) {
            self.wire.carry(true, seat as u64, &packet);
        }
    }

    fn batch(&mut self) {
        let (now, center) = (self.wire.now, &mut self.center);
        let Some(report) = self.shard.take_news(usize::MAX).reports.pop() else { return };
        center.is_closed = replay::read_chunk_record(&report.chunk).unwrap().closing.is_some();
        center.file.extend(report.chunk);
        center.uploads.extend(report.upload);
        self.shard.take_receipt(now, ROOM, wire::Receipt::Stored, &mut self.wire);
        if report.questions > center.answered && !center.is_closed {
            let replay = Replay::read(&center.file).unwrap();
            let (until_frame, resume) = (replay.last_frame.0, center.resume.take());
            let job = wire::Job { until_frame, is_live: true, resume, ..Default::default() };
            let verdict =
                tickwarden_check_server::run(self.plan.referee(), &replay, &job, || true).unwrap();
            let ruling = live::rule(&replay, &verdict);
            (center.answered, center.resume) = (report.questions, verdict.snapshot);
            center.jobs += 1;
            let ruling =
                wire::Ruling { room_id: ROOM.0.into(), question: center.answered, ..ruling };
            self.shard.take_ruling(now, ruling, &mut self.wire);
        }
    }

    fn finish(self) -> Finished {
        let Center { mut file, mut jobs, mut uploads, .. } = self.center;
        let (replay, mut explanations) = (Replay::read(&file).unwrap(), Vec::new());
        let result = settle(&replay).unwrap_or_else(|| {
            jobs += 1;
            uploads.sort_by_key(|upload| upload.state.as_ref().map(|state| FrameNo(state.frame)));
            explanations =
                tickwarden_check_server::explain(self.plan.referee(), &replay, uploads, || true)
                    .unwrap();
            let job = wire::Job { until_frame: replay.last_frame.0, ..Default::default() };
            decide(
                &replay,
                &tickwarden_check_server::run(self.plan.referee(), &replay, &job, || true).unwrap(),
            )
        });
        let json = serde_json::to_vec(&result).unwrap();
        replay::seal(&mut file, &replay.header, 1, &json, &SigningKey::from_seed(&[1; 32]));
        let places = |client: &Client| client.session.game().0.native.game()?.places.clone();
        Finished {
            report: report::seats(&replay, Some(&result), &explanations),
            places: self.clients.iter().map(places).collect(),
            check_jobs: jobs,
            result,
            file,
        }
    }
}
