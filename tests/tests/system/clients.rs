//! What clients can and cannot do to a match.

use serde_json::json;
use tickwarden_api::{CancelReason, MatchState};
use tickwarden_client::{Event, RefusalReason, SendError};
use tickwarden_judge::{EndedBy, Outcome};
use tickwarden_proto::{Secret, Ticket};
use tickwarden_sim_core::{Fault, Frame, FrameNo, Seat, Setup, Simulation, StateHash, Team};

use crate::*;

/// Skirmish with true hashes, that says team 0 has won at frame 20, or starts from another seed.
struct Liar {
    game: Native<Skirmish>,
    seed_offset: u64,
}

impl Simulation for Liar {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        let mut setup = setup.clone();
        setup.seed ^= self.seed_offset;
        self.game.start(&setup)
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<tickwarden_sim_core::Outcome>, Fault> {
        self.game.step(frame)?;
        Ok((frame.number() == FrameNo(20)).then(|| tickwarden_sim_core::Outcome::win(Team(0), 2)))
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        self.game.hash()
    }
}

/// Plays a liar up to its ending, and returns it still connected.
fn lie(ticket: &str, seed_offset: u64) -> Result<Client<Liar>, Error> {
    let mut liar = Client::connect(
        ticket,
        GAME,
        Liar { game: Native::new(), seed_offset },
        Options::default(),
    )?;
    liar.ready();
    while liar.poll()? != Status::Finished {
        thread::sleep(Duration::from_millis(2));
    }
    Ok(liar)
}

#[test]
fn a_false_claim_of_victory_does_not_end_the_match() {
    let site = Site::start(10.0);
    let tickets = site.create("m", json!({"max_frames": 900}));
    let honest = spawn_bot(&tickets[1]);
    assert_eq!(lie(&tickets[0], 0).unwrap().frame(), FrameNo(20));
    assert_eq!(honest.join().unwrap().unwrap().frame, FrameNo(900));
    let result = site.result("m");
    assert_eq!((result.frames, result.ended_by), (900, Some(EndedBy::TimeUp)));
    assert_eq!((result.seats[0].diverged_at, result.seats[1].sync), (Some(20), SyncState::Ok));
}

#[test]
fn an_outdated_client_is_refused_and_the_match_is_cancelled_naming_its_seat() {
    let site = Site::start(1.0);
    let tickets = site.create("m", json!({"load_timeout_s": 4}));
    let waiting = spawn_bot(&tickets[1]);
    assert!(
        matches!(lie(&tickets[0], 1).err(), Some(Error::Outdated(why)) if why.contains("starting state"))
    );
    let old =
        Client::connect(&tickets[0], "skirmish@0", Native::<Skirmish>::new(), Options::default());
    assert!(matches!(old.err(), Some(Error::Outdated(why)) if why.contains(GAME)));

    let error = waiting.join().unwrap().err();
    assert!(matches!(error, Some(Error::Cancelled { missing, .. }) if missing == [Seat(0)]));
    assert!(demo::wait_for_result(site.system.api(), "m").is_err());
    let view = site.system.api().get_match("m").unwrap();
    assert_eq!((view.state, view.reason), (MatchState::Cancelled, Some(CancelReason::NotLoaded)));
    assert_eq!(view.missing_seats, [0]);
    assert_eq!(site.system.api().get_report("m").unwrap().missing_seats, [0]);
}

#[test]
fn a_player_who_leaves_loses_by_forfeit() {
    let site = Site::start(1.0);
    let tickets = site.create("m", json!({"abandon_after_s": 2}));
    let stayer = spawn_bot(&tickets[1]);
    poll_until(&mut player(&tickets[0], Transport::Udp), |client| client.frame() >= FrameNo(5))
        .unwrap();
    stayer.join().unwrap().unwrap();
    let result = site.result("m");
    assert_eq!((result.winning_team, result.ended_by), (Some(1), Some(EndedBy::Forfeit)));
    assert_eq!(result.seats[0].forfeited_at, Some(result.frames));
    assert_eq!(syncs(&result), [SyncState::Unknown, SyncState::Ok]);
    assert!(matches!(finish(&mut player(&tickets[0], Transport::Udp)), Err(Error::Forfeited(_))));
}

#[test]
fn a_second_client_takes_the_seat_and_plays_on_against_a_bot_seat() {
    let site = Site::start(10.0);
    let seats = json!([{"player": "a", "team": 0}, {"bot": true, "team": 1}]);
    let tickets = site.create("m", json!({"seats": seats, "max_frames": 600}));
    assert_eq!(tickets.len(), 1);
    let mut first = player(&tickets[0], Transport::Tcp);
    assert_eq!(first.send(b"early"), Err(SendError::NotPlaying));
    poll_until(&mut first, |client| client.frame() >= FrameNo(30)).unwrap();
    let second = spawn_bot(&tickets[0]);
    assert_eq!(finish(&mut first), Err(Error::Replaced));
    let ending = second.join().unwrap().unwrap().ending.unwrap();
    let result = site.result("m");
    assert_eq!(result.final_hash, Some(ending.hash.to_string()));
    assert_eq!(syncs(&result), [SyncState::Ok, SyncState::Unknown]);
}

#[test]
fn a_flooding_client_hears_of_its_refusals_and_stays_in_the_match() {
    let site = Site::start(5.0);
    let tickets = site.create("m", json!({"max_frames": 300}));
    let (other, mut flooder) = (spawn_bot(&tickets[1]), player(&tickets[0], Transport::Udp));
    poll_until(&mut flooder, |client| client.status() == Status::Playing).unwrap();
    assert_eq!(flooder.send(&[0; 1001]), Err(SendError::TooLarge));
    assert!((0..100).all(|_| flooder.send(&[0xff; 1000]).is_ok()));
    finish(&mut flooder).unwrap();
    assert!(
        matches!(flooder.next_event(), Some(Event::Refused(refusal)) if refusal.reason == RefusalReason::OverBudget)
    );
    other.join().unwrap().unwrap();
    let result = site.result("m");
    assert!(matches!(result.outcome, Outcome::Win | Outcome::Draw));
    assert_eq!(syncs(&result), [SyncState::Ok; 2]);
}

#[test]
fn a_forged_ticket_gets_a_clear_error_on_every_transport() {
    let site = Site::start(1.0);
    let ticket: Ticket = site.create("m", json!({}))[0].parse().unwrap();
    let forged = Ticket { secret: Secret([0; 32]), ..ticket }.encode();
    for transport in [Transport::Tcp, Transport::WebSocket, Transport::Auto, Transport::Udp] {
        assert_eq!(finish(&mut player(&forged, transport)), Err(Error::UnknownTicket));
    }
    assert_eq!(site.system.api().get_match("m").unwrap().state, MatchState::Loading);
}
