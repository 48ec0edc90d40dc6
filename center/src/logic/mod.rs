//! A center without its HTTP, threads and clock, to run it in a simulation.
//!
//! It calls the same functions as the routes and chores of a real one, one at a time. So the same calls
//! at the same times, on the same store, always give the same outputs.

mod chores;
mod waits;

use std::sync::Arc;
use std::time::Duration;

use axum::response::IntoResponse;
use tickwarden_api::{
    ClientError, EventRequest, EventView, ForfeitRequest, JoinRequest, MatchRequest, MatchView,
    Problem, Report, RouteView,
};
use tickwarden_lobby::Lobby;
use tickwarden_proto::limits::{HANDOVER_TIMEOUT, LONG_POLL, ROOM_ANSWER_WAIT};
use tickwarden_proto::{Seat, StateHash, wire};
use tickwarden_service::{Caller, Error, Poll, Random, Result};
use tickwarden_store::{Location, Memory, UnixMs};

use crate::archive::{keys, report, results};
use crate::checks::{Dispatcher, leases, verdicts};
use crate::chores::following;
use crate::core::Core;
pub use crate::fleet::RouteRequest;
use crate::fleet::{self, Routes, batches, mail, moves};
use crate::matches::offline::Run;
pub use crate::matches::offline::Uploader;
use crate::matches::orders::{self, Order};
use crate::matches::{self, Creations, Loaded, NewMatch, events, fork, suspension, view};
use crate::{Game, Timings, schema, webhooks};
use chores::Chores;
use waits::{Batched, Wait};

/// A moment by both of a machine's clocks.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// From any origin. It never jumps.
    pub steady: Duration,
    /// It may be set either way.
    pub wall: UnixMs,
}

/// What a center is started with.
#[derive(Clone)]
pub struct Setup {
    /// Centers that have clones of one share it.
    pub store: Memory,
    /// Its bundled games.
    pub games: Vec<Game>,
    /// How long it waits.
    pub timings: Timings,
    /// Without one, matches come only from [`Call::Create`].
    pub lobby: Option<tickwarden_lobby::Config>,
    /// For its tickets.
    pub urls: Vec<String>,
}

/// A request. Each is named for its route, and has that route's body.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the routes are documented")]
pub enum Call {
    Create(String, Box<MatchRequest>),
    Route(RouteRequest),
    PostEvent(String, EventRequest),
    GiveSeat(String, Seat, JoinRequest),
    Kick(String, Seat),
    Suspend(String),
    Resume(String),
    UploadLog(String, Uploader, Vec<u8>, Option<StateHash>),
    Offers(wire::OfferPoll),
    Batch(Arc<wire::Batch>),
    RoomLog(wire::LogQuery),
    HandOver(wire::Handover),
    CheckServer(wire::CheckServerHeartbeat),
    TakeJobs(wire::JobPoll),
    JobLog(wire::Lease),
    RenewJob(wire::Lease),
    FinishJob(Box<wire::JobReport>),
}

/// The body of a successful answer.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the routes are documented")]
pub enum Answer {
    Match(Box<MatchView>),
    Route(RouteView),
    Event(EventView),
    Offers(wire::Offers),
    Batch(wire::BatchReply),
    Log(Vec<u8>),
    HandOver(wire::HandoverReply),
    Jobs(Box<wire::Jobs>),
    Done,
}

/// A webhook on its way.
#[derive(Clone, Debug)]
pub struct Webhook(webhooks::Webhook);

impl Webhook {
    /// Its `webhook-id`.
    pub fn id(&self) -> &str {
        &self.0.message_id
    }

    /// Its JSON.
    pub fn body(&self) -> &str {
        &self.0.body
    }
}

/// What a center sends.
pub enum Output {
    /// The answer to this caller's [`Call`].
    Answer(Caller, std::result::Result<Answer, ClientError>),
    /// Say how it went with [`Center::settle`].
    Webhook(Webhook),
}

/// One center's logic.
///
/// Give it each request with [`call`](Self::call), under a number of its own. Then, and whenever
/// [`next_deadline`](Self::next_deadline) has come, call [`step`](Self::step) and carry out what that
/// returns. Any center's step can bring the deadline of another that shares its store forward.
pub struct Center {
    core: Arc<Core>,
    urls: Vec<String>,
    creations: Batched<Creations>,
    routes: Batched<Routes>,
    job_polls: Batched<Dispatcher>,
    waits: Vec<Wait>,
    chores: Chores,
    outputs: Vec<Output>,
}

fn answer(caller: Caller, result: Result<Answer>) -> Output {
    let refusal = |error: Error| {
        let detail = error.to_string();
        let status = error.into_response().status();
        let (status, title) = (status.as_u16(), status.to_string());
        ClientError::Refused(Problem { status, title, detail, field: None })
    };
    Output::Answer(caller, result.map_err(refusal))
}

fn shown(view: MatchView) -> Answer {
    Answer::Match(view.into())
}

