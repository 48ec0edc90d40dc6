//! Copies an embedded store into a shared one.

use std::path::Path;

use super::table::Embedded;
use super::{Location, Result, Store, StoreError, Transaction};

const UNFINISHED: &str = "copying";
/// Entries in one commit, unless they are large: an upload can have a megabyte.
const PAGE: usize = 256;
const SMALL_BYTES: usize = 32 * 1024;

/// How much has been copied.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Copied {
    /// Whatever their state.
    pub matches: u64,
    /// Of all revisions.
    pub replays: u64,
    /// Those of bundled games included.
    pub builds: u64,
    /// The files that no longer fit their names, and were left behind.
    pub damaged: Vec<String>,
}

pub(super) fn require_finished(store: &Store) -> Result<()> {
    match store.read().get(UNFINISHED)? {
        Some(_) => Err(StoreError::Unusable(
            "a copy into this database was cut short; run `store copy` again".into(),
        )),
        None => Ok(()),
    }
}

fn change(store: &Store, mut change: impl FnMut(&mut Transaction<'_>)) -> Result<()> {
    store.write(|store| {
        change(store);
        Ok(())
    })
}

/// Copies all that is in `folder` into a store that has never been used, telling `show` as it goes.
/// No center opens that store until this is done, and a copy that was cut short can be run again.
///
/// # Errors
/// The folder is no store or is in use, the other store has been used, or either fails.
pub fn copy(folder: &Path, to: &Location, mut show: impl FnMut(&Copied)) -> Result<Copied> {
    if !Embedded::check_format(folder)? {
        return Err(StoreError::Unusable(format!(
            "{} is no center's data folder",
            folder.display()
        )));
    }
    let (from, to) = (Store::open(&Location::Folder(folder.into()))?, Store::open_as_it_is(to)?);
    if from.read().key(0)?.is_none() {
        return Err(StoreError::Unusable(
            "the folder's index is lost; start a center on it once, which rebuilds that".into(),
        ));
    }
    begin(&to)?;
    let mut copied = Copied::default();
    for (is_replay, from, to) in
        [(false, &from.builds, &to.builds), (true, &from.replays, &to.replays)]
    {
        for (_, name) in from.list()? {
            match from.read(&name).and_then(|bytes| to.add(&bytes)) {
                Err(StoreError::Damaged(what)) => copied.damaged.push(what),
                done => done.map(|()| {
                    *if is_replay { &mut copied.replays } else { &mut copied.builds } += 1
                })?,
            }
            show(&copied);
        }
    }
    for page in from.read().pages(String::new(), PAGE) {
        let page = page?;
        for part in page.chunk_by(|one, next| one.1.len().max(next.1.len()) <= SMALL_BYTES) {
            change(&to, |to| {
                part.iter().for_each(|(key, value)| to.put(key.clone(), value.clone()))
            })?;
        }
        copied.matches += page.iter().filter(|(key, _)| key.starts_with("match/")).count() as u64;
        show(&copied);
    }
    to.pair_with_shelf()?;
    change(&to, |to| to.erase([UNFINISHED.into()])).map(|()| copied)
}

/// Marks the store, and clears what an earlier attempt left: the folder may have changed since.
fn begin(to: &Store) -> Result<()> {
    to.write(|to| {
        if to.get(UNFINISHED)?.is_none() && !to.page("", "", 1)?.is_empty() {
            return Err(StoreError::Unusable(
                "the database has been used already; copy into a new one".into(),
            ));
        }
        to.put(UNFINISHED.into(), "");
        Ok(())
    })?;
    to.read().pages(String::new(), PAGE).try_for_each(|page| {
        let keys: Vec<_> =
            page?.into_iter().map(|(key, _)| key).filter(|key| key != UNFINISHED).collect();
        change(to, |to| to.erase(keys.clone()))
    })
}
