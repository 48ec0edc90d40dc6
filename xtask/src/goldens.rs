//! Runs the golden replays on this machine, on wasm32 and on aarch64, each optimised and not.

use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;

use crate::build_game;
use crate::toolchain::{self, AARCH64};

const PROFILES: [&str; 2] = ["unoptimised", "release"];
const BUILD_STDIO: [&str; 4] =
    ["build", "--locked", "--package=tickwarden-skirmish", "--example=stdio"];
/// From Debian's `gcc-aarch64-linux-gnu`, `libc6-dev-arm64-cross` and `qemu-user`.
const LINKER: &str = "aarch64-linux-gnu-gcc";
const EMULATOR: &str = "qemu-aarch64\n-L\n/usr/aarch64-linux-gnu";
/// Unoptimised and emulated, the whole set takes minutes.
const SHORT_SET: &str = "ties noise";

pub(crate) fn run() -> Result<()> {
    let workspace = MetadataCommand::new().exec()?;
    let target_dir = workspace.target_directory.as_std_path();
    for profile in PROFILES {
        let stdio = Path::new(profile).join("examples/stdio");

        let mut cargo = toolchain::cargo();
        toolchain::run(cargo.args(BUILD_STDIO).args(["--profile", profile]), "the native build")?;
        play(&format!("native, {profile}"), text(&target_dir.join(&stdio))?, None)?;

        let wasm = build_game::compile(&workspace, profile)?;
        play(&format!("wasm32 in wasmtime, {profile}"), text(&wasm)?, None)?;

        let mut cargo = AARCH64.cargo(target_dir)?;
        cargo
            .args(BUILD_STDIO)
            .args(["--ignore-rust-version", "--profile", profile, "--target", AARCH64.triple])
            .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", LINKER);
        toolchain::run(&mut cargo, "the aarch64 build")?;
        let program = target_dir.join(AARCH64.triple).join(&stdio);
        let emulated = format!("{EMULATOR}\n{}", text(&program)?);
        let only = (profile == PROFILES[0]).then_some(SHORT_SET);
        play(&format!("aarch64 in qemu, {profile}"), &emulated, only)?;
    }
    Ok(())
}

fn play(name: &str, game: &str, only: Option<&str>) -> Result<()> {
    println!("Golden replays: {name}");
    let mut cargo = toolchain::cargo();
    cargo.args(["test", "--quiet", "--workspace", "--test=goldens", "--", "--ignored"]);
    cargo.env_remove("GOLDEN_ONLY").envs(only.map(|names| ("GOLDEN_ONLY", names)));
    toolchain::run(cargo.env("GOLDEN_GAME", game), &format!("the golden replays ({name})"))
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().context("the target folder's path is not UTF-8")
}
