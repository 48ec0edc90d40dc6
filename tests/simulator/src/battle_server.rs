//! Drives one battle server's real shard, uplink and offer poller.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tickwarden_battle_server::Dropped;
use tickwarden_battle_server::logic::{
    CallError, GameId, GameNews, GameRunner, GameWork, MemorySpool, OfferPoller, PacketSource,
    Peer, PollerInput, PollerOutput, Shard, ShardReply, Spool, Uplink, UplinkInput, UplinkOutput,
};
use tickwarden_center::logic::{Answer, Call};
use tickwarden_link::Time;
use tickwarden_proto::limits::{LONGEST_STALL, MAX_SPOOL_BYTES};
use tickwarden_proto::wire;

use crate::Played;
use crate::calls::{Calls, Origin, Outcome};
use crate::network::Network;

const CAPACITY: u32 = 100;
/// What a streamed match's game takes for each order.
const GAME_TIME: Duration = Duration::from_millis(2);

/// A battle server's data folder.
pub(crate) struct Disk {
    pub(crate) spool: MemorySpool,
    /// The ids of the processes that have had it.
    servers: Vec<String>,
}

impl Default for Disk {
    fn default() -> Self {
        Self { spool: MemorySpool::new(MAX_SPOOL_BYTES), servers: Vec::new() }
    }
}

/// What a battle server works with, beside itself.
pub(crate) struct Surroundings<'a> {
    pub(crate) now: Time,
    pub(crate) disk: &'a mut Disk,
    pub(crate) network: &'a mut Network,
    pub(crate) calls: &'a mut Calls,
}

/// One process. Its machine's number is also its address.
pub(crate) struct BattleServer {
    machine: usize,
    origin: Origin,
    shard: Shard,
    uplink: Uplink,
    poller: OfferPoller,
    games: BTreeMap<GameId, GameRunner<Played>>,
    /// Each with when it is ready.
    game_news: VecDeque<(Time, GameId, GameNews)>,
    /// As of its last report.
    pub(crate) has_rooms: bool,
    pub(crate) dropped: Dropped,
}

impl BattleServer {
    pub(crate) fn new(
        now: Time,
        (machine, starts): (usize, u32),
        disk: &mut Disk,
        random: [u8; 32],
    ) -> Self {
        let (server_id, predecessors) =
            (format!("battle-{machine}-{starts}"), disk.servers.clone());
        disk.servers.insert(0, server_id.clone());
        let heartbeat =
            wire::Batch { server_id: server_id.clone(), predecessors, ..Default::default() };
        Self {
            machine,
            origin: Origin::Battle(machine, starts),
            shard: Shard::new(random, 1.0, CAPACITY).with_game_capacity(1_000_000),
            games: BTreeMap::new(),
            game_news: VecDeque::new(),
            uplink: Uplink::new(now, heartbeat, 1, Some(disk.spool.status())),
            poller: OfferPoller::new(server_id, vec![machine.to_string()]),
            has_rooms: false,
            dropped: Dropped::default(),
        }
    }

    /// The shard's clock skips a freeze, as the real driver's does.
    fn shard_time(&self, now: Time) -> Time {
        Time(now.0 - self.shard.frozen_for)
    }

