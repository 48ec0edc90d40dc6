//! Rust on a physics engine, at 60 Hz: native clients against the WebAssembly referee.

use super::*;

const FRAMES: u32 = 36_000;

/// Four times as fast, a client on a busy machine cannot poll on every frame.
#[test]
#[ignore = "needs .ci/with-toolchains"]
fn it_plays_ten_minutes_with_a_stick() {
    assert!(play_ten_minutes(4) > FRAMES / 36);
}

#[test]
#[ignore = "needs .ci/with-toolchains, and takes ten minutes"]
fn in_real_time_its_stick_is_in_nearly_every_frame() {
    assert!(play_ten_minutes(1) > FRAMES / 10 * 9);
}

/// `.ci/build-pucks` builds here too.
fn others_target() -> PathBuf {
    root().join("target/others")
}

/// Gives the fewest inputs that a seat has in the log.
fn play_ten_minutes(speed: u32) -> u32 {
    let (folder, source) = (tempdir().unwrap(), root().join("examples/pucks"));
    let mut build = command(folder.path(), "game build --host wasm --out wasm");
    succeed(
        build.arg(&source).env("PATH", path_with_wasm()).env("CARGO_TARGET_DIR", others_target()),
    );
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--locked", "--bin=pucks"]).env("CARGO_TARGET_DIR", others_target());
    succeed(cargo.current_dir(&source));

    let client = vec![others_target().join("debug/pucks")];
    let example = Example { game: "pucks@1", build: "wasm", seats: 2, client };
    let server = Server::with(folder.path(), &format!("--data data --speed {speed}"));
    example.publish(&server);
    let body = json!({"frame_rate": 60, "max_frames": FRAMES, "config": {"goals": 10_000}});
    let played = example.play_with(&server, "m", None, body);
    assert_eq!(
        json!([played.result["frames"], column(&played.result, "sync")]),
        json!([FRAMES, ["ok", "ok"]])
    );
    let seats = server.api().get_report("m").unwrap().seats;
    assert!(seats.iter().all(|seat| seat.commands.refused_over_budget == 0));
    seats.iter().map(|seat| seat.commands.logged).min().unwrap()
}
