use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use tickwarden_judge::ForkPoint;
use tickwarden_proto::input::MatchSize;
use tickwarden_proto::{AssetId, sha256, wire};

const DEFAULT_FRAME_RATE: u32 = 15;
const DEFAULT_MATCH_SECONDS: u32 = 3600;
const DEFAULT_LOAD_TIMEOUT_S: u32 = 60;
/// Long enough to restart a phone.
const DEFAULT_ABANDON_AFTER_S: u32 = 120;
const DEFAULT_PAUSE_BUDGET_S: u32 = 120;
const DEFAULT_SPECTATOR_DELAY_S: u32 = 120;
const DEFAULT_DEADLINE_S: u32 = 24 * 3600;

/// The body of `PUT /v1/matches/{id}`. `docs/reference/api.md` explains each field.
// Unset fields are not written, so that a center which is older than one of them still reads this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "a match: an object with `game` and `seats`")]
#[allow(missing_docs)]
pub struct MatchRequest {
    pub game: String,
    pub seats: Vec<SeatRequest>,
    #[serde(default, deserialize_with = "seed", skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verify: Option<Verify>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_rate: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_frames: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash_every: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_timeout_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abandon_after_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_missing: Option<OnMissing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause_budget_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spectator_delay_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_bytes_per_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_command_bytes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assets: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub netcode: Option<Netcode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline_s: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<ForkPoint>,
}

/// Where a match's game runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Netcode {
    /// On every client, by the frames that a room sends.
    #[default]
    Lockstep,
    /// On the battle server, which sends each seat only its view.
    Streamed,
    /// On one client, alone, which uploads the log afterwards.
    Offline,
}

impl Netcode {
    /// That of a match with these rules.
    pub fn of(rules: &wire::Rules) -> Self {
        match rules.offline {
            Some(_) => Self::Offline,
            None if rules.is_streamed => Self::Streamed,
            None => Self::Lockstep,
        }
    }
}

/// One seat of a new match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "a seat: an object with `player` and `team`")]
#[allow(missing_docs)]
pub struct SeatRequest {
    /// A bot seat may leave this out, and an open one must.
    #[serde(default)]
    pub player: String,
    pub team: u32,
    #[serde(default)]
    pub bot: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

/// The body of a kick or a surrender.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ForfeitRequest {
    /// Whether to cancel the whole match if it is still loading.
    #[serde(default)]
    pub cancel_if_loading: bool,
}

impl SeatRequest {
    /// Whether a player has it from the start.
    pub(crate) fn is_human(&self) -> bool {
        !self.bot && !self.open
    }
}

/// The body of `POST /v1/matches/{id}/events`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an event: an object with `id` and `data`")]
pub struct EventRequest {
    /// The backend's own. However often it is posted, the event is logged once.
    pub id: String,
    /// The seat that it concerns, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<u8>,
    /// What the game is given, and so every client too.
    pub data: Value,
}

/// The body of `PUT /v1/matches/{id}/seats/{seat}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `player`")]
pub struct JoinRequest {
    /// The matchmaker's id for the seat's new player.
    pub player: String,
    /// The seat's new data, for the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

/// How a result is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verify {
    /// The referee runs every match again.
    #[default]
    Always,
    /// The referee runs only what the seats' claims do not settle.
    Disputes,
    /// Claims alone.
    Never,
}

impl From<wire::Policy> for Verify {
    fn from(policy: wire::Policy) -> Self {
        match policy {
            wire::Policy::Always => Self::Always,
            wire::Policy::Disputes => Self::Disputes,
            wire::Policy::Never => Self::Never,
        }
    }
}

/// What happens when seats are missing at the loading deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum OnMissing {
    /// The match is cancelled.
    Cancel,
    /// The match starts without them, and they may join late.
    Start,
}

/// The text that a game or a replay is given for an optional JSON value.
pub fn json_text(value: Option<&Value>) -> String {
    value.map(Value::to_string).unwrap_or_default()
}

impl MatchRequest {
    /// Equal for two bodies that say the same, however they are spaced and ordered. Fields that
    /// were left out take no part, so a field added later changes no stored digest.
    pub fn digest(&self) -> [u8; 32] {
        sha256(serde_json::json!(self).to_string().as_bytes())
    }

