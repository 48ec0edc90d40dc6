//! What the store notes about itself.

use serde::{Deserialize, Serialize};

use crate::{Record, Result, Table, Transaction};

/// The name of the file that marks a database's replay store.
pub(crate) const MARKER: &str = "id";
/// It is there until `store copy` has finished.
pub(crate) const COPYING: &str = "copying";
/// How far the migration from format 1 has got.
pub(crate) const MIGRATION: &str = "migration";

#[derive(Serialize, Deserialize)]
pub(crate) struct Setting {
    id: String,
    value: String,
}

impl Record for Setting {
    const TABLE: &'static Table = &Table::new("settings");

    fn id(&self) -> String {
        self.id.clone()
    }
}

impl Transaction<'_> {
    pub(crate) fn setting(&self, id: &str) -> Result<Option<String>> {
        Ok(self.get::<Setting>(id)?.map(|setting| setting.value))
    }

    pub(crate) fn set(&mut self, id: &str, value: &str) {
        self.put(&Setting { id: id.into(), value: value.into() });
    }
}