    /// Called when a freeze of this length ends.
    pub(crate) fn thaw(&mut self, length: Duration) {
        if length > LONGEST_STALL {
            self.shard.frozen_for += length;
        }
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.uplink.has_stopped()
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        let shard = self.shard.next_deadline().map(|at| at + self.shard.frozen_for);
        [
            shard,
            self.game_news.front().map(|it| it.0),
            self.uplink.next_deadline(),
            self.poller.next_deadline(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    pub(crate) fn receive(
        &mut self,
        now: Time,
        from: Peer,
        packet: &mut [u8],
        network: &mut Network,
    ) -> PacketSource {
        let source =
            self.shard.receive(self.shard_time(now), from, packet, network.as_server(self.machine));
        self.run_games(now);
        source
    }

    /// Called after anything that the shard may have had a part in.
    fn run_games(&mut self, now: Time) {
        for (id, work) in self.shard.take_game_work() {
            match work {
                GameWork::Start(spec) => {
                    self.games.insert(id, GameRunner::new(Played::honest(true), *spec));
                }
                GameWork::Run(order) => {
                    let game = self.games.get_mut(&id).expect("it has been started");
                    self.game_news.push_back((now + GAME_TIME, id, game.run(&order)));
                }
                GameWork::Stop => _ = self.games.remove(&id),
            }
        }
    }

    pub(crate) fn advance(&mut self, around: &mut Surroundings<'_>) {
        let (own, network) = (self.shard_time(around.now), around.network.as_server(self.machine));
        self.shard.advance(own, network);
        while let Some((_, id, news)) = self.game_news.pop_front_if(|it| it.0 <= around.now) {
            self.shard.take_game_news(own, id, news.into(), network);
        }
        self.run_uplink(None, around);
        self.run_poller(None, around);
    }

    pub(crate) fn begin_drain(&mut self, around: &mut Surroundings<'_>) {
        self.run_uplink(Some(UplinkInput::Drain), around);
    }

    pub(crate) fn take_outcome(
        &mut self,
        call: Call,
        outcome: Outcome,
        around: &mut Surroundings<'_>,
    ) {
        let (uplink, poller) = match (call, outcome.map_err(CallError::from)) {
            (_, Ok(Answer::Batch(reply))) => (Some(UplinkInput::BatchReply(Ok(reply))), None),
            (Call::Batch(_), Err(error)) => (Some(UplinkInput::BatchReply(Err(error))), None),
            (_, Ok(Answer::HandOver(reply))) => (Some(UplinkInput::HandoverReply(Ok(reply))), None),
            (Call::HandOver(_), Err(error)) => (Some(UplinkInput::HandoverReply(Err(error))), None),
            (_, Ok(Answer::Offers(offers))) => (None, Some(PollerInput::Offers(Ok(offers)))),
            (Call::Offers(_), Err(error)) => (None, Some(PollerInput::Offers(Err(error)))),
            (Call::RoomLog(query), Ok(Answer::Log(log))) => {
                (None, Some(PollerInput::Log(query, Ok(log))))
            }
            (Call::RoomLog(query), Err(error)) => (None, Some(PollerInput::Log(query, Err(error)))),
            other => unreachable!("{other:?} is no battle server's"),
        };
        self.run_uplink(uplink, around);
        self.run_poller(poller, around);
    }

    fn run_uplink(&mut self, input: Option<UplinkInput>, around: &mut Surroundings<'_>) {
        let (now, own, mut out) = (around.now, self.shard_time(around.now), Vec::new());
        match input {
            Some(input) => self.uplink.handle(now, input, &mut out),
            None => self.uplink.advance(now, &mut out),
        }
        let mut queue: VecDeque<_> = out.drain(..).collect();
        while let Some(output) = queue.pop_front() {
            let network = around.network.as_server(self.machine);
            match output {
                UplinkOutput::Tell(_, command) => self.shard.execute(own, command, network),
                UplinkOutput::Ask(_, query) => {
                    let reply = self.shard.answer(own, query, network);
                    if let ShardReply::Report(report) = &reply {
                        (self.has_rooms, self.dropped) = (report.has_rooms, report.dropped);
                    }
                    self.uplink.handle(now, UplinkInput::Shard(Some(reply)), &mut out);
                }
                UplinkOutput::Spool(request) => {
                    let reply = around.disk.spool.answer(request);
                    self.uplink.handle(now, UplinkInput::Spool(reply), &mut out);
                }
                UplinkOutput::SendBatch(batch) => {
                    around.calls.send(now, self.origin, Call::Batch(batch))
                }
                UplinkOutput::HandOver(rooms) => {
                    around.calls.send(now, self.origin, Call::HandOver(rooms))
                }
                UplinkOutput::Metrics(_) => {}
            }
            queue.extend(out.drain(..));
        }
        self.run_games(now);
    }

    fn run_poller(&mut self, input: Option<PollerInput>, around: &mut Surroundings<'_>) {
        let (now, own, mut out) = (around.now, self.shard_time(around.now), Vec::new());
        match input {
            Some(input) => self.poller.handle(now, input, &mut out),
            None => self.poller.advance(now, &mut out),
        }
        let mut queue: VecDeque<_> = out.drain(..).collect();
        while let Some(output) = queue.pop_front() {
            let network = around.network.as_server(self.machine);
            match output {
                PollerOutput::Poll(poll) => around.calls.send(now, self.origin, Call::Offers(poll)),
                PollerOutput::FetchLog(query) => {
                    around.calls.send(now, self.origin, Call::RoomLog(query))
                }
                PollerOutput::Tell(_, command) => self.shard.execute(own, command, network),
                PollerOutput::Ask(shard, query) => {
                    let reply = self.shard.answer(own, query, network);
                    self.has_rooms |= matches!(reply, ShardReply::Opened(_));
                    self.poller.handle(now, PollerInput::Shard(shard, Some(reply)), &mut out);
                }
            }
            queue.extend(out.drain(..));
        }
        self.run_games(now);
    }
}
