//! Builds the newest version of Skirmish to WebAssembly, lists every build by SHA-256, and records
//! the golden replays with it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::{Metadata, MetadataCommand};
use tickwarden_proto::sha256;

use crate::toolchain::{self, WASM};

pub(crate) fn run() -> Result<()> {
    let workspace = MetadataCommand::new().exec()?;
    let root = workspace.workspace_root.as_std_path();
    let (builds, mut version) = (root.join("games/skirmish/builds"), 1);
    let path_of = |version| builds.join(format!("skirmish-{version}.wasm"));
    while is_released(root, &path_of(version))? {
        version += 1;
    }
    let is_new = !path_of(version).exists();
    fs::write(path_of(version), fs::read(compile(&workspace, "game")?)?)?;
    let sums = checksums(&builds)?;
    print!("{sums}");
    fs::write(builds.join("SHA256SUMS"), sums)?;
    if is_new {
        println!("Now add skirmish@{version} to `BUILDS`, make it `GAME`, and run this again.");
        return Ok(());
    }

    let mut cargo = toolchain::cargo();
    cargo.current_dir(&workspace.workspace_root).args(["run", "--example=record"]);
    toolchain::run(&mut cargo, "recording the golden replays")
}

/// Whether a release's data folder has this build, which must then never change.
fn is_released(root: &Path, build: &Path) -> Result<bool> {
    let Ok(bytes) = fs::read(build) else { return Ok(false) };
    let stored = format!("data/builds/{}.build", hex::encode(sha256(&bytes)));
    let mut releases = fs::read_dir(root.join("tests/compatibility/releases"))?.flatten();
    Ok(releases.any(|release| release.path().join(&stored).exists()))
}

/// Builds Skirmish with this profile, and gives the module's path.
pub(crate) fn compile(workspace: &Metadata, profile: &str) -> Result<PathBuf> {
    let target_dir = workspace.target_directory.as_std_path();
    let mut cargo = WASM.cargo(target_dir)?;
    cargo
        .args(["rustc", "--locked", "--package=tickwarden-skirmish", "--lib", "--profile", profile])
        .args(["--crate-type=cdylib", "--target", WASM.triple])
        .env("CARGO_ENCODED_RUSTFLAGS", path_remaps(workspace).join("\x1f"));
    toolchain::run(&mut cargo, "the wasm build")?;
    Ok(target_dir.join(WASM.triple).join(profile).join("tickwarden_skirmish.wasm"))
}

/// Panic messages hold source paths. These flags keep the builder's folders out of the build.
fn path_remaps(workspace: &Metadata) -> Vec<String> {
    let fetched = workspace.packages.iter().filter(|package| package.source.is_some());
    let folders = fetched.filter_map(|package| package.manifest_path.parent()?.parent());
    let mut flags: Vec<_> = folders.map(|dir| format!("--remap-path-prefix={dir}=deps")).collect();
    flags.sort();
    flags.dedup();
    flags.push(format!("--remap-path-prefix={}=.", workspace.workspace_root));
    flags
}

fn checksums(builds: &Path) -> Result<String> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(builds)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wasm"));
    paths.sort();
    let line = |path: &PathBuf| {
        let name = path.strip_prefix(builds)?.display();
        Ok(format!("{}  {name}\n", hex::encode(sha256(&fs::read(path)?))))
    };
    paths.iter().map(line).collect()
}
