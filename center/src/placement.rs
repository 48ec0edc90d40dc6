//! From a matchmaker's request to a room on a battle server.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tickwarden_api::{MatchRequest, RegionView, Regions, Verify};
use tickwarden_proto::limits::{
    MAX_OFFERS_PER_POLL, OFFER_TIMEOUT, PLACEMENT_TIMEOUT, SERVER_STALE, VETTING_TIMEOUT,
};
use tickwarden_proto::wire;

use crate::error::{Error, Result};
use crate::record::{Head, Match, Purpose, Rejection, Server, Stage, UnixMs};
use crate::store::Transaction;
use crate::{Game, games};

/// Records a new match. Asked again for the same, it changes nothing. `random` gives fresh bytes.
pub(crate) fn create(
    store: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    request: &MatchRequest,
    bundled: &[Game],
    mut random: impl FnMut() -> [u8; 32],
) -> Result<Match> {
    let request_digest = hex::encode(request.digest());
    match store.find(id)?.filter(|record| record.holds_its_id(now)) {
        Some(record) if record.request_digest == request_digest => return Ok(record),
        Some(_) => {
            return Err(Error::Conflict(format!(
                "match {id} exists with another body; use a new id"
            )));
        }
        None => {}
    }
    let verify = request.verify.unwrap_or_default();
    let (game, build) = match games::resolve(store, bundled, &request.game) {
        Ok(found) => (format!("{}@{}", found.name, found.version), Some(games::sha256_of(&found)?)),
        Err(Error::Invalid(_)) if verify == Verify::Never && request.game.contains('@') => {
            (request.game.clone(), None)
        }
        Err(error) => return Err(error),
    };
    let (room_id, seed) = (random()[..16].to_vec(), random());
    let header = wire::Header {
        match_id: id.into(),
        game,
        build_sha256: build.map(Vec::from).unwrap_or_default(),
        judging_version: tickwarden_judge::VERSION,
        created_unix_ms: now.0,
        ..request.to_header(u64::from_le_bytes(std::array::from_fn(|at| seed[at])))
    };
    let mut record = Match {
        id: id.into(),
        room_id: hex::encode(&room_id),
        request_digest,
        verify,
        has_build: build.is_some(),
        region: request.region.clone(),
        created_at: now,
        stage: if build.is_some() { Stage::Vetting } else { Stage::Unplaced },
        server_id: String::new(),
        address: String::new(),
        declined_by: Vec::new(),
        head: Head::default(),
        play_ended_at: None,
        spectator_secret: random(),
        asked: 0,
        answered: 0,
        upload_frames: Vec::new(),
        job: None,
        check_jobs: 0,
        revisions: Vec::new(),
    };
    if record.has_build {
        record.queue(Purpose::Vet, now);
    }
    let secrets = request.seats.iter().map(|_| random().into()).collect();
    store.save_offer(
        id,
        &wire::Offer { room_id, header: Some(header), secrets, ..Default::default() },
    );
    store.save(&record)?;
    Ok(record)
}

/// Takes a new match one step further if it can, and returns it once it is placed or rejected.
/// `listening_since` is when this center began to take heartbeats.
pub(crate) fn advance(
    store: &mut Transaction<'_>,
    now: UnixMs,
    listening_since: UnixMs,
    created: &Match,
) -> Result<Option<Match>> {
    let Some(mut record) =
        store.find(&created.id)?.filter(|record| record.room_id == created.room_id)
    else {
        return Err(Error::Unavailable("the match was not created; try again".into()));
    };
    match record.stage {
        Stage::Vetting if now < record.created_at + VETTING_TIMEOUT => return Ok(None),
        Stage::Offered { until } if now < until => return Ok(None),
        Stage::Offered { .. } => record.withdraw_offer(),
        Stage::Vetting | Stage::Unplaced => {}
        _ => return Ok(Some(record)),
    }
    let in_time = now < record.created_at + PLACEMENT_TIMEOUT;
    match least_loaded(store.servers()?, &record, now, listening_since).filter(|_| in_time) {
        Some(mut server) => {
            server.rooms += 1;
            store.save_server(&server)?;
            (record.stage, record.server_id) =
                (Stage::Offered { until: now + OFFER_TIMEOUT }, server.id);
        }
        // Servers that are there may not have been heard yet.
        None if in_time && now < listening_since + SERVER_STALE => return Ok(None),
        None => record.stage = Stage::Rejected(Rejection::NoServer),
    }
    record.job = None;
    store.save(&record)?;
    Ok(Some(record).filter(|record| matches!(record.stage, Stage::Rejected(_))))
}

fn takes_rooms(server: &Server, now: UnixMs, listening_since: UnixMs) -> bool {
    server.capacity > 0
        && listening_since <= server.heard_at
        && now < server.heard_at + SERVER_STALE
}

/// Where a match could be placed now.
pub(crate) fn regions(
    store: &Transaction<'_>,
    now: UnixMs,
    listening_since: UnixMs,
) -> Result<Regions> {
    let mut regions = BTreeMap::<String, RegionView>::new();
    for server in
        store.servers()?.into_iter().filter(|server| takes_rooms(server, now, listening_since))
    {
        let view = regions.entry(server.region.clone()).or_default();
        view.region = Some(server.region).filter(|name| !name.is_empty());
        view.servers += 1;
        view.rooms += u64::from(server.rooms);
        view.capacity += u64::from(server.capacity);
    }
    Ok(Regions { regions: regions.into_values().collect() })
}

fn least_loaded(
    servers: Vec<Server>,
    record: &Match,
    now: UnixMs,
    listening_since: UnixMs,
) -> Option<Server> {
    (servers.into_iter())
        .filter(|server| takes_rooms(server, now, listening_since))
        .filter(|server| record.region.as_ref().is_none_or(|region| *region == server.region))
        .filter(|server| server.rooms < server.capacity && !record.declined_by.contains(&server.id))
        .min_by_key(|s| {
            (u64::from(s.rooms) * 1_000_000 / u64::from(s.capacity), Reverse(s.heard_at))
        })
}

/// Takes a server's answers to its offers. An answer that comes too late changes nothing.
pub(crate) fn take_answers(store: &mut Transaction<'_>, poll: &wire::OfferPoll) -> Result<()> {
    for answer in &poll.answers {
        if let Some(mut record) = store.find(&answer.match_id)?
            && matches!(record.stage, Stage::Offered { .. })
            && record.is_room(&poll.server_id, &answer.room_id)
        {
            if answer.address.is_empty() {
                record.withdraw_offer();
            } else {
                (record.stage, record.address) = (Stage::Loading, answer.address.clone());
            }
            store.save(&record)?;
        }
    }
    Ok(())
}

/// The offers that wait for a server's answer.
pub(crate) fn offers(store: &Transaction<'_>, server_id: &str) -> Result<Vec<wire::Offer>> {
    let records = store.offered_to(server_id).take(MAX_OFFERS_PER_POLL);
    records.map(|record| Ok(store.offer(&record?.id)?)).collect()
}
