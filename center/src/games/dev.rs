//! A game whose newest version follows a build that is being worked on.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use tickwarden_api::Invalid;
use tickwarden_proto::{dev_version, sha256};
use tickwarden_service::{Error, Result};
use tickwarden_store::UnixMs;

use crate::core::Core;
use crate::{Config, games};

/// A game's files as they are now.
pub struct DevBuild {
    /// The module, or the program's inventory.
    pub build: Vec<u8>,
    /// Its drawing script, or nothing.
    pub drawing: Vec<u8>,
}

/// Those, or why there are none.
type Reading = std::result::Result<DevBuild, String>;

/// A game that is published anew whenever its build has changed.
#[derive(Clone)]
pub struct DevGame {
    name: String,
    state: Arc<Mutex<State>>,
}

struct State {
    read: Box<dyn FnMut() -> Reading + Send>,
    /// What is wrong, and with which version if the build could be read.
    problem: Option<(String, Option<String>)>,
}

impl DevGame {
    /// `read` gives the build as it is now.
    pub fn new(name: &str, read: impl FnMut() -> Reading + Send + 'static) -> Self {
        let state = Mutex::new(State { read: Box::new(read), problem: None });
        Self { name: name.into(), state: state.into() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Debug for DevGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DevGame").field(&self.name).finish()
    }
}

/// Makes the build, as it is now, the game's newest version. A broken one is an error, so that
/// nobody plays the last good one while thinking that it has their change.
pub(crate) fn reload(core: &Core, now: UnixMs, config: &Config) -> Result<()> {
    let Some(DevGame { name, state }) = &config.dev_game else { return Ok(()) };
    let state = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
    let problem = match (state.read)().map(|build| (dev_version(&sha256(&build.build)), build)) {
        Err(why) => Some((why, None)),
        Ok((version, _)) if matches!(&state.problem, Some((_, Some(bad))) if *bad == version) => {
            state.problem.clone()
        }
        Ok((version, DevBuild { build, drawing })) => {
            match make_newest(core, now, config, name, &version, &build) {
                Err(Error::Invalid(invalid)) => Some((invalid.message, Some(version))),
                made => match made
                    .and_then(|()| games::drawing::put(core, (name, &version), &drawing))
                {
                    Err(Error::Invalid(why)) => Some((format!("its drawing script: {why}"), None)),
                    outcome => outcome.map(|()| None)?,
                },
            }
        }
    };
    let before = std::mem::replace(&mut state.problem, problem);
    let Some((why, _)) = &state.problem else { return Ok(()) };
    if before != state.problem {
        tracing::warn!(game = name, error = why, "the build cannot be played");
    }
    Err(Invalid::at("game", format!("{name} cannot be played: {why}")).into())
}

fn make_newest(
    core: &Core,
    now: UnixMs,
    config: &Config,
    name: &str,
    version: &str,
    build: &[u8],
) -> Result<()> {
    let newest = games::list(&core.store.read(), &core.bundled, Some(name))?.pop();
    if newest.is_none_or(|game| game.version != version) {
        games::publish(core, now, config.inspect_build, (name, version), build, &|| true)?;
        tracing::info!(game = format!("{name}@{version}"), "the build is loaded");
    }
    Ok(())
}