impl Center {
    /// Opens the store. `draw` gives its random bytes.
    ///
    /// # Errors
    /// The store is down.
    pub fn new(
        setup: Setup,
        draw: impl Fn() -> [u8; 32] + Send + Sync + 'static,
        now: Now,
    ) -> Result<Self> {
        let store = schema::open(&Location::Memory(setup.store))?;
        let (timings, bundled) = (setup.timings, setup.games);
        let core = Core {
            timings,
            bundled,
            has_webhook: true,
            ..Core::new(store.into(), Random::new(draw))
        };
        keys::current(&core, &core.store.read(), now.wall)?;
        let core = Arc::new(core);
        let lobby =
            |config| Lobby::new(config, Arc::clone(&core.store), core.clone(), core.random.clone());
        Ok(Self {
            urls: setup.urls,
            creations: Batched::new(Creations::new(&core)),
            routes: Batched::new(Routes::new(&core)),
            job_polls: Batched::new(Dispatcher::new(&core)),
            waits: Vec::new(),
            chores: Chores::new(&core, setup.lobby.map(lobby)),
            outputs: Vec::new(),
            core,
        })
    }

    /// Takes a request. Its answer comes from this step or a later one.
    pub fn call(&mut self, now: Now, caller: Caller, call: Call) {
        let (core, wall) = (&*self.core, now.wall);
        let result = match call {
            Call::Create(id, request) => {
                match fork::prepare(core, NewMatch::new(id, *request, self.urls.clone())) {
                    Ok(new) => return self.creations.add(caller, new, now),
                    Err(error) => Err(error),
                }
            }
            Call::PostEvent(id, event) => {
                let look = move |core: &_, now, id: &_| events::post(core, now, id, &event);
                return self.wait_on(
                    now,
                    caller,
                    (id, events::still_waiting()),
                    look,
                    Answer::Event,
                );
            }
            Call::GiveSeat(id, seat, join) => {
                orders::give(core, wall, &id, &Order::Give(seat, join)).map(|it| shown(it.view))
            }
            Call::Kick(id, seat) => {
                orders::give(core, wall, &id, &Order::Kick(seat, ForfeitRequest::default()))
                    .map(|it| shown(it.view))
            }
            Call::Suspend(id) => match orders::give(core, wall, &id, &Order::Suspend) {
                Err(error) => Err(error),
                Ok(_) => {
                    let look = |core: &Core, _, id: &_| suspension::wait(&core.store.read(), id);
                    return self.wait_on(now, caller, (id, suspension::unanswered()), look, shown);
                }
            },
            Call::Resume(id) => {
                return self.wait_on(
                    now,
                    caller,
                    (id, suspension::unanswered()),
                    suspension::resume,
                    shown,
                );
            }
            Call::UploadLog(id, uploader, log, hash) => {
                Run::open(&core.store.read(), &id, &uploader)
                    .and_then(|run| run.take_log(core, wall, &log, hash))
                    .map(|()| Answer::Done)
            }
            Call::Route(request) => return self.routes.add(caller, request, now),
            Call::TakeJobs(poll) => return self.job_polls.add(caller, poll, now),
            Call::Offers(poll) => match mail::take_answers(core, wall, &poll) {
                Err(error) => Err(error),
                Ok(false) => Ok(Answer::Offers(wire::Offers::default())),
                Ok(true) => return self.wait_for_mail(now, caller, poll.server_id),
            },
            Call::HandOver(handover) => return self.wait_for_moves(now, caller, handover),
            Call::Batch(batch) => {
                batches::take(core, wall, Arc::unwrap_or_clone(batch)).map(Answer::Batch)
            }
            Call::RoomLog(query) => moves::log(core, &query).map(Answer::Log),
            Call::JobLog(lease) => leases::log(core, wall, &lease).map(Answer::Log),
            Call::CheckServer(heartbeat) => {
                fleet::announce_check_server(core, wall, heartbeat).map(|()| Answer::Done)
            }
            Call::RenewJob(lease) => leases::renew(core, wall, &lease).map(|()| Answer::Done),
            Call::FinishJob(report) => {
                verdicts::take_report(core, wall, &report).map(|()| Answer::Done)
            }
        };
        self.outputs.push(answer(caller, result));
    }

