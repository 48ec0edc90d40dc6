//! The game registry. A version never changes, so every replay can be run again.

use tickwarden_api::{GameHost, GameView, Invalid};
use tickwarden_proto::limits::MAX_GAME_VERSIONS;
use tickwarden_proto::{dev_version, is_dev_version, sha256};

use crate::error::{Error, Result};
use crate::record::UnixMs;
use crate::store::{Store, Transaction};
use crate::{Config, Game, StoreError};

/// Enough for an error to show what could have been meant.
const NAMES_IN_AN_ERROR: usize = 10;

/// The versions of one game, or of all: by name, and then oldest first. A published version hides a
/// bundled one that a later release gave the same name.
pub(crate) fn list(
    store: &Transaction<'_>,
    bundled: &[Game],
    name: Option<&str>,
) -> Result<Vec<GameView>> {
    let published = store.games(name)?;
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

/// What check servers know it by, if it is a program.
pub(crate) fn program_of(game: GameView) -> Option<String> {
    (game.host == GameHost::Program).then_some(game.sha256)
}

pub(crate) fn find(
    store: &Transaction<'_>,
    bundled: &[Game],
    name: &str,
    version: &str,
) -> Result<Option<GameView>> {
    Ok(list(store, bundled, Some(name))?.into_iter().find(|game| game.version == version))
}

/// A bare name means the version that was published last.
pub(crate) fn resolve(store: &Transaction<'_>, bundled: &[Game], wanted: &str) -> Result<GameView> {
    let (name, version) = wanted.split_once('@').map_or((wanted, None), |(n, v)| (n, Some(v)));
    let mut known = list(store, bundled, Some(name))?;
    if let Some(at) = known.iter().rposition(|game| version.is_none_or(|v| game.version == v)) {
        return Ok(known.swap_remove(at));
    }
    if known.is_empty() {
        known = list(store, bundled, None)?;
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
/// is named by its content: an edit that is taken back makes that the newest again.
pub(crate) fn publish(
    store: &Store,
    now: UnixMs,
    config: &Config,
    name: &str,
    version: &str,
    build: &[u8],
) -> Result<(GameView, bool)> {
    let sha256 = sha256(build);
    if is_dev_version(version) && version != dev_version(&sha256) {
        let why = "one that begins with `dev-` is named by its build; choose another";
        return Err(Invalid::at("version", why).into());
    }
    let sha256 = hex::encode(sha256);
    let existing = |store: &Transaction<'_>| match find(store, &config.games, name, version)? {
        Some(game) if game.sha256 != sha256 => Err(Error::Conflict(format!(
            "{name}@{version} has another build, and a version never changes; use a new version"
        ))),
        None if store.games(None)?.len() >= MAX_GAME_VERSIONS => {
            Err(Error::Conflict(format!("there can be no more than {MAX_GAME_VERSIONS} versions")))
        }
        found => Ok(found),
    };
    if existing(&store.read())?.is_none() {
        (config.inspect_build)(build).map_err(Invalid::whole)?;
    }
    // Also for a version that exists, which brings back a file that was lost.
    store.builds.add(build)?;
    store.write(|store| {
        // Read by key first, so that of two who publish it at once, one finds the other's.
        store.game(name, version)?;
        let found = existing(store)?;
        if let Some(game) = found.clone().filter(|_| !is_dev_version(version)) {
            return Ok((game, false));
        }
        // The newest version must be the last to be published, whatever the clock does.
        let latest =
            store.games(Some(name))?.iter().filter_map(|game| game.published_unix_ms).max();
        let game = GameView {
            name: name.into(),
            version: version.into(),
            host: GameHost::of(build),
            sha256: sha256.clone(),
            bytes: build.len() as u64,
            published_unix_ms: Some(latest.map_or(now.0, |latest| now.0.max(latest + 1))),
        };
        store.save_game(&game);
        Ok((game, found.is_none()))
    })
}
