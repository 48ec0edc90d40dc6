//! What the lobby's matches are like, which an operator may give in a file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use tickwarden_proto::limits::{MAX_PARTY_SIZE, MAX_SEAT_DATA_BYTES};

use crate::validate::free_json;
use crate::{InFile, Invalid, MatchRequest, Netcode, SeatRequest, Verify, read_toml, validate_id};

/// The file that `--lobby-rules` names.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// What every match has.
    #[serde(rename = "match")]
    pub every_match: MatchRules,
    /// A seat's `data`, by a name that its player chooses. Players never write any themselves.
    #[serde(default)]
    pub loadouts: BTreeMap<String, Value>,
}

/// The fields of a [`MatchRequest`] that the lobby does not fill in itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct MatchRules {
    pub game: String,
    pub config: Option<Value>,
    /// By default a rated match is streamed if its game has a view, and any other is lockstep.
    pub netcode: Option<Netcode>,
    pub verify: Option<Verify>,
    pub frame_rate: Option<u32>,
    pub max_frames: Option<u32>,
    pub hash_every: Option<u32>,
    pub region: Option<String>,
    pub load_timeout_s: Option<u32>,
    pub abandon_after_s: Option<u32>,
    pub pause_budget_s: Option<u32>,
    pub spectator_delay_s: Option<u32>,
    pub input_bytes_per_s: Option<u32>,
    pub max_command_bytes: Option<u32>,
    pub assets: Option<Vec<String>>,
}

impl Rules {
    /// Reads and validates TOML.
    ///
    /// # Errors
    /// Names the field and its line.
    pub fn from_file(bytes: &[u8]) -> Result<Self, Invalid> {
        let rules: Self = read_toml(bytes)?;
        rules.validate().map_err(|invalid| invalid.in_file(bytes))?;
        Ok(rules)
    }

    fn validate(&self) -> Result<(), Invalid> {
        if self.every_match.netcode == Some(Netcode::Offline) {
            return Err(Invalid::at("match.netcode", "must be lockstep or streamed"));
        }
        // The largest roster leaves each seat the smallest input budget.
        let seat = |n| SeatRequest { player: format!("player {n}"), ..Default::default() };
        self.request((0..MAX_PARTY_SIZE).map(seat).collect(), Value::Null).validated().map_err(
            |invalid| Invalid {
                field: invalid.field.map(|field| format!("match.{field}")),
                ..invalid
            },
        )?;
        for (name, data) in &self.loadouts {
            let field = format!("loadouts.{name}");
            validate_id(&field, name).and(free_json(&field, Some(data), MAX_SEAT_DATA_BYTES))?;
        }
        Ok(())
    }

    /// The body that a matchmaker would send for these seats.
    pub fn request(&self, seats: Vec<SeatRequest>, metadata: Value) -> MatchRequest {
        let rules = self.every_match.clone();
        MatchRequest {
            game: rules.game,
            seats,
            config: rules.config,
            netcode: rules.netcode,
            verify: rules.verify,
            frame_rate: rules.frame_rate,
            max_frames: rules.max_frames,
            hash_every: rules.hash_every,
            region: rules.region,
            metadata: Some(metadata),
            load_timeout_s: rules.load_timeout_s,
            abandon_after_s: rules.abandon_after_s,
            pause_budget_s: rules.pause_budget_s,
            spectator_delay_s: rules.spectator_delay_s,
            input_bytes_per_s: rules.input_bytes_per_s,
            max_command_bytes: rules.max_command_bytes,
            assets: rules.assets,
            ..MatchRequest::default()
        }
    }
}
