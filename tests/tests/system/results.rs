//! Reports, signatures and revisions, as a studio's backend gets them.

use serde_json::json;
use tickwarden_api::MatchState;
use tickwarden_judge::Basis;
use tickwarden_proto::sha256;
use tickwarden_sim_core::FrameNo;

use crate::*;

fn spawn_cheat(ticket: &str) -> JoinHandle<Result<Progress, Error>> {
    let (ticket, plan) = (ticket.to_owned(), Plan { cheats: vec![FrameNo(40)], ..Plan::default() });
    thread::spawn(move || bot::play(&ticket, &plan, |_| ControlFlow::Continue(())))
}

#[test]
fn a_diverged_seat_is_named_and_repaired_while_play_goes_on() {
    let site = Site::start(5.0);
    let tickets = site.create("m", json!({}));
    let (mut honest, cheat) = (player(&tickets[1], Transport::Udp), spawn_cheat(&tickets[0]));
    let report = || site.system.api().get_report("m").unwrap();
    let is_repaired =
        || report().seats[0].divergences.iter().any(|found| found.repaired_at.is_some());
    poll_until(&mut honest, |client| client.frame().0 % 20 == 0 && is_repaired()).unwrap();
    let report = report();
    assert_eq!((report.state, report.seats[0].divergences[0].frame), (MatchState::Running, 40));
    assert!(report.seats[1].divergences.is_empty() && honest.repairs() == 0);
    site.system.api().cancel("m").unwrap();
    let error = cheat.join().unwrap().err();
    assert!(matches!(error, Some(Error::Cancelled { missing, .. }) if missing.is_empty()));
}

#[test]
fn a_recheck_explains_what_a_majority_settled_and_both_revisions_stay_signed() {
    let site = Site::start(10.0);
    let (api, key) = (site.system.api(), site.api_key.expose());
    let seats: Vec<_> =
        (0..4).map(|seat| json!({"player": format!("p{seat}"), "team": seat / 2})).collect();
    let tickets =
        site.create("m", json!({"seats": seats, "verify": "disputes", "max_frames": 450}));
    let bots: Vec<_> = tickets[1..].iter().map(|ticket| spawn_bot(ticket)).collect();
    assert_eq!(spawn_cheat(&tickets[0]).join().unwrap().unwrap().repairs, 1);
    bots.into_iter().for_each(|bot| drop(bot.join().unwrap().unwrap()));
    let (first, first_file) = (site.result("m"), api.get_replay("m").unwrap());
    let report = api.get_report("m").unwrap();
    assert_eq!((first.basis, report.check_jobs), (Basis::Majority, 0));
    assert!(report.seats[0].divergences[0].fields.is_empty());
    assert!(report.seats.iter().all(|seat| seat.round_trip_ms.is_some() && seat.claims.len() == 1));

    let keys = api.rotate_key().unwrap().keys;
    assert_eq!(http::call(&site, "POST", "/v1/matches/m/recheck", key, "").0, 202);
    assert_eq!(site.result("m"), MatchResult { basis: Basis::Resimulation, ..first });
    assert_eq!(
        api.get_report("m").unwrap().seats[0].divergences[0].fields[0].field,
        "units.health[0]"
    );

    let (_, listed) = http::call(&site, "GET", "/v1/matches/m/revisions", key, "");
    for (at, file) in [first_file, api.get_replay("m").unwrap()].into_iter().enumerate() {
        let (shown, replay) = (&listed["revisions"][at]["proof"], Replay::read(&file).unwrap());
        let (proof, result) = (replay.proof.unwrap(), replay.result.unwrap());
        assert!(proof.holds_for(&result) && shown["signature"] == hex::encode(proof.signature));
        assert_eq!(shown["public_key"], keys[at].public_key);
        assert_eq!(shown["result_json"].as_str().unwrap().as_bytes(), result);
        let signed = &file[..shown["replay_bytes"].as_u64().unwrap() as usize];
        assert_eq!(shown["replay_sha256"], hex::encode(sha256(signed)));
    }
    assert_eq!(http::call(&site, "GET", "/v1/matches/m/revisions/3/replay", key, "").0, 404);
}
