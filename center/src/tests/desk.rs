//! A center without its HTTP, on a fake clock.

use super::*;

pub(super) struct Desk {
    pub(super) store: Store,
    pub(super) site: Site,
    pub(super) now: UnixMs,
    pub(super) timings: Timings,
    vigil: Vigil,
    bookmarks: crate::removal::Bookmarks,
    tokens: u64,
}

pub(super) fn ending() -> wire::Verdict {
    let outcome = wire::Outcome { places: vec![2, 1], summary: String::new() };
    wire::Verdict { last_frame: 10, stop: Some(Stop::Ending(outcome)), ..Default::default() }
}

impl Desk {
    pub(super) fn new(kind: Kind) -> Self {
        let site = Site::new(kind);
        Self::on(Store::open(&site.location).unwrap(), site)
    }

    pub(super) fn on(mut store: Store, site: Site) -> Self {
        let (now, vigil) = (UnixMs(1_000_000), Vigil::default());
        store.has_webhook = true;
        store.write(|store| keys::make_if_none(store, UnixMs(0), [1; 32])).unwrap();
        vigil.note(now, true);
        Self {
            store,
            site,
            now,
            timings: Timings::default(),
            vigil,
            bookmarks: Default::default(),
            tokens: 0,
        }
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
        self.heartbeat("a", "", 0, vec![]);
        let created = self.create(id, extra).unwrap();
        self.vet(wire::Verdict::default());
        self.advance(&created);
        self.answer("a", "host:1");
    }

    pub(super) fn clock(&self) -> Clock {
        self.vigil.clock(self.now)
    }

    pub(super) fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.now = end.min(self.now + sweep::INTERVAL);
            self.vigil.note(self.now, true);
            sweep::run(&self.store, self.clock(), &self.timings, &mut self.bookmarks).unwrap();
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
            reports,
            ..Default::default()
        };
        rooms::take_batch(&self.store, self.clock(), batch).unwrap().receipts().collect()
    }

    /// The players are "a" and "b" unless `extra` has seats. The room's id is all ones, and seat N's
    /// secret all 2 + N.
    pub(super) fn create(&self, id: &str, extra: &str) -> Result<Match> {
        let fields = format!(r#""game": "test", {extra}"#);
        let fields = fields.trim_end_matches([',', ' ']);
        let mut body: serde_json::Value = serde_json::from_str(&format!("{{{fields}}}")).unwrap();
        let seats = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
        body.as_object_mut().unwrap().entry("seats").or_insert(seats);
        let request = MatchRequest::from_json(body.to_string().as_bytes()).unwrap();
        let games = ["test@1", "test@2"].map(|id| Game {
            id: id.into(),
            build: &[],
            build_sha256: [5; 32],
        });
        let new = NewMatch { id, request: &request, centers: &["http://center".into()] };
        self.store.write(|store| {
            let mut draws = [1; 3].into_iter().chain(2..).map(|byte| [byte; 32]);
            placement::create(store, self.now, &new, &games, &self.timings, || {
                draws.next().unwrap()
            })
        })
    }

    pub(super) fn advance(&self, created: &Match) -> Option<Stage> {
        let done = self.store.write(|store| placement::advance(store, self.clock(), created));
        done.unwrap().map(|record| record.stage)
    }

    pub(super) fn offers(&self, server_id: &str) -> Vec<wire::Offer> {
        offers::waiting(&self.store.read(), server_id).unwrap()
    }

    /// Answers the server's one offer.
    pub(super) fn answer(&self, server_id: &str, address: &str) -> wire::Offer {
        let [offer] = self.offers(server_id).try_into().expect("it has one offer");
        self.answer_to(&offer, server_id, address);
        offer
    }

    pub(super) fn answer_to(&self, offer: &wire::Offer, server_id: &str, address: &str) {
        let answers = vec![wire::OfferAnswer {
            match_id: offer.header.clone().unwrap().match_id,
            room_id: offer.room_id.clone(),
            address: address.into(),
            epoch: Epoch::after(&offer.resumption.clone().unwrap_or_default().moves).0,
        }];
        let poll = wire::OfferPoll { server_id: server_id.into(), answers, ..Default::default() };
        self.store.write(|store| offers::take_answers(store, &poll)).unwrap();
    }

    pub(super) fn work(&mut self, verdict: &wire::Verdict) {
        let lease = self.take().unwrap();
        self.finish(&lease, verdict).unwrap();
    }

    /// Plays "m" to a result.
    pub(super) fn play_out(&mut self) {
        self.report("a", 0, 0, true);
        self.work(&ending());
    }

    pub(super) fn cancel(&self, id: &str) -> Result<Match> {
        self.store.write(|store| orders::cancel(store, self.now, id))
    }

    pub(super) fn take_job(&self, takes_live: bool) -> Option<wire::Job> {
        let poll = wire::JobPoll { takes_live, programs: Vec::new() };
        self.store.write(|store| jobs::take(store, self.now, &poll, self.tokens)).unwrap()
    }

    pub(super) fn take(&mut self) -> Option<wire::Lease> {
        self.tokens += 1;
        self.take_job(true)?.lease
    }

    pub(super) fn finish(&self, lease: &wire::Lease, verdict: &wire::Verdict) -> Result<()> {
        jobs::finish(&self.store, self.now, lease, verdict)
    }

    pub(super) fn vet(&self, verdict: wire::Verdict) {
        self.finish(&self.take_job(false).unwrap().lease.unwrap(), &verdict).unwrap();
    }

    /// Reports chunk `index` of match "m", with ten empty frames.
    pub(super) fn report(&self, server: &str, index: u32, questions: u32, last: bool) -> Receipt {
        let chunk =
            wire::Chunk { index, closing: last.then(Default::default), ..Default::default() };
        self.report_chunk(server, chunk, wire::RoomReport { questions, ..Default::default() })
    }

    pub(super) fn report_chunk(
        &self,
        server: &str,
        chunk: wire::Chunk,
        report: wire::RoomReport,
    ) -> Receipt {
        let chunk = wire::Chunk { last_frame: chunk.index * 10 + 10, frames: vec![0; 10], ..chunk };
        let (epoch, chunk) = (chunk.epoch, replay::chunk_record(&chunk));
        let report =
            wire::RoomReport { match_id: "m".into(), room_id: vec![1; 16], chunk, epoch, ..report };
        self.heartbeat(server, "", 1, vec![report])[0]
    }

    pub(super) fn record(&self) -> Match {
        self.store.read().find("m").unwrap().unwrap()
    }

    /// The sealed replay of each revision.
    pub(super) fn replays(&self) -> Vec<Replay> {
        let read = |name| Replay::read(&self.store.replays.read(name).unwrap());
        self.record().revisions.iter().map(|revision| read(&revision.replay).unwrap()).collect()
    }

    pub(super) fn view(&self) -> MatchView {
        let store = self.store.read();
        view::of(&store, &view::find_placed(&store, "m").unwrap(), Tickets::Hidden).unwrap()
    }
}
