//! What a game links when it links the client.

use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn the_client_pulls_in_no_toml_no_judge_and_no_operators_api() {
    // Unlike `cargo metadata`, this resolves features for the one package, as a game's build does.
    let tree = Command::new(env!("CARGO"))
        .args([
            "tree",
            "--frozen",
            "--package=tickwarden-client",
            "--edges=normal",
            "--prefix=none",
        ])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    let crates: BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();

    assert!(crates.contains("ureq"), "the tree lacks indirect dependencies:\n{tree}");
    for unwanted in ["toml", "tickwarden-judge", "tickwarden-api", "utoipa"] {
        assert!(!crates.contains(unwanted), "the client depends on {unwanted}:\n{tree}");
    }
}
