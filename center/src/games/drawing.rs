//! The script with which the site draws a game. It has no part in any result, so it may be replaced.

use tickwarden_api::{GameHost, Invalid, decode_text};
use tickwarden_service::{Error, Result};

use crate::core::Core;
use crate::games;
use crate::messages::{self, Drawing, Kept};

/// An empty `file` removes the script.
pub(crate) fn put(core: &Core, (name, version): (&str, &str), file: &[u8]) -> Result<()> {
    let script = decode_text(file)?;
    core.store.write(|tx| {
        let game = games::find(tx, &core.bundled, name, version)?;
        let game =
            game.ok_or_else(|| Error::NotFound(format!("there is no game {name}@{version}")))?;
        match messages::get::<Drawing>(tx, &game.sha256)? {
            stored if stored.as_deref().unwrap_or_default() == script => {}
            _ if script.is_empty() => tx.delete::<Kept<Drawing>>(&game.sha256),
            _ if game.host == GameHost::Program => {
                let why = "the site can draw only a game that it can run, and this is a program";
                return Err(Invalid::whole(why).into());
            }
            _ => messages::put::<Drawing>(tx, &game.sha256, script.to_string()),
        }
        Ok(())
    })
}

pub(crate) fn get(core: &Core, sha256: &str) -> Result<String> {
    let found = messages::get::<Drawing>(&core.store.read(), sha256)?;
    found.ok_or_else(|| Error::NotFound(format!("build {sha256} has no drawing script")))
}
