//! Where a new project gets Tickwarden's SDK from.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use serde_json::value::RawValue;
use walkdir::WalkDir;

use super::template::Language;
use crate::output::note;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Source {
    /// Take Tickwarden's SDK from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// At this commit, tag or branch
    #[arg(long, value_name = "REV", requires = "git")]
    rev: Option<String>,
    /// Or from this checkout; by default the one that this program was built from
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

impl Source {
    fn git_url(&self) -> Result<Option<&str>> {
        ensure!(
            self.git.as_ref().is_none_or(|url| url.contains("://")),
            "--git takes a URL with a scheme, such as ssh://git@HOST/PATH; for a folder use --path"
        );
        Ok(self.git.as_deref())
    }

    fn checkout(&self) -> Result<PathBuf> {
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let found = self.path.as_ref().unwrap_or(&built_from).canonicalize().ok();
        found.filter(|found| found.join("sim-core/Cargo.toml").is_file()).with_context(|| {
            match &self.path {
                Some(path) => format!("--path: {} is not a checkout of Tickwarden", path.display()),
                None => "Tickwarden's SDK is not published; give --git URL or --path DIR".into(),
            }
        })
    }

    /// Where cargo finds the crate that a checkout has in `folder`, as an inline table.
    pub(super) fn dependency(&self, folder: &str) -> Result<String> {
        let mut table = toml::Table::new();
        if let Some(url) = self.git_url()? {
            table.insert("git".into(), url.into());
            table.extend(self.rev.as_deref().map(|rev| ("rev".into(), rev.into())));
        } else {
            let path = self.checkout()?.join(folder);
            table.insert("path".into(), path.to_str().context("the path is not UTF-8")?.into());
        }
        Ok(toml::Value::Table(table).to_string())
    }

    /// Copies into `project` what a language without cargo needs.
    pub(super) fn copy(&self, language: Language, project: &Path) -> Result<()> {
        let clone = tempfile::tempdir()?;
        let checkout = match self.git_url()? {
            Some(url) => self.clone_into(url, clone.path()).map(|()| clone.path().into())?,
            None => self.checkout()?,
        };
        for (from, to) in language.sdk() {
            copy_all(&checkout.join(from), &project.join(to))?;
        }
        if matches!(language, Language::Typescript) {
            drop_tools(&project.join("sdk/package.json"))?;
        }
        if language.needs_c_library() {
            let name = format!("{DLL_PREFIX}tickwarden_c{DLL_SUFFIX}");
            let is_own = self.git.is_none() && self.path.is_none();
            let own = env::current_exe()?.with_file_name(&name);
            let library =
                if is_own && own.is_file() { own } else { build_library(&checkout, &name)? };
            copy_all(&library, &project.join("sdk/lib").join(name))?;
        }
        Ok(())
    }

    fn clone_into(&self, url: &str, folder: &Path) -> Result<()> {
        let rev = self.rev.as_deref().unwrap_or("HEAD");
        ensure!(!rev.starts_with('-'), "--rev: {rev} is no commit, tag or branch");
        for arguments in
            [&["clone", "--quiet", "--", url, "."], &["checkout", "--quiet", "--force", rev, "--"]]
        {
            let status = Command::new("git").args(arguments).current_dir(folder).status();
            ensure!(status.context("cannot run git")?.success(), "git cannot get {rev} of {url}");
        }
        Ok(())
    }
}

/// npm would install the tools that build the package, since it lies inside the project.
fn drop_tools(manifest: &Path) -> Result<()> {
    // Raw, since the order of the conditions in `exports` counts.
    let mut fields: BTreeMap<String, Box<RawValue>> = serde_json::from_slice(&fs::read(manifest)?)?;
    fields.retain(|name, _| name != "devDependencies" && name != "scripts");
    Ok(fs::write(manifest, serde_json::to_string_pretty(&fields)? + "\n")?)
}

fn build_library(checkout: &Path, name: &str) -> Result<PathBuf> {
    note("Building Tickwarden's C library, which takes a few minutes the first time.");
    let mut cargo = Command::new("cargo");
    cargo.args([
        "build",
        "--release",
        "--package=tickwarden-c",
        "--message-format=json-render-diagnostics",
    ]);
    let said = cargo.current_dir(checkout).stderr(Stdio::inherit()).output();
    let said = said.context("cannot run cargo; install Rust")?.stdout;
    let made = Message::parse_stream(&said[..]).find_map(|message| match message {
        Ok(Message::CompilerArtifact(made)) => {
            made.filenames.into_iter().find(|it| it.ends_with(name))
        }
        _ => None,
    });
    Ok(made.context("the C library does not compile")?.into())
}

/// Copies a file, or a folder with all that is in it.
fn copy_all(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry.context("the checkout lacks a part of the SDK")?;
        if entry.path().is_file() {
            let copy: PathBuf = to.iter().chain(entry.path().strip_prefix(from)?).collect();
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            fs::copy(entry.path(), &copy)
                .with_context(|| format!("cannot write {}", copy.display()))?;
        }
    }
    Ok(())
}
