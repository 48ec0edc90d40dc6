//! Players who ask where their room is, or check in for a server that is cut off.
//!
//! When a server is lost, thousands ask at once. They share each read and each commit, and wait here
//! for their rooms to move, so that all are offered in the moment that the server counts as lost.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwarden_api::{RouteView, RouteWait, RouteWaitCause};
use tickwarden_proto::limits::ROUTE_HOLD;
use tickwarden_proto::{Epoch, Header, LogKey, Seat, SeatSet, Secret};
use tickwarden_service::{Batcher, Caller, Error, Result, Step};
use tickwarden_store::{Query, StoreError, Subscription, Transaction, UnixMs};

use super::health::Health;
use super::marks::Marks;
use super::records::{Server, servers};
use super::{Placer, moves};
use crate::core::Core;
use crate::matches::{Event, Loaded, Room, topic};

/// Of requests in one transaction.
const PER_STEP: usize = 512;
/// A check-in is stored only if it is this much news.
const NOTABLE_PROOF: Duration = Duration::from_millis(200);

/// A seat's request for its route.
#[derive(Clone, Debug)]
pub struct RouteRequest {
    /// Its match.
    pub match_id: String,
    /// The seat.
    pub seat: Seat,
    /// The pass that it has shown.
    pub pass: Option<Secret>,
    /// Set for a check-in. Without one, the request says that the seat has lost its server.
    pub proof: Option<Vec<u8>>,
}

/// Each is answered at once, or within [`ROUTE_HOLD`] if its room may be about to move.
pub(crate) struct Routes {
    held: BTreeMap<Caller, Held>,
    /// How many of them follow each topic.
    followers: BTreeMap<String, usize>,
    news: Subscription,
}

struct Held {
    request: RouteRequest,
    topic: String,
    asked_at: UnixMs,
    /// When it is to be looked at again, once it has been.
    due_at: Option<UnixMs>,
}

/// The answer as things stand, and when that may change without news.
type Outcome = (RouteView, Option<UnixMs>);

impl Routes {
    pub(crate) fn new(core: &Core) -> Self {
        Self { held: BTreeMap::new(), followers: BTreeMap::new(), news: core.store.subscribe() }
    }

    fn look(&self, core: &Core, now: UnixMs, due: &[Caller]) -> Result<Vec<Result<Outcome>>> {
        let requests = || due.iter().map(|caller| &self.held[caller]);
        core.store.write(|tx| {
            let matches = Loaded::queries(requests().map(|it| &it.request.match_id[..]));
            tx.prefetch(matches.into_iter().chain([servers().query()]))?;
            let mut placer = core.placement.begin(core.clock(now));
            prefetch_lost_logs(tx, &mut placer, requests().map(|it| &it.request.match_id[..]))?;
            let each = requests().map(|held| match held.serve(core, tx, &mut placer) {
                Err(Error::Store(error)) if error.is_temporary() => Err(Error::Store(error)),
                outcome => Ok(outcome),
            });
            each.collect()
        })
    }
}

fn prefetch_lost_logs<'a>(
    tx: &Transaction<'_>,
    placer: &mut Placer<'_>,
    ids: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let (mut writers, mut logs, clock) = (Vec::new(), Vec::new(), placer.clock);
    for id in ids {
        let found = tx.unchecked(|tx| tx.get_if_readable::<crate::matches::Match>(id))?;
        if let Some((found, room)) = found.as_ref().and_then(|it| Some((it, it.room()?)))
            && placer
                .server(tx, &room.play.server_id)?
                .is_none_or(|it| it.health(clock) != Health::Heard)
        {
            writers.push(room.play.server_id.clone());
            logs.push(found.room_id.0);
        }
    }
    Ok(tx.prefetch([Query::log_writers(writers), Query::logs(&logs)])?)
}

/// Whether any seat has had it offered elsewhere, or has voted for that, since it came to its server.
fn is_asked_for(loaded: &Loaded) -> bool {
    let is_new = |it: &Room| it.last_epoch == it.play.head.epoch && it.vote == Default::default();
    !loaded.record.room().is_none_or(is_new)
}

impl Batcher<Core> for Routes {
    type Request = RouteRequest;
    type Answer = RouteView;

    fn add(&mut self, caller: Caller, request: RouteRequest, now: UnixMs) {
        let topic = topic(&request.match_id);
        self.news.follow(&topic);
        *self.followers.entry(topic.clone()).or_default() += 1;
        self.held.insert(caller, Held { request, topic, asked_at: now, due_at: None });
    }

    fn withdraw(&mut self, caller: Caller) {
        let Some(Held { topic, .. }) = self.held.remove(&caller) else { return };
        match self.followers.get_mut(&topic) {
            Some(count @ 2..) => *count -= 1,
            _ => {
                self.followers.remove(&topic);
                self.news.unfollow(&topic);
            }
        }
    }

    fn news(&self) -> &Subscription {
        &self.news
    }

    fn step(&mut self, core: &Core, now: UnixMs) -> Step<RouteView> {
        let changed = self.news.take();
        for held in
            self.held.values_mut().filter(|it| changed.contains(&it.topic) || now < it.asked_at)
        {
            held.due_at = held.due_at.map(|_| UnixMs(0));
        }
        let due = self.held.iter().filter(|(_, it)| it.due_at.is_none_or(|at| at <= now));
        let due: Vec<_> = due.map(|(&caller, _)| caller).take(PER_STEP).collect();
        let outcomes = if due.is_empty() { Ok(Vec::new()) } else { self.look(core, now, &due) };
        let outcomes =
            outcomes.unwrap_or_else(|error| due.iter().map(|_| Err(error.repeat())).collect());
        let mut answers = Vec::new();
        for (caller, outcome) in due.into_iter().zip(outcomes) {
            let held = self.held.get_mut(&caller).expect("it was due");
            let hold = held.asked_at..held.asked_at + ROUTE_HOLD;
            if let (Ok((_, Some(again_at))), true) = (&outcome, hold.contains(&now)) {
                held.due_at = Some(hold.end.min(*again_at));
            } else {
                self.withdraw(caller);
                answers.push((caller, outcome.map(|(route, _)| route)));
            }
        }
        Step { answers, again_at: self.held.values().map(|it| it.due_at.unwrap_or(now)).min() }
    }
}

