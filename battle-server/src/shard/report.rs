//! What a shard's rooms have for the center. It can be gathered a few rooms at a time.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::{Message, RoomId, wire};

use super::Shard;
use crate::Dropped;
use crate::metrics::{Counters, LinkStats};

/// What a shard's rooms have for the center, and the shard's metrics.
#[derive(Default)]
pub struct ShardReport {
    /// One for each room that has something new.
    pub reports: Vec<wire::RoomReport>,
    /// How many rooms are not closed.
    pub open_rooms: u32,
    /// Whether it has any room, closed or not.
    pub has_rooms: bool,
    /// How many may be open.
    pub capacity: u32,
    /// The processor time that its games take, and the most that they may, in microseconds a second.
    pub(crate) game_load: u32,
    pub(crate) game_capacity: u32,
    /// Whether some did not fit.
    pub more: bool,
    /// Since the shard began.
    pub dropped: Dropped,
    pub(crate) frozen_for: Duration,
    /// Since the last report.
    pub(crate) counters: Counters,
    pub(crate) links: LinkStats,
    unvisited: Vec<RoomId>,
    /// The bytes that further reports may take.
    budget: usize,
    /// Whether the center has stored all earlier reports.
    is_center_current: bool,
}

impl ShardReport {
    pub(crate) fn is_complete(&self) -> bool {
        self.unvisited.is_empty()
    }
}

impl Shard {
    /// Cuts a chunk in every room that has something new, until they add up to `budget` bytes.
    pub fn take_report(&mut self, budget: usize) -> ShardReport {
        let report = self.begin_report(budget);
        self.extend_report(report, usize::MAX)
    }

    /// A report that covers no room yet. The rooms that the last batch had no space for
    /// are asked first, so that busy rooms cannot keep another's log from the center.
    pub(super) fn begin_report(&mut self, budget: usize) -> ShardReport {
        let (capacity, dropped) = (self.capacity, self.dropped);
        let mut unvisited = self.room_ids();
        unvisited.rotate_right(self.rooms_visited.checked_rem(self.endpoints.len()).unwrap_or(0));
        let reports = Vec::with_capacity(unvisited.len());
        let (game_load, contact) = (self.game_load(), self.contact.as_mut());
        ShardReport {
            game_load,
            game_capacity: self.games.capacity,
            has_rooms: !unvisited.is_empty(),
            is_center_current: contact.is_some_and(|it| std::mem::take(&mut it.has_all_reports)),
            reports,
            capacity,
            dropped,
            frozen_for: self.frozen_for,
            unvisited,
            budget,
            ..ShardReport::default()
        }
    }

    /// Adds up to this many more rooms.
    pub(super) fn extend_report(&mut self, mut report: ShardReport, rooms: usize) -> ShardReport {
        for id in report.unvisited.drain(report.unvisited.len().saturating_sub(rooms)..).rev() {
            let Some((endpoint, _)) = self.endpoints.get_mut(&id) else { continue };
            report.open_rooms += u32::from(endpoint.room.is_open());
            report.counters += std::mem::take(&mut endpoint.room.counters);
            endpoint.add_links_to(&mut report.links);
            if report.is_center_current {
                endpoint.room.note_all_stored();
            }
            if report.budget == 0 {
                report.more = true;
                continue;
            }
            self.rooms_visited = self.rooms_visited.wrapping_add(1);
            if let Some((room_report, more)) =
                endpoint.guarded(Time::ZERO, |endpoint| endpoint.take_report()).flatten()
            {
                report.budget = report.budget.saturating_sub(room_report.encoded_len());
                report.more |= more;
                report.reports.push(wire::RoomReport { room_id: id.0.into(), ..room_report });
            }
            report.more |= endpoint.room.has_unreported_frames();
        }
        report
    }
}
