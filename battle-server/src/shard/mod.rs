//! One core's rooms. It routes packets to them and wakes each when it is due, with no I/O of its
//! own.

mod contact;
mod games;
mod prefetch;
mod report;
mod requests;

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use tickwarden_link::{Acceptor, Admission, ConnectionId, HandshakePacket, Time};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{Epoch, Header, LogKey, Malformed, RoomId, Seat, Secret, StateHash, wire};

use crate::endpoint::RoomEndpoint;
use crate::game::GameWork;
use crate::room::{Input, Room, RoomConfig};
use crate::room_log::Pool;
use crate::transport::{Network, Peer};
use crate::{Dropped, Flaw};
use contact::Contact;
use games::Games;
pub use report::ShardReport;
pub(crate) use requests::{ROOMS_PER_MESSAGE, shard_index};
pub use requests::{ShardCommand, ShardQuery, ShardReply};

const AFTER_PANIC: Duration = Duration::from_millis(100);
/// A store that is down may come back without a room's ending. So a room that is over stays for as
/// long as no center answers, and looks again after this.
const WHILE_CUT_OFF: Duration = Duration::from_secs(5);

/// Who a packet turned out to be from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PacketSource {
    /// It came from the holder of this seat.
    Seat(RoomId, Seat),
    /// A handshake for no seat of this shard.
    UnknownTicket,
    /// Anything else.
    Other,
}

/// One core's rooms, with no I/O.
///
/// A driver gives it each packet with [`receive`](Self::receive), and the messages of the uplink
/// and the offer poller with [`execute`](Self::execute) and [`answer`](Self::answer). It calls
/// [`advance`](Self::advance) at [`next_deadline`](Self::next_deadline), which any call can change.
pub struct Shard {
    acceptor: Acceptor,
    speed: f64,
    capacity: u32,
    pool: Pool,
    /// Each with the time of its one live entry in `timers`.
    endpoints: HashMap<RoomId, (Box<RoomEndpoint>, Option<Time>)>,
    connections: HashMap<ConnectionId, RoomId>,
    timers: BinaryHeap<Reverse<(Time, RoomId)>>,
    packet: Vec<u8>,
    dropped: Dropped,
    /// How many rooms have been visited for a report, so that the next batch goes on from there.
    rooms_visited: usize,
    contact: Option<Contact>,
    games: Games,
    /// The time that its clock has skipped so far. The driver keeps this up.
    pub frozen_for: Duration,
}

impl Shard {
    /// A shard for up to `capacity` rooms, whose clocks run at `speed` times real time. It keeps
    /// whole logs in memory.
    pub fn new(random: [u8; 32], speed: f64, capacity: u32) -> Self {
        Self::with_pool(random, speed, capacity, Pool::default())
    }

    /// The same, with its logs in `pool`.
    pub(crate) fn with_pool(random: [u8; 32], speed: f64, capacity: u32, pool: Pool) -> Self {
        let (endpoints, connections, timers, packet, dropped, rooms_visited, frozen_for) =
            Default::default();
        let acceptor = Acceptor::new(random);
        Self {
            acceptor,
            speed,
            capacity,
            pool,
            endpoints,
            connections,
            timers,
            packet,
            dropped,
            rooms_visited,
            contact: None,
            games: Games::default(),
            frozen_for,
        }
    }

    fn open_rooms(&self) -> u32 {
        self.endpoints.values().filter(|(endpoint, _)| endpoint.room.is_open()).count() as u32
    }

