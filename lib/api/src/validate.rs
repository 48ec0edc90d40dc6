//! What a match must be, beyond its types.

use std::ops::RangeInclusive;

use serde_json::Value;
use tickwarden_proto::AssetId;
use tickwarden_proto::limits::*;

use crate::request::json_text;
use crate::{
    EventRequest, Invalid, JoinRequest, MatchRequest, SeatRequest, Verify, read_object, validate_id,
};

pub(crate) fn in_range(
    field: &str,
    value: Option<u32>,
    range: RangeInclusive<u32>,
) -> Result<(), Invalid> {
    match value.filter(|value| !range.contains(value)) {
        Some(value) => {
            let (low, high) = range.into_inner();
            Err(Invalid::at(field, format!("must be from {low} to {high}, not {value}")))
        }
        None => Ok(()),
    }
}

/// Checks a field that may hold any JSON.
pub(crate) fn free_json(field: &str, value: Option<&Value>, limit: usize) -> Result<(), Invalid> {
    let len = json_text(value).len();
    if len > limit {
        return Err(Invalid::at(field, format!("is {len} bytes of JSON, over {limit}")));
    }
    if value.is_some_and(|value| depth(value) > MAX_JSON_DEPTH) {
        return Err(Invalid::at(field, format!("is nested more than {MAX_JSON_DEPTH} deep")));
    }
    match value.and_then(not_kept_exactly) {
        Some(what) => Err(Invalid::at(field, format!("holds {what}; write it as a string"))),
        None => Ok(()),
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Names a part of `value` that would come back changed.
fn not_kept_exactly(value: &Value) -> Option<&'static str> {
    match value {
        Value::Number(number) if number.is_f64() && number.as_f64()?.abs() >= i64::MAX as f64 => {
            Some("a number beyond 64 bits")
        }
        Value::Array(items) => items.iter().find_map(not_kept_exactly),
        // This is how the toml crate hands a date to a type that has none.
        Value::Object(fields) if fields.contains_key("$__toml_private_datetime") => Some("a date"),
        Value::Object(fields) => fields.values().find_map(not_kept_exactly),
        _ => None,
    }
}

fn validate_player(field: &str, player: &str) -> Result<(), Invalid> {
    if player.len() > MAX_PLAYER_BYTES || player.chars().any(char::is_control) {
        let why = format!("must be at most {MAX_PLAYER_BYTES} bytes, with no control characters");
        return Err(Invalid::at(field, why));
    }
    Ok(())
}

impl EventRequest {
    /// Reads and validates a JSON body.
    ///
    /// # Errors
    /// Names the field.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Invalid> {
        let event: Self = read_object(bytes)?;
        validate_id("id", &event.id)?;
        free_json("data", Some(&event.data), MAX_EVENT_BYTES).map(|()| event)
    }
}

impl JoinRequest {
    /// Reads and validates a JSON body.
    ///
    /// # Errors
    /// Names the field.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Invalid> {
        let join: Self = read_object(bytes)?;
        if join.player.is_empty() {
            return Err(Invalid::at("player", "must not be empty"));
        }
        validate_player("player", &join.player)?;
        free_json("data", join.data.as_ref(), MAX_SEAT_DATA_BYTES).map(|()| join)
    }
}

impl MatchRequest {
    pub(crate) fn validated(mut self) -> Result<Self, Invalid> {
        if self.game.splitn(2, '@').any(|part| validate_id("game", part).is_err()) {
            return Err(Invalid::at("game", "must be a name or name@version, such as skirmish@2"));
        }
        self.region.iter().try_for_each(|region| validate_id("region", region))?;
        self.validate_seats()?;
        in_range("frame_rate", self.frame_rate, FRAME_RATES)?;
        self.validate_netcode()?;
        self.from.iter().try_for_each(|from| validate_id("from.match", &from.match_id))?;
        // A fork has its source's frame rate, and is checked again once that is known.
        let lacks_rate = self.from.is_some() && self.frame_rate.is_none();
        let frame_rate = if lacks_rate { *FRAME_RATES.end() } else { self.frame_rate() };
        in_range("max_frames", self.max_frames, 1..=MAX_MATCH_SECONDS * frame_rate)?;
        in_range("hash_every", self.hash_every, HASH_EVERY)?;
        in_range("load_timeout_s", self.load_timeout_s, TIMEOUT_SECONDS)?;
        in_range("abandon_after_s", self.abandon_after_s, TIMEOUT_SECONDS)?;
        in_range("pause_budget_s", self.pause_budget_s, PAUSE_BUDGET_SECONDS)?;
        in_range("spectator_delay_s", self.spectator_delay_s, 0..=MAX_MATCH_SECONDS)?;
        in_range("max_command_bytes", self.max_command_bytes, COMMAND_BYTES)?;
        if !lacks_rate {
            self.validate_input_budget()?;
        }
        self.validate_assets()?;
        self.assets.iter_mut().flatten().for_each(|id| id.make_ascii_lowercase());
        free_json("config", self.config.as_ref(), MAX_CONFIG_BYTES)?;
        free_json("metadata", self.metadata.as_ref(), MAX_METADATA_BYTES)?;
        Ok(self)
    }

