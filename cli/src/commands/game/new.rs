use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::output::{Exit, Output};

macro_rules! template {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../../template/", $path)))),*]
    };
}

/// A file whose name ends in `.in` has blanks to fill, or would mean something to cargo or git here.
const FILES: [(&str, &str); 12] = template![
    "Cargo.toml.in",
    "README.md.in",
    "gitignore.in",
    "match.toml.in",
    "rustfmt.toml",
    "client/Cargo.toml.in",
    "client/src/main.rs",
    "sim/Cargo.toml.in",
    "sim/clippy.toml",
    "sim/src/bin/referee.rs",
    "sim/src/lib.rs",
    "sim/tests/determinism.rs",
];
/// By Tickwarden, by the project's own parts, or by cargo's folders.
const TAKEN: [&str; 8] =
    ["skirmish", "tickwarden", "referee", "sim", "build", "deps", "examples", "incremental"];
const MAX_NAME_BYTES: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game's name, and that of the new folder: lowercase letters, digits and hyphens
    name: String,
    /// Take Tickwarden's crates from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// At this commit, tag or branch
    #[arg(long, value_name = "REV", requires = "git")]
    rev: Option<String>,
    /// Or from this checkout; by default the one that this program was built from
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn new(args: &Args) -> Result<Exit> {
    let name = &args.name;
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    ensure!(
        name.len() <= MAX_NAME_BYTES
            && name.starts_with(char::is_alphabetic)
            && name.split('-').all(is_word),
        "a game's name is up to {MAX_NAME_BYTES} lowercase letters, digits and hyphens that begin \
         with a letter, such as my-game; its folder is made in the present one"
    );
    ensure!(!TAKEN.contains(&&name[..]), "{name} is taken; choose another");
    let blanks = [
        ("{{name}}", name.clone()),
        ("{{sim-core}}", dependency(args, "sim-core")?),
        ("{{client}}", dependency(args, "client")?),
    ];
    let is_free = fs::read_dir(name).map_or(!Path::new(name).exists(), |it| it.count() == 0);
    ensure!(is_free, "{name} exists already; choose another name, or move it away");
    for (path, text) in FILES {
        let text = blanks.iter().fold(text.to_owned(), |text, (blank, to)| text.replace(blank, to));
        let path = path.trim_end_matches(".in").replace("gitignore", ".gitignore");
        let path = Path::new(name).join(path);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let line =
        format!("Made {name}. Next: `cd {name}` and `tickwarden game build`; see its README.");
    args.output.answer(&json!({ "name": name, "folder": name }), || vec![line])?;
    Ok(Exit::Done)
}

/// Where cargo finds the crate that a checkout has in `folder`, as an inline table.
fn dependency(args: &Args, folder: &str) -> Result<String> {
    let mut table = toml::Table::new();
    if let Some(url) = &args.git {
        ensure!(
            url.contains("://"),
            "--git takes a URL with a scheme, such as ssh://git@HOST/PATH; for a folder use --path"
        );
        table.insert("git".into(), url.as_str().into());
        table.extend(args.rev.as_deref().map(|rev| ("rev".into(), rev.into())));
    } else {
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let found = args.path.as_ref().unwrap_or(&built_from).join(folder).canonicalize().ok();
        let found = found.filter(|found| found.join("Cargo.toml").is_file());
        let found = found.with_context(|| match &args.path {
            Some(path) => format!("--path: {} is not a checkout of Tickwarden", path.display()),
            None => "Tickwarden's crates are not published; give --git URL or --path DIR".into(),
        })?;
        table.insert("path".into(), found.to_str().context("the path is not UTF-8")?.into());
    }
    Ok(toml::Value::Table(table).to_string())
}
