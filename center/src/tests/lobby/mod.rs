//! The lobby, with the rest of the center playing its matches.

mod gathering;
mod rating;
mod releases;

use tickwarden_api::lobby::{Choices, LobbyMatch, Me, Mode, Rules};
use tickwarden_lobby::{Action, Lobby};
use tickwarden_proto::{Entry, log};

use super::*;

/// The lobby of a center, to any number of threads.
fn lobby_of(core: &std::sync::Arc<Core>) -> Lobby {
    let rules = Rules::from_file(b"match.game = 'test'\nloadouts.mage = {hero = 'mage'}").unwrap();
    let config = crate::Lobby { rules, takes_guests: true, issuer: None, address_header: None };
    Lobby::new(config, core.store.clone(), core.clone(), core.random.clone())
}

fn first_frame() -> wire::Chunk {
    wire::Chunk { last_frame: 1, frames: vec![0], ..Default::default() }
}

impl Desk {
    fn with_guests<const N: usize>(kind: Kind, names: [&str; N]) -> (Self, [String; N]) {
        let desk = Self::new(kind);
        let ids = names.map(|name| desk.admit(name).player.id);
        (desk, ids)
    }

    fn lobby(&self) -> Lobby {
        lobby_of(&self.core)
    }

    fn admit(&self, name: &str) -> tickwarden_api::lobby::Session {
        self.lobby().admit_guest(self.now, name).unwrap()
    }

    fn act(&self, id: &str, action: Action) -> Result<()> {
        self.lobby().act(self.now, id, &action)
    }

    /// As a player's page asks, which shows that it is there.
    fn me(&self, id: &str) -> Me {
        self.lobby().me(self.now, id, &[]).unwrap()
    }

    fn enter(&self, id: &str, mode: Mode) -> Result<()> {
        self.act(id, Action::EnterQueue(mode))
    }

    fn serve_queues(&self) {
        self.lobby().serve_queues(self.now).unwrap();
    }

    fn start(&self, id: &str, mode: Mode) -> Result<()> {
        self.act(id, Action::StartMatch(mode))
    }

    /// Returns the party's code.
    fn gather(&self, members: &[&str]) -> String {
        self.act(members[0], Action::OpenParty).unwrap();
        let code = self.me(members[0]).party.unwrap().code;
        members.iter().for_each(|id| self.join(id, &code).unwrap());
        code
    }

    fn join(&self, id: &str, code: &str) -> Result<()> {
        self.act(id, Action::JoinParty(code.into()))
    }

    fn claim_booking(&self) -> Option<(String, MatchRequest)> {
        match self.lobby().claim_bookings(self.now, 1).unwrap() {
            Poll::Ready(mut due) => due.pop(),
            Poll::Pending(_) => None,
        }
    }

    /// Creates the one match that is booked, and returns its id.
    fn place_booking(&self) -> String {
        let (id, request) = self.claim_booking().unwrap();
        self.place_new(NewMatch {
            is_for_lobby: true,
            ..NewMatch::new(id.clone(), request, Vec::new())
        });
        self.lobby().conclude(&id, None).unwrap();
        assert!(self.claim_booking().is_none());
        id
    }

    fn queue_up(&self, ids: &[&str], mode: Mode) -> String {
        ids.iter().for_each(|id| self.enter(id, mode).unwrap());
        self.serve_queues();
        self.place_booking()
    }

    fn report_to(&self, id: &str, chunk: &wire::Chunk, report: wire::RoomReport) {
        self.heartbeat("a", "", 0, vec![self.room_report(id, chunk, report)]);
    }

    /// Closes a room after ten frames, in which these things happened.
    fn close(&self, id: &str, events: &[(u32, Entry<'_>)]) {
        let mut frames = Vec::new();
        for frame in 1..=10 {
            let mut entries = Vec::new();
            let due = events.iter().filter(|(at, _)| *at == frame);
            due.for_each(|&(_, entry)| log::put_event(&mut entries, entry));
            log::put_delimited(&mut frames, &entries);
        }
        let closing = Some(Default::default());
        let chunk = wire::Chunk { last_frame: 10, frames, closing, ..Default::default() };
        self.report_to(id, &chunk, Default::default());
    }

    fn take_news(&self) {
        while crate::webhooks::deliver_to_lobby(&self.core, &self.lobby(), self.now).unwrap()
            == Some(self.now)
        {}
    }

    fn judge(&self, verdict: &wire::Verdict) {
        self.work(verdict);
        self.take_news();
    }

    fn seen_by(&self, viewer: &str, id: &str) -> LobbyMatch {
        self.lobby().show_match(self.now, viewer, id).unwrap()
    }

    fn listed(&self, player: Option<&str>) -> Vec<String> {
        let page = self.lobby().list_matches(self.now, "", player, None).unwrap();
        page.matches.into_iter().map(|found| found.id).collect()
    }

    fn lobby_rows(&self) -> Vec<String> {
        self.rows().into_iter().filter(|row| row.starts_with("lobby_")).collect()
    }
}
