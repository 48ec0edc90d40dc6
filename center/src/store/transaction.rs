//! The store's keys. Ids never hold a slash, so no key is a prefix of another id's.
//!
//! | key | value |
//! |---|---|
//! | `match/ID`, `server/ID`, `game/NAME/VERSION`, `key/N` | the record, as JSON |
//! | `offer/ID` | what was fixed when the match was created, as a protobuf `Offer` |
//! | `chunk/ID/N` | a chunk record, until the replay is sealed |
//! | `ruling/SERVER/ID` | a `Ruling`, until that server has heard it |
//! | `snapshot/ID` | the referee's last `Snapshot`, while the match runs |
//! | `upload/ID/N`, `explained/ID` | each `Upload` until the referee has seen it, and then `Explanations` |
//! | `open/ID`, `counting/ID`, `offered/SERVER/ID`, `job/ORDER/ID` | the match id; these follow from the record |

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sled::IVec;
use tickwarden_api::GameView;
use tickwarden_proto::{Message, replay, wire};

use super::StoreError;
use crate::record::{KeyRecord, Match, Server, Stage};

type Result<T> = std::result::Result<T, StoreError>;

/// Reads by key see this transaction's own writes; listings see only what is committed.
pub(crate) struct Transaction<'a> {
    index: &'a sled::Db,
    writes: BTreeMap<String, Option<IVec>>,
}

fn from_json<T: DeserializeOwned>(bytes: IVec) -> Result<T> {
    serde_json::from_slice(&bytes).map_err(StoreError::damaged)
}

fn from_wire<T: Message + Default>(bytes: IVec) -> Result<T> {
    T::decode(&bytes[..]).map_err(StoreError::damaged)
}

fn ruling_key(server_id: &str, id: &str) -> String {
    format!("ruling/{server_id}/{id}")
}

fn chunk_key(id: &str, index: u32) -> String {
    format!("chunk/{id}/{index:010}")
}

/// The listings that a match belongs in.
fn listings(record: &Match) -> impl Iterator<Item = String> {
    let id = &record.id;
    let is_open = !matches!(record.stage, Stage::Finished | Stage::Cancelled { .. });
    let is_offered = matches!(record.stage, Stage::Offered { .. });
    let job = record
        .job
        .as_ref()
        .map(|job| format!("job/{}{:020}/{id}", job.purpose as u8, job.queued_at.0));
    let offered = is_offered.then(|| format!("offered/{}/{id}", record.server_id));
    let counting = (record.stage == Stage::Counting).then(|| format!("counting/{id}"));
    [is_open.then(|| format!("open/{id}")), counting, offered, job].into_iter().flatten()
}

impl<'a> Transaction<'a> {
    pub(super) fn new(index: &'a sled::Db) -> Self {
        Self { index, writes: BTreeMap::new() }
    }

    /// Returns whether there was anything to write.
    pub(super) fn commit(self) -> Result<bool> {
        if self.writes.is_empty() {
            return Ok(false);
        }
        let mut batch = sled::Batch::default();
        for (key, value) in self.writes {
            match value {
                Some(value) => batch.insert(key.as_str(), value),
                None => batch.remove(key.as_str()),
            }
        }
        self.index.apply_batch(batch)?;
        self.index.flush()?;
        Ok(true)
    }

    fn get(&self, key: &str) -> Result<Option<IVec>> {
        self.writes.get(key).map_or_else(|| Ok(self.index.get(key)?), |value| Ok(value.clone()))
    }

    fn put_json(&mut self, key: String, value: &impl Serialize) -> Result<()> {
        self.writes
            .insert(key, Some(serde_json::to_vec(value).map_err(StoreError::damaged)?.into()));
        Ok(())
    }

    fn get_wire<T: Message + Default>(&self, key: &str) -> Result<Option<T>> {
        self.get(key)?.map(from_wire).transpose()
    }

    fn put_wire(&mut self, key: String, value: &impl Message) {
        self.writes.insert(key, Some(value.encode_to_vec().into()));
    }

    fn all_json<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>> {
        self.index.scan_prefix(prefix).values().map(|bytes| from_json(bytes?)).collect()
    }

