use std::path::PathBuf;

use anyhow::{Context, Result};
use tickwarden_api::{CenterClient, MatchRequest};
use tickwarden_proto::limits::MAX_REQUEST_BYTES;
use tickwarden_proto::random_bytes;

use crate::files;
use crate::flags::{API_KEY, key_from_env};
use crate::output::{Exit, Output};
use crate::result_text::word;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create a match and print its tickets, with the key in TICKWARDEN_API_KEY
    Create(CreateArgs),
}

#[derive(clap::Args)]
pub(crate) struct CreateArgs {
    /// The match, as JSON or TOML
    file: PathBuf,
    /// The center, such as http://127.0.0.1:7700
    #[arg(long, value_name = "URL")]
    center: String,
    /// The match's id; without it one is made up
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    pub(crate) output: Output,
}

pub(crate) fn create(args: &CreateArgs) -> Result<Exit> {
    let request = MatchRequest::from_file(&files::read(&args.file, MAX_REQUEST_BYTES)?);
    let request = request.with_context(|| args.file.display().to_string())?;
    let key = key_from_env(API_KEY)?.with_context(|| {
        format!("set {API_KEY}; `serve` keeps the key that it made in DIR/api-key")
    })?;
    let id = args.id.clone().unwrap_or_else(|| hex::encode(random_bytes::<8>()));
    let view =
        CenterClient::new(&args.center, key).context("--center")?.put_match(&id, &request)?;

    args.output.answer(&view, || {
        let mut lines =
            vec![format!("Match {} ({}) is {}.", view.id, view.game, word(&view.state))];
        for seat in &view.seats {
            lines.extend([
                String::new(),
                format!("Seat {}, team {}  {}", seat.seat, seat.team, seat.player)
                    .trim_end()
                    .into(),
            ]);
            lines.push(seat.ticket.clone().unwrap_or("The game plays this seat.".into()));
        }
        lines
    })?;
    Ok(Exit::Done)
}
