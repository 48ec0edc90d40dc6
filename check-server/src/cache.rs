//! Fetches WebAssembly builds and assets from the center as jobs need them, and keeps the latest.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tickwarden_api::ClientError;
use tickwarden_host::Asset;
use tickwarden_host::Build;
use tickwarden_proto::AssetId;
use tickwarden_proto::limits::{MAX_CACHED_ASSET_BYTES, MAX_CACHED_BUILDS};

/// Locked while its build is compiled, so that two workers do not both do that.
type Slot = Arc<Mutex<Option<Build>>>;

pub(crate) enum Fetched {
    Ready(Build),
    /// The center has no such build.
    Missing,
    /// The center took it once, so the fault is likely this server's, and another may do better.
    Unusable(String),
}

/// The one that was used last comes first.
pub(crate) struct BuildCache(Mutex<VecDeque<([u8; 32], Slot)>>);

impl BuildCache {
    pub(crate) fn new(compiled: &[Build]) -> Self {
        let slot = |build: &Build| (build.sha256(), Arc::new(Mutex::new(Some(build.clone()))));
        Self(Mutex::new(compiled.iter().map(slot).collect()))
    }

    pub(crate) fn get(
        &self,
        sha256: [u8; 32],
        download: impl FnOnce() -> Result<Vec<u8>, ClientError>,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Fetched, ClientError> {
        let slot = self.slot(sha256);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(build) = &*slot {
            return Ok(Fetched::Ready(build.clone()));
        }
        let wasm = match download() {
            Err(error) if error.status() == Some(404) => return Ok(Fetched::Missing),
            wasm => wasm?,
        };
        Ok(match Build::compile_while(&wasm, keep_going) {
            Ok(build) if build.sha256() == sha256 => Fetched::Ready(slot.insert(build).clone()),
            Ok(_) => Fetched::Unusable("the center sent another build".into()),
            Err(error) => Fetched::Unusable(error.to_string()),
        })
    }

    fn slot(&self, sha256: [u8; 32]) -> Slot {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = slots.iter().position(|(known, _)| *known == sha256);
        let (_, slot) = found.and_then(|at| slots.remove(at)).unwrap_or_default();
        slots.truncate(MAX_CACHED_BUILDS - 1);
        slots.push_front((sha256, Arc::clone(&slot)));
        slot
    }
}

/// What an asset costs beside its bytes, so that tiny ones are bounded too.
const ASSET_OVERHEAD_BYTES: usize = 64 * 1024;

/// The one that was used last comes first.
#[derive(Default)]
pub(crate) struct AssetsInMemory(Mutex<VecDeque<(AssetId, Asset)>>);

impl AssetsInMemory {
    /// Nothing if the center has no such asset, or sends other bytes.
    pub(crate) fn get(
        &self,
        id: AssetId,
        download: impl FnOnce() -> Result<Vec<u8>, ClientError>,
    ) -> Result<Option<Asset>, ClientError> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let held = lock().iter().find(|(known, _)| *known == id).map(|(_, asset)| asset.clone());
        let asset = match held {
            Some(asset) => asset,
            None => match download() {
                Ok(bytes) if AssetId::of(&bytes) == id => bytes.into(),
                Err(error) if error.status() != Some(404) => return Err(error),
                _ => return Ok(None),
            },
        };
        let (mut assets, mut bytes) = (lock(), 0);
        assets.retain(|(known, _)| *known != id);
        assets.push_front((id, asset.clone()));
        assets.retain(|(_, asset)| {
            bytes += asset.len() + ASSET_OVERHEAD_BYTES;
            bytes <= MAX_CACHED_ASSET_BYTES
        });
        Ok(Some(asset))
    }
}
