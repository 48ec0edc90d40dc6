//! What earlier releases stored, in `tests/compatibility/releases`, opened by this one.

#[cfg(target_os = "linux")]
mod large;
mod record;

use std::path::PathBuf;

use super::*;

/// Those that were left unfinished: one waits for the referee, and one's ending is in the spool.
const UNFINISHED: [&str; 2] = ["unchecked", "spooled"];
const FRAMES: u32 = 150;

fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(root().join("tests/compatibility/releases")).unwrap();
    let found: Vec<_> = folders.map(|folder| folder.unwrap().path()).collect();
    assert!(!found.is_empty());
    found
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A later release may add fields, and must keep all that there were.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value, path: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => then.iter().for_each(|(key, then)| {
            let path = format!("{path}.{key}");
            assert_keeps(then, now.get(key).unwrap_or_else(|| panic!("{path} is gone")), &path);
        }),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_keeps(then, now, path));
        }
        _ => assert_eq!(then, now, "{path}"),
    }
}

impl Fleet {
    /// `request` is a method and a path, and perhaps a body.
    fn ask(&self, key: &str, request: &str) -> Value {
        let mut parts = request.splitn(3, ' ');
        let call = ureq::http::Request::builder()
            .method(parts.next().unwrap())
            .uri(format!("{}{}", self.urls, parts.next().unwrap()))
            .header("authorization", format!("Bearer {key}"));
        let call = call.body(parts.next().unwrap_or_default()).unwrap();
        let mut answer = tickwarden_api::trust::agent(None).run(call).unwrap();
        let body = answer.body_mut().read_to_vec().unwrap();
        assert!(answer.status().is_success(), "{request}: {}", String::from_utf8_lossy(&body));
        // A replay or a build stands as its SHA-256.
        serde_json::from_slice(&body)
            .unwrap_or_else(|_| json!(hex::encode(tickwarden_proto::sha256(&body))))
    }

    fn psql(&self, program: &str, args: &[&str]) -> String {
        let database = self.store.split(' ').nth(1).unwrap();
        let done = Run::from(Command::new(program).arg(database).args(args).output().unwrap());
        assert_eq!(done.code, 0, "{}", done.stderr);
        done.stdout
    }

    /// On a new database, with the folder `bucket` as its replay store.
    fn with_database() -> Self {
        let mut fleet = Self::shared();
        let (flags, _) = fleet.store.rsplit_once(' ').unwrap();
        fleet.store = format!("{flags} file://{}/bucket", fleet.folder.path().display());
        fleet
    }
}

fn assert_opens_whole(fleet: &Fleet, release: &Path) {
    let receiver = Receiver::start();
    let _center = fleet.center(&format!("--lobby on --webhook-url {}", receiver.url));
    for (request, then) in read_json(&release.join("answers.json")).as_object().unwrap() {
        assert_keeps(then, &fleet.ask("api-secret", request), request);
    }

    copy_files(&release.join("spool"), &fleet.folder.path().join("a/spool"));
    let _servers = [fleet.check(), fleet.battle("a", "")];
    for result in UNFINISHED.map(|id| fleet.result(id)) {
        assert_eq!(
            (&result["frames"], column(&result, "sync")),
            (&json!(FRAMES), json!(["ok", "ok"]))
        );
    }
    let unsent = read_json(&release.join("webhooks.json"));
    for webhook in unsent["webhooks"].as_array().unwrap() {
        let is_it =
            |it: &std::collections::BTreeMap<String, String>| it["webhook-id"] == webhook["id"];
        wait_until("it is sent", || receiver.received.lock().unwrap().iter().any(is_it));
    }
    assert_eq!(fleet.run("match recheck proven --json").json(0)["proof"]["revision"], 3);
}

#[test]
fn a_data_folder_and_a_spool_open_whole() {
    for release in releases() {
        let fleet = Fleet::embedded();
        copy_files(&release.join("data"), &fleet.folder.path().join("center"));
        assert_opens_whole(&fleet, &release);
    }
}

#[test]
#[ignore = "needs .ci/with-services"]
fn a_database_opens_whole_on_postgres_and_s3() {
    for release in releases() {
        let (fleet, dump) = (Fleet::with_database(), release.join("database.sql"));
        fleet.psql("psql", &["--set=ON_ERROR_STOP=1", "--file", dump.to_str().unwrap()]);
        copy_files(&release.join("bucket"), &fleet.folder.path().join("bucket"));
        assert_opens_whole(&fleet, &release);
    }
}

#[test]
fn replays_verify_and_export_as_they_did() {
    for folder in releases().iter().map(|release| release.join("replays")) {
        let rows = run(&folder, "replay verify . --key-file keys.json --json").json(0);
        assert_eq!(rows.as_array().unwrap().len(), 3);
        for file in rows.as_array().unwrap().iter().map(|row| row["file"].as_str().unwrap()) {
            let now = run(&folder, &format!("replay export {file} --json")).json(0);
            assert_keeps(&read_json(&folder.join(file).with_extension("json")), &now, file);
        }
    }
}