    /// Sorted, because a hash map's order differs from run to run and a simulation must not.
    fn room_ids(&self) -> Vec<RoomId> {
        let mut ids: Vec<_> = self.endpoints.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// Opens a new match's room, unless it is open already.
    pub fn open(
        &mut self,
        now: Time,
        offer: wire::Offer,
        network: &mut impl Network,
    ) -> Result<(), Malformed> {
        let id = RoomId::from_slice(&offer.room_id).ok_or(Malformed::new("it has no room id"))?;
        if let Some((endpoint, _)) = self.endpoints.get(&id) {
            // A store that has gone back offers again what it has withdrawn.
            let is_in_use = !endpoint.room.is_abandoned();
            return is_in_use.then_some(()).ok_or(Malformed::new("it has been closed since"));
        }
        let mut endpoint = self.new_endpoint(now, offer)?;
        endpoint.game = endpoint.room.game_spec(None, None).map(|spec| self.games.start(id, spec));
        self.endpoints.insert(id, (endpoint, None));
        self.service(now, id, network);
        Ok(())
    }

    /// Goes on with a room that has moved here, in place of whatever is left of an earlier epoch.
    pub fn resume(
        &mut self,
        now: Time,
        mut offer: wire::Offer,
        stored: &Replay,
        network: &mut impl Network,
    ) -> Result<(), Malformed> {
        let id = RoomId::from_slice(&offer.room_id).ok_or(Malformed::new("it has no room id"))?;
        let mut resumption = offer.resumption.take().unwrap_or_default();
        let snapshot = resumption.snapshot.take();
        // A store that has gone back offers again what has been played on from.
        let here = self.endpoints.get(&id).map(|(endpoint, _)| &endpoint.room);
        let offered = Epoch::after(&resumption.moves);
        if let Some(room) = here.filter(|room| room.is_confirmed() && room.epoch() >= offered) {
            let is_same = room.epoch() == offered && !room.is_abandoned();
            return is_same.then_some(()).ok_or(Malformed::new("it has gone on since"));
        }
        let is_resumed = resumption.awaits_all && resumption.present_seats.is_some();
        if is_resumed && here.is_some_and(|room| room.is_confirmed() && room.is_in_play()) {
            return Err(Malformed::new("it has been resumed here already"));
        }
        if resumption.moves.last().map(|last| last.frame) != Some(stored.last_frame.0)
            || offer.header.as_ref() != Some(&stored.header.wire)
        {
            return Err(Malformed::new("its log is not the one that was offered"));
        }
        let mut endpoint = self.new_endpoint(now, offer)?;
        endpoint
            .guarded(now, |endpoint| {
                endpoint.room.restore(now, stored, &resumption);
                endpoint.take_orders(now, resumption.orders.unwrap_or_default());
            })
            .ok_or(Malformed::new("its room panicked"))?;
        self.forget(id);
        let spec = endpoint.room.game_spec(Some(stored), snapshot);
        endpoint.game = spec.map(|spec| self.games.start(id, spec));
        self.endpoints.insert(id, (endpoint, None));
        self.service(now, id, network);
        Ok(())
    }

    fn new_endpoint(&self, now: Time, offer: wire::Offer) -> Result<Box<RoomEndpoint>, Malformed> {
        // Counting visits every room, which is too slow to do for each of hundreds of offers.
        if self.endpoints.len() >= self.capacity as usize && self.open_rooms() >= self.capacity {
            return Err(Malformed::new("this shard is full or stopping"));
        }
        let wire::Offer { room_id, header, secrets, start_hash, log_key, origin, address, .. } =
            offer;
        let header = Header::try_from(header.unwrap_or_default())?;
        if header.rules.is_streamed && self.game_load() >= self.games.capacity {
            return Err(Malformed::new("this shard has no processor time for another game"));
        }
        let secrets: Vec<_> = secrets.iter().map_while(|bytes| Secret::from_slice(bytes)).collect();
        if secrets.len() != header.setup.seats.len() {
            return Err(Malformed::new("it does not have one secret per seat"));
        }
        let config = RoomConfig {
            header,
            start_hash: StateHash::from_slice(&start_hash),
            log_key: LogKey::from_slice(&log_key),
            speed: self.speed,
        };
        let rest = wire::Offer { room_id, log_key, origin, address, ..Default::default() };
        Ok(RoomEndpoint::new(now, Room::new(now, config, self.pool.clone()), secrets, rest).into())
    }

    fn forget(&mut self, id: RoomId) {
        if let Some((endpoint, _)) = self.endpoints.remove(&id) {
            endpoint.connections().for_each(|connection| _ = self.connections.remove(&connection));
            endpoint.game.into_iter().for_each(|game| self.games.stop(game));
        }
    }

    /// Takes a packet, which is overwritten. One that is not authentic is only counted.
    pub fn receive(
        &mut self,
        now: Time,
        from: Peer,
        packet: &mut [u8],
        network: &mut impl Network,
    ) -> PacketSource {
        let handshake = HandshakePacket::parse(packet);
        let source = match &handshake {
            Some(handshake) => self.receive_handshake(now, from, handshake, network),
            None => self.receive_sealed(now, from, packet, network),
        };
        source.unwrap_or_else(|flaw| {
            self.dropped.count(flaw);
            let is_unknown = handshake.is_some() && matches!(flaw, Flaw::Stray | Flaw::Forged);
            if is_unknown { PacketSource::UnknownTicket } else { PacketSource::Other }
        })
    }

    fn receive_sealed(
        &mut self,
        now: Time,
        from: Peer,
        packet: &mut [u8],
        network: &mut impl Network,
    ) -> Result<PacketSource, Flaw> {
        let id = *ConnectionId::of(packet)
            .and_then(|id| self.connections.get(&id))
            .ok_or(Flaw::Stray)?;
        let (endpoint, _) = self.endpoints.get_mut(&id).ok_or(Flaw::Stray)?;
        let holder = endpoint
            .guarded(now, |endpoint| endpoint.receive(now, from, packet, network))
            .unwrap_or(Ok(None));
        if matches!(holder, Ok(_) | Err(Flaw::Malformed)) {
            self.service(now, id, network);
        }
        Ok(holder?.map_or(PacketSource::Other, |seat| PacketSource::Seat(id, seat)))
    }

    fn receive_handshake(
        &mut self,
        now: Time,
        from: Peer,
        handshake: &HandshakePacket,
        network: &mut impl Network,
    ) -> Result<PacketSource, Flaw> {
        let (endpoint, _) = self.endpoints.get_mut(&handshake.room).ok_or(Flaw::Stray)?;
        let access = endpoint.access(handshake.seat).ok_or(Flaw::Stray)?;
        if !endpoint.room.admits_players(now) {
            return Ok(PacketSource::Other);
        }
        match self.acceptor.admit(now, from, handshake, &access.secret, access.serial) {
            Admission::Forged => Err(Flaw::Forged),
            Admission::Ignored => Err(Flaw::Replayed),
            Admission::Challenge(reply) => {
                network.send(from, &reply);
                Ok(PacketSource::Other)
            }
            Admission::Opened(opened) => {
                let connection = opened.connection.id();
                endpoint
                    .guarded(now, |endpoint| endpoint.attach(now, handshake.seat, *opened))
                    .transpose()?;
                self.connections.insert(connection, handshake.room);
                self.service(now, handshake.room, network);
                Ok(PacketSource::Seat(handshake.room, handshake.seat))
            }
        }
    }

    /// When [`Shard::advance`] will next have something to do.
    pub fn next_deadline(&self) -> Option<Time> {
        let contact = self.contact.as_ref().filter(|_| !self.endpoints.is_empty());
        let timer = self.timers.peek().map(|&Reverse((at, _))| at);
        timer.into_iter().chain(contact.map(|contact| contact.next_round_at)).min()
    }

    /// Wakes every room that is due.
    pub fn advance(&mut self, now: Time, network: &mut impl Network) {
        self.order_check_ins_if_due(now, network);
        while self.timers.peek().is_some_and(|timer| timer.0.0 <= now) {
            let due: [_; prefetch::ROOMS_AT_ONCE] = std::array::from_fn(|_| {
                self.timers.peek_mut().filter(|timer| timer.0.0 <= now).map(|it| PeekMut::pop(it).0)
            });
            self.prefetch(due.iter().flatten().map(|(_, id)| id));
            for (at, id) in due.into_iter().flatten() {
                if let Some((_, wake_at)) =
                    self.endpoints.get_mut(&id).filter(|(_, wake_at)| *wake_at == Some(at))
                {
                    *wake_at = None;
                    self.service(now, id, network);
                }
            }
        }
    }

    fn service(&mut self, now: Time, id: RoomId, network: &mut impl Network) {
        let is_cut_off = self.is_cut_off();
        let Some((endpoint, wake_at)) = self.endpoints.get_mut(&id) else { return };
        // After a panic it is tried again soon, to tell its players.
        let next =
            endpoint.guarded(now, |endpoint| endpoint.service(now, &mut self.packet, network));
        let next = next.unwrap_or(Some(now + AFTER_PANIC));
        for ended in endpoint.ended.drain(..) {
            self.connections.remove(&ended);
        }
        let order = endpoint.game_order.take().map(GameWork::Run);
        self.games.work.extend(endpoint.game.zip(order));
        let is_over = endpoint.is_over(now);
        let next = next.or(is_over.then_some(now + WHILE_CUT_OFF));
        if is_over && !is_cut_off {
            self.forget(id);
        } else if let Some(next) = next.filter(|&next| wake_at.is_none_or(|at| next < at)) {
            *wake_at = Some(next);
            self.timers.push(Reverse((next, id)));
        }
    }

    /// Takes the center's answer to a room's last report, or its refusal of any.
    pub fn take_receipt(
        &mut self,
        now: Time,
        id: RoomId,
        epoch: Epoch,
        receipt: wire::Receipt,
        network: &mut impl Network,
    ) {
        self.tell_room(now, (id, epoch), Input::Receipt(receipt), network);
    }

    /// Takes the center's answer to a room's questions.
    pub fn take_ruling(&mut self, now: Time, ruling: wire::Ruling, network: &mut impl Network) {
        if let Some(id) = RoomId::from_slice(&ruling.room_id) {
            self.with_endpoint(now, id, network, |endpoint| {
                endpoint.handle(now, Input::Ruling(ruling))
            });
        }
    }

    /// Takes what the center or an operator has decided about a room. Returns whether the center can
    /// still expect to hear from that room here.
    pub fn take_orders(
        &mut self,
        now: Time,
        orders: wire::Orders,
        network: &mut impl Network,
    ) -> bool {
        let take = |endpoint: &mut RoomEndpoint, orders| {
            endpoint.take_orders(now, orders);
            !endpoint.room.is_abandoned()
        };
        let id = RoomId::from_slice(&orders.room_id).filter(|id| self.endpoints.contains_key(id));
        // A room that panics on them still reports its log.
        id.is_some_and(|id| {
            self.with_endpoint(now, id, network, |it| take(it, orders)).unwrap_or(true)
        })
    }

    /// Takes no more rooms.
    fn stop_taking_rooms(&mut self) {
        self.capacity = 0;
    }

    /// Stops the clocks of up to `most` rooms, each until [`Shard::take_route`] or for a short time.
    pub fn begin_handover(
        &mut self,
        now: Time,
        most: usize,
        network: &mut impl Network,
    ) -> Vec<wire::Leaver> {
        let leavers = self.room_ids().into_iter().filter_map(|id| {
            let leaver =
                self.with_endpoint(now, id, network, |endpoint| endpoint.begin_handover(now))??;
            Some(wire::Leaver { room_id: id.0.into(), ..leaver })
        });
        leavers.take(most).collect()
    }

    /// Tells a room that began to leave where it went, or with nothing that it stays.
    pub fn take_route(
        &mut self,
        now: Time,
        id: RoomId,
        epoch: Epoch,
        route: Option<wire::Route>,
        network: &mut impl Network,
    ) {
        self.tell_room(now, (id, epoch), Input::Route(route), network);
    }

    /// A room can leave and come back. What concerns its last stay must not reach it then.
    fn tell_room(
        &mut self,
        now: Time,
        (id, epoch): (RoomId, Epoch),
        input: Input<'_>,
        network: &mut impl Network,
    ) {
        if self.endpoints.get(&id).is_some_and(|(endpoint, _)| endpoint.room.epoch() == epoch) {
            self.with_endpoint(now, id, network, |endpoint| endpoint.handle(now, input));
        }
    }

    fn with_endpoint<T>(
        &mut self,
        now: Time,
        id: RoomId,
        network: &mut impl Network,
        work: impl FnOnce(&mut RoomEndpoint) -> T,
    ) -> Option<T> {
        let done = self.endpoints.get_mut(&id)?.0.guarded(now, work);
        self.service(now, id, network);
        done
    }

    /// Stops every room's clock for good, and takes no more. Their logs stay open.
    pub fn halt(&mut self, now: Time, network: &mut impl Network) {
        self.stop_taking_rooms();
        for id in self.room_ids() {
            self.with_endpoint(now, id, network, |endpoint| endpoint.handle(now, Input::Halt));
        }
    }
}

#[cfg(test)]
mod tests;
