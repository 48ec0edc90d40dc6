mod sdk;
mod template;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::output::{Exit, Output};
use template::Language;

/// By Tickwarden, by the project's own parts, or by cargo's folders.
const TAKEN: [&str; 9] = [
    "skirmish",
    "tickwarden",
    "referee",
    "sim",
    "client",
    "build",
    "deps",
    "examples",
    "incremental",
];
const MAX_NAME_BYTES: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game's name, and that of the new folder: lowercase letters, digits and hyphens
    name: String,
    /// The language of its rules and its bot
    #[arg(long, value_name = "LANGUAGE", default_value = "rust")]
    lang: Language,
    #[command(flatten)]
    sdk: sdk::Source,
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
    let is_free = fs::read_dir(name).map_or(!Path::new(name).exists(), |it| it.count() == 0);
    ensure!(is_free, "{name} exists already; choose another name, or move it away");
    // The project appears whole or not at all, so that a failed attempt can be made again.
    let draft = tempfile::tempdir_in(".").context("cannot write in the present folder")?;
    let project = draft.path().join(name);
    write_project(args, &project)?;
    let _absent = fs::remove_dir(name);
    fs::rename(&project, name).with_context(|| format!("cannot make {name}"))?;
    let line = format!("Made {name}. Next: `cd {name}`, and follow its README.");
    args.output
        .answer(&json!({ "name": name, "folder": name, "lang": args.lang }), || vec![line])?;
    Ok(Exit::Done)
}

fn write_project(Args { name, lang, sdk, .. }: &Args, project: &Path) -> Result<()> {
    let mut blanks = vec![("{{name}}", name.clone())];
    if *lang == Language::Rust {
        blanks.push(("{{sim-core}}", sdk.dependency("sim-core")?));
        blanks.push(("{{client}}", sdk.dependency("client")?));
    } else {
        sdk.copy(*lang, project)?;
    }
    for &(path, text) in lang.files() {
        let text = blanks.iter().fold(text.to_owned(), |text, (blank, to)| text.replace(blank, to));
        let path = project.join(path.trim_end_matches(".in"));
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
