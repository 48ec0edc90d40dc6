//! Builds a Rust game's simulation for the referee, by calling cargo.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, MetadataCommand, Package};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;
use tickwarden_host::{MANIFEST, WASM_IN_FOLDER};

use crate::drawing;
use crate::output::{Exit, Output, note};
use crate::result_text::word;

const WASM_TARGET: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The project, laid out as `game new` makes one
    #[arg(value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// What to build; by default wasm, or a program if Rust has no wasm target here
    #[arg(long)]
    host: Option<Host>,
    /// The folder to write; by default build/NAME in the project
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub(super) output: Output,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
enum Host {
    /// A WebAssembly module, which any check server runs in its sandbox
    Wasm,
    /// A child process, which an operator must install
    Program,
}

pub(super) fn build(args: &Args) -> Result<Exit> {
    let sim = args.project.join("sim");
    ensure!(
        sim.join("Cargo.toml").is_file(),
        "there is no {}; run this in a Rust project that `game new` made, or name its folder. In another language, the project's README says how to build it",
        sim.join("Cargo.toml").display()
    );
    let advice = format!("`rustup target add {WASM_TARGET}` adds it");
    let host = match (args.host, has_wasm_target(&sim)?) {
        (Some(Host::Program), _) => Host::Program,
        (_, true) => Host::Wasm,
        (Some(Host::Wasm), false) => anyhow::bail!("Rust has no wasm target here; {advice}"),
        (None, false) => {
            note(&format!("note: Rust has no wasm target here, so this is a program; {advice}"));
            Host::Program
        }
    };
    let package = package_in(&sim)?;
    let name = package.name.strip_suffix("-sim").unwrap_or(&package.name);
    let default_out = || args.project.join("build").join(name);
    let out = args.out.clone().unwrap_or_else(default_out);
    let out = out.strip_prefix(".").ok().filter(|_| args.out.is_none()).unwrap_or(&out);
    let script = drawing::beside(&args.project).filter(|_| host == Host::Wasm);
    place(&compile(&sim, &package, host)?, script.as_deref(), host, out)
        .with_context(|| format!("cannot write {}", out.display()))?;

    let line = format!("Built {} ({}).", out.display(), word(&host));
    args.output
        .answer(&json!({"name": name, "host": host, "folder": out.to_string_lossy()}), || {
            vec![line]
        })?;
    Ok(Exit::Done)
}

/// Asked in the project's folder, which may choose its own toolchain.
fn has_wasm_target(folder: &Path) -> Result<bool> {
    let mut rustc = Command::new("rustc");
    let said =
        rustc.current_dir(folder).args(["--print=target-libdir", "--target", WASM_TARGET]).output();
    let said = said.context("cannot run rustc; install Rust")?.stdout;
    Ok(Path::new(String::from_utf8_lossy(&said).trim()).is_dir())
}

fn package_in(folder: &Path) -> Result<Package> {
    let manifest = folder.join("Cargo.toml").canonicalize()?;
    let workspace = MetadataCommand::new().current_dir(folder).no_deps().verbose(true).exec();
    let packages = workspace.context("cargo cannot read the project")?.packages;
    let is_ours = |it: &Package| it.manifest_path.canonicalize().is_ok_and(|it| it == manifest);
    packages.into_iter().find(is_ours).context("sim/Cargo.toml has no [package]")
}

/// The file that cargo has made.
fn compile(folder: &Path, package: &Package, host: Host) -> Result<PathBuf> {
    let (what, lack): (&[_], _) = match host {
        Host::Wasm => (&["--lib", "--target", WASM_TARGET], "add \"cdylib\" to its crate-type"),
        Host::Program => (&["--bins"], "give it a binary that calls `abi::serve`"),
    };
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--message-format=json-render-diagnostics"]).args(what);
    let said = cargo.current_dir(folder).stderr(Stdio::inherit()).output();
    let said = said.context("cannot run cargo; install Rust")?;
    ensure!(said.status.success(), "{} does not compile", package.name);
    let made = Message::parse_stream(&said.stdout[..]).find_map(|message| match message {
        Ok(Message::CompilerArtifact(made)) if made.package_id == package.id => match host {
            Host::Wasm => made.filenames.into_iter().find(|it| it.extension() == Some("wasm")),
            Host::Program => made.executable,
        },
        _ => None,
    });
    Ok(made.with_context(|| format!("{} makes no build; {lack}", package.name))?.into())
}

/// A server may be watching `out`, so each file arrives whole.
fn place(made: &Path, script: Option<&Path>, host: Host, out: &Path) -> Result<()> {
    let program = format!("referee{EXE_SUFFIX}");
    fs::create_dir_all(out)?;
    let draft = out.join(".draft");
    let keep: &[&str] = match host {
        Host::Wasm => &[WASM_IN_FOLDER],
        Host::Program => &[&program, MANIFEST],
    };
    fs::copy(made, &draft)?;
    fs::rename(&draft, out.join(keep[0]))?;
    if host == Host::Program {
        fs::write(&draft, format!("command = [\"./{program}\"]\n"))?;
        fs::rename(&draft, out.join(MANIFEST))?;
    }
    if let Some(script) = script {
        fs::copy(script, &draft)?;
        fs::rename(&draft, out.join(drawing::IN_FOLDER))?;
    }
    let stale = [MANIFEST, &program, WASM_IN_FOLDER].into_iter().filter(|it| !keep.contains(it));
    Ok(stale.map(|name| out.join(name)).filter(|it| it.is_file()).try_for_each(fs::remove_file)?)
}
