//! One core's rooms. It routes packets to them and wakes each when it is due, with no I/O of its
//! own.

mod news;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

use tickwarden_link::{Admission, ConnectionId, Gate, Knock, Time};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{Epoch, Header, Malformed, RoomId, Seat, Secret, StateHash, wire};

use crate::block_log::Pool;
use crate::host::Host;
use crate::room::{Input, Plan, Room};
use crate::{Dropped, Flaw};
pub use news::News;

const AFTER_PANIC: Duration = Duration::from_millis(100);

/// Where a packet came from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    /// A UDP address.
    Datagram(SocketAddr),
    /// A TCP stream, by a number that is never used again.
    Stream(u64),
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Takes a shard's packets. It never blocks: what it cannot send it drops, and the link recovers.
pub trait Network {
    /// Sends one packet.
    fn send(&mut self, to: Peer, packet: &[u8]);
}

/// What a packet turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heard {
    /// It came from the holder of this seat.
    Holder(RoomId, Seat),
    /// A handshake for no seat of this shard.
    UnknownTicket,
    /// Anything else.
    Nothing,
}

/// One core's rooms.
pub struct Shard {
    gate: Gate,
    speed: f64,
    capacity: u32,
    pool: Pool,
    /// Each with the time of its one live entry in `timers`.
    hosts: HashMap<RoomId, (Box<Host>, Option<Time>)>,
    connections: HashMap<ConnectionId, RoomId>,
    timers: BinaryHeap<Reverse<(Time, RoomId)>>,
    packet: Vec<u8>,
    dropped: Dropped,
}

impl Shard {
    /// A shard for up to `capacity` rooms, whose clocks run at `speed` times real time.
    pub fn new(random: [u8; 32], speed: f64, capacity: u32) -> Self {
        let (pool, hosts, connections, timers, packet, dropped) = Default::default();
        let gate = Gate::new(random);
        Self { gate, speed, capacity, pool, hosts, connections, timers, packet, dropped }
    }

    fn open_rooms(&self) -> u32 {
        self.hosts.values().filter(|(host, _)| host.room.is_open()).count() as u32
    }

    /// Opens a new match's room, unless it is open already.
    pub fn open(
        &mut self,
        now: Time,
        offer: wire::Offer,
        network: &mut impl Network,
    ) -> Result<(), Malformed> {
        let id = RoomId::from_slice(&offer.room_id).ok_or(Malformed::new("it has no room id"))?;
        if !self.hosts.contains_key(&id) {
            self.hosts.insert(id, (self.new_host(now, offer)?, None));
            self.service(now, id, network);
        }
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
        let resumption = offer.resumption.take().unwrap_or_default();
        if resumption.moves.last().map(|last| last.frame) != Some(stored.last_frame.0)
            || offer.header.as_ref() != Some(&stored.header.wire)
        {
            return Err(Malformed::new("its log is not the one that was offered"));
        }
        let mut host = self.new_host(now, offer)?;
        host.guarded(now, |host| {
            host.room.restore(now, stored, &resumption);
            host.take_orders(now, resumption.orders.unwrap_or_default());
        })
        .ok_or(Malformed::new("its room panicked"))?;
        self.forget(id);
        self.hosts.insert(id, (host, None));
        self.service(now, id, network);
        Ok(())
    }

    fn new_host(&self, now: Time, offer: wire::Offer) -> Result<Box<Host>, Malformed> {
        if self.open_rooms() >= self.capacity {
            return Err(Malformed::new("this shard is full or stopping"));
        }
        let header = Header::try_from(offer.header.unwrap_or_default())?;
        let secrets: Vec<_> =
            offer.secrets.iter().map_while(|bytes| Secret::from_slice(bytes)).collect();
        if secrets.len() != header.setup.seats.len() {
            return Err(Malformed::new("it does not have one secret per seat"));
        }
        let plan = Plan {
            header,
            start_hash: StateHash::from_slice(&offer.start_hash),
            speed: self.speed,
        };
        Ok(Host::new(Room::new(now, plan, self.pool.clone()), secrets).into())
    }

    fn forget(&mut self, id: RoomId) {
        if let Some((host, _)) = self.hosts.remove(&id) {
            host.connections().for_each(|connection| _ = self.connections.remove(&connection));
        }
    }

    /// Takes a packet, which is overwritten. One that is not authentic is only counted.
    pub fn receive(
        &mut self,
        now: Time,
        from: Peer,
        packet: &mut [u8],
        network: &mut impl Network,
    ) -> Heard {
        let knock = Knock::parse(packet);
        let heard = match &knock {
            Some(knock) => self.answer(now, from, knock, network),
            None => self.pass_on(now, from, packet, network),
        };
        heard.unwrap_or_else(|flaw| {
            self.dropped.count(flaw);
            let is_unknown = knock.is_some() && matches!(flaw, Flaw::Stray | Flaw::Forged);
            if is_unknown { Heard::UnknownTicket } else { Heard::Nothing }
        })
    }

    fn pass_on(
        &mut self,
        now: Time,
        from: Peer,
        packet: &mut [u8],
        network: &mut impl Network,
    ) -> Result<Heard, Flaw> {
        let id = *ConnectionId::of(packet)
            .and_then(|id| self.connections.get(&id))
            .ok_or(Flaw::Stray)?;
        let (host, _) = self.hosts.get_mut(&id).ok_or(Flaw::Stray)?;
        let holder =
            host.guarded(now, |host| host.receive(now, from, packet, network)).unwrap_or(Ok(None));
        if matches!(holder, Ok(_) | Err(Flaw::Malformed)) {
            self.service(now, id, network);
        }
        Ok(holder?.map_or(Heard::Nothing, |seat| Heard::Holder(id, seat)))
    }

