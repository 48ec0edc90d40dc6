use std::ops::ControlFlow;

use anyhow::Result;
use serde_json::json;
use tickwarden_client::Status;
use tickwarden_proto::{FrameNo, random_bytes};
use tickwarden_system::bot::{self, Plan};

use crate::flags;
use crate::output::{Exit, Output, Progress};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A seat's ticket, from `match create` or the API
    #[arg(long)]
    ticket: String,
    /// Alter this client's state, so that its hash is first wrong at that frame
    #[arg(long, value_name = "FRAME", value_parser = flags::frame)]
    cheat: Option<FrameNo>,
    /// Play an offline run this many times as fast as real time
    #[arg(long, value_name = "N", value_parser = flags::speed)]
    speed: Option<f64>,
    /// How to reach the battle server
    #[arg(long, default_value = "auto")]
    transport: flags::Transport,
    #[command(flatten)]
    pub(crate) output: Output,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let seed = u64::from_le_bytes(random_bytes());
    let cheats = args.cheat.into_iter().collect();
    let plan = Plan { transport: args.transport.into(), seed, cheats, speed: args.speed };
    let mut progress = Progress::new();
    let played = bot::play(&args.ticket, &plan, move |bot| {
        let mut show = |message: &str| progress.show(message, message.into());
        match bot.status {
            Status::Connecting => show("Connecting"),
            Status::Loading => show("Waiting for the other seats to load"),
            Status::Repairing => show("Its state was found wrong, and is being repaired"),
            Status::Reconnecting => show("Reconnecting"),
            Status::CatchingUp => show("Catching up"),
            Status::Paused => show("The match is paused"),
            Status::Playing => progress.show_frame(bot.frame.0),
            _ => show("Waiting for the center to store the ending or the run"),
        }
        ControlFlow::Continue(())
    })?;

    let ending = played.ending.as_ref();
    let answer = json!({
        "match_id": played.match_id,
        "seat": played.seat,
        "frames": played.frame,
        "commands": played.commands,
        "repairs": played.repairs,
        "moves": played.moves,
        "frames_lost": played.frames_lost,
        "final_hash": ending.map(|ending| ending.hash.to_string()),
        "places": ending.map(|ending| &ending.outcome.places),
    });
    args.output.answer(&answer, || {
        let bot::Progress { match_id, seat, frame, commands, .. } = &played;
        vec![
            format!("Seat {seat} played {frame} frames of match {match_id}, and sent {commands} commands."),
            ending.map_or("The room closed before its own game ended.".into(), |ending| {
                format!("Its game placed the teams {:?}, with hash {}.", ending.outcome.places, ending.hash)
            }),
        ]
    })?;
    Ok(Exit::Done)
}
