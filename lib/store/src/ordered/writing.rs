use std::collections::BTreeSet;

use bytes::Bytes;

use super::keys::{self, StoredRow};
use super::{Ordered, Overlay, reading};
use crate::backend::{Changes, Check, Commit, Row};
use crate::query::Detail;
use crate::{Attachment, Claim, Query, READY, Result, Schedule, Table, Value};

/// Each of these gives the rows that it writes a `version`, which no row may have had before.
impl Overlay<'_> {
    /// As [`Backend::commit`](crate::backend::Backend::commit).
    pub(crate) fn commit(&mut self, commit: Commit, version: u64) -> Result<Option<u64>> {
        for Check { query, found } in commit.checks {
            let now = reading::answer(self, &Query { detail: Detail::NoAttachment, ..query })?.rows;
            let now: BTreeSet<_> = now.into_iter().map(|row| (row.id, row.version)).collect();
            if now != found.into_iter().collect() {
                return Ok(None);
            }
        }
        let mut written = 0;
        for Changes { table, deleted_prefixes, mut deleted, put, unlisted } in commit.changes {
            for prefix in &deleted_prefixes {
                deleted.extend(reading::ids_after(self, table, prefix, prefix, usize::MAX)?);
            }
            for id in &deleted {
                written += u64::from(self.delete(table, id)?);
            }
            written += put.len() as u64;
            put.into_iter().try_for_each(|row| self.put(table, Row { version, ..row }))?;
            for id in &unlisted {
                let Some(mut row) = reading::row(self, table, id)? else { continue };
                row.columns.resize(table.columns.len(), Value::Null);
                for index in table.indexes {
                    row.columns[table.place_of(index.order)] = Value::Null;
                }
                self.put(table, Row { version, ..row })?;
                written += 1;
            }
        }
        Ok(Some(written))
    }

    /// As [`Backend::claim`](crate::backend::Backend::claim).
    pub(crate) fn claim(&mut self, table: &Table, claim: &Claim, version: u64) -> Result<Vec<Row>> {
        let mut claimed = Vec::new();
        let first = reading::listed(self, table, &READY, &claim.queue, None, claim.most)?;
        for place in first.iter().take_while(|place| place.order <= claim.now.order()) {
            let Some(row) = reading::row(self, table, &place.id)? else { continue };
            let mut schedule = Schedule::from_columns(&row.columns);
            claim.apply_to(&mut schedule);
            let row = Row { version, columns: schedule.columns(), ..row };
            self.put(table, row.clone())?;
            claimed.push(row);
        }
        Ok(claimed)
    }

    /// A row with no attachment keeps the one that it has.
    fn put(&mut self, table: &Table, row: Row) -> Result<()> {
        let Row { id, version, columns, record, attachment, .. } = row;
        let old = match table.indexes {
            [] => None,
            _ => reading::row(self, table, &id)?,
        };
        let old = old.map_or(Vec::new(), |old| keys::entries(table, &id, &old.columns));
        let new = keys::entries(table, &id, &columns);
        let gone = old.iter().filter(|key| !new.contains(key)).map(|key| (key.clone(), None));
        self.written.extend(gone);
        let added = new.into_iter().filter(|key| !old.contains(key));
        self.written.extend(added.map(|key| (key, Some(Bytes::new()))));
        let value = postcard::to_stdvec(&StoredRow { version, columns, record: &record });
        let value = value.expect("a row is plain data");
        self.written.insert(keys::row(table, &id), Some(value.into()));
        attachment.map_or(Ok(()), |bytes| self.attach(table, &id, &bytes))
    }

    /// Replaces any attachment that the row has.
    fn attach(&mut self, table: &Table, id: &str, bytes: &Bytes) -> Result<()> {
        let count = bytes.len().div_ceil(keys::PIECE_BYTES) as u32;
        let [from, before] = keys::pieces(table, id, count..u32::MAX);
        let surplus = self.range(&from, &before, usize::MAX)?;
        self.written.extend(surplus.into_iter().map(|(key, _)| (key, None)));
        for (number, piece) in (0..).zip(bytes.chunks(keys::PIECE_BYTES)) {
            self.written.insert(keys::piece(table, id, number), Some(bytes.slice_ref(piece)));
        }
        Ok(())
    }

    /// Returns whether it was there.
    fn delete(&mut self, table: &Table, id: &str) -> Result<bool> {
        let Some(old) = reading::row(self, table, id)? else { return Ok(false) };
        if table.attachment != Attachment::None {
            self.attach(table, id, &Bytes::new())?;
        }
        let own = keys::entries(table, id, &old.columns).into_iter().chain([keys::row(table, id)]);
        self.written.extend(own.map(|key| (key, None)));
        Ok(true)
    }
}
