//! A match's chunks, states and replays.

use bytes::Bytes;
use tickwarden_proto::{replay, wire};

use super::Place;
use crate::record::{Match, UnixMs};
use crate::store::{Result, Transaction};

fn chunk_key(id: &str, index: u32) -> String {
    format!("chunk/{id}/{index:010}")
}

fn upload_key(id: &str, index: usize) -> String {
    format!("upload/{id}/{index}")
}

impl Transaction<'_> {
    pub(crate) fn add_chunk(&mut self, id: &str, index: u32, chunk_record: Vec<u8>) {
        self.put(chunk_key(id, index), chunk_record);
    }

    pub(crate) fn chunk(&self, id: &str, index: u32) -> Result<Option<Bytes>> {
        self.get(&chunk_key(id, index))
    }

    pub(crate) fn remove_chunks(&mut self, record: &Match) {
        self.erase((0..record.head.chunks).map(|index| chunk_key(&record.id, index)));
    }

    /// A match's replay so far: its header and its chunks.
    pub(crate) fn replay_so_far(&self, id: &str) -> Result<Vec<u8>> {
        let mut file = replay::opening(&self.header(id)?);
        for entry in self.scan(format!("chunk/{id}/"), 2048) {
            file.extend_from_slice(&entry?.1);
        }
        Ok(file)
    }

    pub(crate) fn snapshot(&self, id: &str) -> Result<Option<wire::Snapshot>> {
        self.get_wire(&format!("snapshot/{id}"))
    }

    pub(crate) fn save_snapshot(&mut self, id: &str, snapshot: &wire::Snapshot) {
        self.put_wire(format!("snapshot/{id}"), snapshot);
    }

    pub(crate) fn remove_snapshot(&mut self, id: &str) {
        self.erase([format!("snapshot/{id}")]);
    }

    pub(crate) fn upload(&self, id: &str, index: usize) -> Result<Option<wire::Upload>> {
        self.get_wire(&upload_key(id, index))
    }

    pub(crate) fn add_upload(&mut self, id: &str, index: usize, upload: &wire::Upload) {
        self.put_wire(upload_key(id, index), upload);
    }

    pub(crate) fn remove_uploads(&mut self, record: &Match) {
        self.erase((0..record.upload_frames.len()).map(|index| upload_key(&record.id, index)));
    }

    pub(crate) fn explanations(&self, id: &str) -> Result<wire::Explanations> {
        Ok(self.get_wire(&format!("explained/{id}"))?.unwrap_or_default())
    }

    pub(crate) fn save_explanations(&mut self, id: &str, found: &wire::Explanations) {
        self.put_wire(format!("explained/{id}"), found);
    }

    pub(crate) fn remove_explanations(&mut self, id: &str) {
        self.erase([format!("explained/{id}")]);
    }

    /// Removes an ended match's chunks and uploads, and has its replays removed at `time`.
    pub(crate) fn remove_frames(&mut self, record: &Match, time: UnixMs) {
        if record.revisions.is_empty() {
            self.remove_chunks(record);
        }
        self.remove_uploads(record);
        record.replays().for_each(|name| self.discard(name, time));
    }

    /// Has this replay removed at `time`.
    pub(crate) fn discard(&mut self, name: &str, time: UnixMs) {
        self.put(format!("trash/{}", Place { order: time.0, id: name.into() }), "");
    }

    /// Some of the replays that are to be removed by now, each with its name as the id.
    pub(crate) fn trash(&self, now: UnixMs, most: usize) -> Result<Vec<Place>> {
        let places =
            self.page("trash/", "", most)?.into_iter().filter_map(|(key, _)| key.parse().ok());
        Ok(places.filter(|place: &Place| place.order <= now.0).collect())
    }

    pub(crate) fn forget_trash(&mut self, places: &[Place]) {
        self.erase(places.iter().map(|place| format!("trash/{place}")));
    }
}
