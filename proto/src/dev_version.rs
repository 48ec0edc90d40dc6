//! Versions that are named by their build's content, for a game that is being worked on.

const DEV: &str = "dev-";

/// The version that this build gets from `serve --dev`.
pub fn dev_version(build_sha256: &[u8; 32]) -> String {
    format!("{DEV}{}", hex::encode(&build_sha256[..6]))
}

/// Whether a version is of that kind.
pub fn is_dev_version(version: &str) -> bool {
    version.starts_with(DEV)
}

/// Whether a client of the game `ours` may play a match of `played`. Both are `name@version`. No
/// client can know a version that is made from the referee's build, so there the name is enough.
pub fn may_play(ours: &str, played: &str) -> bool {
    match played.split_once('@') {
        Some((name, version)) if is_dev_version(version) => ours.split('@').next() == Some(name),
        _ => ours == played,
    }
}

#[test]
fn only_a_version_named_by_content_takes_other_clients() {
    let dev = format!("g@{}", dev_version(&[0xab; 32]));
    assert_eq!(dev, "g@dev-abababababab");
    assert!(may_play("g@1", "g@1") && may_play("g@1", &dev));
    assert!(!may_play("g@1", "g@2") && !may_play("h@1", &dev) && !may_play(&dev, "g@1"));
}
