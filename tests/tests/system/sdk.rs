//! The client SDK as an engine uses it.

use tickwarden_client::{Audience, DeclineReason, Event, SendError};
use tickwarden_judge::EndedBy;
use tickwarden_judge::report::Forfeit;
use tickwarden_sim_core::{FrameNo, Rng, Seat};

use crate::*;

/// Polls both until `done` says so.
fn poll_both(players: &mut [Player; 2], mut done: impl FnMut(&mut Player) -> bool) {
    let [one, other] = players;
    poll_until(one, |one| other.poll().is_ok() && done(one)).unwrap();
}

#[test]
fn players_chat_pause_resume_and_surrender() {
    let site = Site::start(1.0);
    let tickets = site.create("m", json!({"pause_budget_s": 60}));
    let mut players = [0, 1].map(|seat| player(&tickets[seat], Transport::Auto));
    assert_eq!(players[1].chat(Audience::All, "hi"), Err(SendError::NotConnected));
    assert_eq!(players[1].pause(), Err(SendError::NotPlaying));
    poll_both(&mut players, |player| player.frame() >= FrameNo(5));

    assert_eq!(players[1].chat(Audience::All, &"x".repeat(257)), Err(SendError::BadChat));
    players[1].chat(Audience::All, "brb").and(players[1].pause()).unwrap();
    poll_both(&mut players, |player| player.status() == Status::Paused);
    assert!(
        matches!(players[0].next_event(), Some(Event::Chat(chat)) if (chat.seat, &*chat.text) == (Seat(1), "brb"))
    );
    assert_eq!(players[0].paused().unwrap().by, Seat(1));

    players[1].resume().unwrap();
    poll_both(&mut players, |player| player.status() == Status::Playing);
    let &[unused, used] = players[0].pause_budgets() else { panic!("there are two teams") };
    assert!(unused == Duration::from_secs(60) && used <= Duration::from_secs(57));

    players[1].surrender().unwrap();
    poll_both(&mut players, |player| player.status() == Status::Finished);
    assert_eq!(players[1].poll(), Ok(Status::Finished));
    let result = site.result("m");
    assert_eq!((result.winning_team, result.ended_by), (Some(0), Some(EndedBy::Forfeit)));
    assert_eq!(site.system.api().get_report("m").unwrap().seats[1].pauses.len(), 1);
}

#[test]
fn a_skirmish_client_that_predicts_runs_ahead_and_stays_in_sync() {
    let site = Site::start(2.0);
    let seats = json!([{"player": "a", "team": 0}, {"bot": true, "team": 1}]);
    let ticket = &site.create("m", json!({"seats": seats, "max_frames": 150}))[0];
    let path = Conditions::new(60, 10, 5.0);
    let relay = Relay::start(ticket, path, path, 1).unwrap();
    let mut client = player(relay.ticket(), Transport::Udp)
        .with_view(|native| native.game().cloned())
        .with_prediction(Native::new());
    let (mut rng, mut polls_ahead, mut decided_at) = (Rng::new(1), 0, FrameNo::START);
    let began = Instant::now();
    while client.poll().unwrap() != Status::Finished {
        assert!(began.elapsed() < Duration::from_secs(120), "stuck in {:?}", client.status());
        if let Some((view, ahead)) = client.view().zip(client.predicted_view()) {
            assert_eq!(view.frame, client.frame());
            polls_ahead += u32::from(ahead.frame > view.frame);
            let game = ahead
                .current
                .as_ref()
                .filter(|_| std::mem::replace(&mut decided_at, ahead.frame) != ahead.frame);
            if let Some(command) =
                game.and_then(|game| tickwarden_skirmish::bot::decide(game, Seat(0), &mut rng))
            {
                _ = client.send(&command.encode());
            }
        }
        thread::sleep(Duration::from_millis(5));
    }
    assert!(polls_ahead > 0 && client.prediction_fault().is_none());
    assert_eq!(client.ending().map(|ending| ending.hash.to_string()), site.result("m").final_hash);
}

