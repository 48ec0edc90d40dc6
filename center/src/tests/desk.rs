//! A center without its HTTP and its threads, on a fake clock.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tickwarden_proto::sha256;
use tickwarden_service::Random;

use super::*;
use crate::archive::replay_files;
use crate::checks::{Dispatcher, counting};
use crate::matches::Creations;

pub(super) struct Desk {
    pub(super) core: Arc<Core>,
    pub(super) site: Site,
    pub(super) now: UnixMs,
    sweep: sweep::Sweep,
    creations: RefCell<Creations>,
    answers: RefCell<BTreeMap<Caller, Result<MatchView>>>,
    last_caller: Cell<Caller>,
}

pub(super) fn ending() -> wire::Verdict {
    let outcome = wire::Outcome { places: vec![2, 1], summary: String::new() };
    wire::Verdict { last_frame: 10, stop: Some(Stop::Ending(outcome)), ..Default::default() }
}

/// With ten empty frames.
pub(super) fn chunk(index: u32, is_last: bool) -> wire::Chunk {
    let (last_frame, closing) = (index * 10 + 10, is_last.then(Default::default));
    wire::Chunk { index, last_frame, frames: vec![0; 10], closing, ..Default::default() }
}

impl Desk {
    pub(super) fn new(kind: Kind) -> Self {
        Self::at(Site::new(kind).unwrap())
    }

    pub(super) fn at(site: Site) -> Self {
        let desk = Self::without_key(site);
        keys::current(&desk.core, &desk.store().read(), UnixMs(0)).unwrap();
        desk
    }

    pub(super) fn without_key(site: Site) -> Self {
        // Shared, so that a desk which opens another's store draws other numbers.
        static DRAWS: AtomicU64 = AtomicU64::new(0);
        let random = Random::new(|| sha256(&DRAWS.fetch_add(1, Ordering::Relaxed).to_le_bytes()));
        let game = |id: &str| Game { id: id.into(), build: &[], build_sha256: [5; 32] };
        let core = Core {
            has_webhook: true,
            bundled: ["other@1", "test@1", "test@2"].map(game).into(),
            ..Core::new(schema::open(&site.location).unwrap().into(), random)
        };
        let (now, creations) = (UnixMs(1_000_000), Creations::new(&core).into());
        core.listening.note(now, true);
        let (sweep, answers, last_caller) = Default::default();
        Self { core: core.into(), site, now, sweep, creations, answers, last_caller }
    }

    /// Closes its store.
    pub(super) fn into_site(self) -> Site {
        self.site
    }

    pub(super) fn store(&self) -> &Store {
        &self.core.store
    }

    pub(super) fn core_mut(&mut self) -> &mut Core {
        Arc::get_mut(&mut self.core).unwrap()
    }

    pub(super) fn timings(&mut self) -> &mut Timings {
        &mut self.core_mut().timings
    }

    /// A desk with match "m" loading on server "a".
    pub(super) fn placed(kind: Kind) -> Self {
        Self::placed_with(kind, "")
    }

    pub(super) fn placed_with(kind: Kind, extra: &str) -> Self {
        let desk = Self::new(kind);
        desk.place("m", extra);
        desk
    }

    pub(super) fn place(&self, id: &str, extra: &str) {
        self.place_new(Self::request(id, extra));
    }

    pub(super) fn place_new(&self, new: NewMatch) {
        self.heartbeat("a", "", 0, vec![]);
        let caller = self.ask(new);
        assert!(self.outcome(caller).is_none());
        self.vet(wire::Verdict { has_view: true, ..Default::default() });
        assert!(self.outcome(caller).is_none());
        self.answer("a", "host:1");
        self.outcome(caller).unwrap().unwrap();
    }