    fn validate_netcode(&self) -> Result<(), Invalid> {
        let refuse_if = |is_wrong: bool, field: &str, why: &str| match is_wrong {
            true => Err(Invalid::at(field, why)),
            false => Ok(()),
        };
        if !self.is_offline() {
            let why = "is only for a match whose `netcode` is offline";
            refuse_if(self.deadline_s.is_some(), "deadline_s", why)?;
            return refuse_if(self.max_speed.is_some(), "max_speed", why);
        }
        let others = self.seats.iter().filter(|seat| !seat.bot).count() > 1;
        refuse_if(others, "seats", "an offline run has one player, and its other seats are bots")?;
        let is_unrefereed = self.verify.is_some_and(|verify| verify != Verify::Always);
        refuse_if(
            is_unrefereed,
            "verify",
            "must be always: only the referee can judge an offline run",
        )?;
        refuse_if(self.from.is_some(), "from", "an offline run cannot be a fork")?;
        let (low, high) = MAX_SPEEDS.into_inner();
        let is_out_of_range = self.max_speed.is_some_and(|speed| !MAX_SPEEDS.contains(&speed));
        refuse_if(is_out_of_range, "max_speed", &format!("must be from {low} to {high}"))?;
        in_range("deadline_s", self.deadline_s, DEADLINE_SECONDS)
    }

    /// A budget that is asked for need not fit the bots' seats too. They then cannot be given to players.
    fn validate_input_budget(&self) -> Result<(), Invalid> {
        let mut size = self.size();
        if !self.is_offline() {
            size.humans = self.seats.iter().filter(|seat| !seat.bot).count() as u32;
        }
        let largest = size.largest_bytes_per_s();
        in_range("input_bytes_per_s", self.input_bytes_per_s, 1..=largest).map_err(|mut invalid| {
            invalid.message += &format!(
                ". The largest budget that fits this match is {largest}; that depends on its \
                 human seats, `max_frames` and `frame_rate`"
            );
            invalid
        })
    }

    fn validate_assets(&self) -> Result<(), Invalid> {
        let assets = self.assets.as_deref().unwrap_or_default();
        if assets.len() > MAX_MATCH_ASSETS {
            return Err(Invalid::at("assets", format!("must name at most {MAX_MATCH_ASSETS}")));
        }
        assets.iter().enumerate().try_for_each(|(at, id)| {
            let why = |why| format!("{why}, which `asset put` prints for a file");
            id.parse::<AssetId>()
                .map(drop)
                .map_err(|it| Invalid::at(format!("assets[{at}]"), why(it)))
        })
    }

    fn validate_seats(&self) -> Result<(), Invalid> {
        let seats = &self.seats;
        // A fork is held against its source, which says more.
        let has_player = self.from.is_some() || seats.iter().any(SeatRequest::is_human);
        if seats.len() > MAX_SEATS || !has_player {
            let message =
                format!("must hold 1 to {MAX_SEATS} seats, and one that is not a bot or open");
            return Err(Invalid::at("seats", message));
        }
        for (at, seat) in seats.iter().enumerate() {
            let fail = |name: &str, message: String| {
                Err(Invalid::at(format!("seats[{at}].{name}"), message))
            };
            let player = &seat.player;
            if seat.open && (seat.bot || !player.is_empty()) {
                return fail("open", "an open seat has no `player`, and is not a bot".into());
            } else if player.is_empty() && seat.is_human() {
                return fail("player", "is needed, unless the seat is a bot or open".into());
            }
            validate_player(&format!("seats[{at}].player"), player)?;
            if let Some(twin) =
                seats[..at].iter().position(|other| seat.is_human() && other.player == *player)
            {
                return fail("player", format!("already has seat {twin}"));
            }
            if seat.team > 0 && !seats.iter().any(|other| other.team == seat.team - 1) {
                let empty = seat.team - 1;
                return fail(
                    "team",
                    format!("teams count from 0 with no gaps, and team {empty} is empty"),
                );
            }
            free_json(&format!("seats[{at}].data"), seat.data.as_ref(), MAX_SEAT_DATA_BYTES)?;
        }
        Ok(())
    }
}
