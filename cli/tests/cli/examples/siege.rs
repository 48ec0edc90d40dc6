//! C#: one DLL in the client and in the referee.

use super::*;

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
