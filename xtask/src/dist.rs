//! Makes the archive of a release, for this machine's target.

use std::env::consts::DLL_EXTENSION;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message, MetadataCommand};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::toolchain;

const FILES: [(&str, &str); 4] = [
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("sdk/c/include/tickwarden.h", "include/tickwarden.h"),
    ("sdk/c/include/tickwarden_game.h", "include/tickwarden_game.h"),
];
/// Each under the name that its shell looks for.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "tickwarden.bash"),
    ("fish", "tickwarden.fish"),
    ("powershell", "_tickwarden.ps1"),
    ("zsh", "_tickwarden"),
];

pub(crate) fn run() -> Result<()> {
    let workspace = MetadataCommand::new().no_deps().exec()?;
    let target = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let name =
        format!("tickwarden-{}-{}", env!("CARGO_PKG_VERSION"), str::from_utf8(&target)?.trim());
    let folder = workspace.target_directory.join("dist").into_std_path_buf();
    let stage = folder.join(&name);
    if stage.exists() {
        fs::remove_dir_all(&stage)?;
    }
    for part in ["bin", "completions", "include", "lib"] {
        fs::create_dir_all(stage.join(part))?;
    }
    let copy = |from: &Path, to: &str| {
        fs::copy(from, stage.join(to)).with_context(|| format!("cannot copy {}", from.display()))
    };

    for (from, to) in FILES {
        copy(workspace.workspace_root.join(from).as_ref(), to)?;
    }
    let binary = build("tickwarden")?.executable.context("cargo made no binary")?;
    copy(binary.as_ref(), &format!("bin/{}", binary.file_name().unwrap_or_default()))?;
    for (shell, file) in COMPLETIONS {
        let script = output(Command::new(&binary).args(["completions", shell]))?;
        fs::write(stage.join("completions").join(file), script)?;
    }
    // On its own, so that a game's client carries none of the features that the servers ask for.
    for library in build("tickwarden-c")?.filenames {
        if library.extension().is_some_and(|it| ["a", "lib", DLL_EXTENSION].contains(&it)) {
            copy(library.as_ref(), &format!("lib/{}", library.file_name().unwrap_or_default()))?;
        }
    }

    let path = folder.join(format!("{name}.tar.gz"));
    let mut archive =
        tar::Builder::new(GzEncoder::new(File::create(&path)?, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(&name, &stage)?;
    archive.into_inner()?.finish()?;
    fs::remove_dir_all(&stage)?;
    println!("{}", path.display());
    Ok(())
}

fn build(package: &str) -> Result<Artifact> {
    let said = output(toolchain::cargo().args([
        "build",
        "--release",
        "--locked",
        "--message-format=json-render-diagnostics",
        "--package",
        package,
    ]))?;
    let artifacts = Message::parse_stream(&said[..]).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    });
    let mut own = artifacts.filter(|it| it.target.name == package.replace('-', "_"));
    own.next().with_context(|| format!("cargo did not build {package}"))
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}
