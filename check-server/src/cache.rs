//! Fetches WebAssembly builds from the center as jobs need them, and keeps the latest compiled.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use tickwarden_api::{CenterClient, ClientError, Problem};
use tickwarden_proto::limits::MAX_CACHED_BUILDS;

use crate::Build;

/// Locked while its build is compiled, so that two workers do not both do that.
type Slot = Arc<Mutex<Option<Build>>>;

/// The one that was used last comes first.
pub(crate) struct Cache(Mutex<VecDeque<([u8; 32], Slot)>>);

impl Cache {
    pub(crate) fn new(compiled: &[Build]) -> Self {
        let slot = |build: &Build| (build.sha256(), Arc::new(Mutex::new(Some(build.clone()))));
        Self(Mutex::new(compiled.iter().map(slot).collect()))
    }

    /// Nothing if the center has no such build, or none that compiles here.
    pub(crate) fn get(
        &self,
        center: &CenterClient,
        sha256: [u8; 32],
    ) -> Result<Option<Build>, ClientError> {
        let slot = self.slot(sha256);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.is_none() {
            let wasm = match center.build(sha256) {
                Err(ClientError::Refused(Problem { status: 404, .. })) => return Ok(None),
                wasm => wasm?,
            };
            let build = Build::compile(&wasm).inspect_err(|error| tracing::warn!(%error));
            *slot = build.ok().filter(|build| build.sha256() == sha256);
        }
        Ok(slot.clone())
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
