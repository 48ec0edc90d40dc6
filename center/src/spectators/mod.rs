//! All that spectators are shown. It passes one check, the `horizon`, which holds back frames,
//! snapshots and the result alike.
//!
//! A center keeps each watched match in memory, so any number of spectators cost the store what one
//! does. Ask [`Audience::answer`] first. If that has nothing, call [`Audience::load`], which reads
//! what is missing or stale.

mod frames;
mod horizon;

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tickwarden_api::SpectatorView;
use tickwarden_proto::limits::WATCHED_REPLAY_BYTES;
use tickwarden_proto::{Secret, SpectatorTicket, sha256, wire};
use tickwarden_service::{Error, Result};
use tickwarden_store::{LogId, LogPosition, Subscription, UnixMs};

use crate::core::Core;
use crate::fleet;
use crate::matches::{self, Loaded, view};
use crate::messages::{self, Snapshot};
use frames::Frames;
use horizon::Horizon;

/// What changes in play is read at most once in each of these. Chunks come once a second.
const TICK: Duration = Duration::from_millis(500);
/// A match is read again on news, and after this long in case that was missed.
const RECORD_LIFETIME: Duration = Duration::from_secs(10);
/// A match that nobody has asked for in this long leaves the memory.
const UNWATCHED: Duration = Duration::from_secs(60);

/// Makes a ticket. It is not stored: its pass shows that it was made here.
pub(crate) fn issue(core: &Core, id: &str, centers: Vec<String>) -> Result<SpectatorView> {
    let loaded = Loaded::find_placed(&core.store.read(), id)?;
    let (header, record) = (loaded.header(), loaded.record);
    record.require_frames()?;
    let pass = Secret(record.spectator_secret).pass(core.random.bytes());
    let build_sha256 = view::wasm_sha256(&record, &header);
    let ticket =
        SpectatorTicket { match_id: record.id, game: record.game, centers, pass, build_sha256 };
    let spectator_delay_s = header.rules.unwrap_or_default().spectator_delay_s;
    Ok(SpectatorView { spectator_delay_s, ticket: ticket.encode() })
}

/// What a spectator shows.
#[derive(Clone)]
pub(crate) enum Credential {
    Pass(Option<Secret>),
    /// It is the same for all of a match's spectators, so that a CDN can share their answers.
    SegmentsKey(String),
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) match_id: String,
    pub(crate) credential: Credential,
    /// The frames after this one, or with `None` the snapshot.
    pub(crate) after: Option<u32>,
}

pub(crate) struct Answer {
    /// A `Feed` or a `Snapshot`.
    pub(crate) body: Vec<u8>,
    /// Whether it will stay true: a full page of frames, asked for by the key.
    pub(crate) is_immutable: bool,
}

/// The end of each log that a battle server has, as of a tick.
type LogEnds = (u64, Arc<BTreeMap<LogId, LogPosition>>);

pub(crate) struct Audience {
    matches: Cache<String, Arc<Watched>, BySize>,
    /// By server, so that all its watched matches share one read.
    log_ends: Cache<String, LogEnds>,
}

/// A match as it was last read. What a `tick` names was read in that one.
#[derive(Clone)]
struct Watched {
    loaded: Arc<Loaded>,
    segments_key: String,
    read_at: UnixMs,
    news: Arc<Subscription>,
    last_frame: u32,
    tick: u64,
    frames: Arc<RwLock<Frames>>,
    frames_tick: Option<u64>,
    snapshot: Option<(u64, Option<Arc<wire::Snapshot>>)>,
    bytes: usize,
}

#[derive(Clone)]
struct BySize;

impl Weighter<String, Arc<Watched>> for BySize {
    fn weight(&self, _: &String, watched: &Arc<Watched>) -> u64 {
        watched.bytes as u64
    }
}

fn tick(now: UnixMs) -> u64 {
    now.0 / TICK.as_millis() as u64
}

fn refusal() -> Error {
    Error::Unauthorized("spectator's pass")
}

impl Audience {
    pub(crate) fn new() -> Self {
        // So few that the cache has one shard, which any one log fits into.
        const USUAL_MATCHES: usize = 32;
        const SERVERS: usize = 1024;
        let matches = Cache::with_weighter(USUAL_MATCHES, WATCHED_REPLAY_BYTES as u64, BySize);
        Self { matches, log_ends: Cache::new(SERVERS) }
    }

    /// Never touches the store.
    pub(crate) fn answer(&self, now: UnixMs, request: &Request) -> Option<Result<Answer>> {
        let watched = self.matches.get(&request.match_id).filter(|it| it.is_fresh(now))?;
        if !watched.admits(&request.credential) {
            return Some(Err(refusal()));
        }
        let is_at_hand = (watched.loaded.record.room().is_none() || watched.tick == tick(now))
            && !watched.lacks(now, request.after);
        is_at_hand.then(|| watched.answer(now, request))
    }

