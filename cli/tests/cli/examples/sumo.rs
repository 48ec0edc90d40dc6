//! Rust: a free-for-all of eight.

use super::*;

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn it_is_proven_and_both_hosts_agree_on_it() {
    let folder = workshop("sumo");
    for host in ["wasm", "program"] {
        let mut build = command(folder.path(), &format!("game build --host {host} --out {host}"));
        succeed(build.arg(root().join("examples/sumo")).env("PATH", path_with_wasm()));
    }
    let example =
        Example { game: "sumo@1", build: "wasm", seats: 8, client: vec![built().join("sumo")] };
    example.prove(&serve(folder.path()), Some("wrestlers[0].rest"));
    let diff = run(folder.path(), "replay diff honest.twr --game wasm --game program --json");
    assert_eq!(diff.json(0)["same"], true);
}
