use tickwarden_proto::FrameNo;

use super::*;
use crate::game::{GameFailure, GameNews};

impl Fixture {
    fn streamed() -> Self {
        Self::new(&[0, 1], |rules, setup| {
            (rules.is_streamed, setup.seed) = (true, 77);
            setup.seats.iter_mut().for_each(|seat| seat.data = b"[1]".into());
        })
    }

    /// Both seats load, and the game has started.
    fn with_viewers(mut self) -> Self {
        for seat in 0..2 {
            self.input(Input::Connected(Seat(seat)));
            let loaded = wire::Loaded {
                game: "test@1".into(),
                awaits_command: Some(0),
                ..Default::default()
            };
            self.report(seat, report::Kind::Loaded(loaded));
        }
        assert!(!self.notices(0).any(|it| matches!(it, notice::Kind::Started(_))));
        self.answer(GameNews::default());
        self
    }

    fn answer(&mut self, news: GameNews) {
        assert!(self.room.next_game_order(|_| Vec::new()).unwrap().is_some());
        self.input(Input::Game(news.into()));
    }
}

#[test]
fn a_lockstep_client_is_turned_away_and_has_been_told_no_secret() {
    let mut fixture = Fixture::streamed();
    fixture.join(1);
    assert_eq!(fixture.dismissals(), [(1, Reason::Outdated)]);
    let Some(notice::Kind::Welcome(welcome)) = fixture.notices(1).next() else { panic!() };
    let setup = welcome.setup.as_ref().unwrap();
    assert_eq!((setup.seed, setup.seats[0].data.len(), setup.seats[1].data.len()), (0, 0, 3));
}

#[test]
fn no_seat_gets_the_log_or_a_snapshot_or_has_a_say_in_the_ending() {
    let mut fixture = Fixture::streamed().with_viewers();
    fixture.run_to(30);
    for seat in 0..2 {
        fixture.report(seat, report::Kind::Request(wire::Request::Snapshot.into()));
        fixture.hash(seat, 15, [TRUE, FALSE][usize::from(seat)]);
        fixture.claim(seat, 20, TRUE);
    }
    fixture.run_to(300);
    let stored = fixture.stored();
    assert!(stored.closing.is_none() && stored.hashes.is_empty() && stored.claims.is_empty());
    assert_eq!((fixture.questions, fixture.dismissals()), (0, vec![]));
    let is_secret = |it: &Output| matches!(it, Output::StreamLog(..) | Output::StreamSnapshot(..));
    assert!(!fixture.out.iter().any(is_secret));
}

#[test]
fn a_game_that_fails_closes_its_room_and_the_replay_says_why() {
    let mut fixture = Fixture::streamed().with_viewers();
    fixture.run_to(3);
    fixture.answer(GameNews { frame: FrameNo(2), ..GameFailure::Game("boom".into()).into() });
    assert_eq!(fixture.closed_by(), Some(Cause::GameFailed));
    assert_eq!(fixture.stored().server_failure.as_deref(), Some("boom"));
}

#[test]
fn its_game_gives_it_nothing_to_report_before_the_start() {
    let mut fixture = Fixture::streamed();
    fixture.answer(GameNews { hashes: vec![(FrameNo::START, TRUE)], ..Default::default() });
    fixture.wait_ms(5000);
    assert!(fixture.room.take_report().is_none());
}
