//! The game registry. A version never changes, so every replay can be run again.

pub(crate) mod dev;
pub(crate) mod drawing;

use serde::{Deserialize, Serialize};
use tickwarden_api::{GameHost, GameView, Invalid};
use tickwarden_proto::limits::MAX_GAME_VERSIONS;
use tickwarden_proto::{dev_version, is_dev_version, sha256};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Query, Record, Scan, StoreError, Table, Transaction, UnixMs};

use crate::config::InspectBuild;
use crate::core::Core;
use crate::messages::id_under;
use crate::{BuildRefusal, Game};
pub use dev::{DevBuild, DevGame};

/// Enough for an error to show what could have been meant.
const NAMES_IN_AN_ERROR: usize = 10;

/// A version that has been published.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Published(pub(crate) GameView);

impl Published {
    pub(crate) fn id_of(name: &str, version: &str) -> String {
        id_under(name, version)
    }
}

impl Record for Published {
    const TABLE: &'static Table = &Table::new("games");

    fn id(&self) -> String {
        Self::id_of(&self.0.name, &self.0.version)
    }
}

fn versions(name: Option<&str>) -> Scan<Published> {
    Scan::prefixed(&name.map_or(String::new(), |name| id_under(name, "")), MAX_GAME_VERSIONS)
}

/// For prefetching what [`resolve`] reads for a game of this name.
pub(crate) fn query(name: &str) -> Query {
    versions(Some(name)).query()
}

/// The versions of one game, or of all: by name, and then oldest first. A published version hides a
/// bundled one that a later release gave the same name.
pub(crate) fn list(
    tx: &Transaction<'_>,
    bundled: &[Game],
    name: Option<&str>,
) -> Result<Vec<GameView>> {
    let published: Vec<_> = tx.scan(&versions(name))?.into_iter().map(|it| it.0).collect();
    let is_shown = |game: &GameView| {
        name.is_none_or(|name| game.name == name)
            && !published.iter().any(|p| (&p.name, &p.version) == (&game.name, &game.version))
    };
    let mut games: Vec<_> = bundled.iter().filter_map(view).filter(is_shown).collect();
    games.extend(published);
    games.sort_by_key(|game| (game.name.clone(), game.published_unix_ms));
    Ok(games)
}

fn view(game: &Game) -> Option<GameView> {
    let (name, version) = game.id.split_once('@')?;
    Some(GameView {
        name: name.into(),
        version: version.into(),
        host: GameHost::of(game.build),
        sha256: hex::encode(game.build_sha256),
        bytes: game.build.len() as u64,
        published_unix_ms: None,
    })
}

pub(crate) fn sha256_of(game: &GameView) -> Result<[u8; 32]> {
    Ok(hex::FromHex::from_hex(&game.sha256).map_err(StoreError::damaged)?)
}

/// The name in `name@version`.
pub(crate) fn name_in(game: &str) -> &str {
    game.split_once('@').map_or(game, |(name, _)| name)
}

/// What check servers know it by, if it is a program.
pub(crate) fn program_of(game: GameView) -> Option<String> {
    (game.host == GameHost::Program).then_some(game.sha256)
}

pub(crate) fn find(
    tx: &Transaction<'_>,
    bundled: &[Game],
    name: &str,
    version: &str,
) -> Result<Option<GameView>> {
    // It is an error if it is damaged, and must not pass for absent.
    tx.get::<Published>(&Published::id_of(name, version))?;
    Ok(list(tx, bundled, Some(name))?.into_iter().find(|game| game.version == version))
}

/// A bare name means the version that was published last.
pub(crate) fn resolve(tx: &Transaction<'_>, bundled: &[Game], wanted: &str) -> Result<GameView> {
    let (name, version) = wanted.split_once('@').map_or((wanted, None), |(n, v)| (n, Some(v)));
    // An older version must not be played in the place of one that is damaged.
    for id in tx.page(&versions(Some(name)))?.unreadable {
        if version.is_none_or(|version| id == Published::id_of(name, version)) {
            tx.get::<Published>(&id)?;
        }
    }
    let mut known = list(tx, bundled, Some(name))?;
    if let Some(at) = known.iter().rposition(|game| version.is_none_or(|v| game.version == v)) {
        return Ok(known.swap_remove(at));
    }
    if known.is_empty() {
        known = list(tx, bundled, None)?;
    }
    let shown = &known[known.len().saturating_sub(NAMES_IN_AN_ERROR)..];
    let shown: Vec<_> = shown.iter().map(|g| format!("{}@{}", g.name, g.version)).collect();
    let why = format!(
        "there is no game {wanted}; there is {}. Publish it, or if it has no build, give its \
         version and `verify: never`",
        shown.join(", ")
    );
    Err(Invalid::at("game", why).into())
}

/// Also says whether the version is new. The same build again changes nothing, unless the version
/// is named by its content: an edit that is taken back makes that the newest again. Nothing is
/// stored once `is_awaited` says no, since the publisher has by then been told of a failure.
pub(crate) fn publish(
    core: &Core,
    now: UnixMs,
    inspect_build: InspectBuild,
    (name, version): (&str, &str),
    build: &[u8],
    is_awaited: &dyn Fn() -> bool,
) -> Result<(GameView, bool)> {
    let sha256 = sha256(build);
    if is_dev_version(version) && version != dev_version(&sha256) {
        let why = "one that begins with `dev-` is named by its build; choose another";
        return Err(Invalid::at("version", why).into());
    }
    let sha256 = hex::encode(sha256);
    let existing = |tx: &Transaction<'_>| match find(tx, &core.bundled, name, version)? {
        Some(game) if game.sha256 != sha256 => Err(Error::Conflict(format!(
            "{name}@{version} has another build, and a version never changes; use a new version"
        ))),
        None if tx.count(&versions(None))? >= MAX_GAME_VERSIONS => {
            Err(Error::Conflict(format!("there can be no more than {MAX_GAME_VERSIONS} versions")))
        }
        found => Ok(found),
    };
    if existing(&core.store.read())?.is_none() {
        inspect_build(build, is_awaited).map_err(|refusal| match refusal {
            BuildRefusal::Unusable(why) => Invalid::whole(why).into(),
            BuildRefusal::Undecided(why) => unstored(&why),
        })?;
    }
    // Also for a version that exists, which brings back a file that was lost.
    core.store.builds.add(build)?;
    core.store.write(|tx| {
        if !is_awaited() {
            return Err(unstored("the center is stopping, or the request was abandoned"));
        }
        let found = existing(tx)?;
        if let Some(game) = found.clone().filter(|_| !is_dev_version(version)) {
            return Ok((game, false));
        }
        // The newest version must be the last to be published, whatever the clock does.
        let latest = tx
            .scan(&versions(Some(name)))?
            .iter()
            .filter_map(|game| game.0.published_unix_ms)
            .max();
        let game = GameView {
            name: name.into(),
            version: version.into(),
            host: GameHost::of(build),
            sha256: sha256.clone(),
            bytes: build.len() as u64,
            published_unix_ms: Some(latest.map_or(now.0, |latest| now.0.max(latest + 1))),
        };
        tx.put(&Published(game.clone()));
        Ok((game, found.is_none()))
    })
}

fn unstored(why: &str) -> Error {
    Error::Unavailable(format!("{why}; the version was not published, so try again"))
}