    /// Calls `look` whenever the match changes. After a while it gives up with the error.
    fn wait_on<T: 'static>(
        &mut self,
        now: Now,
        caller: Caller,
        (id, error): (String, Error),
        look: impl Fn(&Core, UnixMs, &str) -> Result<Poll<T>> + 'static,
        answer: fn(T) -> Answer,
    ) {
        let (news, otherwise) = (
            following(&self.core, &matches::topic(&id)),
            (now.steady + ROOM_ANSWER_WAIT, Err(error)),
        );
        self.waits.push(Wait::new(caller, news, otherwise, move |core, now| {
            Ok(look(core, now, &id)?.map(answer))
        }));
    }

    fn wait_for_mail(&mut self, now: Now, caller: Caller, server_id: String) {
        let news = following(&self.core, &mail::topic(&server_id));
        let otherwise = (now.steady + LONG_POLL, Ok(Answer::Offers(Default::default())));
        self.waits.push(Wait::new(caller, news, otherwise, move |core, _| {
            Ok(mail::waiting(&core.store.read(), &server_id)?.map(Answer::Offers))
        }));
    }

    fn wait_for_moves(&mut self, now: Now, caller: Caller, handover: wire::Handover) {
        let (deadline, mut news) = (now.wall + HANDOVER_TIMEOUT, self.core.store.subscribe());
        handover.rooms.iter().for_each(|room| news.follow(&matches::topic(&room.match_id)));
        let otherwise =
            (now.steady + 2 * HANDOVER_TIMEOUT, Ok(Answer::HandOver(Default::default())));
        self.waits.push(Wait::new(caller, news, otherwise, move |core, now| {
            let routes = moves::hand_over(core, now, &handover, deadline)?;
            Ok(routes.map(|routes| Answer::HandOver(wire::HandoverReply { routes })))
        }));
    }

    /// This caller has hung up.
    pub fn withdraw(&mut self, caller: Caller) {
        self.creations.withdraw(caller);
        self.routes.withdraw(caller);
        self.job_polls.withdraw(caller);
        self.waits.retain(|wait| wait.caller != caller);
    }

    /// The receiver has acknowledged this webhook, or has not.
    pub fn settle(&mut self, now: Now, Webhook(sent): &Webhook, is_acknowledged: bool) {
        let failure = Box::<webhooks::Failure>::from("the receiver did not answer");
        // If the outcome cannot be stored, the webhook falls due again.
        let _ =
            webhooks::settle(&self.core, now.wall, sent, (!is_acknowledged).then_some(&*failure));
    }

    /// When, by the steady clock, [`Center::step`] will next have something to do.
    pub fn next_deadline(&self) -> Duration {
        let batched = [self.creations.due_at(), self.routes.due_at(), self.job_polls.due_at()];
        let ready = (!self.outputs.is_empty()).then_some(Duration::ZERO);
        let waits = self.waits.iter().map(Wait::due_at);
        waits.chain(batched).chain(ready).fold(self.chores.due_at(), Duration::min)
    }

    /// Does what is due by `now`.
    pub fn step(&mut self, now: Now) -> Vec<Output> {
        let (core, mut out) = (&*self.core, std::mem::take(&mut self.outputs));
        out.extend(self.chores.step(core, now).into_iter().map(|it| Output::Webhook(Webhook(it))));
        for (caller, id, request) in self.chores.take_bookings() {
            let new =
                NewMatch { is_for_lobby: true, ..NewMatch::new(id, request, self.urls.clone()) };
            self.creations.add(caller, new, now);
        }
        for (caller, view) in self.creations.step(core, now) {
            match self.chores.is_booking(caller) {
                true => self.chores.conclude_booking(now.wall, caller, view.err()),
                false => out.push(answer(caller, view.map(shown))),
            }
        }
        let routes = self.routes.step(core, now).into_iter();
        out.extend(routes.map(|(caller, route)| answer(caller, route.map(Answer::Route))));
        let jobs = self.job_polls.step(core, now).into_iter();
        out.extend(
            jobs.map(|(caller, jobs)| answer(caller, jobs.map(|it| Answer::Jobs(it.into())))),
        );
        self.waits.retain_mut(|wait| {
            wait.step(core, now).map(|result| out.push(answer(wait.caller, result))).is_none()
        });
        out
    }
}

/// What is answered at once. Each fails as its route does.
impl Center {
    /// Its lobby, if it has one.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.chores.lobby.as_deref()
    }

    /// `GET /v1/matches/{id}`
    pub fn view(&self, id: &str) -> Result<MatchView> {
        view::find(&self.core.store.read(), id)
    }

    /// `GET /v1/matches/{id}/report`
    pub fn report(&self, id: &str) -> Result<Report> {
        report::of(&self.core, id)
    }

    /// A match's sealed replay, or else its log as far as that goes.
    pub fn replay(&self, id: &str) -> Result<Vec<u8>> {
        let loaded = Loaded::find_placed(&self.core.store.read(), id)?;
        match loaded.record.revisions().last() {
            Some(revision) => Ok(self.core.store.replays.read(&revision.replay)?),
            None => results::log(&self.core, &loaded),
        }
    }

    /// One of the states that a leased job is to explain.
    pub fn upload(&self, query: &wire::UploadQuery) -> Result<wire::Upload> {
        leases::upload(&self.core.store.read(), query)
    }

    /// Whether every webhook has been acknowledged.
    pub fn has_told_all(&self) -> Result<bool> {
        let tx = self.core.store.read();
        let is_lobby_told =
            self.lobby().is_none() || tx.fronts::<webhooks::MatchNews>()?.is_empty();
        Ok(is_lobby_told && webhooks::list(&tx, 1)?.is_empty())
    }
}
