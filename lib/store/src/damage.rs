//! Records that cannot be read. Each is logged when it is met, and then set aside: it leaves every
//! index and queue, and is listed until it has been mended or deleted.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::backend::Row;
use crate::{
    Attachment, Position, Query, Record, Result, Scan, Schedule, Store, StoreError, Stored, Table,
    Transaction, UnixMs, Value, schema,
};

/// In one review, of those that were just met and again of those that are listed.
const PER_REVIEW: usize = 256;
/// Past this many, a record is logged again each time that it is met.
const MOST_REMEMBERED: usize = 65_536;

/// A record that has been set aside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    /// The name of its table.
    pub table: String,
    /// Its id there.
    pub id: String,
    /// What is wrong with it.
    pub error: String,
}

impl Record for Damage {
    const TABLE: &'static Table = &Table::new("damaged");

    fn id(&self) -> String {
        Self::id_of(&self.table, &self.id)
    }
}

impl Damage {
    /// The id of the entry for this record.
    pub fn id_of(table: &str, id: &str) -> String {
        format!("{table}/{id}")
    }
}

/// The unreadable records that this process has met, each by its table and id.
#[derive(Default)]
pub(crate) struct Suspects(Mutex<Met>);

#[derive(Default)]
struct Met {
    unreviewed: BTreeSet<(String, String)>,
    /// With their versions, so that one which is damaged again is logged again.
    logged: BTreeSet<(&'static str, String, u64)>,
    /// Where the last review of the list stopped.
    reviewed_to: Option<Position>,
}

impl Suspects {
    fn lock(&self) -> MutexGuard<'_, Met> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    pub(crate) fn decode<T: Record>(&self, row: &Row) -> Result<T> {
        schema::decode(row).map_err(|why| {
            let (table, mut met) = (T::TABLE.name, self.suspects.lock());
            if met.logged.len() >= MOST_REMEMBERED {
                met.logged.clear();
            }
            if met.logged.insert((table, row.id.clone(), row.version)) {
                tracing::error!(table, id = row.id, error = why, "a record cannot be read");
            }
            if met.unreviewed.len() < MOST_REMEMBERED {
                met.unreviewed.insert((table.into(), row.id.clone()));
            }
            StoreError::Unreadable { table, id: row.id.clone(), why }
        })
    }

    /// Sets aside the unreadable records that have been met, and takes back those that have been
    /// mended. `changed` is told of each record as it is set aside, and again when it has been
    /// mended or deleted, in the transaction that notes so.
    pub fn review_damage<'a, E: From<StoreError>>(
        &'a self,
        now: UnixMs,
        mut changed: impl FnMut(&mut Transaction<'a>, &Damage) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let (mut records, after) = {
            let met = self.suspects.lock();
            let unreviewed = met.unreviewed.iter().take(PER_REVIEW);
            (unreviewed.cloned().collect::<BTreeSet<_>>(), met.reviewed_to.clone())
        };
        let view = self.read();
        let listed = view.page(&Scan::<Damage>::all(PER_REVIEW).after(after))?;
        records.extend(listed.records.into_iter().map(|damage| (damage.table, damage.id)));
        let known = |(table, id): &(String, String)| Some((self.stored(table)?, id.clone()));
        let known: Vec<_> = records.iter().filter_map(known).collect();
        let rows = known.iter().map(|(stored, id)| Query::rows(stored.table, vec![id.clone()]));
        view.prefetch(rows)?;
        for (stored, id) in &known {
            if view.is_listed_rightly(stored, id)? {
                continue;
            }
            self.write(|tx| match tx.review(stored, id, now)? {
                Some(damage) => changed(tx, &damage),
                None => Ok(()),
            })?;
        }
        let mut met = self.suspects.lock();
        met.unreviewed.retain(|record| !records.contains(record));
        met.reviewed_to = listed.next;
        Ok(())
    }

    fn stored(&self, table: &str) -> Option<&Stored> {
        self.schema.iter().find(|stored| stored.table.name == table)
    }
}

impl Transaction<'_> {
    fn is_listed_rightly(&self, stored: &Stored, id: &str) -> Result<bool> {
        let row = self.row(stored.table, id)?;
        let is_damaged = row.is_some_and(|row| (stored.columns_of)(&row).is_err());
        Ok(is_damaged == self.has::<Damage>(&Damage::id_of(stored.table.name, id))?)
    }

    /// Returns the record's entry in the list, if that has been added or removed.
    fn review(&mut self, stored: &Stored, id: &str, now: UnixMs) -> Result<Option<Damage>> {
        let (table, entry) = (stored.table, Damage::id_of(stored.table.name, id));
        let listed = self.get_if_readable::<Damage>(&entry)?;
        match self.row(table, id)?.map(|row| ((stored.columns_of)(&row), row)) {
            Some((Err(_), _)) if table == Damage::TABLE => self.delete_row(table, id),
            Some((Err(_), _)) if self.mend_live_log(table, id, now)? => {}
            Some((Err(error), _)) if listed.is_none() => {
                let damage = Damage { table: table.name.into(), id: id.into(), error };
                self.unlist(table, id);
                self.put(&damage);
                return Ok(Some(damage));
            }
            Some((Ok(mut columns), row)) if listed.is_some() => {
                let schedule = Schedule::from_columns(&columns);
                if table.is_queue && schedule.ready_at.or(schedule.leased_at).is_none() {
                    columns =
                        Schedule { queued_at: now, ready_at: Some(now), ..schedule }.columns();
                }
                self.put_row(table, Row { columns, ..row });
                self.delete::<Damage>(&entry);
                return Ok(listed);
            }
            None if listed.is_some() => {
                self.delete::<Damage>(&entry);
                return Ok(listed);
            }
            _ => {}
        }
        Ok(None)
    }

    /// Deletes a record that is listed as damaged, if it still cannot be read. Returns whether it
    /// was such. Its entry goes with the next review.
    pub fn delete_damaged(&mut self, table: &str, id: &str) -> Result<bool> {
        let Some(stored) = self.store().stored(table) else { return Ok(false) };
        let row = self.row(stored.table, id)?;
        let is_damaged = row.is_some_and(|row| (stored.columns_of)(&row).is_err());
        if is_damaged {
            self.delete_row(stored.table, id);
        }
        Ok(is_damaged)
    }

    /// Keeps bytes that should have been a `T`, as a record that is set aside.
    pub fn put_damaged<T: Record>(&mut self, id: &str, bytes: &[u8]) {
        let (table, error) = (T::TABLE, "it was damaged before the store was migrated");
        tracing::error!(table = table.name, id, error, "a record cannot be read");
        let text = serde_json::json!(String::from_utf8_lossy(bytes)).to_string();
        let row = Row {
            id: id.into(),
            columns: vec![Value::Null; table.columns.len()],
            record: text.into(),
            attachment: (table.attachment != Attachment::None).then(|| bytes.to_vec().into()),
            ..Row::default()
        };
        self.put_row(table, row);
        self.put(&Damage { table: table.name.into(), id: id.into(), error: error.into() });
    }
}
