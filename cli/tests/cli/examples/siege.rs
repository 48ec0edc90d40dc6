//! C#: one DLL in the client and in the referee.

use tickwarden_sim_core::{Entry, FrameBuf, FrameNo, Seat};

use super::*;

/// Both buy a soldier whenever they can, and seat 0's command always comes first.
fn assert_neither_seat_gains_by_going_first(build: &Path) {
    let build = Build::load(&Source::read(build).unwrap(), Limits::default()).unwrap();
    let mut game = build.instantiate().unwrap();
    let mut wins = [0; 2];
    for seed in 0..100 {
        game.start(&Setup::new(seed, 15, [0, 1].map(|team| SeatSetup::human(Team(team))).into()))
            .unwrap();
        let outcome = (1..).find_map(|number| {
            let mut frame = FrameBuf::new(FrameNo(number));
            (0..2).for_each(|seat| frame.push(Entry::Command { seat: Seat(seat), bytes: &[0] }));
            game.step(frame.as_frame()).unwrap()
        });
        wins.iter_mut()
            .zip(outcome.unwrap().places)
            .for_each(|(wins, place)| *wins += u32::from(place == 1));
    }
    assert!(wins[0].abs_diff(wins[1]) < 30, "{wins:?}");
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn it_is_proven_and_its_client_allocates_nothing_in_play() {
    let folder = workshop("siege");
    for project in ["Referee", "Client"] {
        let mut dotnet = Command::new("dotnet");
        dotnet.args(["publish", "--disable-build-servers", project, "--output"]);
        dotnet
            .arg(folder.path().join(project))
            .arg(format!("-p:NativeFolder={}", built().display()));
        succeed(dotnet.current_dir(root().join("examples/siege")));
    }
    let [judged, played] =
        ["Referee", "Client"].map(|it| fs::read(folder.path().join(it).join("Siege.dll")));
    assert!(judged.unwrap() == played.unwrap());
    assert_hashes_by_fnv(&folder.path().join("Referee"));
    assert_neither_seat_gains_by_going_first(&folder.path().join("Referee"));

    let client = vec!["dotnet".into(), folder.path().join("Client/Client.dll")];
    let example = Example { game: "siege@1", build: "Referee", seats: 2, client };
    let honest = example.prove(&serve(folder.path()), Some("gates[0]"));
    let said = &honest.said[0];
    assert!(
        said.contains("seat 0 says: glück auf") && said.contains("pause left: 120000 ms"),
        "{said}"
    );
    let frames = said.split_once("allocated: 0 bytes in ").unwrap_or_else(|| panic!("{said}")).1;
    assert!(frames.split(' ').next().unwrap().parse::<u32>().unwrap() >= 50, "{said}");
}