    /// Passes the time, with the chores being done.
    pub(super) fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.now = end.min(self.now + sweep::INTERVAL);
            self.core.listening.note(self.now, true);
            self.sweep.run(&self.core, self.now).unwrap();
            while self.store().compact_logs(self.now).unwrap() == Some(self.now) {}
            while replay_files::empty_trash(&self.core, self.now).unwrap() == Some(self.now) {}
        }
    }

    pub(super) fn heartbeat(
        &self,
        id: &str,
        region: &str,
        open_rooms: u32,
        reports: Vec<wire::RoomReport>,
    ) -> Vec<Receipt> {
        let (server_id, region) = (id.into(), region.into());
        let batch = wire::Batch {
            server_id,
            region,
            open_rooms,
            capacity: 10,
            game_capacity: 1_000_000,
            reports,
            ..Default::default()
        };
        batches::take(&self.core, self.now, batch).unwrap().receipts().collect()
    }

    /// The players are "a" and "b" unless `extra` has seats.
    pub(super) fn request(id: &str, extra: &str) -> NewMatch {
        let fields = format!(r#""game": "test", {extra}"#);
        let fields = fields.trim_end_matches([',', ' ']);
        let mut body: serde_json::Value = serde_json::from_str(&format!("{{{fields}}}")).unwrap();
        let seats = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
        body.as_object_mut().unwrap().entry("seats").or_insert(seats);
        let request = MatchRequest::from_json(body.to_string().as_bytes()).unwrap();
        NewMatch::new(id.into(), request, vec!["http://center".into()])
    }

    /// Nothing is done about it until the next [`Desk::outcome`].
    pub(super) fn ask(&self, new: NewMatch) -> Caller {
        self.last_caller.set(self.last_caller.get() + 1);
        self.creations.borrow_mut().add(self.last_caller.get(), new, self.now);
        self.last_caller.get()
    }

    pub(super) fn hang_up(&self, caller: Caller) {
        self.creations.borrow_mut().withdraw(caller);
    }

    /// Takes every new match as far as it goes, and gives this one's answer if it has one.
    pub(super) fn outcome(&self, caller: Caller) -> Option<Result<MatchView>> {
        loop {
            let step = self.creations.borrow_mut().step(&self.core, self.now);
            self.answers.borrow_mut().extend(step.answers);
            if step.again_at.is_none_or(|time| time > self.now) {
                return self.answers.borrow_mut().remove(&caller);
            }
        }
    }

    /// Asks for a match, and fails if that is refused at once.
    pub(super) fn create(&self, id: &str, extra: &str) -> Result<Caller> {
        let caller = self.ask(Self::request(id, extra));
        self.outcome(caller).transpose().map(|_| caller)
    }

    pub(super) fn mail(&self, server_id: &str) -> wire::Offers {
        match mail::waiting(&self.store().read(), server_id).unwrap() {
            Poll::Ready(mail) => mail,
            Poll::Pending(_) => wire::Offers::default(),
        }
    }

    pub(super) fn offers(&self, server_id: &str) -> Vec<wire::Offer> {
        self.mail(server_id).offers
    }

    /// Answers the server's one offer.
    pub(super) fn answer(&self, server_id: &str, address: &str) -> wire::Offer {
        let offers: [_; 1] = self.offers(server_id).try_into().expect("it has one offer");
        self.answer_to(&offers, server_id, address);
        offers.into_iter().next().unwrap()
    }

    pub(super) fn answer_to(&self, offers: &[wire::Offer], server_id: &str, address: &str) {
        let answer = |offer: &wire::Offer| wire::OfferAnswer {
            match_id: offer.header.clone().unwrap().match_id,
            room_id: offer.room_id.clone(),
            address: address.into(),
            epoch: Epoch::after(&offer.resumption.clone().unwrap_or_default().moves).0,
        };
        self.poll(
            server_id,
            wire::OfferPoll { answers: offers.iter().map(answer).collect(), ..Default::default() },
        );
    }

    pub(super) fn poll(&self, server_id: &str, poll: wire::OfferPoll) {
        mail::take_answers(
            &self.core,
            self.now,
            &wire::OfferPoll { server_id: server_id.into(), ..poll },
        )
        .unwrap();
    }

    pub(super) fn work(&self, verdict: &wire::Verdict) {
        self.finish(&self.take().unwrap(), verdict).unwrap();
    }

    /// Plays "m" to a result.
    pub(super) fn play_out(&self) {
        self.report("a", 0, 0, true);
        self.work(&ending());
    }

    pub(super) fn order(&self, id: &str, order: Order) -> Result<MatchView> {
        crate::matches::orders::give(&self.core, self.now, id, &order).map(|given| given.view)
    }

    pub(super) fn cancel(&self, id: &str) -> Result<MatchView> {
        self.order(id, Order::Cancel)
    }

    pub(super) fn recheck(&self) -> Result<MatchView> {
        results::recheck(&self.core, self.now, "m")
    }

    pub(super) fn delete(&self, id: &str) -> Result<Vec<String>> {
        removal::delete(&self.core, self.now, id)
    }

    pub(super) fn jobs(&self, poll: wire::JobPoll) -> wire::Jobs {
        let mut dispatcher = Dispatcher::new(&self.core);
        dispatcher.add(0, poll, self.now);
        let answer = dispatcher.step(&self.core, self.now).answers.pop();
        answer.map_or_else(Default::default, |(_, jobs)| jobs.unwrap())
    }

    pub(super) fn take_job(&self, takes_live: bool) -> Option<wire::Job> {
        self.jobs(wire::JobPoll { takes_live, ..Default::default() }).job
    }

    pub(super) fn take(&self) -> Option<wire::Lease> {
        self.take_job(true)?.lease
    }

    pub(super) fn renew(&self, lease: &wire::Lease) {
        leases::renew(&self.core, self.now, lease).unwrap();
    }

    pub(super) fn give_back(&self, lease: &wire::Lease) {
        let report = wire::JobReport { lease: Some(lease.clone()), ..Default::default() };
        verdicts::take_report(&self.core, self.now, &report).unwrap();
    }

    pub(super) fn finish(&self, lease: &wire::Lease, verdict: &wire::Verdict) -> Result<()> {
        let (lease, verdict) = (Some(lease.clone()), Some(verdict.clone()));
        verdicts::take_report(
            &self.core,
            self.now,
            &wire::JobReport { lease, verdict, more: Vec::new() },
        )
    }

    pub(super) fn vet(&self, verdict: wire::Verdict) {
        self.finish(&self.take_job(false).unwrap().lease.unwrap(), &verdict).unwrap();
    }

    pub(super) fn count_claims(&self) {
        for due in self.store().claim(&counting::claim(self.now, 100)).unwrap() {
            counting::count(&self.core, self.now, &due).unwrap();
        }
    }

    /// Reports chunk `index` of match "m".
    pub(super) fn report(&self, server: &str, index: u32, questions: u32, last: bool) -> Receipt {
        self.report_chunk(
            server,
            &chunk(index, last),
            wire::RoomReport { questions, ..Default::default() },
        )
    }

    pub(super) fn report_chunk(
        &self,
        server: &str,
        chunk: &wire::Chunk,
        report: wire::RoomReport,
    ) -> Receipt {
        self.heartbeat(server, "", 1, vec![self.room_report("m", chunk, report)])[0]
    }

    pub(super) fn room_report(
        &self,
        id: &str,
        chunk: &wire::Chunk,
        rest: wire::RoomReport,
    ) -> wire::RoomReport {
        let (room_id, epoch) = (self.loaded(id).setup.room_id, chunk.epoch);
        wire::RoomReport {
            match_id: id.into(),
            room_id,
            chunk: replay::chunk_record(chunk),
            epoch,
            ..rest
        }
    }

    pub(super) fn status(&self) -> tickwarden_api::FleetStatus {
        crate::fleet::status::of(&self.core, &self.store().read(), self.now).unwrap()
    }

    pub(super) fn loaded(&self, id: &str) -> Loaded {
        Loaded::find(&self.store().read(), id).unwrap().unwrap()
    }

    pub(super) fn record(&self) -> Match {
        self.loaded("m").record
    }

    pub(super) fn job(&self) -> Option<Queued<Job>> {
        self.store().read().get("m").unwrap()
    }

    /// The sealed replay of each revision.
    pub(super) fn replays(&self) -> Vec<Replay> {
        let read = |name| Replay::read(&self.store().replays.read(name).unwrap());
        self.record().revisions().iter().map(|revision| read(&revision.replay).unwrap()).collect()
    }

    pub(super) fn view(&self) -> MatchView {
        self.view_of("m")
    }

    pub(super) fn view_of(&self, id: &str) -> MatchView {
        view::find(&self.store().read(), id).unwrap()
    }

    pub(super) fn rows(&self) -> Vec<String> {
        testing::all_rows(self.store()).unwrap()
    }

    pub(super) fn write(&self, change: impl Fn(&mut tickwarden_store::Transaction<'_>)) {
        let written = self.store().write(|tx| {
            change(tx);
            Result::Ok(())
        });
        written.unwrap();
    }

    /// The ids on every page.
    pub(super) fn list(&self, query: &str) -> String {
        let (mut query, mut ids) =
            (tickwarden_api::MatchQuery::from_url(query).unwrap(), String::new());
        loop {
            let page = crate::matches::list::page(&self.store().read(), &query).unwrap();
            ids.extend(page.matches.into_iter().map(|view| view.id));
            let Some(cursor) = page.next_cursor else { return ids };
            query.cursor = Some(cursor);
        }
    }
}
