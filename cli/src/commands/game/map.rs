use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use tickwarden_skirmish::map::{Map, Style};
use tickwarden_system::picture;

use crate::output::{Exit, Output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How the map is generated
    #[arg(long, default_value = "lanes", value_parser = style())]
    style: Style,
    /// The match's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The length of its side: a multiple of 8 from 64 to 192
    #[arg(long, value_name = "METRES", default_value_t = 96, value_parser = size)]
    size: i32,
    /// Where to save the picture
    #[arg(long, value_name = "FILE.png", default_value = "map.png")]
    out: PathBuf,
    #[command(flatten)]
    pub(crate) output: Output,
}

fn style() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(Style::ALL.map(Style::name)).try_map(|name| name.parse())
}

fn size(text: &str) -> Result<i32, String> {
    let size = text.parse().unwrap_or(0);
    Map::check_size(size).map(|()| size).map_err(|refusal| refusal.to_string())
}

pub(super) fn map(&Args { style, seed, size, ref out, output }: &Args) -> Result<Exit> {
    let file = out.display().to_string();
    fs::write(out, picture::of_map(style, size, seed)?)
        .with_context(|| format!("cannot save the picture as {file}"))?;
    let answer = json!({ "file": file, "style": style, "size": size, "seed": seed.to_string() });
    let line = format!("Saved the {} map of seed {seed}, {size} m wide, as {file}.", style.name());
    output.answer(&answer, || vec![line])?;
    Ok(Exit::Done)
}
