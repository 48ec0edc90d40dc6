use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;
use std::panic::Location as CallSite;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tickwarden_proto::random_bytes;

use crate::backend::{Answer, Backend, Commit};
use crate::blobs::{BlobStore, Bucket, Folder};
use crate::damage::Suspects;
use crate::embedded::Embedded;
use crate::news::News;
use crate::postgres::Postgres;
use crate::remote::Remote;
use crate::settings::{COPYING, MARKER, Setting};
use crate::{
    Damage, Files, Memory, Meters, Pointers, Query, Result, StoreError, Stored, Subscription,
    Transaction, live_log,
};

/// A transaction that loses to others this often gives up.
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
    /// For any number of centers in one process.
    Memory(Memory),
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Shared { .. } | Self::Memory(_) => f.write_str("the store"),
        }
    }
}

impl Location {
    /// Changes nothing, so it can come before anything else is put in a folder.
    ///
    /// # Errors
    /// The folder was written by a newer release.
    pub fn check_folder(&self) -> Result<()> {
        if let Self::Folder(folder) = self { Embedded::format(folder).map(drop) } else { Ok(()) }
    }
}

/// One process's way to a store. Open it, call [`Store::migrate`], and then [`Store::read`],
/// [`Store::write`] and [`Store::claim`] from any thread. Every call blocks. Somebody must also call
/// [`Store::review_damage`] and [`Store::compact_logs`] now and then.
pub struct Store {
    pub(crate) backend: Box<dyn Backend>,
    blobs: Arc<dyn BlobStore>,
    pub(crate) schema: Vec<Stored>,
    pub(crate) news: Arc<News>,
    pub(crate) suspects: Suspects,
    /// Writers that have lost take turns with those that do the same work, as told by where they call
    /// from. So no other kind of work holds up a heartbeat.
    turns: Mutex<HashMap<&'static CallSite<'static>, Arc<Mutex<()>>>>,
    /// Sealed replays.
    pub replays: Files,
    /// `None` for a folder, whose index never goes back while its replays stay.
    pub pointers: Option<Pointers>,
    /// Games' builds.
    pub builds: Files,
    /// Matches' assets.
    pub assets: Files,
    /// What it has cost so far.
    pub meters: Meters,
}

impl Store {
    /// Opens a store that has the tables of `schema`, and makes them if it is new or older.
    ///
    /// # Errors
    /// It cannot be reached, is from a newer release, or is not whole.
    pub fn open(location: &Location, schema: &[Stored]) -> Result<Self> {
        let store = Self::connect(location, schema)?;
        // A mistake in the settings must show before any older center is shut out.
        let old_marker = store.format_1_setting(MARKER)?;
        old_marker.iter().try_for_each(|name| store.require_marker(name))?;
        require_no_copy(store.format_1_setting(COPYING)?)?;
        store.upgrade()?;
        require_no_copy(store.read().setting(COPYING)?)?;
        if let Location::Shared { .. } = location {
            store.pair_with_files(old_marker)?;
        }
        Ok(store)
    }

    pub(crate) fn connect(location: &Location, schema: &[Stored]) -> Result<Self> {
        let mut news = Arc::<News>::default();
        let (backend, blobs): (Box<dyn Backend>, Arc<dyn BlobStore>) = match location {
            Location::Folder(folder) => (Box::new(Embedded::open(folder)?), Folder::open(folder)?),
            Location::Shared { database_url, replay_store } => {
                let remote = Remote::start()?;
                let backend = Postgres::open(database_url, remote.clone(), Arc::clone(&news))?;
                (Box::new(backend), open_replay_store(replay_store, remote)?)
            }
            Location::Memory(memory) => {
                news = memory.news();
                (Box::new(memory.clone()), memory.files())
            }
        };
        let own = [Stored::of::<Setting>(), Stored::of::<Damage>()];
        let schema = [&own[..], &live_log::SCHEMA, schema].concat();
        let [replays, builds, assets] = Files::on(&blobs);
        let can_go_back = !matches!(location, Location::Folder(_));
        let pointers = can_go_back.then(|| Pointers(Arc::clone(&blobs)));
        let (suspects, turns, meters) = Default::default();
        Ok(Self {
            backend,
            blobs,
            schema,
            news,
            suspects,
            turns,
            replays,
            pointers,
            builds,
            assets,
            meters,
        })
    }

