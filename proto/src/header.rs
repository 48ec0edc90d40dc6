//! A match's fixed facts, checked once so that nothing downstream has to.

use tickwarden_sim_core::{Asset, Outcome, SeatSetup, Setup};

use crate::input::MatchSize;
use crate::limits::{
    FRAME_RATES, HASH_EVERY, MAX_MATCH_ASSET_BYTES, MAX_MATCH_ASSETS, MAX_MATCH_SECONDS, MAX_SEATS,
    PAUSE_BUDGET_SECONDS,
};
use crate::{AssetId, FrameNo, Malformed, Seat, SeatSet, Team, wire};

/// A [`wire::Header`] that describes a playable match.
#[derive(Clone, Debug)]
pub struct Header {
    /// The header as it was given.
    pub wire: wire::Header,
    /// What the game is told. It lacks the assets until [`Header::attach_assets`] has been called.
    pub setup: Setup,
    /// How the servers run the match.
    pub rules: wire::Rules,
    /// Who plays with whom.
    pub roster: Roster,
}

impl TryFrom<wire::Header> for Header {
    type Error = Malformed;

    fn try_from(wire: wire::Header) -> Result<Self, Malformed> {
        let (Some(setup), Some(rules)) = (&wire.setup, wire.rules) else {
            return Err(Malformed::new("the header lacks its setup or its rules"));
        };
        let setup = Setup::try_from(setup)?;
        if wire.players.len() != setup.seats.len() {
            return Err(Malformed::new("the header does not name one player per seat"));
        }
        if !(1..=MAX_MATCH_SECONDS * setup.frame_rate).contains(&rules.max_frames)
            || !HASH_EVERY.contains(&rules.hash_every)
            || !PAUSE_BUDGET_SECONDS.contains(&rules.pause_budget_s)
            || wire::Policy::try_from(rules.verify).is_err()
        {
            return Err(Malformed::new("the header's rules are out of range"));
        }
        if ![0, 32].contains(&wire.build_sha256.len()) {
            return Err(Malformed::new("the header's build has no SHA-256"));
        }
        Ok(Self { roster: Roster::of(&setup), wire, setup, rules })
    }
}

impl Header {
    /// How much each seat may send. A header that does not say has the defaults for its match.
    pub fn input_limits(&self) -> wire::InputLimits {
        self.rules.input.unwrap_or_else(|| {
            let (frame_rate, max_frames) = (self.setup.frame_rate, self.rules.max_frames);
            // Any seat may be given to a player.
            MatchSize { humans: self.roster.all.len(), frame_rate, max_frames }
                .input_limits(None, None)
        })
    }

    /// The last frame that it has from the match that it was forked from, or else the start.
    pub fn forked_at(&self) -> FrameNo {
        FrameNo(self.wire.from.as_ref().map_or(0, |from| from.frame))
    }

    /// The assets that the match names.
    pub fn asset_ids(&self) -> Vec<AssetId> {
        self.wire.setup.as_ref().map(wire::Setup::asset_ids).unwrap_or_default()
    }

    /// Puts the assets in the setup, as far as `find` has them. It must give no wrong bytes.
    ///
    /// # Errors
    /// Those of `find`.
    pub fn attach_assets<E>(
        &mut self,
        mut find: impl FnMut(AssetId) -> Result<Option<Asset>, E>,
    ) -> Result<(), E> {
        while let Some(asset) = self.missing_asset().map(&mut find).transpose()?.flatten() {
            // Only a forged header names more.
            let held: usize = self.setup.assets.iter().map(|asset| asset.len()).sum();
            if held + asset.len() > MAX_MATCH_ASSET_BYTES {
                break;
            }
            self.setup.assets.push(asset);
        }
        Ok(())
    }

    /// The first asset that the setup lacks. While there is one, the game must not be run.
    pub fn missing_asset(&self) -> Option<AssetId> {
        self.asset_ids().get(self.setup.assets.len()).copied()
    }

    /// The identity of the build that judges this match, unless its game has none.
    pub fn build_sha256(&self) -> Option<[u8; 32]> {
        self.wire.build_sha256[..].try_into().ok()
    }
}

