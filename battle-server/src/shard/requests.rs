//! What the uplink and the offer poller want of a shard, as messages that can cross threads.
//!
//! A shard closes no frame while it handles a message, so work on many rooms comes in slices.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{Epoch, Malformed, RoomId, wire};

use super::{Shard, ShardReport};
use crate::room::Input;
use crate::transport::Network;

/// The most rooms that one message opens, gives orders to or cuts chunks in. A room takes some
/// microseconds, so a thousand at once would hold the shard's frames up for milliseconds.
pub(crate) const ROOMS_PER_MESSAGE: usize = 50;

/// The index of the shard that has a room. Room ids are random, so this spreads the load.
pub(crate) fn shard_index(room_id: &[u8], shards: usize) -> usize {
    usize::from(room_id.first_chunk().map_or(0, |&bytes| u16::from_le_bytes(bytes))) % shards
}

/// A message for [`Shard::execute`], which has no reply.
pub enum ShardCommand {
    /// See [`Shard::take_receipt`].
    Receipt(RoomId, Epoch, wire::Receipt),
    /// See [`Shard::take_ruling`].
    Ruling(wire::Ruling),
    /// See [`Shard::take_route`].
    Route(RoomId, Epoch, Option<wire::Route>),
    /// The center has only this many of a room's chunks.
    Resend(RoomId, Epoch, u32),
    /// Every room is to tell the center of itself: a batch was lost, or the store has lost this much
    /// of the latest time.
    Recall(Option<Duration>),
    /// A center has just taken a batch.
    Contact {
        /// The server's.
        uptime: Duration,
        /// Whether no other batch is waiting.
        has_all_reports: bool,
    },
    /// Refuse every offer from now on.
    StopTakingRooms,
    /// See [`Shard::halt`].
    Halt,
}

/// A message for [`Shard::answer`].
pub enum ShardQuery {
    /// Open these new rooms.
    Open(Vec<wire::Offer>),
    /// See [`Shard::resume`].
    Resume(Box<(wire::Offer, Replay)>),
    /// See [`Shard::take_orders`].
    Orders(Vec<wire::Orders>),
    /// Begin a report that stops growing at this many bytes.
    BeginReport(usize),
    /// Add the next few rooms to an incomplete report.
    ExtendReport(Box<ShardReport>),
    /// See [`Shard::begin_handover`].
    BeginHandover(usize),
}

/// A shard's reply to a [`ShardQuery`].
pub enum ShardReply {
    /// For each offer, in order, whether its room is open.
    Opened(Vec<Result<(), Malformed>>),
    /// The orders are in force. These matches' rooms are not here.
    Done(Vec<String>),
    /// The report so far.
    Report(Box<ShardReport>),
    /// The rooms that have stopped their clocks.
    Leavers(Vec<wire::Leaver>),
}

impl Shard {
    /// Carries out a command of the uplink or the offer poller.
    pub fn execute(&mut self, now: Time, command: ShardCommand, network: &mut impl Network) {
        match command {
            ShardCommand::Receipt(id, epoch, receipt) => {
                self.take_receipt(now, id, epoch, receipt, network)
            }
            ShardCommand::Ruling(ruling) => self.take_ruling(now, ruling, network),
            ShardCommand::Route(id, epoch, route) => {
                self.take_route(now, id, epoch, route, network)
            }
            ShardCommand::Resend(id, epoch, chunks) => {
                self.tell_room(now, (id, epoch), Input::Resend(chunks), network)
            }
            ShardCommand::Recall(lost) => self.recall_rooms(now, lost),
            ShardCommand::Contact { uptime, has_all_reports } => {
                self.note_contact(now, uptime, has_all_reports)
            }
            ShardCommand::StopTakingRooms => self.stop_taking_rooms(),
            ShardCommand::Halt => self.halt(now, network),
        }
    }

    /// Answers a query of the uplink or the offer poller.
    pub fn answer(
        &mut self,
        now: Time,
        query: ShardQuery,
        network: &mut impl Network,
    ) -> ShardReply {
        match query {
            ShardQuery::Open(offers) => ShardReply::Opened(
                offers.into_iter().map(|offer| self.open(now, offer, network)).collect(),
            ),
            ShardQuery::Resume(room) => {
                let (offer, stored) = *room;
                ShardReply::Opened(vec![self.resume(now, offer, &stored, network)])
            }
            ShardQuery::Orders(orders) => {
                let missing = |orders: wire::Orders| {
                    Some(orders.match_id.clone())
                        .filter(|_| !self.take_orders(now, orders, network))
                };
                ShardReply::Done(orders.into_iter().filter_map(missing).collect())
            }
            ShardQuery::BeginReport(budget) => ShardReply::Report(self.begin_report(budget).into()),
            ShardQuery::ExtendReport(report) => {
                ShardReply::Report(self.extend_report(*report, ROOMS_PER_MESSAGE).into())
            }
            ShardQuery::BeginHandover(most) => {
                ShardReply::Leavers(self.begin_handover(now, most, network))
            }
        }
    }
}
