//! Sees new matches through to their rooms. All that a center is asked for at one time share each
//! read and each commit, so a thousand cost few more round trips than one.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwarden_api::{Invalid, MatchView};
use tickwarden_proto::limits::{PLACEMENT_TIMEOUT, QUEUE_TIMEOUT, SERVER_LAPSED, VETTING_TIMEOUT};
use tickwarden_service::{Batcher, Caller, Error, Result, Step};
use tickwarden_store::{StoreError, Subscription, Transaction, UnixMs};

use super::admission::{NewMatch, lacks_referee, no_view};
use super::driver::{Loaded, topic};
use super::machine::Event;
use super::record::RoomKey;
use super::stage::{Placing, Rejection, Stage};
use super::view::{self, Tickets};
use crate::core::Core;
use crate::fleet;

/// Of new matches in one transaction, and again of those that are under way.
const PER_STEP: usize = 256;
/// A center that has just started has yet to hear its servers, and their heartbeats are no news.
pub(super) const WHILE_UNHEARD: Duration = Duration::from_millis(250);

/// Each is answered once a battle server has the room. The same request again gives the same match.
pub(crate) struct Creations {
    waiting: BTreeMap<Caller, Creation>,
    news: Subscription,
    /// Less than [`PER_STEP`] while others keep changing the same matches, as a slow referee does.
    per_step: usize,
}

struct Creation {
    new: NewMatch,
    asked_at: UnixMs,
    /// Once the match is stored.
    room_id: Option<RoomKey>,
    /// When it is to be looked at.
    due_at: UnixMs,
}

enum Outcome {
    Placed(Box<MatchView>),
    Waits { room_id: RoomKey, until: UnixMs },
}

impl Creations {
    pub(crate) fn new(core: &Core) -> Self {
        Self { waiting: BTreeMap::new(), news: core.store.subscribe(), per_step: PER_STEP }
    }

    fn remove(&mut self, caller: Caller) {
        let Some(Creation { new, .. }) = self.waiting.remove(&caller) else { return };
        if self.waiting.values().all(|other| other.new.id != new.id) {
            self.news.unfollow(&topic(&new.id));
        }
    }

    /// Those that are under way come first, since each holds up a referee or a battle server.
    fn due(&self, now: UnixMs) -> Vec<(Caller, &Creation)> {
        let of = |is_stored: bool| {
            let all = self.waiting.iter().map(|(&caller, creation)| (caller, creation));
            let due =
                all.filter(move |(_, it)| it.due_at <= now && it.room_id.is_some() == is_stored);
            due.take(self.per_step)
        };
        of(true).chain(of(false)).collect()
    }
}

impl Batcher<Core> for Creations {
    type Request = NewMatch;
    type Answer = MatchView;

    fn add(&mut self, caller: Caller, new: NewMatch, now: UnixMs) {
        self.news.follow(&topic(&new.id));
        self.waiting
            .insert(caller, Creation { new, asked_at: now, room_id: None, due_at: UnixMs(0) });
    }

    fn withdraw(&mut self, caller: Caller) {
        self.remove(caller);
    }

    fn news(&self) -> &Subscription {
        &self.news
    }

    fn step(&mut self, core: &Core, now: UnixMs) -> Step<MatchView> {
        let changed = self.news.take();
        for creation in self.waiting.values_mut().filter(|it| changed.contains(&topic(&it.new.id)))
        {
            creation.due_at = UnixMs(0);
        }
        let due = self.due(now);
        let outcomes = core.store.write(|tx| {
            let matches = Loaded::queries(due.iter().map(|(_, it)| &it.new.id[..]));
            let new = due.iter().filter(|(_, it)| it.room_id.is_none());
            let servers = due.first().map(|_| fleet::servers().query());
            tx.prefetch(
                matches.into_iter().chain(servers).chain(new.flat_map(|it| it.1.new.queries())),
            )?;
            let mut placer = core.placement.begin(core.clock(now));
            let each =
                due.iter().map(|(_, creation)| match creation.advance(core, tx, &mut placer) {
                    Err(Error::Store(error)) if error.is_temporary() => Err(Error::Store(error)),
                    outcome => Ok(outcome),
                });
            each.collect::<Result<Vec<_>>>()
        });
        let callers: Vec<_> = due.into_iter().map(|(caller, _)| caller).collect();
        if let Err(Error::Store(StoreError::Contended)) = outcomes {
            self.per_step = self.per_step.min(callers.len()).div_ceil(4).max(1);
            return Step { answers: Vec::new(), again_at: Some(now) };
        }
        self.per_step = PER_STEP.min(2 * self.per_step);
        let outcomes =
            outcomes.unwrap_or_else(|error| callers.iter().map(|_| Err(error.repeat())).collect());
        let mut answers = Vec::new();
        for (caller, outcome) in callers.into_iter().zip(outcomes) {
            let answer = match (outcome, self.waiting.get_mut(&caller)) {
                (Ok(Outcome::Waits { room_id, until }), Some(creation)) => {
                    (creation.room_id, creation.due_at) = (Some(room_id), until);
                    continue;
                }
                (Ok(Outcome::Waits { .. }), None) => continue,
                (Ok(Outcome::Placed(view)), _) => Ok(*view),
                (Err(error), _) => Err(error),
            };
            self.remove(caller);
            answers.push((caller, answer));
        }
        Step { answers, again_at: self.waiting.values().map(|creation| creation.due_at).min() }
    }
}

