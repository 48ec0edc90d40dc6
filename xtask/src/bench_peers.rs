//! Installs Colyseus, and has the benchmarks' examples compare it with the codec and with a battle server.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::toolchain::{self, run};

/// The oldest that Colyseus runs on.
const NODE: u32 = 22;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many players, in rooms of four
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(4..=20_000))]
    players: u32,
    /// How long each server is measured
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=600))]
    seconds: u32,
}

pub(crate) fn compare(Args { players, seconds }: Args) -> Result<()> {
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec()?;
    let (root, target) = (workspace.workspace_root, workspace.target_directory);
    let (peer, path) =
        (root.join("tests/bench/examples/colyseus"), path_with_node(target.as_ref())?);

    let mut npm = Command::new("npm");
    npm.args(["ci", "--no-audit", "--no-fund", "--ignore-scripts"]).stdout(std::io::stderr());
    run(npm.env("PATH", &path).current_dir(&peer), "installing Colyseus")?;

    let mut cargo = toolchain::cargo();
    cargo.args(["build", "--release", "--locked", "--bin=tickwarden", "--example=colyseus"]);
    cargo.arg("--example=codecs");
    cargo.args(["--package=tickwarden", "--package=tickwarden-bench"]);
    run(cargo.current_dir(&root), "the build")?;

    let mut codecs = Command::new(target.join("release/examples/codecs"));
    run(codecs.arg(peer.join("codecs.js")).env("PATH", &path), "the comparison of codecs")?;

    let mut example = Command::new(target.join("release/examples/colyseus"));
    example.args([target.join("release/tickwarden"), peer.join("room.js")]);
    run(example.args([players, seconds].map(|n| n.to_string())).env("PATH", &path), "the benchmark")
}

/// The user's own if its Node.js is new enough, and otherwise one with conda-forge's.
fn path_with_node(target: &Path) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    let version = Command::new("node").arg("--version").output().ok();
    let major = version.and_then(|it| {
        String::from_utf8(it.stdout).ok()?.strip_prefix('v')?.split('.').next()?.parse().ok()
    });
    if major >= Some(NODE) {
        return Ok(path);
    }
    let prefix = target.join("node");
    if !prefix.join("bin/node").exists() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"]);
        micromamba.arg(&prefix).arg(format!("nodejs={NODE}")).stdout(std::io::stderr());
        run(&mut micromamba, "micromamba").with_context(|| format!("install Node.js {NODE}"))?;
    }
    Ok(env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path)))?)
}
