//! Rust: cards, with hidden hands.

use super::*;

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn streamed_on_either_host_a_client_sees_only_its_own_hand_and_in_lockstep_all() {
    let folder = workshop("tricks");
    for (host, netcode) in [("wasm", "streamed"), ("program", "streamed"), ("wasm", "lockstep")] {
        let mut build = command(folder.path(), &format!("game build --host {host} --out {host}"));
        succeed(build.arg(root().join("examples/tricks")).env("PATH", path_with_wasm()));
        fs::remove_dir_all(folder.path().join("data")).ok();
        let server = serve(folder.path());
        let client = vec![built().join("tricks")];
        let example = Example { game: "tricks@1", build: host, seats: 2, client };
        example.publish(&server);
        let body = json!({"game": "tricks", "netcode": netcode});
        let created = server.create_with("m", 2, body).json(0);
        let said = std::thread::scope(|scope| {
            let tickets = [0, 1].map(|seat| example.client(&created["seats"][seat]["ticket"]));
            tickets.map(|mut it| scope.spawn(move || succeed(&mut it))).map(|it| it.join().unwrap())
        });
        let (own, other) = said[0].stdout.lines().next().unwrap().split_once(" | ").unwrap();
        assert_eq!(
            (own.contains('?'), other == ["??"; 7].join(" ")),
            (false, netcode == "streamed")
        );

        let result = server.run("match result m --json").json(0);
        assert_eq!([&result["basis"], &result["ended_by"]], ["resimulation", "game"], "{result}");
        server.run("match replay m --out m.twr --json").json(0);
        let state = format!("replay state m.twr --game {host} --frame 0 --seat 1");
        assert_eq!(run(folder.path(), &state).json(0)["players"][0]["hand"], json!(vec![255; 7]));
    }
}