    fn answer(
        &mut self,
        now: Time,
        from: Peer,
        knock: &Knock,
        network: &mut impl Network,
    ) -> Result<Heard, Flaw> {
        let (host, _) = self.hosts.get_mut(&knock.room).ok_or(Flaw::Stray)?;
        let door = host.door(knock.seat).ok_or(Flaw::Stray)?;
        if !host.room.admits_players(now) {
            return Ok(Heard::Nothing);
        }
        match self.gate.admit(now, from, knock, &door.secret, door.serial) {
            Admission::Forged => Err(Flaw::Forged),
            Admission::Silence => Err(Flaw::Replayed),
            Admission::Challenge(reply) => {
                network.send(from, &reply);
                Ok(Heard::Nothing)
            }
            Admission::Opened(opened) => {
                let connection = opened.connection.id();
                host.guarded(now, |host| host.attach(now, knock.seat, *opened)).transpose()?;
                self.connections.insert(connection, knock.room);
                self.service(now, knock.room, network);
                Ok(Heard::Holder(knock.room, knock.seat))
            }
        }
    }

    /// When [`Shard::advance`] will next have something to do.
    pub fn next_deadline(&self) -> Option<Time> {
        self.timers.peek().map(|&Reverse((at, _))| at)
    }

    /// Wakes every room that is due.
    pub fn advance(&mut self, now: Time, network: &mut impl Network) {
        while let Some(&Reverse((at, id))) = self.timers.peek().filter(|timer| timer.0.0 <= now) {
            self.timers.pop();
            if let Some((_, wake_at)) =
                self.hosts.get_mut(&id).filter(|(_, wake_at)| *wake_at == Some(at))
            {
                *wake_at = None;
                self.service(now, id, network);
            }
        }
    }

    fn service(&mut self, now: Time, id: RoomId, network: &mut impl Network) {
        let Some((host, wake_at)) = self.hosts.get_mut(&id) else { return };
        // After a panic it is tried again soon, to tell its players.
        let next = host.guarded(now, |host| host.service(now, &mut self.packet, network));
        let next = next.unwrap_or(Some(now + AFTER_PANIC));
        for ended in host.ended.drain(..) {
            self.connections.remove(&ended);
        }
        if host.room.is_over(now) {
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
        if self.has_room(id, epoch) {
            self.with_host(now, id, network, |host| host.handle(now, Input::Receipt(receipt)));
        }
    }

    /// Takes the center's answer to a room's questions.
    pub fn take_ruling(&mut self, now: Time, ruling: wire::Ruling, network: &mut impl Network) {
        if let Some(id) = RoomId::from_slice(&ruling.room_id) {
            self.with_host(now, id, network, |host| host.handle(now, Input::Ruling(ruling)));
        }
    }

    /// Takes what the center or an operator has decided about a room.
    pub fn take_orders(&mut self, now: Time, orders: wire::Orders, network: &mut impl Network) {
        if let Some(id) = RoomId::from_slice(&orders.room_id) {
            self.with_host(now, id, network, |host| host.take_orders(now, orders));
        }
    }

    /// Takes no more rooms.
    pub(crate) fn close_doors(&mut self) {
        self.capacity = 0;
    }

    /// Stops the clocks of up to `most` rooms, each until [`Shard::take_route`] or for a short time.
    pub fn begin_to_leave(
        &mut self,
        now: Time,
        most: usize,
        network: &mut impl Network,
    ) -> Vec<wire::Leaver> {
        let ids: Vec<_> = self.hosts.keys().copied().collect();
        let leavers = ids.into_iter().filter_map(|id| {
            let leaver = self.with_host(now, id, network, |host| host.begin_to_leave(now))??;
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
        if self.has_room(id, epoch) {
            self.with_host(now, id, network, |host| host.handle(now, Input::Route(route)));
        }
    }

    /// A room can leave and come back. What concerns its last stay must not reach it then.
    fn has_room(&self, id: RoomId, epoch: Epoch) -> bool {
        self.hosts.get(&id).is_some_and(|(host, _)| host.room.epoch() == epoch)
    }

    fn with_host<T>(
        &mut self,
        now: Time,
        id: RoomId,
        network: &mut impl Network,
        work: impl FnOnce(&mut Host) -> T,
    ) -> Option<T> {
        let done = self.hosts.get_mut(&id)?.0.guarded(now, work);
        self.service(now, id, network);
        done
    }

    /// Has each room that has reported its closing do so again, because a batch was lost. Any other
    /// room's next chunk shows the center the gap.
    pub(crate) fn repeat_closings(&mut self) {
        self.hosts.values_mut().for_each(|(host, _)| host.room.repeat_closing());
    }

    /// Stops every room's clock for good, and takes no more. Their logs stay open.
    pub fn halt(&mut self, now: Time, network: &mut impl Network) {
        self.close_doors();
        for id in self.hosts.keys().copied().collect::<Vec<_>>() {
            self.with_host(now, id, network, |host| host.handle(now, Input::Halt));
        }
    }
}

#[cfg(test)]
mod tests;
