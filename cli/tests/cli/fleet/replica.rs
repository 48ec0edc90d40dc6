//! A database failover that loses the last commits.

use std::collections::BTreeMap;

use super::*;

const LAG: Duration = Duration::from_secs(5);

#[test]
#[ignore = "needs .ci/with-services"]
fn a_replica_that_is_behind_is_promoted_under_fifty_matches_on_postgres_and_s3() {
    let primary = Postgres::new();
    let primary_process = primary.start();
    let stream = CuttablePath::to(&primary.address, usize::MAX);
    let replica = primary.replica(stream.url.trim_start_matches("http://"));
    let _replica_process = replica.start();
    let fleet = Fleet::on(&format!("postgres://tester@{},{}", primary.address, replica.address));
    let receiver = Receiver::start();
    let center = fleet.center(&format!("--webhook-url {}", receiver.url));
    let _servers = [center, fleet.check(), fleet.battle("a", "")];
    fleet.wait_for_servers(1);

    let play = |numbers: std::ops::Range<u32>, max_frames: u32| {
        // One thread plays all hundred seats.
        let terms = json!({"max_frames": max_frames, "hash_every": 15});
        let create = |number| fleet.create(&format!("m{number}"), terms.clone());
        Players::start(numbers.flat_map(|number| create(number).unwrap()).collect(), max_frames)
    };
    let long = play(10..50, 450);
    let short = play(0..10, 75);
    (0..50).for_each(|number| fleet.wait_for(&format!("m{number}"), MatchState::Running));
    sleep(Duration::from_secs(1));

    stream.set_cut(true);
    let cut_at = Instant::now();
    let results = || (0..10).map(|number| fleet.result(&format!("m{number}"))).collect::<Vec<_>>();
    let announced = results();
    wait_until("the studio is told", || receiver.received.lock().unwrap().len() == 10);
    sleep(LAG.saturating_sub(cut_at.elapsed()));
    drop(primary_process);
    replica.run("pg_ctl", "promote");

    assert_eq!([short, long].map(|players| players.assert_proven(&fleet).frames_lost), [0, 0]);
    assert_eq!(results(), announced);
    wait_until("all are sent", || {
        fleet.api().get_webhooks().is_ok_and(|left| left.webhooks.is_empty())
    });
    // One that is sent again has new times in it.
    let mut webhooks = BTreeMap::new();
    for webhook in receiver.received.lock().unwrap().iter() {
        let told = &serde_json::from_str::<Value>(&webhook["body"]).unwrap()["data"];
        let id = told["id"].as_str().unwrap();
        assert_eq!(told["result"], fleet.result(id));
        let own = (webhook["webhook-id"].clone(), told["proof"].clone());
        assert!(own.1.is_object() && *webhooks.entry(id.to_owned()).or_insert(own.clone()) == own);
    }
    assert_eq!(webhooks.len(), 50);
    assert!(fleet.log("a").contains("store has gone back"), "the replica was not behind");
}