    /// The assets that a validated request names.
    pub fn asset_ids(&self) -> Vec<AssetId> {
        self.assets.iter().flatten().filter_map(|id| id.parse().ok()).collect()
    }

    /// Names these assets after its own, but for those that it names already.
    pub fn add_assets(&mut self, ids: impl IntoIterator<Item = AssetId>) {
        let own = self.asset_ids();
        for id in ids.into_iter().filter(|id| !own.contains(id)) {
            self.assets.get_or_insert_default().push(id.to_string());
        }
    }

    pub(crate) fn frame_rate(&self) -> u32 {
        self.frame_rate.unwrap_or(DEFAULT_FRAME_RATE)
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.netcode == Some(Netcode::Offline)
    }

    /// With a player in every seat, since any may be given to one.
    pub(crate) fn size(&self) -> MatchSize {
        MatchSize {
            humans: if self.is_offline() {
                MatchSize::OFFLINE_HUMANS
            } else {
                self.seats.len() as u32
            },
            frame_rate: self.frame_rate(),
            max_frames: self.max_frames.unwrap_or(DEFAULT_MATCH_SECONDS * self.frame_rate()),
        }
    }

    /// The parts of a header that a validated request decides, with the defaults filled in.
    pub fn to_header(&self, default_seed: u64) -> wire::Header {
        let seats = self.seats.iter().map(|seat| wire::SeatSetup {
            team: seat.team,
            bot: seat.bot,
            open: seat.open,
            data: json_text(seat.data.as_ref()).into_bytes(),
        });
        let policy = match self.verify.unwrap_or_default() {
            Verify::Always => wire::Policy::Always,
            Verify::Disputes => wire::Policy::Disputes,
            Verify::Never => wire::Policy::Never,
        };
        wire::Header {
            setup: Some(wire::Setup {
                seed: self.seed.unwrap_or(default_seed),
                frame_rate: self.frame_rate(),
                config: json_text(self.config.as_ref()).into_bytes(),
                seats: seats.collect(),
                assets: self.asset_ids().iter().map(|id| id.0.into()).collect(),
            }),
            players: self.seats.iter().map(|seat| seat.player.clone()).collect(),
            rules: Some(wire::Rules {
                verify: policy.into(),
                max_frames: self.size().max_frames,
                hash_every: self.hash_every.unwrap_or(1),
                load_timeout_s: self.load_timeout_s.unwrap_or(DEFAULT_LOAD_TIMEOUT_S),
                abandon_after_s: self.abandon_after_s.unwrap_or(DEFAULT_ABANDON_AFTER_S),
                start_without_missing: self.on_missing == Some(OnMissing::Start),
                pause_budget_s: self.pause_budget_s.unwrap_or(DEFAULT_PAUSE_BUDGET_S),
                spectator_delay_s: self.spectator_delay_s.unwrap_or(DEFAULT_SPECTATOR_DELAY_S),
                input: Some(
                    self.size().input_limits(self.input_bytes_per_s, self.max_command_bytes),
                ),
                is_streamed: self.netcode == Some(Netcode::Streamed),
                offline: self.is_offline().then(|| wire::OfflineRules {
                    deadline_s: self.deadline_s.unwrap_or(DEFAULT_DEADLINE_S),
                    max_speed: self.max_speed.unwrap_or(0.0),
                }),
            }),
            metadata: json_text(self.metadata.as_ref()),
            from: (self.from.clone())
                .map(|it| wire::Fork { match_id: it.match_id, frame: it.frame }),
            ..Default::default()
        }
    }
}

/// A seed may come as a string, because JavaScript and TOML cannot hold every `u64` as a number.
fn seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    struct Seed;

    impl de::Visitor<'_> for Seed {
        type Value = Option<u64>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a whole number from 0 to {}, plain or in a string", u64::MAX)
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_u64<E>(self, seed: u64) -> Result<Self::Value, E> {
            Ok(Some(seed))
        }

        fn visit_i64<E: de::Error>(self, seed: i64) -> Result<Self::Value, E> {
            let unexpected = |_| E::invalid_value(de::Unexpected::Signed(seed), &self);
            seed.try_into().map(Some).map_err(unexpected)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
            text.parse().map(Some).map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
        }
    }

    deserializer.deserialize_any(Seed)
}
