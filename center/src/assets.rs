//! Files that matches name by their SHA-256, such as maps, and the removal of those that none names.
//!
//! An asset's record is written before its file, and marked before its file is removed. So no file is
//! left without a record, and no match is created with one that is on its way out.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarden_api::{AssetView, Invalid, MatchQuery, MatchState};
use tickwarden_proto::limits::MAX_MATCH_ASSET_BYTES;
use tickwarden_proto::{AssetId, wire};
use tickwarden_service::{Error, Result};
use tickwarden_store::{
    Download, Position, Query, Record, Scan, StoreError, Table, Transaction, UnixMs,
};

use crate::archive::replay_files::LATEST_WRITE;
use crate::core::Core;
use crate::matches::list;
use crate::matches::orders::{self, Order};
use crate::messages::id_under;

pub(crate) const REVIEW_INTERVAL: Duration = Duration::from_secs(10);
/// With that interval, two million a day.
const REVIEWED_AT_ONCE: usize = 256;

#[derive(Serialize, Deserialize)]
pub(crate) struct Asset {
    sha256: String,
    bytes: u64,
    state: State,
    /// When it was last uploaded, or began to be removed.
    since: UnixMs,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    /// Or its file was found damaged, and it waits for another upload.
    Arriving,
    Stored,
    Leaving,
}

impl Record for Asset {
    const TABLE: &'static Table = &Table::new("assets");

    fn id(&self) -> String {
        self.sha256.clone()
    }
}

/// That a match names an asset.
#[derive(Serialize, Deserialize)]
pub(crate) struct AssetUse {
    sha256: String,
    match_id: String,
}

impl Record for AssetUse {
    const TABLE: &'static Table = &Table::new("asset_uses");

    fn id(&self) -> String {
        id_under(&self.sha256, &self.match_id)
    }
}

/// Also says whether the asset is new. The same bytes again bring back a file that was lost.
pub(crate) fn put(
    core: &Core,
    now: UnixMs,
    id: AssetId,
    bytes: &[u8],
) -> Result<(AssetView, bool)> {
    let found = AssetId::of(bytes);
    if found != id {
        return Err(
            Invalid::at("sha256", format!("is not that of the body, which has {found}")).into()
        );
    }
    let (sha256, len) = (id.to_string(), bytes.len() as u64);
    let asset = |state| Asset { sha256: sha256.clone(), bytes: len, state, since: now };
    let leaving = || Error::Unavailable("this asset is just being removed; upload it again".into());
    let was_stored = core.store.write(|tx| {
        let found = tx.get_if_readable::<Asset>(&sha256)?;
        if found
            .as_ref()
            .is_some_and(|it| it.state == State::Leaving && now < it.since + LATEST_WRITE)
        {
            return Err(leaving());
        }
        let was_stored = found.is_some_and(|it| it.state == State::Stored);
        tx.put(&asset(if was_stored { State::Stored } else { State::Arriving }));
        Ok(was_stored)
    })?;
    core.store.assets.add(bytes)?;
    core.store.write(|tx| {
        let found = tx.get::<Asset>(&sha256)?.filter(|it| it.state != State::Leaving);
        found.ok_or_else(leaving).map(|_| tx.put(&asset(State::Stored)))
    })?;
    Ok((AssetView { sha256, bytes: len }, !was_stored))
}

/// The file, checked. One that is damaged or lost stops the matches that could not load it.
pub(crate) fn get(core: &Core, now: UnixMs, id: AssetId) -> Result<Download> {
    let sha256 = id.to_string();
    let fault = match core.store.assets.require(&sha256) {
        Err(StoreError::Damaged(fault)) => fault,
        found => return Ok(found?),
    };
    let was_stored = core.store.write(|tx| -> Result<bool> {
        let found = tx.get_if_readable::<Asset>(&sha256)?;
        let stored = found.filter(|it| it.state == State::Stored && it.since <= now);
        Ok(stored.map(|it| tx.put(&Asset { state: State::Arriving, ..it })).is_some())
    })?;
    if was_stored {
        tracing::error!(
            fault,
            "an asset is damaged, and no match can name it until it is uploaded again"
        );
        cancel_loading_matches(core, now, &sha256)?;
    }
    Err(Error::NotFound(format!("there is no asset {sha256}")))
}

/// Otherwise a player who has not cached the asset would be missing, or forfeit.
fn cancel_loading_matches(core: &Core, now: UnixMs, sha256: &str) -> Result<()> {
    let mut query = MatchQuery { state: Some(MatchState::Loading), ..MatchQuery::default() };
    loop {
        let page = list::page(&core.store.read(), &query)?;
        for loading in page.matches.iter().filter(|it| it.assets.iter().any(|it| it == sha256)) {
            match orders::give(core, now, &loading.id, &Order::CancelForAsset) {
                Err(error) if error.is_temporary() => return Err(error),
                // It has ended, or been deleted, meanwhile.
                Ok(_) | Err(_) => {}
            }
        }
        query.cursor = page.next_cursor;
        if query.cursor.is_none() {
            return Ok(());
        }
    }
}

