//! Centers whose wall clock is set back by an hour.

use std::path::PathBuf;

use super::*;

struct Clock<'a> {
    fleet: &'a Fleet,
    library: PathBuf,
}

impl<'a> Clock<'a> {
    fn of(fleet: &'a Fleet) -> Self {
        Self { fleet, library: fleet.preload("clock") }
    }

    fn center(&self, url: &str, flags: &str) -> Process {
        let (store, address) = (&self.fleet.store, url.replace("http://", ""));
        let mut command =
            self.fleet.command(&format!("center --data center {store} --listen {address} {flags}"));
        let mut center =
            Process::spawn(command.env("LD_PRELOAD", &self.library).stderr(Stdio::null()));
        center.said("Listening").unwrap();
        center
    }

    fn set_back(&self) {
        fs::write(self.fleet.folder.path().join("set-back"), "").unwrap();
    }
}

on_both_stores!(players_sign_in_and_webhooks_have_the_new_time);

fn players_sign_in_and_webhooks_have_the_new_time(fleet: Fleet) {
    let (clock, receiver) = (Clock::of(&fleet), Receiver::start());
    let flags = format!("--lobby on --webhook-url {}", receiver.url);
    let _servers = [clock.center(&fleet.urls, &flags), fleet.battle("a", ""), fleet.check()];
    let sign_in = || {
        let call =
            tickwarden_api::trust::agent(None).post(format!("{}/v1/lobby/sessions", fleet.urls));
        call.send(r#"{"name": "Ada"}"#).unwrap().status()
    };
    fleet.wait_for_servers(1);
    assert!(sign_in().is_success());
    clock.set_back();
    assert!(sign_in().is_success());
    fleet.create("m", json!({})).unwrap();
    assert_eq!(fleet.run("match cancel m").code, 0);
    wait_until("the webhook arrives", || !receiver.received.lock().unwrap().is_empty());
    let sent_at: u64 = receiver.received.lock().unwrap()[0]["webhook-timestamp"].parse().unwrap();
    let true_time = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!(sent_at + 3600 <= true_time, "{sent_at} at {true_time}");
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_center_that_starts_afterwards_agrees_with_the_others_on_postgres_and_s3() {
    let (mut fleet, older_url) = (Fleet::shared(), format!("http://{}", new_address()));
    // A bucket, whose own clock is right, would refuse the centers' signatures.
    let (database, _) = fleet.store.split_once("s3://").unwrap();
    fleet.store = format!("{database}file://{}", fleet.folder.path().display());
    let clock = Clock::of(&fleet);
    let _older = clock.center(&older_url, "");
    clock.set_back();
    let _servers = [clock.center(&fleet.urls, ""), fleet.battle("a", "")];
    let older = CenterClient::new(&older_url, "api-secret".parse().unwrap()).unwrap();
    wait_until("the older center counts the server that reports to the newer", || {
        older.get_regions().unwrap().regions.iter().any(|region| region.servers == 1)
    });
}
