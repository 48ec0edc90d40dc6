//! From a matchmaker's request to a room on a battle server.

use tickwarden_api::{Invalid, MatchRequest, Verify};
use tickwarden_proto::limits::{OFFER_TIMEOUT, PLACEMENT_TIMEOUT, SERVER_LAPSED, VETTING_TIMEOUT};
use tickwarden_proto::wire;

use crate::error::{Error, Result};
use crate::record::{Match, Purpose, Rejection, Stage, UnixMs};
use crate::store::{Listing, Transaction};
use crate::vigil::Clock;
use crate::{Game, StoreError, Timings, fleet, games, status};

pub(crate) struct NewMatch<'a> {
    pub(crate) id: &'a str,
    pub(crate) request: &'a MatchRequest,
    /// For its tickets.
    pub(crate) centers: &'a [String],
}

/// Records a new match. Asked again for the same, it changes nothing. `random` gives fresh bytes.
pub(crate) fn create(
    store: &mut Transaction<'_>,
    now: UnixMs,
    &NewMatch { id, request, centers }: &NewMatch<'_>,
    bundled: &[Game],
    timings: &Timings,
    mut random: impl FnMut() -> [u8; 32],
) -> Result<Match> {
    let request_digest = hex::encode(request.digest());
    match store.find(id)?.filter(|record| record.holds_its_id(now)) {
        Some(record) if record.request_digest == request_digest => return Ok(record),
        // One that was rebuilt from its replay has no digest.
        Some(record) if record.request_digest.is_empty() && gives(request, store.offer(id)?) => {
            return Ok(record);
        }
        Some(_) => {
            return Err(Error::Conflict(format!(
                "match {id} exists with another body; use a new id"
            )));
        }
        None => {}
    }
    let verify = request.verify.unwrap_or_default();
    let (game, found) = match games::resolve(store, bundled, &request.game) {
        Ok(found) => (format!("{}@{}", found.name, found.version), Some(found)),
        Err(Error::Invalid(_)) if verify == Verify::Never && request.game.contains('@') => {
            (request.game.clone(), None)
        }
        Err(error) => return Err(error),
    };
    let build = found.as_ref().map(games::sha256_of).transpose()?;
    let program = found.and_then(games::program_of);
    // A program that nobody has is turned down later, with that as the reason.
    let is_stranded = |program| status::is_installed(store, now, program).map(|is| !is);
    if verify != Verify::Never && !program.as_ref().map_or(Ok(false), is_stranded)? {
        require_referee_keeps_up(store, now, program.as_deref(), timings)?;
    }
    let seed = random();
    let header = wire::Header {
        match_id: id.into(),
        game,
        build_sha256: build.map(Vec::from).unwrap_or_default(),
        judging_version: tickwarden_judge::VERSION,
        created_unix_ms: now.0,
        ..request.to_header(u64::from_le_bytes(std::array::from_fn(|at| seed[at])))
    };
    let mut record = Match {
        request_digest,
        verify,
        has_build: build.is_some(),
        program,
        region: request.region.clone(),
        centers: centers.into(),
        stage: if build.is_some() { Stage::Vetting } else { Stage::Unplaced },
        ..Match::new(id, now, &mut random)
    };
    if record.has_build {
        record.queue(Purpose::Vet, now);
    }
    let room_id = hex::decode(&record.room_id).map_err(StoreError::damaged)?;
    let secrets = request.seats.iter().map(|_| random().into()).collect();
    store.save_offer(
        id,
        &wire::Offer { room_id, header: Some(header), secrets, ..Default::default() },
    );
    store.save(&record)?;
    Ok(record)
}

/// Whether this match could have come of `request`.
fn gives(request: &MatchRequest, offer: wire::Offer) -> bool {
    let wire::Header { game, setup, players, rules, metadata, .. } =
        offer.header.unwrap_or_default();
    let asked = request.to_header(setup.as_ref().map_or(0, |setup| setup.seed));
    (game == request.game || game.split('@').next() == Some(&request.game))
        && (setup, players, rules, metadata)
            == (asked.setup, asked.players, asked.rules, asked.metadata)
}