/// For prefetching what [`require`] reads.
pub(crate) fn query(ids: &[AssetId]) -> Query {
    Query::ids::<Asset>(ids.iter().map(AssetId::to_string))
}

/// Refuses a new match unless its assets are all here, and small enough together.
pub(crate) fn require(tx: &Transaction<'_>, ids: &[AssetId]) -> Result<()> {
    let mut bytes = 0;
    for (at, id) in ids.iter().enumerate() {
        let found = tx.get_if_readable::<Asset>(&id.to_string())?;
        let why = format!("there is no asset {id}; upload it first");
        let missing = || Invalid::at(format!("assets[{at}]"), why);
        bytes += found.filter(|it| it.state == State::Stored).ok_or_else(missing)?.bytes;
    }
    let why = format!("have {bytes} bytes together, over {MAX_MATCH_ASSET_BYTES}");
    Ok((bytes <= MAX_MATCH_ASSET_BYTES as u64).then_some(()).ok_or(Invalid::at("assets", why))?)
}

fn uses_of(setup: &wire::Offer) -> impl Iterator<Item = AssetUse> {
    setup.header.iter().flat_map(|header| {
        let ids = header.setup.iter().flat_map(wire::Setup::asset_ids);
        ids.map(|id| AssetUse { sha256: id.to_string(), match_id: header.match_id.clone() })
    })
}

/// Keeps the assets of a match that is being stored.
pub(crate) fn hold(tx: &mut Transaction<'_>, setup: &wire::Offer) {
    uses_of(setup).for_each(|it| tx.put(&it));
}

/// Lets go of those of a match that is being removed or replaced.
pub(crate) fn release(tx: &mut Transaction<'_>, setup: &wire::Offer) {
    uses_of(setup).for_each(|it| tx.delete::<AssetUse>(&it.id()));
}

/// Makes the records again for the files of a store whose index was lost.
pub(crate) fn rebuild(core: &Core) -> Result<()> {
    for (since, sha256) in core.store.assets.list()? {
        if let Some(file) = core.store.assets.read_if_intact(&sha256)? {
            let asset = Asset { sha256, bytes: file.len() as u64, state: State::Stored, since };
            core.store.write(|tx| -> Result<()> {
                tx.put(&asset);
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// Goes round and round the assets, and removes those that no match names once they have been kept as
/// long as a match is.
#[derive(Default)]
pub(crate) struct Retention {
    reviewed_through: Option<Position>,
}

impl Retention {
    pub(crate) fn review(&mut self, core: &Core, now: UnixMs) -> Result<()> {
        let Some(keep) = core.timings.keep_matches else { return Ok(()) };
        let is_old = |asset: &Asset| asset.since + keep.max(LATEST_WRITE) <= now;
        let a_use = |asset: &Asset| Scan::<AssetUse>::prefixed(&id_under(&asset.sha256, ""), 1);
        let view = core.store.read();
        let page = view.page(&Scan::all(REVIEWED_AT_ONCE).after(self.reviewed_through.take()))?;
        self.reviewed_through = page.next;
        let old: Vec<Asset> = page.records.into_iter().filter(is_old).collect();
        view.prefetch(old.iter().map(|asset| a_use(asset).query()))?;
        for asset in old {
            let is_named = |tx: &Transaction<'_>| {
                tx.page(&a_use(&asset)).map(|it| it.records.len() + it.unreadable.len() > 0)
            };
            let is_leaving = !is_named(&view)?
                && core.store.write(|tx| -> Result<bool> {
                    let found = tx.get_if_readable::<Asset>(&asset.sha256)?.filter(is_old);
                    let unnamed = if is_named(tx)? { None } else { found };
                    let leaving =
                        unnamed.map(|it| Asset { state: State::Leaving, since: now, ..it });
                    Ok(leaving.inspect(|it| tx.put(it)).is_some())
                })?;
            if is_leaving {
                remove(core, &asset.sha256)?;
            }
        }
        Ok(())
    }
}

fn remove(core: &Core, sha256: &str) -> Result<()> {
    core.store.assets.remove(sha256)?;
    tracing::info!(sha256, "an asset that no match names has been removed");
    core.store.write(|tx| {
        if tx.get_if_readable::<Asset>(sha256)?.is_some_and(|it| it.state == State::Leaving) {
            tx.delete::<Asset>(sha256);
        }
        Ok(())
    })
}