    fn listed(&self, prefix: String) -> impl Iterator<Item = Result<Match>> {
        let records = self
            .index
            .scan_prefix(prefix)
            .values()
            .map(|id| self.find(&String::from_utf8_lossy(&id?)));
        records.filter_map(Result::transpose)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Option<Match>> {
        self.get(&format!("match/{id}"))?.map(from_json).transpose()
    }

    /// Every match that is neither finished nor cancelled.
    pub(crate) fn open_matches(&self) -> impl Iterator<Item = Result<Match>> {
        self.listed("open/".into())
    }

    pub(crate) fn offered_to(&self, server_id: &str) -> impl Iterator<Item = Result<Match>> {
        self.listed(format!("offered/{server_id}/"))
    }

    /// The matches whose claims wait to be counted.
    pub(crate) fn counting(&self) -> impl Iterator<Item = Result<Match>> {
        self.listed("counting/".into())
    }

    /// The matches that have a job, most urgent first.
    pub(crate) fn with_jobs(&self) -> impl Iterator<Item = Result<Match>> {
        self.listed("job/".into())
    }

    pub(crate) fn save(&mut self, record: &Match) -> Result<()> {
        let old: Vec<_> = self.find(&record.id)?.iter().flat_map(listings).collect();
        let new: Vec<_> = listings(record).collect();
        if old != new {
            self.writes.extend(old.into_iter().map(|key| (key, None)));
            self.writes.extend(new.into_iter().map(|key| (key, Some(record.id.as_str().into()))));
        }
        self.put_json(format!("match/{}", record.id), record)
    }

    /// Removes a match that was never placed, and so has no chunks.
    pub(crate) fn remove(&mut self, record: &Match) {
        let own = [format!("match/{}", record.id), format!("offer/{}", record.id)];
        self.writes.extend(listings(record).chain(own).map(|key| (key, None)));
    }

    pub(crate) fn offer(&self, id: &str) -> Result<wire::Offer> {
        let offer = self.get_wire(&format!("offer/{id}"))?;
        offer.ok_or_else(|| StoreError::damaged("a match lacks its offer"))
    }

    pub(crate) fn save_offer(&mut self, id: &str, offer: &wire::Offer) {
        self.put_wire(format!("offer/{id}"), offer);
    }

    pub(crate) fn add_chunk(&mut self, id: &str, index: u32, chunk_record: Vec<u8>) {
        self.writes.insert(chunk_key(id, index), Some(chunk_record.into()));
    }

    pub(crate) fn chunk(&self, id: &str, index: u32) -> Result<Option<IVec>> {
        self.get(&chunk_key(id, index))
    }

    pub(crate) fn remove_chunks(&mut self, record: &Match) {
        self.writes
            .extend((0..record.head.chunks).map(|index| (chunk_key(&record.id, index), None)));
    }

    /// A match's replay so far: its header and its chunks.
    pub(crate) fn replay_so_far(&self, id: &str) -> Result<Vec<u8>> {
        let mut file = replay::opening(&self.offer(id)?.header.unwrap_or_default());
        for chunk in self.index.scan_prefix(format!("chunk/{id}/")).values() {
            file.extend_from_slice(&chunk?);
        }
        Ok(file)
    }

    pub(crate) fn servers(&self) -> Result<Vec<Server>> {
        self.all_json("server/")
    }

    pub(crate) fn save_server(&mut self, server: &Server) -> Result<()> {
        self.put_json(format!("server/{}", server.id), server)
    }

    pub(crate) fn remove_server(&mut self, server: &Server) {
        self.writes.insert(format!("server/{}", server.id), None);
    }

    pub(crate) fn rulings_for(
        &self,
        server_id: &str,
    ) -> impl Iterator<Item = Result<wire::Ruling>> {
        self.index.scan_prefix(ruling_key(server_id, "")).values().map(|bytes| from_wire(bytes?))
    }

    pub(crate) fn ruling(&self, server_id: &str, id: &str) -> Result<Option<wire::Ruling>> {
        self.get_wire(&ruling_key(server_id, id))
    }

    /// It replaces any that the server has yet to hear for this match.
    pub(crate) fn save_ruling(&mut self, server_id: &str, ruling: &wire::Ruling) {
        self.put_wire(ruling_key(server_id, &ruling.match_id), ruling);
    }

    pub(crate) fn remove_ruling(&mut self, server_id: &str, id: &str) {
        self.writes.insert(ruling_key(server_id, id), None);
    }

    pub(crate) fn snapshot(&self, id: &str) -> Result<Option<wire::Snapshot>> {
        self.get_wire(&format!("snapshot/{id}"))
    }

    pub(crate) fn save_snapshot(&mut self, id: &str, snapshot: &wire::Snapshot) {
        self.put_wire(format!("snapshot/{id}"), snapshot);
    }

    /// Removes what only a running match needs.
    pub(crate) fn remove_live_state(&mut self, record: &Match) {
        self.remove_ruling(&record.server_id, &record.id);
        self.writes.insert(format!("snapshot/{}", record.id), None);
    }

    pub(crate) fn upload(&self, id: &str, index: usize) -> Result<Option<wire::Upload>> {
        self.get_wire(&format!("upload/{id}/{index}"))
    }

    pub(crate) fn add_upload(&mut self, id: &str, index: usize, upload: &wire::Upload) {
        self.put_wire(format!("upload/{id}/{index}"), upload);
    }

    pub(crate) fn explanations(&self, id: &str) -> Result<wire::Explanations> {
        Ok(self.get_wire(&format!("explained/{id}"))?.unwrap_or_default())
    }

    /// They take the place of the match's `uploads`.
    pub(crate) fn save_explanations(
        &mut self,
        id: &str,
        uploads: usize,
        found: &wire::Explanations,
    ) {
        self.writes.extend((0..uploads).map(|index| (format!("upload/{id}/{index}"), None)));
        self.put_wire(format!("explained/{id}"), found);
    }

    /// The published versions of one game, or of all.
    pub(crate) fn games(&self, name: Option<&str>) -> Result<Vec<GameView>> {
        self.all_json(&name.map_or("game/".into(), |name| format!("game/{name}/")))
    }

    pub(crate) fn save_game(&mut self, game: &GameView) -> Result<()> {
        self.put_json(format!("game/{}/{}", game.name, game.version), game)
    }

    /// Oldest first.
    pub(crate) fn keys(&self) -> Result<Vec<KeyRecord>> {
        self.all_json("key/")
    }

    pub(crate) fn newest_key(&self) -> Result<Option<KeyRecord>> {
        self.index.scan_prefix("key/").values().next_back().map(|key| from_json(key?)).transpose()
    }

    pub(crate) fn save_key(&mut self, key: &KeyRecord) -> Result<()> {
        self.put_json(format!("key/{:06}", key.number), key)
    }
}