fn require_referee_keeps_up(
    store: &Transaction<'_>,
    now: UnixMs,
    program: Option<&str>,
    timings: &Timings,
) -> Result<()> {
    let queue = Listing::Jobs(Purpose::Final, program);
    let oldest = match program {
        None => store.places(queue, None, 1)?.pop().map(|job| UnixMs(job.order)),
        // One long match can be run for many minutes, with nothing waiting behind it.
        Some(_) => {
            let jobs = store.listed(queue).filter_map(|it| it.map(|it| it.job).transpose());
            let mut untried = jobs.filter(|job| !job.as_ref().is_ok_and(|job| job.attempts > 0));
            untried.next().transpose()?.map(|job| job.queued_at)
        }
    };
    match oldest.filter(|&queued| queued + timings.max_backlog_age <= now) {
        Some(queued) => Err(Error::Unavailable(format!(
            "the check servers are {} s behind",
            (now.0 - queued.0) / 1000
        ))),
        None => Ok(()),
    }
}

/// Takes a new match one step further if it can, and returns it once it is placed or rejected.
pub(crate) fn advance(
    store: &mut Transaction<'_>,
    clock: Clock,
    created: &Match,
) -> Result<Option<Match>> {
    let now = clock.now;
    let Some(mut record) =
        store.find(&created.id)?.filter(|record| record.room_id == created.room_id)
    else {
        return Err(Error::Unavailable("the match was not created; try again".into()));
    };
    match record.stage {
        Stage::Vetting if now < record.created_at + VETTING_TIMEOUT => return Ok(None),
        Stage::Vetting if lacks_referee(store, now, &record)? => {
            (record.stage, record.job) = (Stage::Rejected(Rejection::NoReferee), None);
            store.save(&record)?;
            return Ok(Some(record));
        }
        Stage::Offered { until } if now < until => return Ok(None),
        Stage::Offered { .. } => record.withdraw_offer(),
        Stage::Vetting | Stage::Unplaced => {}
        _ => return Ok(Some(record)),
    }
    let in_time = now < record.created_at + PLACEMENT_TIMEOUT;
    match in_time.then(|| fleet::reserve(store, clock, &record)).transpose()?.flatten() {
        Some(id) => {
            (record.stage, record.server_id) = (Stage::Offered { until: now + OFFER_TIMEOUT }, id)
        }
        // Servers that are there may not have been heard yet.
        None if in_time && now < clock.listening_since + SERVER_LAPSED => return Ok(None),
        None => record.stage = Stage::Rejected(Rejection::NoServer),
    }
    record.job = None;
    store.save(&record)?;
    Ok(Some(record).filter(|record| matches!(record.stage, Stage::Rejected(_))))
}

/// Any check server that comes can fetch a WebAssembly build, but a program must be there already.
fn lacks_referee(store: &Transaction<'_>, now: UnixMs, record: &Match) -> Result<bool> {
    match record.program.as_ref().filter(|_| record.verify != Verify::Never) {
        Some(program) => Ok(!status::is_installed(store, now, program)?),
        None => Ok(false),
    }
}

/// The error for a match that no server took. A region that the fleet has never had is a mistake,
/// which trying again would not mend.
pub(crate) fn explain_no_server(store: &Transaction<'_>, record: &Match) -> Result<Error> {
    let Some(region) = &record.region else {
        return Ok(Error::Unavailable("no battle server has room".into()));
    };
    if store.has_region(region)? || store.servers()?.is_empty() {
        return Ok(Error::Unavailable(format!(
            "region {region} has no battle server, or none with room"
        )));
    }
    let known = Some(store.regions()?.join(", ")).filter(|names| !names.is_empty());
    let known = known.map_or("none has a region".into(), |names| format!("there is {names}"));
    Ok(Invalid::at("region", format!("no battle server has ever been in region {region}; {known}"))
        .into())
}
