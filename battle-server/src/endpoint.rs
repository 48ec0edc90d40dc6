//! A room and its connections: turns packets into the room's inputs, and its outputs into packets.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use tickwarden_link::{ConnectionId, Opened, RateLimiter, Rejected, Time, prefetch};
use tickwarden_proto::limits::{CONNECTION_RATE, DOWNLOAD_LINGER, PACKET_RATE, SILENCE_TIMEOUT};
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Malformed, Seat, Secret, wire};

use crate::Flaw;
use crate::game::{GameId, GameNews, GameOrder, Viewer};
use crate::link::{DISK_POLL, Link, LogStart};
use crate::metrics::LinkStats;
use crate::room::{Input, Output, Room};
use crate::room_log::ReadError;
use crate::transport::{Network, Peer};
use crate::view_lane::ViewLane;

/// Of a room's reissued tickets. A store goes back by seconds, in which there are far fewer.
const REMEMBERED_SECRETS: usize = 64;

pub(crate) struct RoomEndpoint {
    pub(crate) room: Room,
    pub(crate) opened_at: Time,
    /// What of its offer the room does not hold, for a center that has lost that.
    offer: Box<wire::Offer>,
    /// One per seat.
    seats: Vec<SeatAccess>,
    /// A store that has gone back must not make these tickets good again.
    revoked: VecDeque<Secret>,
    /// Per seat at most one that holds it, and one that is being told why it no longer does.
    links: Vec<Link>,
    /// How long the log was when they last looked at it.
    log_seen: u32,
    outputs: Vec<Output>,
    /// Connections that have ended, for the shard to forget.
    pub(crate) ended: Vec<ConnectionId>,
    /// Set if the match is streamed.
    pub(crate) game: Option<GameId>,
    /// For the shard to pass on to that game.
    pub(crate) game_order: Option<GameOrder>,
}

/// What outlasts a seat's connections. Only what is authentic draws on its rate limits, so that
/// nobody else can use them up.
pub(crate) struct SeatAccess {
    pub(crate) secret: Secret,
    /// That of its newest connection.
    pub(crate) serial: u64,
    connections: RateLimiter,
    packets: RateLimiter,
}

fn dismissal(reason: Reason, detail: &str) -> wire::Dismissed {
    wire::Dismissed { reason: reason.into(), detail: detail.into(), route: None }
}

impl RoomEndpoint {
    pub(crate) fn new(now: Time, room: Room, secrets: Vec<Secret>, offer: wire::Offer) -> Self {
        let [connections, packets] = [CONNECTION_RATE, PACKET_RATE].map(RateLimiter::new);
        let access = |secret| SeatAccess { secret, serial: 0, connections, packets };
        let seats = secrets.into_iter().map(access).collect();
        let (revoked, links, log_seen, outputs, ended) = Default::default();
        Self {
            room,
            opened_at: now,
            offer: offer.into(),
            seats,
            revoked,
            links,
            log_seen,
            outputs,
            ended,
            game: None,
            game_order: None,
        }
    }

    /// See [`Room::prefetch_parts`].
    pub(crate) fn prefetch_parts(&self) {
        prefetch(&self.links[..]);
        prefetch(&self.seats[..]);
        self.room.prefetch_parts();
    }

    pub(crate) fn prefetch_buffers(&self) {
        self.links.iter().for_each(|link| link.connection.prefetch());
        self.room.prefetch_buffers();
    }

    pub(crate) fn access(&self, seat: Seat) -> Option<&SeatAccess> {
        self.seats.get(seat.index())
    }

    pub(crate) fn connections(&self) -> impl Iterator<Item = ConnectionId> {
        self.links.iter().map(|link| link.connection.id())
    }

    pub(crate) fn add_links_to(&self, links: &mut LinkStats) {
        for quality in self.links.iter().map(|link| link.connection.quality()) {
            let [loss_up, loss_down] =
                [quality.loss_in, quality.loss_out].map(|loss| loss.fraction().into());
            *links += LinkStats { count: 1, loss_up, loss_down };
        }
    }

