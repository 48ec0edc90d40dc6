//! Failover and drain. Unless a test says otherwise, its clients are old ones that do not check in.

use tickwarden_api::{MoveCause, RouteView, RouteWaitCause};
use tickwarden_proto::LogKey;

use super::*;
use crate::fleet::{RouteRequest, Routes, moves};

impl Desk {
    /// Ten frames are stored from "a", which has then been silent for long enough. "b" is there.
    fn lapsed(kind: Kind, extra: &str) -> Self {
        let mut desk = Self::placed_with(kind, extra);
        desk.report("a", 0, 0, false);
        desk.pass_time(SERVER_LAPSED);
        desk
    }

    fn pass_time(&mut self, time: Duration) {
        self.wait(time);
        self.heartbeat("b", "", 0, vec![]);
    }

    /// With the pass of the seat `owner`.
    fn ask_with(&self, seat: u8, owner: u8) -> Result<RouteView> {
        let secrets = self.loaded("m").setup.secrets;
        let secret = secrets.get(usize::from(owner)).and_then(|it| Secret::from_slice(it));
        let pass = Some(secret.unwrap_or(Secret([0; 32])).route_pass());
        self.route(RouteRequest { match_id: "m".into(), seat: Seat(seat), pass, proof: None })
    }

    /// The request is at the end of its hold, so it is answered at once.
    fn route(&self, request: RouteRequest) -> Result<RouteView> {
        let mut routes = Routes::new(&self.core);
        routes.add(0, request, UnixMs(0));
        routes.step(&self.core, self.now).answers.remove(0).1
    }

    /// Ten frames are stored from "a", whose clients all check in. "b" is there.
    fn playing(kind: Kind) -> Self {
        Self::playing_with_old_clients(kind, 0)
    }

    fn playing_with_old_clients(kind: Kind, seats: u32) -> Self {
        let mut desk = Self::placed(kind);
        let report =
            wire::RoomReport { old_client_seats: Some(seats), log_bytes: 10, ..Default::default() };
        desk.pass_time(SERVER_LAPSED);
        desk.report_chunk("a", &chunk(0, false), report);
        desk
    }

    /// Seat 1 brings proof that "a" was running this long after its heartbeat.
    fn check_in(&self, uptime: Duration) -> RouteView {
        let setup = self.loaded("m").setup;
        let proof = Some(LogKey::from_slice(&setup.log_key).unwrap().prove_alive(Epoch(0), uptime));
        let pass = Secret::from_slice(&setup.secrets[1]).map(|it| it.route_pass());
        self.route(RouteRequest { match_id: "m".into(), seat: Seat(1), pass, proof }).unwrap()
    }

    fn waits_for(&self) -> Option<RouteWaitCause> {
        self.ask_with(0, 0).unwrap().waiting.map(|waiting| waiting.cause)
    }

    /// These seats ask, and ask again.
    fn insist(&mut self, seats: &[u8]) -> bool {
        self.vote(seats);
        self.pass_time(ASK_PERSISTENCE);
        self.vote(seats)
    }

    /// Returns whether the room is then on offer to "b".
    fn vote(&self, seats: &[u8]) -> bool {
        seats.iter().for_each(|&seat| _ = self.ask_with(seat, seat).unwrap());
        !self.offers("b").is_empty()
    }

    fn report_in(&self, server: &str, epoch: u32, index: u32) -> Receipt {
        self.report_chunk(server, &wire::Chunk { epoch, ..chunk(index, false) }, Default::default())
    }

    fn hand_over(&self, last_frame: u32, is_out_of_time: bool) -> Option<String> {
        let leaver = wire::Leaver {
            match_id: "m".into(),
            room_id: self.loaded("m").setup.room_id,
            epoch: 0,
            last_frame,
            present_seats: 1,
        };
        let handover = wire::Handover { server_id: "a".into(), rooms: vec![leaver] };
        let deadline = self.now + if is_out_of_time { Duration::ZERO } else { HANDOVER_TIMEOUT };
        match moves::hand_over(&self.core, self.now, &handover, deadline).unwrap() {
            Poll::Ready(mut routes) => routes.pop().map(|route| route.server),
            Poll::Pending(_) => None,
        }
    }
}

