//! What stands between a center and the world: proxies, load balancers, buckets and receivers.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::stand_ins::Proxy;
use super::*;

/// A center with these variables, and with none of this machine's about a proxy.
fn center_with(fleet: &Fleet, flags: &str, variables: &[(&str, &str)]) -> Process {
    let (address, store) = (fleet.urls.replace("http://", ""), &fleet.store);
    let mut center = fleet.command(&format!("center --data c --listen {address} {store} {flags}"));
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
        center.env_remove(name).env_remove(name.to_lowercase());
    }
    let log = File::create(fleet.folder.path().join("c.log")).unwrap();
    let mut center = Process::spawn(center.envs(variables.iter().copied()).stderr(log));
    center.said("Listening").unwrap_or_else(|| panic!("{}", fleet.log("c")));
    center
}

/// Makes a webhook fall due.
fn cancel_a_match(fleet: &Fleet, id: &str) {
    fleet.wait_for_servers(1);
    let seats = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
    let body = json!({"game": "elsewhere@1", "verify": "never", "seats": seats}).to_string();
    let request = MatchRequest::from_json(body.as_bytes()).unwrap();
    wait_until("it is placed", || fleet.api().put_match(id, &request).is_ok());
    fleet.api().cancel(id).unwrap();
}

#[test]
fn a_receiver_that_answers_410_is_left_alone_until_a_restart_and_then_gets_every_webhook() {
    let (fleet, receiver) = (Fleet::embedded(), Receiver::start());
    receiver.refuse_with(Some("410 Gone"));
    let flags = format!("--webhook-url {}", receiver.url);
    let (center, _battle) = (fleet.center(&flags), fleet.battle("a", ""));
    cancel_a_match(&fleet, "first");
    let waiting = || fleet.api().get_webhooks().unwrap().webhooks;
    wait_until("it shows", || waiting()[0].stopped);
    receiver.refuse_with(None);
    cancel_a_match(&fleet, "second");
    // Both would be sent in this time, if sending had not stopped.
    sleep(Duration::from_secs(2));
    let shown: Vec<_> = waiting().iter().map(|it| (it.stopped, it.failures)).collect();
    assert_eq!(shown, [(true, 1), (true, 0)]);
    let status = fleet.run("status");
    assert!(status.code == 1 && status.stdout.contains("restart a center to resume"));

    drop(center);
    let _center = fleet.center(&flags);
    wait_until("both are sent", || waiting().is_empty());
    assert_eq!(receiver.received.lock().unwrap().len(), 2);
}

#[test]
fn retry_after_in_a_receivers_answer_sets_the_next_attempt() {
    let (fleet, receiver) = (Fleet::embedded(), Receiver::start());
    receiver.refuse_with(Some("429 Too Many Requests\r\nRetry-After: 900"));
    let _servers =
        [fleet.center(&format!("--webhook-url {}", receiver.url)), fleet.battle("a", "")];
    cancel_a_match(&fleet, "m");
    let webhook = || fleet.api().get_webhooks().unwrap().webhooks.remove(0);
    wait_until("it has failed", || webhook().failures == 1);
    assert!(webhook().next_attempt_unix_ms >= webhook().created_unix_ms + 900_000);
}

#[test]
fn webhooks_and_the_issuers_keys_go_through_the_proxy_but_no_call_to_loopback_does() {
    let (fleet, receiver) = (Fleet::embedded(), Receiver::start());
    let proxy = Proxy::to(receiver.url.split('/').nth(2).unwrap());
    let url = proxy.url.replace("//", "//me:p%40ss@");
    let variables = [("HTTP_PROXY", &url[..]), ("HTTPS_PROXY", &url)];
    let flags = "--webhook-url http://hooks.test/ --lobby on --jwks-url https://id.test/keys \
        --jwt-issuer id --jwt-audience game";
    let center = center_with(&fleet, flags, &variables);
    let _battle = Process::spawn(
        fleet.command("battle-server --data a --shards 1").envs(variables).stderr(Stdio::null()),
    );
    cancel_a_match(&fleet, "first");
    wait_until("it is sent", || fleet.api().get_webhooks().unwrap().webhooks.is_empty());
    // Its header is {"alg":"ES256","kid":"k"}.
    let token = json!({"token": "eyJhbGciOiJFUzI1NiIsImtpZCI6ImsifQ.e30.AAAA"}).to_string();
    let sign_in = format!("{}/v1/lobby/sessions", fleet.urls);
    tickwarden_api::trust::agent(None).post(sign_in).send(token).unwrap();
    let asked = ["CONNECT hooks.test:80 as bWU6cEBzcw==", "CONNECT id.test:443 as bWU6cEBzcw=="];
    assert_eq!(proxy.requests(), asked);

    drop(center);
    let _center = center_with(&fleet, &format!("--webhook-url {}", receiver.url), &variables);
    cancel_a_match(&fleet, "second");
    wait_until("it is sent", || receiver.received.lock().unwrap().len() == 2);
    assert_eq!(proxy.requests(), asked);
}

