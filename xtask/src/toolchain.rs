//! Finds a cargo for another target: the user's own if rustup has added the target, and otherwise
//! conda-forge's, installed under the target folder.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) struct Target {
    pub(crate) triple: &'static str,
    /// A version for which conda-forge has this target.
    fallback_rust: &'static str,
    folder: &'static str,
}

pub(crate) const WASM: Target =
    Target { triple: "wasm32-unknown-unknown", fallback_rust: "1.96.0", folder: "wasm-toolchain" };
/// The fallback is older than the workspace needs, but new enough for the game's crates.
pub(crate) const AARCH64: Target = Target {
    triple: "aarch64-unknown-linux-gnu",
    fallback_rust: "1.94.0",
    folder: "aarch64-toolchain",
};

impl Target {
    pub(crate) fn cargo(&self, target_dir: &Path) -> Result<Command> {
        let mut cargo = cargo();
        cargo.env("PATH", self.path(target_dir)?);
        Ok(cargo)
    }

    /// A `PATH` on which cargo and rustc have this target.
    pub(crate) fn path(&self, target_dir: &Path) -> Result<OsString> {
        let Self { triple, fallback_rust, folder } = *self;
        let path = env::var_os("PATH").unwrap_or_default();
        let libdir =
            Command::new("rustc").args(["--print=target-libdir", "--target", triple]).output();
        if Path::new(String::from_utf8(libdir?.stdout)?.trim()).is_dir() {
            return Ok(path);
        }
        let prefix = target_dir.join(folder);
        let bin = prefix.join("bin");
        if !bin.join("cargo").exists() {
            let status = Command::new("micromamba")
                .args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"])
                .arg(&prefix)
                .args([
                    format!("rust={fallback_rust}"),
                    format!("rust-std-{triple}={fallback_rust}"),
                ])
                .stdout(std::io::stderr())
                .status()
                .with_context(|| {
                    format!("run `rustup target add {triple}`, or install micromamba")
                })?;
            ensure!(status.success(), "micromamba could not install a toolchain for {triple}");
        }
        Ok(env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?)
    }
}

/// The user's own cargo, without what `cargo run` told this program about its package. `ring`'s
/// build script watches those variables, and would have all that depends on it built again.
pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new("cargo");
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Runs `command`, which does `what`, and fails if it does.
pub(crate) fn run(command: &mut Command, what: &str) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {what}"))?;
    ensure!(status.success(), "{what} failed");
    Ok(())
}