    /// A seat whose secret is new is taken from whoever came in with the old one.
    pub(crate) fn take_orders(&mut self, now: Time, orders: wire::Orders) {
        let secrets = orders.secrets.iter().map_while(|bytes| Secret::from_slice(bytes));
        for (seat, secret) in (0..self.seats.len() as u8).map(Seat).zip(secrets) {
            if self.room.misses_join(&orders, seat) {
                continue;
            }
            let own = &mut self.seats[seat.index()].secret;
            if own.0 != secret.0 && self.revoked.iter().all(|it| it.0 != secret.0) {
                self.revoked.truncate(REMEMBERED_SECRETS - 1);
                self.revoked.push_front(std::mem::replace(own, secret));
                self.dismiss(now, seat, dismissal(Reason::Replaced, "this seat has a new ticket"));
                self.handle(now, Input::Disconnected(seat));
            }
        }
        self.handle(now, Input::Orders(orders));
    }

    /// See [`Room::take_report`].
    pub(crate) fn take_report(&mut self) -> Option<(wire::RoomReport, bool)> {
        let (mut report, more) = self.room.take_report()?;
        if let Some(recall) = &mut report.recall {
            let secrets: Vec<_> = self.seats.iter().map(|seat| seat.secret.0.into()).collect();
            recall.address.clone_from(&self.offer.address);
            recall.revoked_secrets = self.revoked.iter().map(|it| it.0.into()).collect();
            recall.orders.iter_mut().for_each(|orders| orders.secrets.clone_from(&secrets));
            recall.offer = recall.offer.take().map(|wire::Offer { header, start_hash, .. }| {
                wire::Offer { header, start_hash, secrets, ..wire::Offer::clone(&self.offer) }
            });
        }
        Some((report, more))
    }

    /// See [`Room::order_check_in`].
    pub(crate) fn order_check_in(&mut self, now: Time, uptime: Duration) -> bool {
        let is_told = self.room.order_check_in(uptime, &mut self.outputs);
        self.deliver_outputs(now);
        is_told
    }

    pub(crate) fn begin_handover(&mut self, now: Time) -> Option<wire::Leaver> {
        let leaver = self.room.begin_handover(now, &mut self.outputs);
        self.deliver_outputs(now);
        leaver
    }

    /// Gives `seat` to a new connection.
    pub(crate) fn attach(
        &mut self,
        now: Time,
        seat: Seat,
        opened: Opened<Peer>,
    ) -> Result<(), Flaw> {
        if !self.seats[seat.index()].connections.take(now) {
            return Err(Flaw::Flood);
        }
        self.advance_room(now);
        self.dismiss(
            now,
            seat,
            dismissal(Reason::Replaced, "another connection has taken this seat"),
        );
        let Opened { connection, path, serial } = opened;
        self.seats[seat.index()].serial = serial;
        // A link is large, and a room seldom has more of them than seats.
        self.links.reserve_exact(1);
        self.links.push(Link::new(seat, connection, path));
        self.handle(now, Input::Connected(seat));
        Ok(())
    }

