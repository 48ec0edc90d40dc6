//! Which builds have a view, as check servers have found. With this a center can answer a request for a
//! streamed match while no check server does.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Far more builds than a fleet plays at one time. Past it, all are forgotten.
const MOST_BUILDS: usize = 4096;

/// By the build's SHA-256.
#[derive(Default)]
pub(crate) struct KnownViews(Mutex<BTreeMap<Vec<u8>, bool>>);

impl KnownViews {
    pub(crate) fn note(&self, build: &[u8], has_view: bool) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() == MOST_BUILDS {
            known.clear();
        }
        known.insert(build.into(), has_view);
    }

    pub(crate) fn has_view(&self, build: &[u8]) -> Option<bool> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(build).copied()
    }
}
