//! Spectators on a real center.

use std::io::Write;
use std::net::TcpStream;

use tickwarden_api::{CenterClient, ClientError};
use tickwarden_client::Spectator;
use tickwarden_proto::{Secret, SpectatorTicket, wire};
use tickwarden_sim_core::FrameNo;

use crate::*;

fn spectator(ticket: &str) -> Result<Spectator<Native<Skirmish>>, Error> {
    Spectator::connect(ticket, GAME, Native::new(), Options::default())
}

/// Polls until it has finished, showing `each` every poll.
fn watch_out(
    spectator: &mut Spectator<Native<Skirmish>>,
    mut each: impl FnMut(FrameNo),
) -> Result<(), Error> {
    let began = Instant::now();
    while spectator.poll()? != Status::Finished {
        assert!(began.elapsed() < Duration::from_secs(120), "stuck in {:?}", spectator.status());
        each(spectator.frame());
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

#[test]
fn a_spectator_stays_behind_the_delay_and_ends_with_the_results_hash() {
    let site = Site::start(5.0);
    let tickets = site.create("m", json!({"max_frames": 450, "spectator_delay_s": 4}));
    let ticket = site.system.api().add_spectator("m").unwrap().ticket;
    let bots: Vec<_> = tickets.iter().map(|ticket| spawn_bot(ticket)).collect();
    let (mut early, mut seen_in_play) = (spectator(&ticket).unwrap(), 0);
    let watched = watch_out(&mut early, |frame| {
        let report = site.system.api().get_report("m").unwrap();
        if report.closed_by.is_none() {
            assert!(frame.0 <= report.logged_frames.saturating_sub(60));
            seen_in_play = frame.0;
        }
    });
    assert!(watched.is_ok() && seen_in_play > 0);
    bots.into_iter().for_each(|bot| drop(bot.join().unwrap().unwrap()));

    let (mut late, result) = (spectator(&ticket).unwrap(), site.result("m"));
    watch_out(&mut late, |_| {}).unwrap();
    for spectator in [early, late] {
        assert_eq!(spectator.ending().map(|ending| ending.hash.to_string()), result.final_hash);
        assert_eq!(
            serde_json::from_str::<MatchResult>(spectator.result().unwrap()).unwrap(),
            result
        );
    }
}

#[test]
fn a_spectators_ticket_opens_no_seat_no_replay_no_result_and_no_other_match() {
    let site = Site::start(20.0);
    let tickets = site.create("m", json!({"max_frames": 100, "spectator_delay_s": 3600}));
    site.create("other", json!({"spectator_delay_s": 0}));
    let text = site.system.api().add_spectator("m").unwrap().ticket;
    let bots: Vec<_> = tickets.iter().map(|ticket| spawn_bot(ticket)).collect();
    bots.into_iter().for_each(|bot| drop(bot.join().unwrap().unwrap()));
    site.result("m");

    let ticket: SpectatorTicket = text.parse().unwrap();
    let center = CenterClient::with_pass(&ticket.centers, &ticket.pass, None).unwrap();
    let feed = center.watch("m", FrameNo::START).unwrap();
    assert_eq!((feed.frames, feed.horizon, feed.end), (vec![], 0, None));
    let status =
        |error| if let Some(ClientError::Refused(problem)) = error { problem.status } else { 0 };
    assert_eq!(status(center.watch_snapshot("m").err()), 404);
    let refused = [
        center.get_match("m").err(),
        center.get_replay("m").err(),
        center.get_report("m").err(),
        center.add_spectator("m").err(),
        center.watch("other", FrameNo::START).err(),
        site.system.api().watch("m", FrameNo::START).err(),
        center.ask_route("m", tickwarden_proto::Seat(0)).err(),
    ];
    assert_eq!(refused.map(status), [401; 7]);

    // Votes, pauses and commands all need a seat, and a spectator's pass is no seat's secret.
    let seat: tickwarden_proto::Ticket = site.create("live", json!({}))[0].parse().unwrap();
    let live: SpectatorTicket =
        site.system.api().add_spectator("live").unwrap().ticket.parse().unwrap();
    let dressed_up = tickwarden_proto::Ticket { secret: live.pass, ..seat }.encode();
    assert_eq!(spawn_bot(&dressed_up).join().unwrap().err(), Some(Error::UnknownTicket));

    let as_player = Client::connect(&text, GAME, Native::<Skirmish>::new(), Options::default());
    assert!(
        matches!(as_player.err(), Some(Error::BadTicket(why)) if why.contains("opens no seat"))
    );
    assert!(
        matches!(spectator(&tickets[0]).err(), Some(Error::BadTicket(why)) if why.contains("a player's"))
    );
    let forged = SpectatorTicket { pass: Secret([0; 32]), ..ticket }.encode();
    assert!(
        matches!(watch_out(&mut spectator(&forged).unwrap(), |_| {}), Err(Error::BadTicket(why)) if why.contains("does not know"))
    );
}

#[test]
fn many_spectators_of_whom_some_freeze_never_touch_the_battle_server_or_hold_the_result_up() {
    let site = Site::start_with(|config| {
        (config.battle.speed, config.center.max_connections) = (10.0, 64)
    });
    let tickets = site.create("m", json!({"max_frames": 600, "spectator_delay_s": 0}));
    let text = site.system.api().add_spectator("m").unwrap().ticket;
    let ticket: SpectatorTicket = text.parse().unwrap();
    assert_eq!(ticket.centers, [site.system.url()], "it names no battle server");

    let request = format!(
        "GET /v1/matches/m/watch/after/0 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {}\r\n\r\n",
        hex::encode(ticket.pass.0)
    );
    let stall = |sent: usize| {
        let mut stream = TcpStream::connect(site.system.address()).unwrap();
        stream.write_all(&request.as_bytes()[..sent]).unwrap();
        stream
    };
    let _stalled: Vec<_> = [request.len(), 20, 20].repeat(100).into_iter().map(stall).collect();
    let newcomer = CenterClient::new(site.system.url(), site.cluster_key.clone()).unwrap();
    let heartbeat = wire::Batch { server_id: "new".into(), ..Default::default() };
    newcomer
        .send_batch(&heartbeat)
        .expect("a server gets in, though there are more of them than places");
    let mut crowd: Vec<_> = (0..40).map(|_| spectator(&text).unwrap()).collect();
    let bots: Vec<_> = tickets.iter().map(|ticket| spawn_bot(ticket)).collect();
    watch_out(&mut crowd[0], |_| {}).unwrap();
    bots.into_iter().for_each(|bot| drop(bot.join().unwrap().unwrap()));
    assert_eq!(syncs(&site.result("m")), [SyncState::Ok; 2]);
    watch_out(&mut crowd[39], |_| {}).unwrap();
    assert_eq!(crowd[39].ending(), crowd[0].ending(), "one that wakes has missed nothing");
}