on_every_store!(
    a_server_that_takes_a_move_after_the_log_has_grown_gets_neither_the_log_nor_the_room,
    a_room_moves_when_its_server_has_lapsed_and_both_sides_ask,
    no_one_side_can_move_a_room_and_an_old_ask_does_not_count,
    a_pass_speaks_only_for_its_own_seat,
    a_chunk_from_the_old_server_calls_a_move_off,
    a_server_that_refused_or_did_not_answer_is_tried_again_when_there_is_no_other,
    a_stored_ending_is_final_and_an_outage_of_the_center_lapses_nobody,
    a_room_is_handed_over_only_whole_and_stays_if_nobody_takes_it,
    a_kick_that_the_lost_server_never_heard_reaches_the_next,
    one_seat_that_would_check_in_is_enough_and_the_offer_brings_the_log,
    a_check_in_holds_a_room_only_as_long_as_its_proof_is_fresh,
    a_silent_old_client_holds_a_failover_up_for_half_a_minute,
    a_restart_on_the_same_folder_moves_every_room_unasked_unless_its_players_have_given_up,
    one_seat_never_moves_a_room_whose_server_cannot_have_clients_check_in,
    one_seat_cannot_reopen_a_match_that_may_have_ended_while_no_center_listened,
    a_short_outage_of_the_center_long_after_a_crash_hides_no_ending,
    a_move_is_noted_at_the_end_of_the_tail_as_far_as_that_is_stored,
    a_recall_replaces_the_tickets_that_its_room_knows_to_be_revoked_and_no_newer_one,
);

fn a_room_moves_when_its_server_has_lapsed_and_both_sides_ask(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.pass_time(SERVER_LAPSED);
    desk.report("a", 0, 0, false);
    desk.pass_time(FAILOVER_SILENCE - ASK_PERSISTENCE - Duration::from_millis(1));
    assert!(!desk.insist(&[0, 1]), "it has only missed a few heartbeats");
    desk.pass_time(ASK_LIFETIME);
    assert!(!desk.insist(&[0, 0, 0]));
    assert!(!desk.vote(&[1, 1]), "a seat whose own link has just come back asks only for a moment");
    assert!(desk.insist(&[1]));

    let resumption = desk.answer("b", "host:2").resumption.unwrap();
    assert_eq!(resumption.moves, [wire::Move { epoch: 1, frame: 10 }]);
    let route =
        RouteView { state: MatchState::Running, server: "host:2".into(), epoch: 1, waiting: None };
    assert_eq!(desk.ask_with(0, 0).unwrap(), route);
    let receipts =
        [("a", 0), ("b", 1), ("a", 0)].map(|(server, epoch)| desk.report_in(server, epoch, 1));
    assert_eq!(receipts, [Receipt::Moved, Receipt::Stored, Receipt::Moved]);
    assert_eq!(
        (
            desk.loaded("m").log_end(&desk.store().read()).unwrap().last_frame,
            desk.record().play().unwrap().moves[0].cause
        ),
        (20, MoveCause::Failover)
    );
}