fn overloaded() -> Error {
    Error::Unavailable("the center is overloaded with new matches".into())
}

impl Creation {
    fn advance(
        &self,
        core: &Core,
        tx: &mut Transaction<'_>,
        placer: &mut fleet::Placer<'_>,
    ) -> Result<Outcome> {
        let now = placer.clock.now;
        let mut loaded = match self.room_id {
            None if now >= self.asked_at + QUEUE_TIMEOUT => return Err(overloaded()),
            None => self.new.admit(core, tx, now)?,
            // A match that is only looked at must not fail the others' commit if it moves on.
            Some(room_id) => tx
                .unchecked(|tx| Loaded::find(tx, &self.new.id))?
                .filter(|found| found.record.room_id == room_id)
                .ok_or_else(|| Error::Unavailable("the match was not created; try again".into()))?,
        };
        loop {
            let event = match next_event(core, tx, placer, &loaded)? {
                Ok(event) => event,
                Err(Some(until)) => {
                    return Ok(Outcome::Waits { room_id: loaded.record.room_id, until });
                }
                Err(None) => {
                    return Ok(Outcome::Placed(view::of(tx, &loaded, Tickets::Shown)?.into()));
                }
            };
            Loaded::find(tx, &self.new.id)?;
            loaded.apply(core, tx, now, event)?;
        }
    }
}

/// What is to happen to a new match now. Otherwise it gives the time until which the match waits,
/// or `None` once it is placed. A match that was rejected is an error.
fn next_event(
    core: &Core,
    tx: &Transaction<'_>,
    placer: &mut fleet::Placer<'_>,
    loaded @ Loaded { record, .. }: &Loaded,
) -> Result<std::result::Result<Event, Option<UnixMs>>> {
    let fleet::Clock { now, listening_since } = placer.clock;
    // Such a match cannot go on untried, so it waits for as long as still leaves time to place it.
    let may_lack_view = record.is_streamed && loaded.has_view(core) != Some(true);
    let vetted_by = record.created_at + VETTING_TIMEOUT * if may_lack_view { 2 } else { 1 };
    let is_late = now >= record.created_at + PLACEMENT_TIMEOUT;
    let rejected = |why| Ok(Ok(Event::Rejected(why)));
    match &record.stage {
        Stage::Vetting if now < vetted_by => Ok(Err(Some(vetted_by))),
        Stage::Vetting if lacks_referee(tx, now, record)? => rejected(Rejection::NoReferee),
        Stage::Vetting if may_lack_view => rejected(Rejection::NotVetted),
        Stage::Vetting => Ok(Ok(Event::Vetted)),
        &Stage::Placing(Placing { offer: Some((_, until)), .. }) if now < until => {
            Ok(Err(Some(until)))
        }
        Stage::Placing(Placing { offer: Some(_), .. }) => Ok(Ok(Event::OfferExpired)),
        Stage::Placing(Placing { declined_by, was_ignored, .. }) => {
            // A program that has just been installed is told of with a server's next heartbeat.
            let needs_program = record.is_streamed && record.program.is_some();
            let unheard_since = match needs_program {
                true => listening_since.max(record.created_at),
                false => listening_since,
            };
            match placer.choose(tx, record, None, declined_by)? {
                Some(server_id) if !is_late => Ok(Ok(Event::OfferedTo(server_id))),
                None if !is_late && now < unheard_since + SERVER_LAPSED => {
                    Ok(Err(Some(now + WHILE_UNHEARD)))
                }
                _ if *was_ignored => rejected(Rejection::NoAnswer),
                Some(_) => rejected(Rejection::Overloaded),
                None => rejected(Rejection::NoServer),
            }
        }
        Stage::Rejected(why) => Err(tx.unchecked(|tx| explain(tx, record, why))?),
        _ => Ok(Err(None)),
    }
}

fn explain(tx: &Transaction<'_>, record: &super::Match, why: &Rejection) -> Result<Error> {
    let game = &record.game;
    Ok(match why {
        Rejection::NoServer => fleet::explain_no_server(tx, record)?,
        Rejection::NoAnswer => {
            Error::Unavailable("the battle servers that have room did not answer in time".into())
        }
        Rejection::Overloaded => overloaded(),
        Rejection::NoReferee => Error::Unavailable(format!(
            "no check server has {game} installed; copy the folder that was published, unchanged, \
             into the --games folder of one, whose log says whether it runs"
        )),
        Rejection::NotVetted => Error::Unavailable(format!(
            "no check server has tried the view of {game} in time; one may be compiling it, so try again"
        )),
        Rejection::NoView => no_view(game),
        Rejection::OldReferee => {
            Invalid::at("netcode", "cannot be streamed: a check server is of release 0.1").into()
        }
        Rejection::ByGame(why) => {
            let Invalid { field, message } = Invalid::of_refusal(why);
            Invalid { field, message: format!("{game} cannot play this match: {message}") }.into()
        }
    })
}