impl Held {
    fn serve(
        &self,
        core: &Core,
        tx: &mut Transaction<'_>,
        placer: &mut Placer<'_>,
    ) -> Result<Outcome> {
        let RouteRequest { match_id, seat, pass, proof } = &self.request;
        let (refusal, clock) = (|| Error::Unauthorized("seat's pass"), placer.clock);
        // A match that is only looked at must not fail the others' commit if it moves on.
        let found = tx.unchecked(|tx| Loaded::find(tx, match_id))?;
        let mut loaded = found.filter(|it| it.record.is_placed()).ok_or_else(refusal)?;
        let secret = loaded.setup.secrets.get(seat.index()).and_then(|it| Secret::from_slice(it));
        secret.zip(pass.as_ref()).filter(|(it, pass)| it.has_made(pass)).ok_or_else(refusal)?;
        let play = loaded.record.play().cloned().unwrap_or_default();
        let (state, epoch) = (loaded.record.state(), play.head.epoch);
        let route = RouteView { state, server: play.address, epoch, waiting: None };
        if loaded.record.room().is_none() {
            return Ok((route, None));
        }
        let key = LogKey::from_slice(&loaded.setup.log_key);
        if let Some(uptime) =
            key.zip(proof.as_ref()).and_then(|(it, proof)| it.proven_uptime(Epoch(epoch), proof))
        {
            placer.change_server(tx, &play.server_id, |server| {
                let alive_at = clock.now.min(server.life.started_at + uptime);
                let is_news = alive_at >= server.heard_at.max(server.alive_at) + NOTABLE_PROOF;
                is_news.then(|| server.alive_at = alive_at).is_some()
            })?;
        }
        placer.change_server(tx, &play.server_id, |server| server.note_attendance(clock))?;
        let host = placer.server(tx, &play.server_id)?.cloned().unwrap_or_default();
        let (never, was_asked_for) = (clock.now + ROUTE_HOLD, is_asked_for(&loaded));
        let (cause, again_at) = match host.health(clock) {
            Health::Heard => return Ok((route, None)),
            Health::CutOff => (RouteWaitCause::CutOff, None),
            _ if proof.is_some() => (RouteWaitCause::CutOff, None),
            Health::Overdue(lost_at) => {
                self.is_move_due(core, tx, placer, &mut loaded, &host)?;
                (RouteWaitCause::NewServer, Some(lost_at))
            }
            Health::Lost if self.is_move_due(core, tx, placer, &mut loaded, &host)? => {
                moves::seek_server(core, tx, placer, &mut loaded, None)?;
                let is_offered = loaded.record.offered_to().is_some();
                (
                    if is_offered { RouteWaitCause::NewServer } else { RouteWaitCause::FreeServer },
                    Some(never),
                )
            }
            Health::Lost => (RouteWaitCause::OtherPlayers, Some(never)),
        };
        if !was_asked_for && is_asked_for(&loaded) {
            placer.change_server(tx, &host.id, |server| {
                server.rooms_asked_for += 1;
                true
            })?;
        }
        let silent_since = host.heard_at.max(host.alive_at).max(clock.listening_since);
        let gives_up_in = (silent_since + core.timings.lost_after).since(clock.now);
        let waiting = Some(RouteWait { cause, gives_up_in_s: gives_up_in.as_secs() as u32 });
        Ok((RouteView { waiting, ..route }, again_at))
    }

    /// Whether enough seats have asked for the room to move, if its server is lost. A new request is
    /// noted as this seat's vote, if any are needed.
    fn is_move_due(
        &self,
        core: &Core,
        tx: &mut Transaction<'_>,
        placer: &Placer<'_>,
        loaded: &mut Loaded,
        host: &Server,
    ) -> Result<bool> {
        let (clock, seat) = (placer.clock, self.request.seat);
        let mut roster = Header::try_from(loaded.header()).map_err(StoreError::damaged)?.roster;
        roster.humans = loaded.human_seats();
        let Some(Room { play, move_offer, .. }) = loaded.record.room() else { return Ok(false) };
        let (gone, is_offered) = (play.gone_seats(), move_offer.is_some());
        let marks = tx.unchecked(|tx| Marks::of(tx, &play.server_id, &loaded.record.room_id.0))?;
        // Until a room has played at this server, nothing is known of its clients.
        let known = marks.filter(|marks| marks.last_frame > 0);
        let old = known.map_or(roster.humans, |marks| SeatSet(marks.old_client_seats));
        let awaited = host.awaited_seats(clock, roster.humans - gone, old);
        if gone.contains(seat) || is_offered || awaited.is_empty() {
            return Ok(is_offered || !gone.contains(seat));
        } else if self.due_at.is_none() {
            loaded.apply(core, tx, clock.now, Event::AskedForRoute(seat))?;
        }
        Ok(loaded.record.room().is_some_and(|Room { vote, .. }| {
            vote.asking(clock.now.0).covers(awaited) || vote.is_carried(&roster, gone, clock.now.0)
        }))
    }
}
