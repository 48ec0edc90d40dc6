//! What a match must be, beyond its types.

use std::ops::RangeInclusive;

use serde_json::Value;
use tickwarden_proto::limits::*;

use crate::request::json_text;
use crate::{Invalid, MatchRequest};

/// Checks a match id, a region or a game's name. These stand in URLs, logs and store keys as they are.
///
/// # Errors
/// Says which characters are allowed.
pub fn validate_id(field: &str, id: &str) -> Result<(), Invalid> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    if id.len() <= MAX_ID_BYTES && id.chars().all(allowed) && id.chars().any(|c| c != '.') {
        return Ok(());
    }
    Err(Invalid::at(field, format!("must be 1 to {MAX_ID_BYTES} ASCII letters, digits and `-_.:`")))
}

fn in_range(field: &str, value: Option<u32>, range: RangeInclusive<u32>) -> Result<(), Invalid> {
    match value.filter(|value| !range.contains(value)) {
        Some(value) => {
            let (low, high) = range.into_inner();
            Err(Invalid::at(field, format!("must be from {low} to {high}, not {value}")))
        }
        None => Ok(()),
    }
}

fn in_size(field: &str, value: Option<&Value>, limit: usize) -> Result<(), Invalid> {
    match json_text(value).len() {
        len if len > limit => {
            Err(Invalid::at(field, format!("is {len} bytes of JSON, over {limit}")))
        }
        _ => Ok(()),
    }
}

impl MatchRequest {
    pub(crate) fn validated(self) -> Result<Self, Invalid> {
        self.game.splitn(2, '@').try_for_each(|part| validate_id("game", part))?;
        self.region.iter().try_for_each(|region| validate_id("region", region))?;
        self.validate_seats()?;
        in_range("frame_rate", self.frame_rate, FRAME_RATES)?;
        in_range("max_frames", self.max_frames, 1..=MAX_MATCH_SECONDS * self.frame_rate())?;
        in_range("hash_every", self.hash_every, HASH_EVERY)?;
        in_range("load_timeout_s", self.load_timeout_s, TIMEOUT_SECONDS)?;
        in_range("abandon_after_s", self.abandon_after_s, TIMEOUT_SECONDS)?;
        in_range("spectator_delay_s", self.spectator_delay_s, 0..=MAX_MATCH_SECONDS)?;
        in_size("config", self.config.as_ref(), MAX_CONFIG_BYTES)?;
        in_size("metadata", self.metadata.as_ref(), MAX_METADATA_BYTES)?;
        Ok(self)
    }

    fn validate_seats(&self) -> Result<(), Invalid> {
        let seats = &self.seats;
        if seats.len() > MAX_SEATS || seats.iter().all(|seat| seat.bot) {
            let message = format!("must hold 1 to {MAX_SEATS} seats, and one that is not a bot");
            return Err(Invalid::at("seats", message));
        }
        for (at, seat) in seats.iter().enumerate() {
            let fail = |name: &str, message: String| {
                Err(Invalid::at(format!("seats[{at}].{name}"), message))
            };
            let player = &seat.player;
            if player.is_empty() && !seat.bot {
                return fail("player", "is needed, unless the seat is a bot".into());
            }
            if player.len() > MAX_PLAYER_BYTES || player.chars().any(char::is_control) {
                let limit = MAX_PLAYER_BYTES;
                return fail(
                    "player",
                    format!("must be at most {limit} bytes, with no control characters"),
                );
            }
            if let Some(twin) =
                seats[..at].iter().position(|other| !seat.bot && other.player == *player)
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
            in_size(&format!("seats[{at}].data"), seat.data.as_ref(), MAX_SEAT_DATA_BYTES)?;
        }
        Ok(())
    }
}
