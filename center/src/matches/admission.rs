//! Whether a request makes a new match.

use std::time::Duration;

use tickwarden_api::{Invalid, MatchRequest, Verify};
use tickwarden_proto::limits::PLACEMENT_TIMEOUT;
use tickwarden_proto::wire;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Query, Transaction, UnixMs};

use super::driver::Loaded;
use super::fork::Source;
use super::machine::Event;
use super::record::{Match, RoomKey};
use super::stage::{Rejection, Stage};
use crate::checks::{Job, Purpose, backlog};
use crate::core::Core;
use crate::{assets, fleet, games};

pub(crate) struct NewMatch {
    pub(crate) id: String,
    pub(crate) request: MatchRequest,
    /// For its tickets.
    pub(crate) centers: Vec<String>,
    pub(crate) is_for_lobby: bool,
    /// See [`prepare`](super::fork::prepare).
    pub(crate) source: Option<Box<Source>>,
}

impl NewMatch {
    pub(crate) fn new(id: String, request: MatchRequest, centers: Vec<String>) -> Self {
        Self { id, request, centers, is_for_lobby: false, source: None }
    }

    /// With all that a fork takes from its source.
    fn whole_request(&self) -> &MatchRequest {
        self.source.as_ref().map_or(&self.request, |source| &source.request)
    }

    /// What admitting it reads, beside the match of its id.
    pub(super) fn queries(&self) -> [Query; 3] {
        let game = games::query(games::name_in(&self.request.game));
        [game, Query::fronts::<Job>(), assets::query(&self.whole_request().asset_ids())]
    }

    /// Stores it as of `asked_at`. Asked again for the same, it gives the match that there is. A
    /// refusal writes nothing.
    pub(super) fn admit(
        &self,
        core: &Core,
        tx: &mut Transaction<'_>,
        asked_at: UnixMs,
    ) -> Result<Loaded> {
        let Self { id, request, .. } = self;
        let request_digest = hex::encode(request.digest());
        let earlier = match Loaded::find(tx, id)? {
            Some(found) if found.record.holds_its_id(asked_at) => {
                let stored = &found.record.request_digest;
                if *stored == request_digest
                    || (stored.is_empty() && gives(request, found.header()))
                {
                    return Ok(found);
                }
                let why = format!("match {id} exists with another body; use a new id");
                return Err(Error::Conflict(why));
            }
            earlier => earlier,
        };
        if request.from.is_some() && self.source.is_none() {
            return Err(Error::Unavailable(format!("match {id} has just been deleted; try again")));
        }
        assets::require(tx, &self.whole_request().asset_ids())?;
        let new = tx.unchecked(|tx| self.make(core, tx, asked_at, request_digest))?;
        if let Some(mut earlier) = earlier {
            earlier.apply(core, tx, asked_at, Event::Rejected(Rejection::Overloaded))?;
            assets::release(tx, &earlier.setup);
        }
        new.insert(tx);
        self.source.iter().for_each(|source| new.import(tx, &source.chunks));
        if new.record.stage == Stage::Vetting {
            tx.put(&Job::new(&new.record, Purpose::Vet, asked_at));
        }
        Ok(new)
    }

    fn make(
        &self,
        core: &Core,
        tx: &Transaction<'_>,
        now: UnixMs,
        request_digest: String,
    ) -> Result<Loaded> {
        let (Self { id, centers, is_for_lobby, source, .. }, request) =
            (self, self.whole_request());
        let verify = request.verify.unwrap_or_default();
        let (game, found) = match games::resolve(tx, &core.bundled, &request.game) {
            Ok(found) => (format!("{}@{}", found.name, found.version), Some(found)),
            Err(Error::Invalid(_)) if verify == Verify::Never && request.game.contains('@') => {
                (request.game.clone(), None)
            }
            Err(error) => return Err(error),
        };
        let build = found.as_ref().map(games::sha256_of).transpose()?;
        let asked = request.to_header(core.random.number());
        let offline = asked.rules.and_then(|rules| rules.offline);
        let is_streamed = asked.rules.is_some_and(|rules| rules.is_streamed);
        if is_streamed && build.is_none() {
            let why = format!("cannot be streamed: {game} has no build for a server to run");
            return Err(Invalid::at("netcode", why).into());
        } else if is_streamed && build.and_then(|it| core.known_views.has_view(&it)) == Some(false)
        {
            return Err(no_view(&game));
        }
        let record = Match {
            is_streamed,
            id: id.clone(),
            room_id: RoomKey(core.random.bytes()),
            request_digest,
            game: game.clone(),
            has_build: build.is_some(),
            program: found.and_then(games::program_of),
            verify,
            region: request.region.clone(),
            centers: centers.clone(),
            created_at: now,
            spectator_secret: core.random.bytes(),
            is_for_lobby: *is_for_lobby,
            check_jobs: 0,
            fork: source.as_ref().map(|source| source.prefix),
            deadline: offline.map(|rules| now + Duration::from_secs(rules.deadline_s.into())),
            stage: build.map_or(Stage::Placing(Default::default()), |_| Stage::Vetting),
        };
        // A program that nobody has is turned down later, with that as the reason.
        if verify != Verify::Never && !lacks_referee(tx, now, &record)? {
            backlog::require_short(tx, now, &record, core.timings.max_backlog_age)?;
        }
        let mut header = wire::Header {
            match_id: id.clone(),
            game,
            build_sha256: build.map(Vec::from).unwrap_or_default(),
            judging_version: tickwarden_judge::VERSION,
            created_unix_ms: now.0,
            ..asked
        };
        source.iter().try_for_each(|source| source.complete(&mut header))?;
        let secrets = request.seats.iter().map(|_| core.random.bytes::<32>().into()).collect();
        let room_id = record.room_id.0.into();
        let (header, log_key) = (Some(header), core.random.bytes::<32>().into());
        let setup = wire::Offer { room_id, header, secrets, log_key, ..Default::default() };
        Ok(Loaded { record, setup })
    }
}

impl Match {
    /// One that was rejected, or whose creator left before it was placed, makes way for a new one.
    fn holds_its_id(&self, now: UnixMs) -> bool {
        match self.stage {
            Stage::Rejected(_) => false,
            _ => self.is_placed() || now < self.created_at + PLACEMENT_TIMEOUT,
        }
    }
}

/// Whether a match that was rebuilt from its replay could have come of `request`.
fn gives(request: &MatchRequest, header: wire::Header) -> bool {
    let wire::Header { game, setup, players, rules, metadata, .. } = header;
    let mut asked = request.to_header(setup.as_ref().map_or(0, |setup| setup.seed));
    // A match that release 0.1 created has no input limits to compare.
    if let (Some(stored), Some(asked)) = (&rules, &mut asked.rules) {
        asked.input = stored.input.and(asked.input);
    }
    (game == request.game || games::name_in(&game) == request.game)
        && (setup, players, rules, metadata)
            == (asked.setup, asked.players, asked.rules, asked.metadata)
}

/// Any check server that comes can fetch a WebAssembly build, but a program must be there already.
pub(super) fn lacks_referee(tx: &Transaction<'_>, now: UnixMs, record: &Match) -> Result<bool> {
    match record.program.as_ref().filter(|_| record.verify != Verify::Never) {
        Some(program) => Ok(!fleet::is_installed(tx, now, program)?),
        None => Ok(false),
    }
}

pub(super) fn no_view(game: &str) -> Error {
    Invalid::at("netcode", format!("cannot be streamed: {game} has no `view`")).into()
}
