//! Copies an embedded store into a shared one.

use std::path::Path;

use crate::backend::Row;
use crate::embedded::Embedded;
use crate::query::{Detail, Select};
use crate::settings::{COPYING, Setting};
use crate::{
    Attachment, Format1Kind, Location, Query, Record, Result, Store, StoreError, Stored, Value,
};

/// Rows in one commit.
const PAGE: usize = 256;
/// The same where an attachment can have megabytes.
const LARGE_ROWS_PAGE: usize = 16;

/// How much has been copied.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Copied {
    /// Whatever their state.
    pub matches: u64,
    /// Of all revisions.
    pub replays: u64,
    /// Those of bundled games included.
    pub builds: u64,
    /// Whether or not a match names them.
    pub assets: u64,
    /// The files that no longer fit their names, and were left behind.
    pub damaged: Vec<String>,
}

/// Copies all that is in `folder` into a store that has never been used, telling `show` as it goes.
/// No center opens that store until this is done, and a copy that was cut short can be run again.
/// The folder is migrated first. The rows of `M` are counted as matches.
///
/// # Errors
/// The folder is no store or is in use, the other store has been used, or either fails.
pub fn copy<M: Record>(
    (folder, to): (&Path, &Location),
    (schema, format_1): (&[Stored], &[Format1Kind]),
    mut show: impl FnMut(&Copied),
) -> Result<Copied> {
    let refuse = |why: &str| Err(StoreError::Unusable(why.into()));
    if Embedded::format(folder)?.is_none() {
        return refuse(&format!("{} is no center's data folder", folder.display()));
    }
    let to = Store::connect(to, schema)?;
    if to.backend.format_1()?.is_some() && to.format_1_setting(COPYING)?.is_none() {
        return refuse(USED);
    }
    let from = Store::open(&Location::Folder(folder.into()), schema)?;
    from.migrate(format_1)?;
    if is_empty(&from)? {
        return refuse(
            "the folder's index is lost; start a center on it once, which rebuilds that",
        );
    }
    begin(&to)?;
    let mut copied = Copied::default();
    type Count = fn(&mut Copied) -> &mut u64;
    let kinds: [(_, _, Count); 3] = [
        (&from.builds, &to.builds, |copied| &mut copied.builds),
        (&from.assets, &to.assets, |copied| &mut copied.assets),
        (&from.replays, &to.replays, |copied| &mut copied.replays),
    ];
    for (from, to, count) in kinds {
        for (_, name) in from.list()? {
            match from.read(&name).and_then(|bytes| to.add(&bytes)) {
                Err(StoreError::Damaged(what)) => copied.damaged.push(what),
                done => done.map(|()| *count(&mut copied) += 1)?,
            }
            show(&copied);
        }
    }
    for stored in from.schema.iter().filter(|stored| stored.table != Setting::TABLE) {
        each_page(&from, stored, |rows| {
            copied.matches += if stored.table == M::TABLE { rows.len() as u64 } else { 0 };
            show(&copied);
            to.write(|to| {
                rows.iter().for_each(|row| to.put_row(stored.table, with_columns(stored, row)));
                Ok(())
            })
        })?;
    }
    to.pair_with_files(None)?;
    to.write(|to| {
        to.delete::<Setting>(COPYING);
        Ok(copied.clone())
    })
}

const USED: &str = "the database has been used already; copy into a new one";

/// Marks the store, and clears what an earlier attempt left: the folder may have changed since.
fn begin(to: &Store) -> Result<()> {
    to.upgrade()?;
    if to.read().setting(COPYING)?.is_none() && !is_empty(to)? {
        return Err(StoreError::Unusable(USED.into()));
    }
    to.write(|to| -> Result<()> {
        to.set(COPYING, "");
        Ok(())
    })?;
    to.backend.format_1()?.map_or(Ok(()), |old| old.remove_all())?;
    to.schema.iter().try_for_each(|stored| {
        each_page(to, stored, |rows| {
            to.write(|to| {
                let ids = rows.iter().map(|row| &row.id);
                let gone = ids.filter(|id| stored.table != Setting::TABLE || *id != COPYING);
                gone.for_each(|id| to.delete_row(stored.table, id));
                Ok(())
            })
        })
    })
}

fn page_query(stored: &Stored, after: String, limit: usize) -> Query {
    let select = Select::Prefix { prefix: String::new(), after, limit };
    Query { table: stored.table, select, detail: Detail::Whole }
}

fn is_empty(store: &Store) -> Result<bool> {
    let firsts: Vec<_> = store.schema.iter().map(|it| page_query(it, String::new(), 1)).collect();
    Ok(store.ask(&firsts)?.iter().all(|answer| answer.rows.is_empty()))
}

pub(crate) fn each_page(
    store: &Store,
    stored: &Stored,
    mut take: impl FnMut(&[Row]) -> Result<()>,
) -> Result<()> {
    let limit = if stored.table.attachment == Attachment::None { PAGE } else { LARGE_ROWS_PAGE };
    let mut after = String::new();
    loop {
        let rows = store.ask(&[page_query(stored, after, limit)])?.swap_remove(0).rows;
        let Some(last) = rows.last() else { return Ok(()) };
        after = last.id.clone();
        take(&rows)?;
    }
}

/// A damaged record is kept too, as text, since it need not even be JSON.
fn with_columns(stored: &Stored, row: &Row) -> Row {
    match (stored.columns_of)(row) {
        Ok(columns) => Row { columns, ..row.clone() },
        Err(_) => Row {
            columns: vec![Value::Null; stored.table.columns.len()],
            record: serde_json::json!(String::from_utf8_lossy(&row.record)).to_string().into(),
            ..row.clone()
        },
    }
}
