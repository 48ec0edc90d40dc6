//! Games and signing keys.

use tickwarden_api::GameView;

use crate::record::KeyRecord;
use crate::store::{Result, Transaction};

impl Transaction<'_> {
    /// The published versions of one game, or of all.
    pub(crate) fn games(&self, name: Option<&str>) -> Result<Vec<GameView>> {
        self.all_json(&name.map_or("game/".into(), |name| format!("game/{name}/")))
    }

    pub(crate) fn game(&self, name: &str, version: &str) -> Result<Option<GameView>> {
        self.get_json(&format!("game/{name}/{version}"))
    }

    pub(crate) fn save_game(&mut self, game: &GameView) {
        self.put_json(format!("game/{}/{}", game.name, game.version), game);
    }

    /// Oldest first.
    pub(crate) fn keys(&self) -> Result<Vec<KeyRecord>> {
        self.all_json("key/")
    }

    pub(crate) fn key(&self, number: usize) -> Result<Option<KeyRecord>> {
        self.get_json(&format!("key/{number:06}"))
    }

    pub(crate) fn save_key(&mut self, key: &KeyRecord) {
        self.put_json(format!("key/{:06}", key.number), key);
    }
}