fn no_one_side_can_move_a_room_and_an_old_ask_does_not_count(kind: Kind) {
    let seats = [0, 0, 0, 1]
        .into_iter()
        .zip(["a", "b", "c", "d"])
        .map(|(team, player)| json!({"player": player, "team": team}));
    let mut desk =
        Desk::lapsed(kind, &format!(r#""seats": {},"#, json!(seats.collect::<Vec<_>>())));
    assert!(!desk.insist(&[0, 1, 2]), "most, from one team");
    desk.pass_time(ASK_LIFETIME);
    assert!(!desk.insist(&[3, 0]), "half, from both");
    assert!(desk.insist(&[1]));
}

fn a_pass_speaks_only_for_its_own_seat(kind: Kind) {
    let mut desk = Desk::lapsed(kind, "");
    for (seat, secret) in [(1, 0), (0, 9), (2, 2), (255, 0)] {
        assert!(matches!(desk.ask_with(seat, secret), Err(Error::Unauthorized(_))));
    }
    assert!(!desk.insist(&[0]));
}

fn a_chunk_from_the_old_server_calls_a_move_off(kind: Kind) {
    let mut desk = Desk::lapsed(kind, "");
    assert!(desk.insist(&[0, 1]));
    let stale = desk.offers("b").remove(0);
    assert_eq!(desk.report_in("a", 0, 1), Receipt::Stored);
    desk.pass_time(SERVER_LAPSED);
    assert!(desk.insist(&[0, 1]));

    desk.answer_to(&[stale], "b", "host:2");
    assert_eq!(
        (desk.report_in("b", 1, 1), desk.record().play().unwrap().address.clone()),
        (Receipt::Moved, "host:1".into())
    );
    assert_eq!(
        desk.answer("b", "host:2").resumption.unwrap().moves,
        [wire::Move { epoch: 2, frame: 20 }]
    );
}

fn a_server_that_refused_or_did_not_answer_is_tried_again_when_there_is_no_other(kind: Kind) {
    let mut desk = Desk::lapsed(kind, "");
    desk.insist(&[0, 1]);
    desk.answer("b", "");
    assert!(!desk.vote(&[0]) && desk.vote(&[0]));
    let epoch = |desk: &Desk| desk.record().offered_to().map(|(_, epoch)| epoch);
    let unanswered = epoch(&desk);
    desk.pass_time(OFFER_TIMEOUT + Duration::from_secs(1));
    assert!(!desk.vote(&[0]), "the offer is taken back");
    assert!(desk.insist(&[0, 1]) && epoch(&desk) > unanswered);
}

fn a_stored_ending_is_final_and_an_outage_of_the_center_lapses_nobody(kind: Kind) {
    let mut desk = Desk::placed(kind);
    desk.report("a", 0, 0, false);
    desk.now = desk.now + SERVER_LOST;
    desk.pass_time(sweep::INTERVAL);
    assert!(!desk.insist(&[0, 1]));
    desk.report("a", 1, 0, true);
    desk.pass_time(2 * SERVER_LAPSED);
    assert!(!desk.insist(&[0, 1]) && desk.ask_with(0, 0).unwrap().state == MatchState::Checking);
}

fn a_room_is_handed_over_only_whole_and_stays_if_nobody_takes_it(kind: Kind) {
    let desk = Desk::placed(kind);
    desk.report("a", 0, 0, false);
    let stays = Some(String::new());
    assert_eq!(desk.hand_over(10, false), stays, "there is no other server");
    desk.heartbeat("b", "", 0, vec![]);
    assert_eq!(desk.hand_over(11, false), stays, "a frame is not stored");
    assert_eq!([desk.hand_over(10, false), desk.hand_over(10, true)], [None, stays]);
    assert_eq!((desk.offers("b"), desk.report_in("a", 0, 1)), (vec![], Receipt::Stored));

    assert_eq!(desk.hand_over(20, false), None);
    assert_eq!(desk.answer("b", "host:2").resumption.unwrap().present_seats, Some(1));
    assert_eq!(
        (desk.hand_over(20, true).unwrap(), desk.record().play().unwrap().moves[0].cause),
        ("host:2".into(), MoveCause::Drain)
    );
}

fn a_kick_that_the_lost_server_never_heard_reaches_the_next(kind: Kind) {
    let mut desk = Desk::lapsed(kind, "");
    desk.order("m", Order::Kick(Seat(1), Default::default())).unwrap();
    assert!(!desk.insist(&[1]) && desk.insist(&[0]));
    assert_eq!(desk.answer("b", "host:2").resumption.unwrap().orders.unwrap().kicked_seats, 0b10);
    for server in ["a", "b"] {
        let [orders] = desk.mail(server).orders.try_into().unwrap();
        assert_eq!(orders.route, Some(wire::Route { server: "host:2".into(), epoch: 1 }));
    }
}

fn a_server_that_takes_a_move_after_the_log_has_grown_gets_neither_the_log_nor_the_room(
    kind: Kind,
) {
    let mut desk = Desk::lapsed(kind, "");
    assert!(desk.insist(&[0, 1]));
    let query = wire::LogQuery { server_id: "b".into(), match_id: "m".into(), epoch: 1 };
    assert_eq!(Replay::read(&moves::log(&desk.core, &query).unwrap()).unwrap().last_frame.0, 10);
    assert_eq!(desk.report_in("a", 0, 1), Receipt::Stored);
    assert!(matches!(moves::log(&desk.core, &query), Err(Error::Conflict(_))));
    desk.answer("b", "host:2");
    assert_eq!(
        [desk.report_in("b", 1, 1), desk.report_in("a", 0, 2)],
        [Receipt::Moved, Receipt::Stored]
    );
}

fn one_seat_that_would_check_in_is_enough_and_the_offer_brings_the_log(kind: Kind) {
    let mut desk = Desk::playing(kind);
    assert_eq!(desk.waits_for(), None);
    desk.wait(SERVER_LAPSED);
    assert_eq!(desk.waits_for(), Some(RouteWaitCause::FreeServer));
    desk.heartbeat("b", "", 0, vec![]);
    assert_eq!(desk.waits_for(), Some(RouteWaitCause::NewServer));
    let log = desk.answer("b", "host:2").resumption.unwrap().log;
    assert_eq!((Replay::read(&log).unwrap().last_frame.0, desk.waits_for()), (10, None));
}

fn a_check_in_holds_a_room_only_as_long_as_its_proof_is_fresh(kind: Kind) {
    let (mut desk, second) = (Desk::playing(kind), Duration::from_secs(1));
    for round in 1..=10 {
        desk.pass_time(2 * second);
        desk.check_in(2 * round * second);
        assert!(desk.waits_for() == Some(RouteWaitCause::CutOff) && !desk.vote(&[0]));
    }
    desk.pass_time(FAILOVER_SILENCE);
    desk.check_in(20 * second);
    assert!(desk.vote(&[0]));
    desk.answer("b", "host:2");
    assert_eq!(desk.check_in(23 * second).server, "host:2");
}

fn a_silent_old_client_holds_a_failover_up_for_half_a_minute(kind: Kind) {
    let mut desk = Desk::playing_with_old_clients(kind, 0b10);
    desk.pass_time(OLD_CLIENT_WAIT - 2 * ASK_PERSISTENCE);
    assert!(!desk.insist(&[0]) && desk.waits_for() == Some(RouteWaitCause::OtherPlayers));
    assert!(desk.insist(&[0]));
}

fn a_restart_on_the_same_folder_moves_every_room_unasked_unless_its_players_have_given_up(
    kind: Kind,
) {
    for (downtime, offers) in [(Duration::ZERO, 1), (RECONNECT_TIMEOUT, 0)] {
        let mut desk = Desk::playing(kind);
        desk.wait(downtime);
        let (server_id, predecessors) = ("b".into(), vec!["a".into()]);
        let batch = wire::Batch {
            server_id,
            predecessors,
            capacity: 10,
            uptime_ms: 1,
            ..Default::default()
        };
        batches::take(&desk.core, desk.now, batch).unwrap();
        desk.wait(sweep::INTERVAL);
        assert_eq!(desk.offers("b").len(), offers);
    }
}

fn one_seat_never_moves_a_room_whose_server_cannot_have_clients_check_in(kind: Kind) {
    let mut desk = Desk::lapsed(kind, "");
    desk.pass_time(2 * OLD_CLIENT_WAIT);
    assert!(!desk.insist(&[0]) && desk.insist(&[0, 1]));
}

fn one_seat_cannot_reopen_a_match_that_may_have_ended_while_no_center_listened(kind: Kind) {
    let mut desk = Desk::playing(kind);
    desk.now = desk.now + 2 * STORED_WAIT;
    desk.pass_time(sweep::INTERVAL);
    desk.pass_time(OLD_CLIENT_WAIT);
    assert!(!desk.insist(&[0]) && desk.waits_for() == Some(RouteWaitCause::OtherPlayers));
    assert!(desk.insist(&[0, 1]));
}

fn a_short_outage_of_the_center_long_after_a_crash_hides_no_ending(kind: Kind) {
    let mut desk = Desk::playing_with_old_clients(kind, 0b10);
    desk.pass_time(STORED_WAIT);
    assert!(!desk.insist(&[0]));
    desk.now = desk.now + SERVER_LAPSED;
    desk.pass_time(sweep::INTERVAL);
    assert!(!desk.insist(&[0]), "the wait for the old client begins again");
    desk.pass_time(OLD_CLIENT_WAIT);
    assert!(desk.insist(&[0]));
}

fn a_move_is_noted_at_the_end_of_the_tail_as_far_as_that_is_stored(kind: Kind) {
    for (resumed_at, noted) in [(0, 10), (17, 17), (25, 20)] {
        let mut desk = Desk::lapsed(kind, "");
        desk.insist(&[0, 1]);
        desk.answer("b", "host:2");
        let report = wire::RoomReport { resumed_at, ..Default::default() };
        desk.report_chunk("b", &wire::Chunk { epoch: 1, ..chunk(1, false) }, report);
        assert_eq!(desk.record().play().unwrap().moves[0].frame, noted);
    }
}

fn a_recall_replaces_the_tickets_that_its_room_knows_to_be_revoked_and_no_newer_one(kind: Kind) {
    let desk = Desk::playing(kind);
    let stored = desk.loaded("m").setup.secrets;
    let secrets = vec![vec![1; 32], vec![2; 32]];
    let recall = wire::Recall {
        orders: Some(wire::Orders { serial: 9, secrets, ..Default::default() }),
        revoked_secrets: vec![stored[0].clone()],
        ..Default::default()
    };
    let report = wire::RoomReport { recall: Some(recall), can_resend: true, ..Default::default() };
    assert_eq!(desk.report_chunk("a", &chunk(5, false), report), Receipt::Resend);
    assert_eq!(desk.loaded("m").setup.secrets, [vec![1; 32], stored[1].clone()]);
}

#[test]
fn after_an_outage_a_frozen_server_adds_to_no_log_until_the_others_could_have_claimed_its_rooms() {
    let write_on = |desk: &Desk| {
        let report = wire::RoomReport {
            match_id: "m".into(),
            room_id: desk.loaded("m").setup.room_id,
            chunk: replay::chunk_record(&chunk(0, false)),
            can_resend: true,
            ..Default::default()
        };
        let (server_id, reports) = ("a".into(), vec![report]);
        let batch = wire::Batch {
            server_id,
            reports,
            uptime_ms: 1,
            was_frozen: true,
            ..Default::default()
        };
        batches::take(&desk.core, desk.now, batch).map(|reply| reply.receipts().collect::<Vec<_>>())
    };
    // The center has only just begun to listen.
    let mut desk = Desk::placed(Kind::Memory);
    assert!(matches!(write_on(&desk), Err(Error::Unavailable(_))));
    desk.pass_time(RECALL_TIME - Duration::from_secs(1));
    assert_eq!(write_on(&desk).unwrap(), [Receipt::Resend]);
    desk.pass_time(Duration::from_secs(1));
    assert_eq!(write_on(&desk).unwrap(), [Receipt::Stored]);
}