    /// Only one call for a match should run at a time, or each reads the same.
    pub(crate) fn load(&self, core: &Core, now: UnixMs, request: &Request) -> Result<Answer> {
        let cached = self.matches.get(&request.match_id);
        let mut watched = match cached {
            Some(watched) if watched.is_fresh(now) => Watched::clone(&watched),
            stale => Watched::read(core, now, &request.match_id, stale)?,
        };
        if !watched.admits(&request.credential) {
            return Err(refusal());
        }
        if let Some(room) = watched.loaded.record.room() {
            let ends = self.log_ends(core, now, &room.play.server_id)?;
            let end = ends.get(&watched.loaded.record.room_id.0).map(|&end| fleet::head_at(end));
            watched.last_frame = watched.last_frame.max(end.unwrap_or_default().last_frame);
        }
        watched.tick = tick(now);
        if watched.lacks(now, request.after) {
            watched.fetch(core, now, request.after)?;
        }
        let watched = Arc::new(watched);
        self.matches.insert(request.match_id.clone(), Arc::clone(&watched));
        watched.answer(now, request)
    }

    fn log_ends(
        &self,
        core: &Core,
        now: UnixMs,
        server_id: &str,
    ) -> Result<Arc<BTreeMap<LogId, LogPosition>>> {
        if let Some((_, ends)) = self.log_ends.get(server_id).filter(|&(at, _)| at == tick(now)) {
            return Ok(ends);
        }
        let ends = Arc::new(core.store.read().log_positions(server_id)?);
        self.log_ends.insert(server_id.into(), (tick(now), Arc::clone(&ends)));
        Ok(ends)
    }

    pub(crate) fn forget_unwatched(&self, now: UnixMs) {
        self.matches.retain(|_, watched| now < watched.read_at + UNWATCHED);
        self.log_ends.retain(|_, &(at, _)| tick(now) <= at + 1);
    }
}

impl Watched {
    /// It keeps what was known before, unless the id has gone to another match.
    fn read(core: &Core, now: UnixMs, id: &str, before: Option<Arc<Self>>) -> Result<Self> {
        let mut news = core.store.subscribe();
        news.follow(&matches::topic(id));
        let found = Loaded::find(&core.store.read(), id)?.filter(|it| it.record.is_placed());
        let loaded = Arc::new(found.ok_or_else(refusal)?);
        let record = &loaded.record;
        let before = before.filter(|before| before.loaded.record.room_id == record.room_id);
        let last_frame = record.play().map_or(0, |play| play.head.last_frame);
        // Hashed, so that what stands in a URL is no pass.
        let key = sha256(&Secret(record.spectator_secret).pass(*b"tickwarden share").0);
        let mut watched = Self {
            segments_key: hex::encode(&key[..16]),
            read_at: now,
            news: news.into(),
            last_frame: before.as_ref().map_or(last_frame, |it| it.last_frame.max(last_frame)),
            tick: 0,
            frames: before.map_or_else(Arc::default, |before| Arc::clone(&before.frames)),
            frames_tick: None,
            snapshot: None,
            bytes: 0,
            loaded,
        };
        watched.weigh();
        Ok(watched)
    }

    fn is_fresh(&self, now: UnixMs) -> bool {
        (self.read_at..self.read_at + RECORD_LIFETIME).contains(&now) && !self.news.has_news()
    }

    fn admits(&self, credential: &Credential) -> bool {
        match credential {
            Credential::Pass(pass) => pass
                .as_ref()
                .is_some_and(|it| Secret(self.loaded.record.spectator_secret).has_made(it)),
            // Comparing hashes takes a time that says nothing of the key.
            Credential::SegmentsKey(key) => {
                sha256(key.as_bytes()) == sha256(self.segments_key.as_bytes())
            }
        }
    }

    fn horizon(&self, now: UnixMs) -> Horizon<'_> {
        Horizon::of(&self.loaded, self.last_frame, now)
    }

    /// Whether the frames after this one, or the snapshot, have yet to be read.
    fn lacks(&self, now: UnixMs, after: Option<u32>) -> bool {
        let Some(after) = after else {
            return self.snapshot.as_ref().is_none_or(|it| it.0 != tick(now));
        };
        let (held, wanted) =
            (self.frames.read().unwrap_or_else(PoisonError::into_inner).count(), self.horizon(now));
        wanted.shows_frames()
            && after.max(held) < wanted.frame
            && self.frames_tick != Some(tick(now))
    }

    fn fetch(&mut self, core: &Core, now: UnixMs, after: Option<u32>) -> Result<()> {
        if after.is_some() {
            Frames::bring_up_to_date(&self.frames, core, &self.loaded)?;
            self.frames_tick = Some(tick(now));
        } else {
            let snapshot = messages::get::<Snapshot>(&core.store.read(), &self.loaded.record.id)?;
            self.snapshot = Some((tick(now), snapshot.map(Arc::new)));
        }
        self.weigh();
        Ok(())
    }

    fn snapshot(&self) -> Option<&wire::Snapshot> {
        self.snapshot.as_ref()?.1.as_deref()
    }

    fn weigh(&mut self) {
        const RECORD_BYTES: usize = 4096;
        let frames = self.frames.read().unwrap_or_else(PoisonError::into_inner).size();
        let setup = tickwarden_proto::Message::encoded_len(&self.loaded.setup);
        self.bytes = RECORD_BYTES + setup + frames + self.snapshot().map_or(0, |it| it.bytes.len());
    }

    fn answer(&self, now: UnixMs, request: &Request) -> Result<Answer> {
        let Some(after) = request.after else { return self.horizon(now).snapshot(self.snapshot()) };
        let key =
            matches!(request.credential, Credential::Pass(_)).then_some(&self.segments_key[..]);
        self.horizon(now).feed(
            &self.frames.read().unwrap_or_else(PoisonError::into_inner),
            after,
            key,
        )
    }
}
