//! What a shard's rooms have for the center. It can be gathered a few rooms at a time.

use tickwarden_link::Time;
use tickwarden_proto::{Message, RoomId, wire};

use super::Shard;
use crate::Dropped;
use crate::figures::{Counts, Links};

/// The news of a shard's rooms.
#[derive(Default)]
pub struct News {
    /// One for each room that has news.
    pub reports: Vec<wire::RoomReport>,
    /// How many rooms are not closed.
    pub open_rooms: u32,
    /// How many may be.
    pub capacity: u32,
    /// Whether some did not fit.
    pub more: bool,
    /// Since the shard began.
    pub dropped: Dropped,
    /// Since the last news.
    pub(crate) counts: Counts,
    pub(crate) links: Links,
    unasked: Vec<RoomId>,
    /// The bytes that further reports may take.
    budget: usize,
}

impl News {
    pub(crate) fn is_whole(&self) -> bool {
        self.unasked.is_empty()
    }
}

impl Shard {
    /// Cuts a chunk in every room that has news, until they add up to `budget` bytes.
    pub fn take_news(&mut self, budget: usize) -> News {
        self.add_news(self.begin_news(budget), usize::MAX)
    }

    /// News for which no room has been asked yet.
    pub(crate) fn begin_news(&self, budget: usize) -> News {
        let (capacity, dropped) = (self.capacity, self.dropped);
        let unasked: Vec<_> = self.hosts.keys().copied().collect();
        let reports = Vec::with_capacity(unasked.len());
        News { reports, capacity, dropped, unasked, budget, ..News::default() }
    }

    /// Asks so many more rooms.
    pub(crate) fn add_news(&mut self, mut news: News, rooms: usize) -> News {
        for id in news.unasked.drain(news.unasked.len().saturating_sub(rooms)..) {
            let Some((host, _)) = self.hosts.get_mut(&id) else { continue };
            news.open_rooms += u32::from(host.room.is_open());
            news.counts += std::mem::take(&mut host.room.counts);
            host.add_links_to(&mut news.links);
            if news.budget == 0 {
                news.more = true;
            } else if let Some((report, more)) =
                host.guarded(Time::ZERO, |host| host.room.take_report()).flatten()
            {
                news.budget = news.budget.saturating_sub(report.encoded_len());
                news.more |= more;
                news.reports.push(wire::RoomReport { room_id: id.0.into(), ..report });
            }
        }
        news
    }
}
