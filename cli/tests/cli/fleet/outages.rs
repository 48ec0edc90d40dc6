//! Centers, check servers and databases that die.

use std::sync::atomic::Ordering;

use super::*;

on_both_stores!(
    a_webhook_outlasts_a_failing_receiver_and_a_killed_center,
    a_job_outlasts_its_killed_check_server
);

fn a_webhook_outlasts_a_failing_receiver_and_a_killed_center(fleet: Fleet) {
    let receiver = Receiver::start();
    receiver.is_failing.store(true, Ordering::Relaxed);
    let flags = format!("--webhook-url {} --log-format json", receiver.url);
    let (center, _servers) =
        (fleet.center(&flags), [fleet.check(), fleet.battle("a", "--speed 5")]);
    fleet.play(1, 300).assert_proven(&fleet);
    wait_until("it shows", || {
        fleet.run("status").stdout.contains("webhooks are failing: it answered 500")
    });
    assert!(
        fleet.run("status").code == 1
            && fleet.api().get_webhooks().unwrap().webhooks[0].failures > 0
    );
    drop(center);
    receiver.is_failing.store(false, Ordering::Relaxed);
    let _center = fleet.center(&flags);
    receiver.assert_told(&fleet, 1, !fleet.store.is_empty());
    wait_until("all is well", || fleet.run("status").code == 0);

    let log = fleet.log("center");
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["message"] == "finished" && line["match_id"] == "m0"));
    assert!(["secret", "whsec", "tw1."].iter().all(|secret| !log.contains(secret)), "{log}");
}

/// A check server is killed with the one job in hand. Its path holds up the log, so it cannot have
/// finished.
fn kill_a_check_server_at_work(fleet: &Fleet) {
    let flags = format!(
        "--center {} --metrics-listen 127.0.0.1:0",
        CuttablePath::to(&fleet.urls, 1000).url
    );
    let mut check = fleet.start("check", &format!("check-server {flags}"));
    let metrics = check.said("Metrics are at ").unwrap();
    wait_until("it has the job", || Fleet::metric(&metrics, "check_busy_workers") == 1.0);
}

fn a_job_outlasts_its_killed_check_server(fleet: Fleet) {
    let receiver = Receiver::start();
    let _servers =
        [fleet.center(&format!("--webhook-url {}", receiver.url)), fleet.battle("a", "--speed 10")];
    let players = fleet.play(1, 900);
    fleet.wait_for("m0", MatchState::Checking);
    kill_a_check_server_at_work(&fleet);
    assert_eq!(fleet.api().get_match("m0").unwrap().state, MatchState::Checking);
    let _check = fleet.check();
    players.assert_proven(&fleet);
    receiver.assert_told(&fleet, 1, !fleet.store.is_empty());
}

/// A center for [`limit_files`], with its log on its stdout.
#[cfg(target_os = "linux")]
pub(super) fn center_with_a_small_disk(fleet: &Fleet) -> Process {
    // With this signal ignored, a write past the limit fails as it would on a full disk.
    let center = fleet
        .command(&format!("center --data center --listen {}", fleet.urls.replace("http://", "")));
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "trap '' XFSZ; exec \"$@\" 2>&1", "sh"])
        .arg(center.get_program())
        .args(center.get_args());
    shell.envs(center.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut center = Process::spawn(shell.current_dir(&fleet.folder));
    center.said("Listening").unwrap();
    center
}

#[cfg(target_os = "linux")]
pub(super) fn limit_files(center: &Process, bytes: u64) {
    let limits = Some((bytes, rlimit::INFINITY));
    rlimit::prlimit(center.0.id() as i32, rlimit::Resource::FSIZE, limits, None).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn play_goes_on_while_the_centers_disk_takes_no_writes_and_the_center_recovers() {
    let fleet = Fleet::embedded();
    let mut center = center_with_a_small_disk(&fleet);
    let _servers = [fleet.check(), fleet.battle("a", "")];
    let players = fleet.play(1, 150);

    limit_files(&center, 0);
    assert!(center.1.any(|line| line.unwrap().contains("the store is down")));
    assert_eq!(get(&format!("{}/readyz", fleet.urls)).0, 503);
    wait_until("logs are spooled", || fleet.log("a").contains("their logs wait"));
    sleep(Duration::from_secs(3));
    limit_files(&center, rlimit::INFINITY);
    players.assert_proven(&fleet);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn each_match_has_one_result_through_the_loss_of_a_center_and_the_database_on_postgres_and_s3() {
    let (postgres, receiver) = (Postgres::new(), Receiver::start());
    let database = postgres.start();
    let mut fleet = Fleet::on(&format!("postgres://tester@{}", postgres.address));
    let second_url = format!("http://{}", new_address());
    fleet.urls = format!("{},{second_url}", fleet.urls);
    let [first, _second] = [0, 1].map(|number| {
        fleet.center_as("center", number, &format!("--webhook-url {}", receiver.url))
    });
    let _servers = [fleet.check(), fleet.battle("a", "")];

    // Half of them end while the database is down, and the others after.
    let (long, stored) =
        (fleet.play(4, 600), || fleet.api().get_report("m0").unwrap().logged_frames);
    let tickets = (4..8).flat_map(|number| {
        fleet.create(&format!("m{number}"), json!({"max_frames": 180})).unwrap()
    });
    let short = Players::start(tickets.collect(), 180);
    drop(first);
    let before = stored();
    wait_until("the other center takes the logs", || stored() > before + 30);
    drop(database);
    wait_until("the center says so", || get(&format!("{second_url}/readyz")).0 == 503);
    assert_eq!(fleet.create("late", json!({})).unwrap_err().status(), Some(503));
    sleep(Duration::from_secs(20));
    let _database = postgres.start();

    println!("outage: {:?}", [long, short].map(|players| players.assert_proven(&fleet)));
    receiver.assert_told(&fleet, 8, true);
    assert_eq!(get(&format!("{second_url}/readyz")).0, 200);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_running_match_goes_on_after_its_store_is_copied_on_postgres_and_s3() {
    let (mut fleet, shared) = (Fleet::embedded(), Fleet::shared());
    let (center, _servers) = (fleet.center(""), [fleet.check(), fleet.battle("a", "")]);
    let players = fleet.play(1, 150);
    let copy = format!("store copy --data center {} --json", shared.store);
    fleet.run(&copy).assert_fails(2, "another Tickwarden");
    drop(center);
    assert_eq!(fleet.run(&copy).json(0)["matches"], 1);
    fleet.store = shared.store;
    let _center = fleet.center("");
    players.assert_proven(&fleet);
}