    pub(crate) fn upgrade(&self) -> Result<()> {
        self.backend.upgrade(&self.schema.iter().map(|it| it.table).collect::<Vec<_>>())
    }

    /// A center with the wrong bucket or prefix would scatter replays, and find no builds. So a
    /// database leaves a marker in the first replay store that it is used with, and then demands it.
    pub(crate) fn pair_with_files(&self, old_marker: Option<String>) -> Result<()> {
        let name = self.write(|tx| -> Result<_> {
            if let Some(name) = tx.setting(MARKER)? {
                return Ok(name);
            }
            let new = || format!("{}.store", hex::encode(random_bytes::<8>()));
            let name = old_marker.clone().unwrap_or_else(new);
            let text = b"This marks the replay store of a Tickwarden database.\n";
            self.blobs.put("", &name, text)?;
            tx.set(MARKER, &name);
            Ok(name)
        })?;
        self.require_marker(&name)
    }

    fn require_marker(&self, name: &str) -> Result<()> {
        let why = || format!("the replay store lacks {name}, so it is not this database's");
        let is_there = self.blobs.read("", name, &mut |_| {})?;
        is_there.then_some(()).ok_or_else(|| StoreError::Unusable(why()))
    }

    /// Gives the store a chance to mend itself, after a write has failed.
    pub fn recover(&self) {
        self.backend.recover();
    }

    /// A transaction that is never committed. Its reads are not checked against each other, so it
    /// may see a write land between two round trips.
    pub fn read(&self) -> Transaction<'_> {
        Transaction::new(self)
    }

    /// Runs `work`, and then makes all of its changes, or none if it fails. If somebody else has
    /// meanwhile changed anything that it read, it is run again.
    ///
    /// # Errors
    /// That of `work`, or the store's. After a temporary one of those the changes may have been made.
    #[track_caller]
    pub fn write<'a, T, E: From<StoreError>>(
        &'a self,
        mut work: impl FnMut(&mut Transaction<'a>) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let (site, line) = (CallSite::caller(), OnceCell::new());
        let mut turn = None;
        for attempt in 0..ATTEMPTS {
            let mut transaction = Transaction::new(self);
            let outcome = work(&mut transaction);
            let holds = match outcome {
                Ok(_) => transaction.commit()?,
                Err(_) => transaction.abandon().unwrap_or(true),
            };
            if holds {
                return outcome;
            }
            match turn {
                None => {
                    let line =
                        line.get_or_init(|| Arc::clone(lock(&self.turns).entry(site).or_default()));
                    turn = Some(lock(line));
                }
                Some(_) => thread::sleep(
                    Duration::from_micros(8) * random_bytes::<1>()[0].into() * attempt,
                ),
            }
        }
        Err(StoreError::Contended.into())
    }

    /// It follows no topic yet.
    pub fn subscribe(&self) -> Subscription {
        Subscription::new(&self.news)
    }

    pub(crate) fn ask(&self, queries: &[Query]) -> Result<Vec<Answer>> {
        self.meters.queries.inc();
        let answers = self.backend.read(queries)?;
        self.meters.rows_read.inc_by(answers.iter().map(|it| it.rows.len() as u64).sum());
        Ok(answers)
    }

    pub(crate) fn commit(&self, commit: Commit) -> Result<bool> {
        if commit.checks.is_empty() && commit.changes.is_empty() {
            return Ok(true);
        }
        self.meters.queries.inc();
        let written = self.backend.commit(commit)?;
        self.meters.rows_written.inc_by(written.unwrap_or(0));
        Ok(written.is_some())
    }
}

/// A panic leaves nothing half done under these locks, so a poisoned one is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn require_no_copy(marker: Option<String>) -> Result<()> {
    let why = "a copy into this database was cut short; run `store copy` again";
    marker.map_or(Ok(()), |_| Err(StoreError::Unusable(why.into())))
}

fn open_replay_store(url: &str, remote: Remote) -> Result<Arc<dyn BlobStore>> {
    match url.strip_prefix("file://") {
        Some(folder) if Path::new(folder).is_absolute() => Folder::open(folder.as_ref()),
        Some(_) => Err(StoreError::Unusable(
            "a folder for replays needs its whole path, as in file:///var/replays".into(),
        )),
        None => Bucket::open(url, remote),
    }
}
