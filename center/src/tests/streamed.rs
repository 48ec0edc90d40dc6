//! Creating and placing streamed matches.

use tickwarden_proto::wire::obstacle::Kind as Obstacle;

use super::*;

on_every_store!(
    a_game_is_tried_for_its_view_and_the_answer_outlasts_the_check_servers,
    a_game_with_no_view_is_refused_and_then_at_once,
    a_streamed_room_goes_where_games_have_most_time_left,
);

const STREAMED: &str = r#""netcode": "streamed","#;

fn with_view() -> wire::Verdict {
    wire::Verdict { has_view: true, ..Default::default() }
}

impl Desk {
    fn hear_of_games(&self, server_id: &str, game_load: u32, game_capacity: u32) {
        let server_id = server_id.into();
        let batch =
            wire::Batch { server_id, capacity: 10, game_load, game_capacity, ..Default::default() };
        batches::take(&self.core, self.now, batch).unwrap();
    }

    /// Why a match is refused after this verdict.
    fn refusal(&self, id: &str, verdict: wire::Verdict) -> String {
        let caller = self.create(id, STREAMED).unwrap();
        self.vet(verdict);
        self.outcome(caller).unwrap().unwrap_err().to_string()
    }
}

fn a_game_is_tried_for_its_view_and_the_answer_outlasts_the_check_servers(kind: Kind) {
    let mut desk = Desk::new(kind);
    assert!(desk.refusal("old", Default::default()).contains("is of release 0.1"));
    let untried = desk.create("untried", STREAMED).unwrap();
    desk.wait(2 * VETTING_TIMEOUT);
    assert!(matches!(desk.outcome(untried), Some(Err(Error::Unavailable(_)))));

    desk.place("m", STREAMED);
    let later = desk.create("later", STREAMED).unwrap();
    desk.wait(VETTING_TIMEOUT);
    desk.heartbeat("a", "", 1, vec![]);
    assert!(desk.outcome(later).is_none());
    assert!(desk.answer("a", "host:1").header.unwrap().rules.unwrap().is_streamed);
}

fn a_game_with_no_view_is_refused_and_then_at_once(kind: Kind) {
    let desk = Desk::new(kind);
    let obstacle = wire::Obstacle { kind: Obstacle::NoView.into(), detail: String::new() };
    let verdict = wire::Verdict { stop: Some(Stop::Obstacle(obstacle)), ..Default::default() };
    let why = "netcode: cannot be streamed: test@2 has no `view`";
    assert_eq!(desk.refusal("m", verdict), why);
    assert_eq!(desk.create("again", STREAMED).unwrap_err().to_string(), why);
    desk.place("m", "");
}

fn a_streamed_room_goes_where_games_have_most_time_left(kind: Kind) {
    let mut desk = Desk::new(kind);
    desk.wait(SERVER_LAPSED);
    desk.hear_of_games("a", 0, 0);
    assert!(desk.refusal("none", with_view()).contains("--game-cores 0"));
    desk.hear_of_games("b", 900_000, 900_000);
    assert!(desk.refusal("full", with_view()).contains("no battle server"));

    desk.hear_of_games("c", 600_000, 1_000_000);
    desk.hear_of_games("d", 900_000, 4_000_000);
    let caller = desk.create("m", STREAMED).unwrap();
    desk.vet(with_view());
    assert!(desk.outcome(caller).is_none());
    assert_eq!(["a", "b", "c", "d"].map(|id| desk.offers(id).len()), [0, 0, 0, 1]);
}
