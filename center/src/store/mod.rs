//! All that a center knows. Records and live chunks lie in an ordered [`Table`], and sealed replays
//! and builds on a [`Shelf`]. There are two of each, and nothing outside them knows which it has.

mod copy;
mod error;
mod records;
mod remote;
mod shelf;
mod table;
mod transaction;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use tickwarden_proto::random_bytes;
use tokio::sync::watch;

pub use copy::{Copied, copy};
pub use error::StoreError;
pub(crate) use records::{Bookings, Listing, Place};
use remote::Remote;
use shelf::{Bucket, Folder, Shelf};
pub(crate) use shelf::{Download, Files};
use table::{Embedded, Postgres, Table};
pub(crate) use transaction::Transaction;

type Result<T> = std::result::Result<T, StoreError>;

/// Of the keys and values, in either table. Each has a file in `migrations/`.
const FORMAT: i32 = 1;
/// A write that loses to others this often gives up.
const ATTEMPTS: u32 = 12;

/// Where a store is.
#[derive(Clone)]
pub enum Location {
    /// sled and files in this folder, for one center.
    Folder(PathBuf),
    /// For any number of centers.
    Shared {
        /// `postgres://...`. It may hold a password, and is never shown.
        database_url: String,
        /// `s3://BUCKET/PREFIX`, or `file:///FOLDER` if every center has that folder.
        replay_store: String,
    },
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Shared { .. } => f.write_str("the store"),
        }
    }
}

impl Location {
    /// Changes nothing, so it can come before anything else is put in a folder.
    ///
    /// # Errors
    /// The folder was written by a newer release.
    pub fn check_folder(&self) -> Result<()> {
        if let Self::Folder(folder) = self {
            Embedded::check_format(folder).map(drop)
        } else {
            Ok(())
        }
    }
}

pub(crate) struct Store {
    table: Box<dyn Table>,
    shelf: Arc<dyn Shelf>,
    /// Writers that keep losing to each other take turns.
    turn: Mutex<()>,
    news: watch::Sender<()>,
    pub(crate) replays: Files,
    pub(crate) builds: Files,
    /// Whether results are to be told by webhook.
    pub(crate) has_webhook: bool,
    /// What has happened to matches through this center, by kind.
    pub(crate) events: Family<[(&'static str, &'static str); 1], Counter>,
}

impl Store {
    pub(crate) fn open(location: &Location) -> Result<Self> {
        let store = Self::open_as_it_is(location)?;
        copy::require_finished(&store)?;
        if let Location::Shared { .. } = location {
            store.pair_with_shelf()?;
        }
        Ok(store)
    }

    /// A center with the wrong bucket or prefix would scatter replays, and find no builds. So a
    /// database leaves a mark on the first shelf that it is used with, and then demands it.
    fn pair_with_shelf(&self) -> Result<()> {
        let name = self.write(|store| -> Result<_> {
            if let Some(name) = store.get("id")? {
                return Ok(String::from_utf8_lossy(&name).into_owned());
            }
            let name = format!("{}.store", hex::encode(random_bytes::<8>()));
            self.shelf.put(
                "",
                &name,
                b"This marks the replay store of a Tickwarden database.\n",
            )?;
            store.put("id".into(), name.clone());
            Ok(name)
        })?;
        let wrong = || {
            StoreError::Unusable(format!(
                "the replay store lacks {name}, so it is not this database's"
            ))
        };
        self.shelf.get("", &name)?.map(drop).ok_or_else(wrong)
    }

    fn open_as_it_is(location: &Location) -> Result<Self> {
        let news = watch::Sender::new(());
        let (table, shelf): (Box<dyn Table>, Arc<dyn Shelf>) = match location {
            Location::Folder(folder) => (Box::new(Embedded::open(folder)?), Folder::open(folder)?),
            Location::Shared { database_url, replay_store } => {
                let remote = Remote::start()?;
                let table = Postgres::open(database_url, remote.clone(), news.clone())?;
                let shelf = match replay_store.strip_prefix("file://") {
                    Some(folder) if Path::new(folder).is_absolute() => {
                        Folder::open(folder.as_ref())?
                    }
                    Some(_) => {
                        let why =
                            "a folder for replays needs its whole path, as in file:///var/replays";
                        return Err(StoreError::Unusable(why.into()));
                    }
                    None => Bucket::open(replay_store, remote)?,
                };
                (Box::new(table), shelf)
            }
        };
        let [replays, builds] = Files::on(&shelf);
        let (turn, has_webhook, events) = Default::default();
        Ok(Self { table, shelf, turn, news, replays, builds, has_webhook, events })
    }

    /// Gives the table a chance to mend itself, after a write has failed.
    pub(crate) fn recover(&self) {
        self.table.recover();
    }

    /// A view that waits for no writer, and so may see a write land between two reads.
    pub(crate) fn read(&self) -> Transaction<'_> {
        Transaction::new(self)
    }

    /// Runs `work`, and then makes all of its changes, or none if it fails. If somebody else has
    /// meanwhile changed a record that it both read and changes, it is run again. Every change to
    /// a match goes with one to its [`Match`](crate::record::Match), so those never interleave.
    pub(crate) fn write<T, E: From<StoreError>>(
        &self,
        mut work: impl FnMut(&mut Transaction<'_>) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let mut turn = None;
        for attempt in 0..ATTEMPTS {
            let mut transaction = Transaction::new(self);
            let value = work(&mut transaction)?;
            if transaction.commit()? {
                return Ok(value);
            }
            // The lock guards no data, so a poisoned one is still good.
            match turn {
                None => turn = Some(self.turn.lock().unwrap_or_else(PoisonError::into_inner)),
                Some(_) => thread::sleep(
                    Duration::from_micros(8) * random_bytes::<1>()[0].into() * attempt,
                ),
            }
        }
        Err(StoreError::Contended.into())
    }

    #[cfg(test)]
    pub(crate) fn all_keys(&self) -> Vec<String> {
        self.read()
            .scan(String::new(), 7)
            .map(|entry| entry.unwrap().0)
            .filter(|key| key != "id")
            .collect()
    }

    /// Tells of every commit from now on that somebody may be waiting for, by any center.
    pub(crate) fn news(&self) -> watch::Receiver<()> {
        self.news.subscribe()
    }
}