    /// Takes a sealed packet, and returns the seat that its sender holds, if any.
    pub(crate) fn receive(
        &mut self,
        now: Time,
        from: Peer,
        packet: &mut [u8],
        network: &mut impl Network,
    ) -> Result<Option<Seat>, Flaw> {
        let id = ConnectionId::of(packet);
        let link = self.links.iter_mut().find(|link| Some(link.connection.id()) == id);
        let link = link.ok_or(Flaw::Stray)?;
        let (seat, has_seat) = (link.seat, link.dismissed_until.is_none());
        let packets = &mut self.seats[seat.index()].packets;
        if now < packets.next_at() {
            return Err(Flaw::Flood);
        }
        let received = match link.connection.receive(now, packet) {
            Err(Rejected::Unauthentic) => return Err(Flaw::Forged),
            Err(Rejected::Replayed) => return Err(Flaw::Replayed),
            Err(Rejected::Malformed) => Err(Malformed::new("a packet is malformed")),
            Ok(received) => Ok(received),
        };
        packets.take(now);
        link.idle_until = Time::ZERO;
        link.views.iter_mut().for_each(|lane| lane.release(&link.connection));
        if let Ok(received) = received {
            let mut probe = Vec::new();
            if link.path.observe(from, received, &mut link.connection, &mut probe) {
                network.send(from, &probe);
            }
        }
        if has_seat {
            self.room.note_packet(now, seat, link.connection.quality().round_trip);
        }
        let is_goodbye = received.as_ref().is_ok_and(|received| received.goodbye);
        let read =
            received.and_then(|_| if has_seat { self.read_inputs(now, seat) } else { Ok(()) });
        if is_goodbye {
            self.end_links(now, |link| Some(link.connection.id()) == id);
        } else if let Err(Malformed(detail)) = read {
            if has_seat {
                self.dismiss(now, seat, dismissal(Reason::Malformed, &detail));
                self.handle(now, Input::Disconnected(seat));
            }
            return Err(Flaw::Malformed);
        }
        Ok(has_seat.then_some(seat))
    }

    fn read_inputs(&mut self, now: Time, seat: Seat) -> Result<(), Malformed> {
        loop {
            let Self { room, links, outputs, .. } = self;
            let Some(link) = links.iter_mut().find(|link| link.holds(seat)) else { break };
            if !link.read_input(|input| room.handle(now, input, outputs))? {
                break;
            }
            self.deliver_outputs(now);
        }
        Ok(())
    }

    pub(crate) fn handle(&mut self, now: Time, input: Input<'_>) {
        self.room.handle(now, input, &mut self.outputs);
        self.deliver_outputs(now);
    }

    /// Runs `work`. If that panics, the room is closed as interrupted, and nothing else suffers.
    pub(crate) fn guarded<T>(&mut self, now: Time, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let done = catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        if done.is_none() {
            tracing::error!(
                match_id = self.room.match_id(),
                "a room panicked, and is closed with its log so far"
            );
            self.room.counters.panics += 1;
            // A closed room does next to nothing, so the fault is in a link.
            if !self.room.is_open() {
                self.ended.extend(self.links.drain(..).map(|link| link.connection.id()));
            }
            self.outputs.clear();
            self.room.abort(&mut self.outputs);
            let _ = catch_unwind(AssertUnwindSafe(|| self.deliver_outputs(now)));
        }
        done
    }

    fn advance_room(&mut self, now: Time) {
        self.room.advance(now, &mut self.outputs);
        self.deliver_outputs(now);
    }

    /// Does all that is due, and returns when to do so again.
    pub(crate) fn service(
        &mut self,
        now: Time,
        packet: &mut Vec<u8>,
        network: &mut impl Network,
    ) -> Option<Time> {
        self.advance_room(now);
        // A client that was only frozen finds this when it wakes, and reconnects at once.
        for link in self.links.iter_mut().filter(|link| link.has_ended(now)) {
            if link.dismissed_until.is_none() && link.connection.goodbye(packet) {
                network.send(link.path.address(), packet);
            }
        }
        self.end_links(now, |link| link.has_ended(now));
        let retry_at = self.game.and_then(|_| self.order_game(now));
        let log = self.room.log();
        let has_grown =
            std::mem::replace(&mut self.log_seen, log.end()) != log.end() && self.game.is_none();
        let deadlines = self.links.iter_mut().map(|link| {
            if has_grown || link.idle_until <= now {
                link.transmit(now, log, packet, network);
            }
            link.idle_until
        });
        // A room that is over and stays for a download is woken by its links.
        let own = self.room.next_deadline().filter(|_| !self.room.is_over(now));
        deadlines.chain(own).chain(retry_at).min()
    }