#[test]
#[ignore = "needs .ci/with-services"]
fn the_bucket_is_reached_through_the_proxy_unless_it_is_on_loopback_on_postgres_and_s3() {
    let (fleet, endpoint) = (Fleet::shared(), std::env::var("AWS_ENDPOINT").unwrap());
    let proxy = Proxy::to(&endpoint.replace("http://", ""));
    let start = |endpoint| {
        let variables = [("HTTP_PROXY", &proxy.url[..]), ("AWS_ENDPOINT", endpoint)];
        drop(center_with(&fleet, "", &variables));
    };
    start(&endpoint);
    assert_eq!(proxy.requests(), [""; 0]);
    start("http://bucket.test");
    assert!(proxy.requests()[0].starts_with("GET http://bucket.test/"));
}

#[test]
#[ignore = "needs .ci/with-services"]
fn replays_expire_from_a_bucket_with_no_bulk_delete_at_aws_endpoint_url_s3_on_postgres_and_s3() {
    let (fleet, endpoint) = (Fleet::shared(), std::env::var("AWS_ENDPOINT").unwrap());
    let bucket = Proxy::to(&endpoint.replace("http://", ""));
    // The endpoint for S3 alone wins over the general one, which is of no use here.
    let variables = [("AWS_ENDPOINT", "https://127.0.0.1:1"), ("AWS_ENDPOINT_URL_S3", &bucket.url)];
    let center = center_with(&fleet, "--keep-replays 1s", &variables);
    let _servers = [center, fleet.check(), fleet.battle("a", "--speed 10")];
    let _players = fleet.play(1, 300);
    let replays = |method: &str| -> Vec<String> {
        let paths = bucket.requests().into_iter().filter(|it| it.ends_with(".twr"));
        paths.filter_map(|it| Some(it.strip_prefix(method)?.into())).collect()
    };
    wait_until("the replay is removed", || !replays("DELETE").is_empty());
    assert_eq!(replays("DELETE")[0], replays("PUT")[0]);
}

#[test]
#[ignore = "takes a minute; .ci/extended runs it"]
fn a_connection_that_a_load_balancer_has_kept_idle_for_a_minute_is_still_served() {
    let fleet = Fleet::embedded();
    let _center = fleet.center("");
    let connect = || TcpStream::connect(fleet.urls.replace("http://", "")).unwrap();
    let ask = |mut stream: &TcpStream| {
        stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: center\r\n\r\n").unwrap();
        let mut answer = [0; 1024];
        let len = stream.read(&mut answer).unwrap();
        assert!(answer[..len].starts_with(b"HTTP/1.1 200") && answer[..len].ends_with(b"ok\n"));
    };
    let [used, unused] = [connect(), connect()];
    ask(&used);
    sleep(Duration::from_secs(61));
    [used, unused].iter().for_each(ask);
}

#[test]
fn a_replay_or_a_build_that_was_replaced_on_disk_is_never_served() {
    let (fleet, release) = (Fleet::embedded(), root().join("tests/compatibility/releases/0.1.0"));
    let data = fleet.folder.path().join("center");
    copy_files(&release.join("data"), &data);
    let center = fleet.center("");
    let (api, build) = (fleet.api(), fleet.api().get_game("skirmish@2").unwrap());
    let another = api.get_replay("proven").unwrap().split_off(1);
    for file in ["replays", "builds"].iter().flat_map(|it| fs::read_dir(data.join(it)).unwrap()) {
        fs::write(file.unwrap().path(), &another).unwrap();
    }
    let (sha256, key) = (tickwarden_proto::sha256(&build), "cluster-secret".parse().unwrap());
    let for_referee = CenterClient::new(&fleet.urls, key).unwrap().build(sha256);
    for refused in [api.get_replay("proven"), api.get_game("skirmish@2"), for_referee] {
        assert_eq!(refused.unwrap_err().status(), Some(500));
    }
    assert_eq!(get(&format!("{}/v1/builds/{}", fleet.urls, hex::encode(sha256))).0, 500);
    assert!(fleet.log("center").contains("no longer has the SHA-256 in its name"));

    // A bundled build is put back.
    drop(center);
    let _center = fleet.center("");
    assert!(fleet.api().get_game("skirmish@2").unwrap() == build);
}
