//! What `game new` writes, taken through the commands of its own README.

use std::collections::BTreeSet;

use tickwarden_proto::replay::Replay;

use super::shell::*;
use super::*;
use crate::docs::blocks;

/// Gives the project's folder. `change` edits the rules, and does what the README says must follow.
fn follow_readme(language: &str, change: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let project = folder.path().join("race");
    succeed(&mut shell(
        folder.path(),
        path(),
        &format!("tickwarden game new race --lang {language}"),
    ));
    let readme = fs::read_to_string(project.join("README.md")).unwrap();
    let [build, serve, play, release] = blocks(&readme, "sh")[..] else { panic!("{readme}") };
    let built = succeed(&mut shell(&project, path(), build));
    assert!(built.stdout.contains("PASSED"), "{}", built.stdout);

    let _server = serve_on_7700(&project, serve);
    let again = if change.is_empty() { String::new() } else { play.replace("m1", "m2") };
    // The last match is streamed, which takes no change to the game or its client.
    let stream = r#"sed -i '1i netcode = "streamed"' match.toml"#;
    let script = match change {
        "" => format!("{stream}\n{play}wait\n{release}"),
        _ => format!("{play}wait\n{change}\n{stream}\n{again}wait\n{release}"),
    };
    let said = succeed(&mut shell(&project, path(), &script)).stderr;
    let ids = if change.is_empty() { &["m1"][..] } else { &["m1", "m2"] };
    assert_eq!(said.matches("Verified: the frames give").count(), ids.len(), "{said}");
    let version = |id| {
        let result = &run(&project, &format!("replay info {id}.twr --json")).json(0)["result"];
        assert_eq!(
            json!([result["ended_by"], column(result, "sync")]),
            json!(["game", ["ok", "ok"]])
        );
        result["game"].to_string()
    };
    assert_eq!(ids.iter().map(version).collect::<BTreeSet<_>>().len(), ids.len());
    let last = fs::read(project.join(format!("m{}.twr", ids.len()))).unwrap();
    assert!(Replay::read(&last).unwrap().header.rules.is_streamed);
    folder
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn rust() {
    follow_readme("rust", "");
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn cpp() {
    follow_readme("cpp", "");
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn csharp() {
    follow_readme("csharp", "");
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn lua_with_a_saved_script_live_in_the_next_match() {
    follow_readme("lua", "sed -i 's/COINS_TO_WIN = 5/COINS_TO_WIN = 2/' game/race.lua");
}

#[test]
#[ignore = "needs .ci/with-toolchains"]
fn typescript_with_the_package_by_path_and_from_a_tarball() {
    let change = "sed -i 's/COINS_TO_WIN = 5/COINS_TO_WIN = 2/' src/game.ts; npm run build";
    let folder = follow_readme("typescript", change);
    let package = root().join("sdk/typescript");
    let packed = format!(
        "npm install ./$(npm pack --silent {package:?}); rm -r sdk; test ! -L node_modules/@tickwarden/client; npm test"
    );
    let said = succeed(&mut shell(&folder.path().join("race"), path(), &packed)).stdout;
    assert!(said.contains("PASSED"), "{said}");
}
