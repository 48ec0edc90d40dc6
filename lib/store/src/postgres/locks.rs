//! The advisory locks that a commit holds while it checks and writes.
//!
//! A row that is absent has no lock of its own, and neither has a range. So each table has a few
//! stripes, and every id belongs to one whether or not it exists. A commit shares the stripes of all
//! that it read, and has those of what it writes to itself.

use std::collections::BTreeMap;

use crate::Table;
use crate::backend::Commit;
use crate::query::Select;

const STRIPES: u32 = 16;

#[derive(Default)]
struct Locks(BTreeMap<u32, bool>);

impl Locks {
    fn take(&mut self, table: &Table, stripe: u32, is_exclusive: bool) {
        let number = (crc32fast::hash(table.name.as_bytes()) >> 8) * STRIPES + stripe;
        *self.0.entry(number).or_default() |= is_exclusive;
    }

    fn take_id(&mut self, table: &Table, id: &str, is_exclusive: bool) {
        let owner = id.split_once('/').map_or(id, |(owner, _)| owner);
        self.take(table, crc32fast::hash(owner.as_bytes()) % STRIPES, is_exclusive);
    }

    fn take_prefix(&mut self, table: &Table, prefix: &str, is_exclusive: bool) {
        match prefix.contains('/') {
            true => self.take_id(table, prefix, is_exclusive),
            false => (0..STRIPES).for_each(|stripe| self.take(table, stripe, is_exclusive)),
        }
    }
}

/// In rising order. The lowest bit of each says that it is exclusive.
pub(super) fn of(commit: &Commit) -> Vec<i32> {
    let mut locks = Locks::default();
    for query in commit.checks.iter().map(|check| &check.query) {
        match &query.select {
            Select::Ids(ids) => ids.iter().for_each(|id| locks.take_id(query.table, id, false)),
            Select::Prefix { prefix, .. } => locks.take_prefix(query.table, prefix, false),
            _ => locks.take_prefix(query.table, "", false),
        }
    }
    for changes in &commit.changes {
        let ids = changes.put.iter().map(|row| &row.id);
        let ids = ids.chain(&changes.deleted).chain(&changes.unlisted);
        ids.for_each(|id| locks.take_id(changes.table, id, true));
        changes.deleted_prefixes.iter().for_each(|it| locks.take_prefix(changes.table, it, true));
    }
    let encode =
        |(number, is_exclusive): (u32, bool)| (number << 1 | u32::from(is_exclusive)).cast_signed();
    locks.0.into_iter().map(encode).collect()
}
