//! The API, as other people's tools find it.

mod generated_clients;

use super::*;

#[test]
#[ignore = "needs .ci/with-services"]
fn schemathesis_finds_no_server_error_and_no_mismatch() {
    for fleet in [Fleet::embedded(), Fleet::shared()] {
        let receiver = Receiver::start();
        receiver.is_failing.store(true, std::sync::atomic::Ordering::Relaxed);
        let _serve =
            fleet.center_as("serve", 0, &format!("--speed 10 --webhook-url {}", receiver.url));
        fleet.play(1, 300).assert_proven(&fleet);
        fleet.create("m1", json!({"load_timeout_s": 3600})).unwrap();
        // The first two runs are shown real matches, and are kept from deleting them.
        for (id, extra) in [
            ("'m0'", "--exclude-method=DELETE"),
            ("'m1'", "--exclude-method=DELETE"),
            ("", "--mode=all"),
        ] {
            let fixed = if id.is_empty() {
                String::new()
            } else {
                format!("[parameters]\nid = {id}\nseat = 1\nrevision = 1")
            };
            fs::write(fleet.folder.path().join("schemathesis.toml"), fixed).unwrap();
            let mut run = Command::new("schemathesis");
            run.current_dir(&fleet.folder).args([
                "run",
                &format!("{}/openapi.json", fleet.urls),
                extra,
            ]);
            run.args([
                "--header=Authorization: Bearer api-secret",
                "--seed=1",
                "--max-examples=25",
            ]);
            // A body can fit the schema and still name no game, or have a gap in its teams.
            run.args(["--checks=all", "--exclude-checks=positive_data_acceptance"]);
            let output =
                run.args((!id.is_empty()).then_some("--phases=examples,fuzzing")).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        }
    }
}
