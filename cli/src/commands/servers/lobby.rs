//! The lobby's flags.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use tickwarden_api::lobby::{MatchRules, Rules};
use tickwarden_api::{InFile, Invalid, SeatRequest};
use tickwarden_center::{HeaderName, Issuer, Lobby};
use tickwarden_proto::Header;
use tickwarden_proto::limits::MAX_REQUEST_BYTES;
use tickwarden_sim_core::Game;
use tickwarden_skirmish::{Hero, Skirmish};

use crate::files;

const SKIRMISH: &str = "skirmish";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Switch {
    On,
    Off,
}

#[derive(clap::Args)]
pub(crate) struct LobbyFlags {
    /// Sign-in, queues and ratings for players who come to the site; by default on only in `serve`
    #[arg(long, value_name = "SWITCH")]
    lobby: Option<Switch>,
    /// A TOML file that says what the lobby's matches are like; by default they are of Skirmish
    #[arg(long, value_name = "FILE")]
    lobby_rules: Option<PathBuf>,
    /// Whether one can sign in with nothing but a name
    #[arg(long, value_name = "SWITCH", default_value = "on")]
    guests: Switch,
    /// Let players sign in with a JWT that one of the keys at this URL has signed
    #[arg(long, value_name = "URL", requires_all = ["jwt_issuer", "jwt_audience"])]
    jwks_url: Option<String>,
    /// The `iss` that such a token must have
    #[arg(long, value_name = "ISSUER", requires = "jwks_url")]
    jwt_issuer: Option<String>,
    /// The `aud` that it must have
    #[arg(long, value_name = "AUDIENCE", requires = "jwks_url")]
    jwt_audience: Option<String>,
    /// The header in which your proxy gives a player's address, such as X-Forwarded-For
    #[arg(long, value_name = "NAME")]
    address_header: Option<HeaderName>,
}

impl LobbyFlags {
    pub(super) fn config(&self, by_default: Switch) -> Result<Option<Lobby>> {
        if self.lobby.unwrap_or(by_default) == Switch::Off {
            let is_forgotten =
                self.lobby.is_none() && (self.lobby_rules.is_some() || self.jwks_url.is_some());
            ensure!(!is_forgotten, "the lobby has settings but is off; give --lobby on, or off");
            return Ok(None);
        }
        let issuer = match (&self.jwks_url, &self.jwt_issuer, &self.jwt_audience) {
            (Some(url), Some(issuer), Some(audience)) => {
                Some(Issuer::new(url, issuer, audience).context("--jwks-url")?)
            }
            _ => None,
        };
        let takes_guests = self.guests == Switch::On;
        ensure!(takes_guests || issuer.is_some(), "with --guests off, give --jwks-url");
        let address_header = self.address_header.clone();
        Ok(Some(Lobby { rules: self.rules()?, takes_guests, issuer, address_header }))
    }

    /// Skirmish's loadouts are its heroes, unless the file gives others.
    fn rules(&self) -> Result<Rules> {
        let mut rules = match &self.lobby_rules {
            Some(path) => read_rules(&files::read(path, MAX_REQUEST_BYTES)?)
                .with_context(|| path.display().to_string())?,
            None => Rules {
                every_match: MatchRules { game: SKIRMISH.into(), ..Default::default() },
                ..Default::default()
            },
        };
        if rules.loadouts.is_empty() && rules.every_match.game.split('@').next() == Some(SKIRMISH) {
            let loadout = |hero| Some((json!(hero).as_str()?.to_owned(), json!({"hero": hero})));
            rules.loadouts = Hero::ALL.into_iter().filter_map(loadout).collect();
        }
        Ok(rules)
    }
}

fn read_rules(file: &[u8]) -> Result<Rules> {
    let rules = Rules::from_file(file)?;
    // Any other name may be published later, so only this slip can be refused now.
    let name = rules.every_match.game.split('@').next().unwrap_or_default();
    if name != SKIRMISH && name.eq_ignore_ascii_case(SKIRMISH) {
        let why =
            format!("there is no game `{name}`; names are case-sensitive, so write `{SKIRMISH}`");
        return Err(Invalid::at("match.game", why).in_file(file).into());
    }
    if [SKIRMISH, tickwarden_skirmish::GAME].contains(&rules.every_match.game.as_str()) {
        try_on_skirmish(&rules).map_err(|invalid| invalid.in_file(file))?;
    }
    Ok(rules)
}

/// So that the operator hears of a fault in the config or in a loadout before a player does.
fn try_on_skirmish(rules: &Rules) -> Result<(), Invalid> {
    let loadouts = rules.loadouts.iter().map(|(name, data)| (name.as_str(), Some(data)));
    for (name, data) in [("", None)].into_iter().chain(loadouts) {
        let seat =
            |team| SeatRequest { team, bot: true, data: data.cloned(), ..Default::default() };
        let header = rules.request(vec![seat(0), seat(1)], Value::Null).to_header(0);
        let header = Header::try_from(header).map_err(|error| Invalid::whole(error.to_string()))?;
        if let Err(reason) = Skirmish::start(&header.setup) {
            let Invalid { field, message } = Invalid::of_refusal(&reason.to_string());
            let field = field.map(|field| match field.strip_prefix("seats[0].data") {
                Some(rest) => format!("loadouts.{name}{rest}"),
                None => format!("match.{field}"),
            });
            return Err(Invalid { field, message });
        }
    }
    Ok(())
}
