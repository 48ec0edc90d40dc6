//! What a backend has put into a match, as the match's record and the table of events hold it.

use serde::{Deserialize, Serialize};
use tickwarden_proto::{Seat, SeatSet, sha256, wire};
use tickwarden_store::{Column, Record, Table, Value};

use super::stage::Play;
use crate::messages::id_under;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Backend {
    /// Those of one seat are in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) joins: Vec<Join>,
    /// The events that no stored chunk has named yet, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) waiting: Vec<Posted>,
    /// How many events it has taken.
    pub(crate) events: u32,
    /// What those and the joins take of the log.
    pub(crate) bytes: u32,
}

/// A seat was given to a player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Join {
    /// It has a slash, which no event's id has.
    pub(crate) id: String,
    pub(crate) seat: u8,
    pub(crate) player: String,
    /// JSON text or nothing. It is kept only until the frame is known.
    pub(crate) data: String,
    /// Of that text. It is nothing if the store had lost the join, and has it back from the room.
    pub(crate) data_digest: Option<u32>,
    pub(crate) frame: Option<u32>,
    pub(crate) is_kicked: bool,
    pub(crate) has_surrendered: bool,
}

impl From<&wire::Join> for Join {
    fn from(logged: &wire::Join) -> Self {
        let (id, seat, player) = (logged.id.clone(), logged.seat as u8, logged.player.clone());
        Self { id, seat, player, frame: Some(logged.frame), ..Self::default() }
    }
}

/// An event on its way into the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Posted {
    pub(crate) id: String,
    pub(crate) seat: Option<u8>,
    /// JSON text.
    pub(crate) data: String,
}

impl Posted {
    /// Tells it from another event that is given its id.
    pub(crate) fn digest(&self) -> String {
        hex::encode(sha256(format!("{:?} {}", self.seat, self.data).as_bytes()))
    }
}

/// An event that is in the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EventRow {
    pub(crate) match_id: String,
    pub(crate) event_id: String,
    pub(crate) frame: u32,
    /// Nothing if the store had lost the event, and has it back from the room.
    pub(crate) digest: Option<String>,
}

impl Record for EventRow {
    const TABLE: &'static Table = &Table::new("events").with(&[Column::Text("match_id")], &[]);

    fn id(&self) -> String {
        id_under(&self.match_id, &self.event_id)
    }

    fn columns(&self) -> Vec<Value> {
        vec![self.match_id.as_str().into()]
    }
}

impl Backend {
    /// That of the seat's last player, unless the header names that one.
    pub(crate) fn last_join(&self, seat: Seat) -> Option<&Join> {
        self.joins.iter().rfind(|join| join.seat == seat.0)
    }

    /// The seats that have been given to a player.
    pub(crate) fn given_seats(&self) -> SeatSet {
        self.joins.iter().map(|join| Seat(join.seat)).collect()
    }

    /// All that its room may yet have to act on.
    pub(super) fn orders(&self) -> (Vec<wire::BackendEvent>, Vec<wire::Join>) {
        let event = |Posted { id, seat, data }: &Posted| wire::BackendEvent {
            id: id.clone(),
            seat: seat.map(Into::into),
            data: data.clone().into(),
            frame: 0,
        };
        let join = |join: &Join| wire::Join {
            id: join.id.clone(),
            seat: join.seat.into(),
            player: join.player.clone(),
            data: join.data.clone().into(),
            frame: 0,
            is_kicked: join.is_kicked,
            has_surrendered: join.has_surrendered,
        };
        // One that is logged has lost its data, and a room with a shorter log must not write it.
        let joins = self.joins.iter().filter(|it| {
            it.frame.is_none() || (it.is_kicked && self.last_join(Seat(it.seat)) == Some(it))
        });
        let joins = joins.map(|it| wire::Join { frame: it.frame.unwrap_or(0), ..join(it) });
        (self.waiting.iter().map(event).collect(), joins.collect())
    }
}

impl Play {
    /// The seats whose last players have forfeited, or will as soon as the room hears.
    pub(crate) fn gone_seats(&self) -> SeatSet {
        let (forfeited, given) = (SeatSet(self.forfeited_seats), self.backend.given_seats());
        let has_left = |&seat: &Seat| {
            let last = self.backend.last_join(seat);
            last.is_some_and(|it| it.is_kicked || (it.frame.is_some() && forfeited.contains(seat)))
        };
        ((forfeited | SeatSet(self.orders.kicked_seats)) - given)
            | given.iter().filter(has_left).collect()
    }
}
