//! Which crates may know of which.

use std::collections::BTreeMap;

use cargo_metadata::MetadataCommand;

const ALLOWED: [(&str, &[&str]); 10] = [
    ("sim-core", &[]),
    ("proto", &["sim-core"]),
    ("link", &["proto", "sim-core"]),
    ("judge", &["proto"]),
    ("api", &["proto", "judge"]),
    ("battle-server", &["proto", "link", "judge", "api"]),
    ("check-server", &["sim-core", "proto", "api"]),
    ("center", &["proto", "judge", "api"]),
    ("client", &["sim-core", "proto", "link", "api"]),
    ("skirmish", &["sim-core"]),
];

#[test]
fn no_server_depends_on_another_server_or_on_a_game() {
    let workspace = MetadataCommand::new().no_deps().exec().unwrap();
    let packages: BTreeMap<_, _> =
        workspace.packages.iter().map(|p| (p.name.as_str(), p)).collect();
    for (name, allowed) in ALLOWED {
        let dependencies = &packages[format!("tickwarden-{name}").as_str()].dependencies;
        for ours in dependencies.iter().filter_map(|d| d.name.strip_prefix("tickwarden-")) {
            assert!(allowed.contains(&ours), "{name} depends on {ours}");
        }
    }
}