#[test]
fn where_udp_is_blocked_a_client_plays_over_tcp() {
    let site = Site::start(5.0);
    let tickets = site.create("m", json!({"max_frames": 200}));
    let relay =
        Relay::start(&tickets[0], Conditions::new(0, 0, 100.0), Conditions::new(20, 0, 0.0), 1)
            .unwrap();
    let (other, mut client) = (spawn_bot(&tickets[1]), player(relay.ticket(), Transport::Auto));
    poll_until(&mut client, |client| client.frame() >= FrameNo(20)).unwrap();
    assert_eq!(client.link_stats().transport, Some(Transport::Tcp));
    finish(&mut client).unwrap();
    assert_eq!(other.join().unwrap().unwrap().ending.as_ref(), client.ending());
}

#[test]
fn a_restarted_client_rejoins_by_the_log_with_the_center_down() {
    let data = tempfile::tempdir().unwrap();
    let mut config = SystemConfig::new(data.path());
    config.battle.speed = 10.0;
    let center = tickwarden_center::Center::start(config.center.clone()).unwrap();
    let url = format!("http://{}", center.address());
    let [api, cluster] = [config.center.api_key, config.center.cluster_key]
        .map(|key| tickwarden_api::CenterClient::new(&url, key).unwrap());
    let _battle = tickwarden_battle_server::BattleServer::start(config.battle, &cluster).unwrap();
    let request =
        MatchRequest::from_json(duel(json!({"max_frames": 450})).to_string().as_bytes()).unwrap();
    let tickets: Vec<_> = api
        .put_match("m", &request)
        .unwrap()
        .seats
        .into_iter()
        .filter_map(|seat| seat.ticket)
        .collect();
    drop(center);

    let mut players = [0, 1].map(|seat| player(&tickets[seat], Transport::Auto));
    poll_both(&mut players, |player| player.frame() >= FrameNo(200));
    players[0] = player(&tickets[0], Transport::Auto);
    poll_both(&mut players, |player| player.ending().is_some());
    poll_until(&mut players[1], |player| player.ending().is_some()).unwrap();
    assert_eq!(players[0].ending(), players[1].ending());
}

#[test]
fn what_is_sent_just_before_leaving_is_delivered() {
    let site = Site::start(1.0);
    let tickets = site.create("m", json!({}));
    let path = Conditions::new(60, 10, 0.0);
    let relay = Relay::start(&tickets[1], path, path, 1).unwrap();
    let mut players = [&tickets[0], relay.ticket()].map(|ticket| player(ticket, Transport::Udp));
    poll_both(&mut players, |player| player.frame() >= FrameNo(15));
    let [mut stays, mut leaves] = players;
    leaves.send(b"last order").unwrap();
    leaves.chat(Audience::All, "gg").and(leaves.surrender()).unwrap();
    drop(leaves);

    finish(&mut stays).unwrap();
    assert!(matches!(stays.next_event(), Some(Event::Chat(chat)) if chat.text == "gg"));
    let seat = &site.system.api().get_report("m").unwrap().seats[1];
    assert_eq!((seat.commands.logged, seat.forfeit), (1, Some(Forfeit::Surrendered)));
}

#[test]
fn a_client_that_leaves_in_a_cut_is_told_what_may_not_have_arrived() {
    let site = Site::start(1.0);
    let tickets = site.create("m", json!({}));
    let path = Conditions::new(0, 0, 0.0);
    let relay = Relay::start(&tickets[1], path, path, 1).unwrap();
    let mut players = [&tickets[0], relay.ticket()].map(|ticket| player(ticket, Transport::Udp));
    poll_both(&mut players, |player| player.frame() >= FrameNo(15));
    drop(relay);
    let delivered = players.each_mut().map(|player| {
        player.chat(Audience::Team, "bye").unwrap();
        let is_delivered = player.leave(Duration::from_secs(2));
        (is_delivered, player.status(), player.next_event())
    });
    assert!(matches!(delivered[0], (true, Status::Finished, Some(Event::Chat(_)))));
    let unanswered = Some(Event::Declined(DeclineReason::Unanswered));
    assert_eq!(delivered[1], (false, Status::Finished, unanswered));
    assert!(!players[1].leave(Duration::ZERO), "having given up on it does not deliver it");
}