    /// Makes the game's next order, if one is due. Returns when to try again, if that must wait for the disk.
    fn order_game(&mut self, now: Time) -> Option<Time> {
        let links = self.links.iter().filter(|link| link.dismissed_until.is_none());
        let viewers = |frame| {
            let viewer = |Link { seat, connection, views, .. }: &Link| {
                let lane = views.as_ref().filter(|lane| lane.wants(now, frame, connection))?;
                let awaits_command = lane.awaits_command;
                Some(Viewer { seat: *seat, connection: connection.id(), awaits_command })
            };
            links.filter_map(viewer).collect()
        };
        match self.room.next_game_order(viewers) {
            Ok(order) => self.game_order = self.game_order.take().or(order),
            Err(ReadError::Loading) => return Some(now + DISK_POLL),
            Err(ReadError::Lost) => self.handle(now, Input::LogLost),
        }
        None
    }

    pub(crate) fn take_game_news(&mut self, now: Time, mut news: Box<GameNews>) {
        for (id, messages) in std::mem::take(&mut news.views) {
            let is_it =
                |link: &&mut Link| link.connection.id() == id && link.dismissed_until.is_none();
            if let Some(Link { views: Some(lane), idle_until, .. }) =
                self.links.iter_mut().find(is_it)
            {
                lane.push(now, news.frame, &messages);
                *idle_until = Time::ZERO;
            }
        }
        self.handle(now, Input::Game(news));
    }

    /// Whether nobody needs the room any more. A client that rejoined shortly before the end is
    /// given the time to download the log.
    pub(crate) fn is_over(&self, now: Time) -> bool {
        self.room.is_over(now)
            && (self.room.is_over(Time(now.0.saturating_sub(DOWNLOAD_LINGER)))
                || !self.links.iter().any(|link| link.is_downloading(self.room.log())))
    }

    /// It is taken to be changed.
    fn holder(&mut self, seat: Seat) -> Option<&mut Link> {
        let link = self.links.iter_mut().find(|link| link.holds(seat))?;
        link.idle_until = Time::ZERO;
        Some(link)
    }

    fn deliver_outputs(&mut self, now: Time) {
        if self.outputs.is_empty() {
            return;
        }
        let mut outputs = std::mem::take(&mut self.outputs);
        for output in outputs.drain(..) {
            match output {
                Output::Notice(seat, kind) => {
                    if let Some(link) = self.holder(seat) {
                        // A new order ends any snapshot that was on its way for the last.
                        link.snapshot.take_if(|_| matches!(kind, Kind::Repair(_)));
                        link.notify(kind);
                    }
                }
                Output::StreamLog(seat, after) => {
                    if let Some(link) = self.holder(seat) {
                        link.log_start = LogStart::After(after);
                    }
                }
                Output::StreamViews(seat, awaits_command) => {
                    if let Some(link) = self.holder(seat) {
                        link.views.get_or_insert_with(|| ViewLane::new(awaits_command).into());
                    }
                }
                Output::StreamSnapshot(seat, snapshot) => {
                    if let Some(link) = self.holder(seat) {
                        link.snapshot = Some(snapshot);
                    }
                }
                Output::Dismiss(seat, notice) => self.dismiss(now, seat, notice),
            }
        }
        self.outputs = outputs;
    }

    fn dismiss(&mut self, now: Time, seat: Seat, notice: wire::Dismissed) {
        let earlier = self.links.extract_if(.., |link| link.seat == seat && !link.holds(seat));
        self.ended.extend(earlier.map(|link| link.connection.id()));
        if let Some(link) = self.holder(seat) {
            link.notify(Kind::Dismissed(notice));
            (link.snapshot, link.dismissed_until) = (None, Some(now + SILENCE_TIMEOUT));
        }
    }

    fn end_links(&mut self, now: Time, ends: impl Fn(&Link) -> bool) {
        while let Some(at) = self.links.iter().position(&ends) {
            let link = self.links.swap_remove(at);
            self.ended.push(link.connection.id());
            if link.dismissed_until.is_none() {
                self.handle(now, Input::Disconnected(link.seat));
            }
            // The seat could never catch up, and must not forfeit for this server's fault.
            if let LogStart::Lost = link.log_start {
                self.handle(now, Input::LogLost);
            }
        }
    }
}
