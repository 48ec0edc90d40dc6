//! The lobby, as a client in any language sees it.

use std::io::{BufRead, BufReader};

use tickwarden_api::lobby::Rules;
use tickwarden_center::Lobby;
use tickwarden_proto::limits::{ACTION_RATE, SIGN_IN_RATE};

use crate::http::{call, call_with};
use crate::*;

fn with_lobby(change: impl FnOnce(&mut Lobby)) -> Site {
    let rules = Rules::from_file(b"match.game = 'skirmish'").unwrap();
    let mut lobby = Lobby { rules, takes_guests: true, issuer: None, address_header: None };
    change(&mut lobby);
    Site::start_with(|config| (config.center.lobby, config.battle.speed) = (Some(lobby), 5.0))
}

struct Guest<'a> {
    site: &'a Site,
    session: String,
}

impl<'a> Guest<'a> {
    fn new(site: &'a Site) -> Self {
        let (_, answer) = call(site, "POST", "/v1/lobby/sessions", "", r#"{"name": "Ada"}"#);
        Self { site, session: answer["session"].as_str().unwrap().into() }
    }

    fn call(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        call(self.site, method, &format!("/v1/lobby/{path}"), &self.session, body)
    }

    /// Polls as a page does. The limit only keeps a broken test from hanging.
    fn wait_for(&self, pointer: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        let mut tag = String::new();
        for _ in 0..100 {
            let (_, me) = self.call("GET", &format!("me?unless={tag}"), "");
            match me.pointer(pointer).filter(|value| is_so(value)) {
                Some(value) => return value.clone(),
                None => tag = me["tag"].as_str().unwrap().into(),
            }
        }
        panic!("never: {pointer}");
    }

    /// The data of each event on its stream, until that ends.
    fn events(&self) -> impl Iterator<Item = Value> + use<> {
        let url = format!("{}/v1/lobby/me/events", self.site.system.url());
        let request = tickwarden_api::trust::agent(None).get(url);
        let answer =
            request.header("authorization", format!("Bearer {}", self.session)).call().unwrap();
        assert_eq!(answer.headers()["content-type"], "text/event-stream");
        let lines = BufReader::new(answer.into_body().into_reader()).lines().map(Result::unwrap);
        lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }

    fn ticket(&self) -> String {
        self.wait_for("/match/ticket", Value::is_string).as_str().unwrap().into()
    }
}

#[test]
fn two_meet_in_the_queue_and_a_third_can_read_neither_their_tickets_nor_the_console() {
    let site = with_lobby(|_| {});
    let [a, b, third] = [(); 3].map(|()| Guest::new(&site));
    _ = [&a, &b].map(|guest| guest.call("PUT", "queue", r#"{"mode": "1v1"}"#));
    let (other, mut client) = (spawn_bot(&a.ticket()), player(&b.ticket(), Transport::WebSocket));
    poll_until(&mut client, |client| client.frame().0 >= 30).unwrap();

    site.create("outside", json!({}));
    let (_, live) = third.call("GET", "matches", "");
    let [shown] = &live["matches"].as_array().unwrap()[..] else { panic!("{live}") };
    let (id, a_id) = (shown["id"].as_str().unwrap(), shown["seats"][0]["player"].as_str().unwrap());
    for path in ["me", "matches", "matches/ID", "players/WHO", "players/WHO/matches"] {
        let (status, answer) = third.call("GET", &path.replace("ID", id).replace("WHO", a_id), "");
        assert!(status == 200 && !answer.to_string().contains("tw1."), "{path}: {answer}");
    }
    for (method, path) in [("GET", ""), ("GET", "/replay"), ("POST", "/spectators")] {
        assert_eq!(third.call(method, &format!("matches/outside{path}"), "").0, 404);
    }
    for (method, path) in
        [("GET", "status"), ("GET", "matches"), ("POST", "matches/ID/seats/0/ticket")]
    {
        let path = format!("/v1/{}", path.replace("ID", id));
        assert_eq!(call(&site, method, &path, &third.session, "").0, 401);
    }

    let watch = |guest: &Guest| guest.call("POST", &format!("matches/{id}/spectators"), "").0;
    assert!(client.is_streamed() && shown["is_watchable"] == false);
    assert_eq!([watch(&b), watch(&third)], [409, 409]);

    client.surrender().unwrap();
    finish(&mut client).unwrap();
    other.join().unwrap().unwrap();
    let rating = |guest: &Guest| guest.wait_for("/player/standings/1v1/rating", |it| it != 1500);
    assert_eq!([rating(&a), rating(&b)], [1588, 1412]);
    let replay = |guest: &Guest| guest.call("GET", &format!("matches/{id}/replay"), "").0;
    assert_eq!([replay(&b), replay(&third)], [200, 409]);
    assert_eq!([watch(&b), watch(&third)], [201, 409]);
}

#[test]
fn giving_up_is_on_record_as_a_surrender_and_as_no_operators_doing() {
    let site = with_lobby(|_| {});
    let guest = Guest::new(&site);
    guest.call("POST", "matches", r#"{"mode": "2v2"}"#);
    let mut client = player(&guest.ticket(), Transport::Udp);
    let id = guest.wait_for("/match/id", Value::is_string).as_str().unwrap().to_owned();
    let report =
        || call(&site, "GET", &format!("/v1/matches/{id}/report"), site.api_key.expose(), "").1;
    poll_until(&mut client, |_| report()["state"] == "running").unwrap();
    assert_eq!(guest.call("DELETE", "me/match", "").1["match"], Value::Null);
    assert_eq!(site.result(&id).ended_by, Some(tickwarden_judge::EndedBy::Forfeit));
    assert_eq!(report()["seats"][0]["forfeit"], "surrendered");
}

#[test]
fn a_match_that_the_game_refuses_tells_its_player_why() {
    let site = with_lobby(|lobby| lobby.rules.every_match.config = Some(json!({"gould": 1})));
    let guest = Guest::new(&site);
    assert_eq!(guest.call("POST", "matches", r#"{"mode": "2v2"}"#).0, 200);
    assert!(guest.wait_for("/notice", Value::is_string).to_string().contains("gould"));
    assert_eq!(guest.call("GET", "me", "").1["match"], Value::Null);
}

#[test]
fn signing_in_and_queueing_are_limited_and_only_a_proxy_can_say_who_is_asking() {
    let site = with_lobby(|lobby| lobby.address_header = "x-forwarded-for".parse().ok());
    let sign_in = |forwarded: String| {
        let header = ("x-forwarded-for", &forwarded[..]);
        call_with(&site, "POST", "/v1/lobby/sessions", header, r#"{"name": "A"}"#).0
    };
    let until_refused = |ask: &dyn Fn(u32) -> u16| (0..1000).find(|&n| ask(n) == 429).unwrap();
    assert!(until_refused(&|n| sign_in(format!("10.0.0.{n}, 192.0.2.1"))) >= SIGN_IN_RATE.burst);
    assert_eq!(sign_in("192.0.2.1, 192.0.2.2:4711".into()), 201);

    let [flooder, other] = [(); 2].map(|()| Guest::new(&site));
    let queue = |guest: &Guest| guest.call("PUT", "queue", r#"{"mode": "2v2"}"#).0;
    assert!(until_refused(&|_| queue(&flooder)) >= ACTION_RATE.burst);
    assert_eq!(queue(&other), 200);
}

#[test]
fn a_bad_body_is_refused_with_its_cause() {
    let site = with_lobby(|_| {});
    let guest = Guest::new(&site);
    for (method, path, body, status, cause) in [
        ("POST", "sessions", "{}", 400, "either `name` or `token`"),
        ("POST", "sessions", r#"{"name": "\n"}"#, 400, "name: must be"),
        ("POST", "sessions", r#"{"token": "a.b.c"}"#, 403, "tokens are not taken"),
        ("PUT", "queue", r#"{"mode": "5v5"}"#, 400, "`1v1` or `2v2`"),
        ("PATCH", "me", r#"{"rating": 9000}"#, 400, "unknown field `rating`"),
        ("PATCH", "me", r#"{"team": 1}"#, 409, "only a party"),
        ("PATCH", "me", &" ".repeat(20_000), 413, "larger than"),
        ("POST", "party/members", r#"{"code": "../é\u0000"}"#, 404, "no party"),
        ("GET", "matches?cursor=x", "", 400, "cursor"),
        ("GET", "leaderboards/3v3", "", 400, "`1v1` or `2v2`"),
        ("PATCH", "me", r#"{"round_trips_ms": {"e u": 5}}"#, 400, "round_trips_ms: must be"),
        ("PATCH", "me", r#"{"round_trips_ms": {"eu": -5}}"#, 400, "round_trips_ms.eu"),
        ("POST", "guilds", r#"{"name": "a\u202eb"}"#, 400, "name: must be one line"),
        ("GET", "guilds?name=%20", "", 400, "name: must be"),
        ("GET", "guilds/nobody", "", 404, "no guild"),
        ("POST", "invitations/x/accept", "", 404, "no such invitation"),
        (
            "POST",
            "reports",
            r#"{"player": "é", "match_id": "\u0000", "topic": "other"}"#,
            404,
            "no seat",
        ),
        (
            "POST",
            "reports",
            r#"{"player": "a", "match_id": "m", "topic": "cheat"}"#,
            400,
            "`cheating`",
        ),
    ] {
        let (found, problem) = guest.call(method, path, body);
        let detail = problem["detail"].as_str().unwrap_or_default();
        assert!(found == status && detail.contains(cause), "{path}: {problem}");
    }
}

#[test]
fn a_stream_brings_the_ticket_a_mute_and_a_ban_and_ends_with_its_session() {
    let site = with_lobby(|_| {});
    let guest = Guest::new(&site);
    let mut events = guest.events();
    let id = events.next().unwrap()["player"]["id"].as_str().unwrap().to_owned();
    let staff = |method, part: &str, body| {
        call(&site, method, &format!("/v1/players/{id}{part}"), site.api_key.expose(), body).0
    };
    guest.call("POST", "matches", r#"{"mode": "2v2"}"#);
    let ticket = events.find_map(|me| Some(me["match"]["ticket"].as_str()?.to_owned())).unwrap();
    let mut client = player(&ticket, Transport::Udp);
    poll_until(&mut client, |client| client.frame().0 >= 30).unwrap();
    let path = format!("matches/{}", ticket.parse::<tickwarden_proto::Ticket>().unwrap().match_id);
    while guest.call("GET", &path, "").1["state"] == "loading" {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }

    assert_eq!(staff("PUT", "/mute", r#"{"reason": "Spam", "duration_s": 600}"#), 204);
    assert!(events.any(|me| me["mute"]["reason"] == "Spam"));
    let muted = tickwarden_client::Event::Declined(tickwarden_client::DeclineReason::Muted);
    let is_declined = (0..100).any(|_| {
        let frame = client.frame().0;
        client.chat(tickwarden_client::Audience::All, "hello").unwrap();
        poll_until(&mut client, |client| client.frame().0 >= frame + 5).unwrap();
        std::iter::from_fn(|| client.next_event()).any(|event| event == muted)
    });
    assert!(is_declined);

    assert_eq!(staff("PUT", "/ban", r#"{"reason": "More spam"}"#), 204);
    assert!(events.any(|me| me["ban"]["reason"] == "More spam" && me["match"].is_null()));
    assert_eq!(guest.call("PUT", "queue", r#"{"mode": "1v1"}"#).0, 403);
    let result = site.result(&ticket.parse::<tickwarden_proto::Ticket>().unwrap().match_id);
    assert!(result.seats[0].forfeited_at.is_some());
    assert_eq!(guest.call("GET", "me/export", "").1["sanctions"][1]["kind"], "ban");
    assert_eq!(staff("DELETE", "/sessions", ""), 204);
    assert!(events.all(|me| me["player"]["id"] == *id));
    assert_eq!(guest.call("GET", "me", "").0, 401);
}
