//! The store's keys. Ids never hold a slash, so no key is a prefix of another id's. Numbers have
//! leading zeros, so that they sort.
//!
//! | key | value |
//! |---|---|
//! | `match/ID`, `server/ID`, `member/ID`, `game/NAME/VERSION`, `key/N`, `webhook/ID/N` | the record, as JSON |
//! | `offer/ID` | what was fixed when the match was created, as a protobuf `Offer` |
//! | `chunk/ID/N` | a chunk record, until the replay is sealed |
//! | `ruling/SERVER/ID`, `orders/SERVER/ID` | a `Ruling` or `Orders`, until that server has heard it |
//! | `snapshot/ID` | the referee's last `Snapshot`, while the match runs |
//! | `upload/ID/N`, `explained/ID` | each `Upload` until the referee has seen it, and then `Explanations` |
//! | `LISTING/TIME.ID` | nothing; these follow from the match, as [`Listing`] says |
//! | `due/TIME/ID/N`, `unsent/TIME/ID/N` | nothing; when a webhook is tried next, and when it was made |
//! | `region/NAME` | nothing; a battle server has been in it |
//! | `trash/TIME.SHA256` | nothing; that replay has yet to be removed |
//! | `lobby/account/ID`, `lobby/party/CODE`, `lobby/booking/ID` | the record, as JSON |
//! | `lobby/queue/MODE/TIME.CODE` | a copy of the party |
//! | `lobby/rank/MODE/RATING.ID`, `lobby/wanted/TIME.ID`, `lobby/live/TIME.ID`, `lobby/history/PLAYER/TIME.ID` | nothing; these follow from an account or a booking |
//! | `lobby/news/ID` | what has happened to a booked match, until the lobby has looked |
//! | `lobby/due/TIME.ID` | the guest or the party that may have expired by then |
//! | `id` | the name of the file that marks a database's replay store |
//! | `copying` | nothing; there until `store copy` has finished |

mod evidence;
mod fleet;
mod listing;
mod lobby;
mod matches;
mod outbox;
mod registry;

pub(crate) use listing::{Listing, Place};
pub(crate) use lobby::Bookings;
