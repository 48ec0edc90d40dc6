//! The lobby, with the rest of the center playing its matches.

mod gathering;
mod rating;
mod releases;

use tickwarden_api::lobby::{Choices, LobbyMatch, Me, Mode, Rules};
use tickwarden_proto::{Entry, log};

use super::*;
use crate::lobby::{self, accounts, bookings, expiry, parties, queue, settlement};
use crate::store::{Bookings, Transaction};

fn rules() -> Rules {
    Rules::from_file(b"match.game = 'test'\nloadouts.mage = {hero = 'mage'}").unwrap()
}

impl Desk {
    fn with_guests<const N: usize>(kind: Kind, names: [&str; N]) -> (Self, [String; N]) {
        let desk = Self::new(kind);
        let ids = names.map(|name| desk.admit(name).player.id);
        (desk, ids)
    }

    fn admit(&self, name: &str) -> tickwarden_api::lobby::Session {
        self.act(|store, now| accounts::admit_guest(store, now, name, random_bytes())).unwrap()
    }

    fn act<T>(&self, act: impl Fn(&mut Transaction<'_>, UnixMs) -> Result<T>) -> Result<T> {
        self.store.write(|store| act(store, self.now))
    }

    /// As a player's page asks, which shows that it is there.
    fn me(&self, id: &str) -> Me {
        self.act(|store, now| accounts::touch(store, now, id)).unwrap();
        lobby::view::me(&self.store.read(), self.now, id, &[]).unwrap()
    }

    fn enter(&self, id: &str, mode: Mode) -> Result<()> {
        self.act(|store, now| queue::enter(store, now, id, mode, random_bytes()))
    }

    fn serve_queues(&self) {
        queue::serve(&self.store, self.now, &rules(), random_bytes).unwrap();
    }

    fn start(&self, id: &str, mode: Mode) -> Result<()> {
        let new = (&bookings::new_id(random_bytes())[..], random_bytes());
        self.act(|store, now| bookings::book_private(store, now, &rules(), id, mode, new))
    }

    /// Returns the party's code.
    fn gather(&self, members: &[&str]) -> String {
        self.act(|store, now| parties::open(store, now, members[0], random_bytes())).unwrap();
        let code = self.me(members[0]).party.unwrap().code;
        members.iter().for_each(|id| self.join(id, &code).unwrap());
        code
    }

    fn join(&self, id: &str, code: &str) -> Result<()> {
        self.act(|store, now| parties::join(store, now, id, code))
    }

    /// Creates the one match that is booked, and returns its id.
    fn place_booking(&self) -> String {
        let (id, request) = self.act(bookings::claim).unwrap().unwrap();
        let fields = json!(request).to_string();
        self.place(&id, &fields[1..fields.len() - 1]);
        self.act(|store, _| bookings::conclude(store, &id, None)).unwrap();
        assert!(self.act(bookings::claim).unwrap().is_none());
        id
    }

    fn queue_up(&self, ids: &[&str], mode: Mode) -> String {
        ids.iter().for_each(|id| self.enter(id, mode).unwrap());
        self.serve_queues();
        self.place_booking()
    }

    fn report_to(&self, id: &str, chunk: &wire::Chunk, report: wire::RoomReport) {
        let (match_id, room_id, chunk) = (id.into(), vec![1; 16], replay::chunk_record(chunk));
        self.heartbeat("a", "", 0, vec![wire::RoomReport { match_id, room_id, chunk, ..report }]);
    }

    /// Closes a room after ten frames, in the first of which these things happened.
    fn close(&self, id: &str, events: &[Entry<'_>]) {
        let (mut first, mut frames) = (Vec::new(), Vec::new());
        events.iter().for_each(|&entry| log::put_event(&mut first, entry));
        log::put_delimited(&mut frames, &first);
        frames.extend([0; 9]);
        let closing = Some(Default::default());
        let chunk = wire::Chunk { last_frame: 10, frames, closing, ..Default::default() };
        self.report_to(id, &chunk, Default::default());
    }

    fn take_news(&self) {
        settlement::take_news(&self.store, self.now).unwrap();
    }

    fn judge(&mut self, verdict: &wire::Verdict) {
        self.work(verdict);
        self.take_news();
    }

    fn seen_by(&self, viewer: &str, id: &str) -> LobbyMatch {
        lobby::view::lobby_match(&self.store.read(), self.now, viewer, id).unwrap()
    }

    fn listed(&self, listing: Bookings<'_>) -> Vec<String> {
        let page = lobby::view::page(&self.store.read(), self.now, "", listing, None).unwrap();
        page.matches.into_iter().map(|found| found.id).collect()
    }

    fn lobby_keys(&self) -> Vec<String> {
        self.store.all_keys().into_iter().filter(|key| key.starts_with("lobby/")).collect()
    }
}
