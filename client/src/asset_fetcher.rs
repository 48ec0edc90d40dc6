//! Gets a match's assets from the disk or a center, while polls go on.

use std::time::{Duration, Instant};

use tickwarden_http::{AssetCache, ClientError, HttpClient};
use tickwarden_proto::AssetId;
use tickwarden_proto::limits::{MAX_MATCH_ASSET_BYTES, RECONNECT_TIMEOUT};
use tickwarden_sim_core::Asset;

use crate::background_request::BackgroundRequest;
use crate::{Error, Options};

const RETRY_PAUSE: Duration = Duration::from_secs(2);

pub(crate) struct AssetFetcher {
    /// Nothing for a ticket that names no center.
    center: Option<HttpClient>,
    cache: Option<AssetCache>,
    fetched: Vec<Asset>,
    request: BackgroundRequest<Result<Vec<u8>, Option<ClientError>>>,
    /// When the present asset first failed to come, and when it last did.
    failures: Option<(Instant, Instant)>,
}

impl AssetFetcher {
    pub(crate) fn new(center: Option<HttpClient>, options: &Options) -> Self {
        let cache = options.asset_cache.clone().map(AssetCache::new);
        Self {
            center,
            cache,
            fetched: Vec::new(),
            request: BackgroundRequest::IDLE,
            failures: None,
        }
    }

    /// Gives the assets once it has them all. `ids` must be the same each time.
    pub(crate) fn poll(&mut self, ids: &[AssetId]) -> Result<Option<Vec<Asset>>, Error> {
        let Some(&id) = ids.get(self.fetched.len()) else {
            return Ok(Some(std::mem::take(&mut self.fetched)));
        };
        match self.request.take() {
            Some(Ok(bytes)) => self.take(bytes)?,
            Some(Err(error)) => self.note_failure(id, error)?,
            None if self.failures.is_some_and(|(_, last)| last.elapsed() < RETRY_PAUSE) => {}
            None if self.request.is_idle() => self.start(id),
            None => {}
        }
        Ok(None)
    }

    fn start(&mut self, id: AssetId) {
        let (center, cache) = (self.center.clone(), self.cache.clone());
        self.request = BackgroundRequest::start(move || match center {
            Some(center) => AssetCache::fetch(cache.as_ref(), &center, id).map_err(Some),
            None => cache.and_then(|cache| cache.get(id)).ok_or(None),
        });
    }

    fn take(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.fetched.push(bytes.into());
        self.failures = None;
        let held: usize = self.fetched.iter().map(|asset| asset.len()).sum();
        let too_many = || Error::protocol("the assets are larger than any match's");
        (held <= MAX_MATCH_ASSET_BYTES).then_some(()).ok_or_else(too_many)
    }

    fn note_failure(&mut self, id: AssetId, error: Option<ClientError>) -> Result<(), Error> {
        let first = self.failures.map_or_else(Instant::now, |(first, _)| first);
        self.failures = Some((first, Instant::now()));
        match error {
            Some(error) if error.is_temporary() && first.elapsed() < RECONNECT_TIMEOUT => Ok(()),
            Some(error) => Err(Error::MissingAsset(format!("{id} ({error})"))),
            None => Err(Error::MissingAsset(format!("{id} (the ticket names no center)"))),
        }
    }
}
