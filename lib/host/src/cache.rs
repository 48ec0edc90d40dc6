//! Fetches WebAssembly builds and assets as matches need them, and keeps the latest.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tickwarden_proto::AssetId;
use tickwarden_proto::limits::{MAX_CACHED_ASSET_BYTES, MAX_CACHED_BUILDS};
use tickwarden_sim_core::Asset;

use crate::build::Build;

/// Locked while its build is compiled, so that two workers do not both do that.
type Slot = Arc<Mutex<Option<Build>>>;

/// What came of asking for a build.
pub enum Fetched {
    /// It is compiled.
    Ready(Build),
    /// The center has no such build.
    Missing,
    /// The center took it once, so the fault is likely this server's, and another may do better.
    Unusable(String),
}

/// The compiled builds that were used last, the latest first.
pub struct BuildCache(Mutex<VecDeque<([u8; 32], Slot)>>);

impl BuildCache {
    /// One that need not fetch the builds in `compiled`.
    pub fn new(compiled: &[Build]) -> Self {
        let slot = |build: &Build| (build.sha256(), Arc::new(Mutex::new(Some(build.clone()))));
        Self(Mutex::new(compiled.iter().map(slot).collect()))
    }

    /// `download` gives nothing if the center has no such build. Compiling stops if `keep_going` says no.
    ///
    /// # Errors
    /// Those of `download`.
    pub fn get<E>(
        &self,
        sha256: [u8; 32],
        download: impl FnOnce() -> Result<Option<Vec<u8>>, E>,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Fetched, E> {
        let slot = self.slot(sha256);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(build) = &*slot {
            return Ok(Fetched::Ready(build.clone()));
        }
        let Some(wasm) = download()? else { return Ok(Fetched::Missing) };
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

/// The assets that were used last, the latest first.
#[derive(Default)]
pub struct AssetsInMemory(Mutex<VecDeque<(AssetId, Asset)>>);

impl AssetsInMemory {
    /// Nothing if the center has no such asset, or sends other bytes.
    ///
    /// # Errors
    /// Those of `download`.
    pub fn get<E>(
        &self,
        id: AssetId,
        download: impl FnOnce() -> Result<Option<Vec<u8>>, E>,
    ) -> Result<Option<Asset>, E> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let held = lock().iter().find(|(known, _)| *known == id).map(|(_, asset)| asset.clone());
        let asset = match held {
            Some(asset) => asset,
            None => match download()? {
                Some(bytes) if AssetId::of(&bytes) == id => bytes.into(),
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
