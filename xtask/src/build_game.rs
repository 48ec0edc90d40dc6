//! Builds the newest version of Skirmish to WebAssembly and lists every build by SHA-256.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand};
use tickwarden_proto::sha256;

const TARGET: &str = "wasm32-unknown-unknown";
const BUILD: &str = "skirmish-1.wasm";
/// The conda-forge toolchain for machines whose own has no wasm target.
const FALLBACK_RUST: &str = "1.96.0";

pub(crate) fn run() -> Result<()> {
    let workspace = MetadataCommand::new().exec()?;
    let target_dir = workspace.target_directory.as_std_path();
    let mut cargo = wasm_cargo(target_dir)?;
    cargo
        .args(["rustc", "--locked", "--package=tickwarden-skirmish", "--lib", "--profile=game"])
        .args(["--crate-type=cdylib", "--target", TARGET])
        .env("CARGO_ENCODED_RUSTFLAGS", path_remaps(&workspace).join("\x1f"));
    ensure!(cargo.status()?.success(), "the wasm build failed");

    let builds = workspace.workspace_root.as_std_path().join("games/skirmish/builds");
    let wasm = fs::read(target_dir.join(TARGET).join("game/tickwarden_skirmish.wasm"))?;
    fs::write(builds.join(BUILD), wasm)?;
    let sums = checksums(&builds)?;
    print!("{sums}");
    Ok(fs::write(builds.join("SHA256SUMS"), sums)?)
}

/// A cargo that can build for wasm: the user's own, or else one installed under `target_dir`.
fn wasm_cargo(target_dir: &Path) -> Result<Command> {
    let libdir = Command::new("rustc").args(["--print=target-libdir", "--target", TARGET]).output();
    if Path::new(String::from_utf8(libdir?.stdout)?.trim()).is_dir() {
        return Ok(Command::new("cargo"));
    }
    let prefix = target_dir.join("wasm-toolchain");
    let bin = prefix.join("bin");
    if !bin.join("cargo").exists() {
        let status = Command::new("micromamba")
            .args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"])
            .arg(&prefix)
            .args([format!("rust={FALLBACK_RUST}"), format!("rust-std-{TARGET}={FALLBACK_RUST}")])
            .status()
            .with_context(|| format!("run `rustup target add {TARGET}`, or install micromamba"))?;
        ensure!(status.success(), "micromamba could not install a wasm toolchain");
    }
    let mut cargo = Command::new(bin.join("cargo"));
    let path = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?);
    Ok(cargo)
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
