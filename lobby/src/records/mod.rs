//! What the lobby keeps.

mod account;
mod booking;
mod conduct;
mod groups;
mod presence;
mod reminder;

use tickwarden_store::{Index, Queued, Stored};

pub(crate) use account::*;
pub use booking::MATCH_ID_PREFIX;
pub(crate) use booking::*;
pub(crate) use conduct::*;
pub(crate) use groups::*;
pub(crate) use presence::*;
pub(crate) use reminder::*;

/// The lobby's tables.
pub const TABLES: [Stored; 15] = [
    Stored::of::<Account>(),
    Stored::of::<Alias>(),
    Stored::of::<NameEntry>(),
    Stored::of::<Ranking>(),
    Stored::of::<Host>(),
    Stored::of::<Visit>(),
    Stored::of::<Party>(),
    Stored::of::<Guild>(),
    Stored::of::<GuildName>(),
    Stored::of::<Booking>(),
    Stored::of::<HistoryEntry>(),
    Stored::of::<Sanctions>(),
    Stored::of::<Report>(),
    Stored::of::<Queued<Wanted>>(),
    Stored::of::<Queued<Reminder>>(),
];

const fn highest_first(
    name: &'static str,
    group: Option<&'static str>,
    order: &'static str,
) -> Index {
    Index { name, group, order, is_descending: true }
}

const fn oldest_first(name: &'static str, group: &'static str, order: &'static str) -> Index {
    Index { name, group: Some(group), order, is_descending: false }
}