impl wire::Setup {
    /// What `seat` is told of a streamed match: its seed is 0, and the other seats have no data.
    pub fn for_seat(&self, seat: Seat) -> Self {
        let mut told = Self { seed: 0, ..self.clone() };
        let others = told.seats.iter_mut().enumerate().filter(|&(at, _)| at != seat.index());
        others.for_each(|(_, other)| other.data.clear());
        told
    }

    /// The assets that it names.
    pub fn asset_ids(&self) -> Vec<AssetId> {
        self.assets.iter().filter_map(|id| id[..].try_into().ok()).map(AssetId).collect()
    }
}

/// The result has no assets yet.
impl TryFrom<&wire::Setup> for Setup {
    type Error = Malformed;

    fn try_from(wire: &wire::Setup) -> Result<Self, Malformed> {
        let count = wire.seats.len();
        if !(1..=MAX_SEATS).contains(&count)
            || !FRAME_RATES.contains(&wire.frame_rate)
            || wire.seats.iter().any(|seat| seat.team as usize >= count)
        {
            return Err(Malformed::new("the setup's seats, teams or frame rate are out of range"));
        }
        if wire.assets.len() > MAX_MATCH_ASSETS || wire.assets.iter().any(|id| id.len() != 32) {
            return Err(Malformed::new("the setup has too many assets, or one with no SHA-256"));
        }
        let seats = wire.seats.iter().map(|wire| {
            let mut seat = SeatSetup::human(Team(wire.team as u8));
            (seat.bot, seat.open) = (wire.bot, wire.open);
            seat.data.clone_from(&wire.data);
            seat
        });
        let mut setup = Setup::new(wire.seed, wire.frame_rate, seats.collect());
        setup.config.clone_from(&wire.config);
        Ok(setup)
    }
}

impl From<Outcome> for wire::Outcome {
    fn from(outcome: Outcome) -> Self {
        Self { places: outcome.places, summary: outcome.summary }
    }
}

impl From<wire::Outcome> for Outcome {
    fn from(wire: wire::Outcome) -> Self {
        Outcome::new(wire.places).with_summary(wire.summary)
    }
}

/// A match's seats by team.
#[derive(Clone, Debug)]
pub struct Roster {
    teams: Vec<SeatSet>,
    /// Every seat.
    pub all: SeatSet,
    /// The seats that players have at the start. A room and a replay add each that is given to one later.
    pub humans: SeatSet,
}

impl Roster {
    fn of(setup: &Setup) -> Self {
        let seats = || (0..).map(Seat).zip(&setup.seats);
        let select = |keep: &dyn Fn(&SeatSetup) -> bool| -> SeatSet {
            seats().filter(|(_, setup)| keep(setup)).map(|(seat, _)| seat).collect()
        };
        Self {
            teams: (0..setup.team_count())
                .map(|n| select(&|seat| seat.team.index() == n))
                .collect(),
            all: select(&|_| true),
            humans: select(&|seat| !seat.bot && !seat.open),
        }
    }

    /// How many teams play.
    pub fn team_count(&self) -> usize {
        self.teams.len()
    }

    /// The seats on the team of `seat`, itself included.
    pub fn team_of(&self, seat: Seat) -> SeatSet {
        self.teams.iter().copied().find(|team| team.contains(seat)).unwrap_or_default()
    }

    /// How many teams have a seat among `seats`.
    pub fn teams_among(&self, seats: SeatSet) -> usize {
        self.teams.iter().filter(|&&team| !(team & seats).is_empty()).count()
    }
}

/// The referee and `game check` use the other, and must see what a client does.
#[test]
fn a_seat_is_told_what_sim_core_says_it_is() -> Result<(), Malformed> {
    let mut whole = wire::Header::sample(&[0, 1, 1]).setup.unwrap_or_default();
    (whole.seed, whole.config) = (7, "{}".into());
    whole.seats.iter_mut().for_each(|seat| seat.data = "1".into());
    let told = tickwarden_sim_core::view::setup_for(&(&whole).try_into()?, Seat(1));
    assert_eq!(Setup::try_from(&whole.for_seat(Seat(1)))?, told);
    Ok(())
}
