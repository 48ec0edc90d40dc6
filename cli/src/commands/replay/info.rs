use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tickwarden_judge::MatchResult;
use tickwarden_proto::Entry;
use tickwarden_proto::replay::{self, Replay};

use crate::output::{Exit, Output};
use crate::result_text;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Serialize)]
struct Info {
    format: u16,
    complete: bool,
    match_id: String,
    game: String,
    build_sha256: String,
    created_unix_ms: u64,
    /// As text, because JavaScript cannot hold every seed as a number.
    seed: String,
    frame_rate: u32,
    /// All that the log holds, which is more than the game ran.
    logged_frames: u32,
    seats: Vec<SeatInfo>,
    result: Option<MatchResult>,
}

#[derive(Serialize)]
struct SeatInfo {
    seat: u8,
    player: String,
    team: u8,
    bot: bool,
    commands: u32,
    disconnects: u32,
}

pub(crate) fn info(args: &Args) -> Result<Exit> {
    let (replay, result) = super::open(&args.file)?;
    let (header, setup) = (&replay.header.wire, &replay.header.setup);
    let info = Info {
        format: replay::VERSION,
        complete: result.is_some(),
        match_id: header.match_id.clone(),
        game: header.game.clone(),
        build_sha256: hex::encode(&header.build_sha256),
        created_unix_ms: header.created_unix_ms,
        seed: setup.seed.to_string(),
        frame_rate: setup.frame_rate,
        logged_frames: replay.last_frame.0,
        seats: seats(&replay),
        result,
    };
    args.output.answer(&info, || lines(&info))?;
    Ok(Exit::Done)
}

fn seats(replay: &Replay) -> Vec<SeatInfo> {
    let seats = (0..).zip(&replay.header.wire.players).zip(&replay.header.setup.seats);
    let mut seats: Vec<_> = seats
        .map(|((seat, player), setup)| SeatInfo {
            seat,
            player: player.clone(),
            team: setup.team.0,
            bot: setup.bot,
            commands: 0,
            disconnects: 0,
        })
        .collect();
    for (_, logged) in replay.entries() {
        match logged.entry {
            Entry::Command { seat, .. } => seats[seat.index()].commands += 1,
            Entry::Disconnected { seat } => seats[seat.index()].disconnects += 1,
            _ => {}
        }
    }
    seats
}

fn lines(info: &Info) -> Vec<String> {
    let (frames, rate) = (info.logged_frames, info.frame_rate);
    let (minutes, seconds) = (frames / rate / 60, frames / rate % 60);
    let result = info.result.as_ref().map_or("none: the replay is incomplete".into(), |result| {
        format!("{}, at frame {} (as recorded)", result_text::headline(result), result.frames)
    });
    let mut lines = vec![
        format!("Match    {} ({})", info.match_id, info.game),
        format!("Build    {}", info.build_sha256),
        format!("Seed     {}", info.seed),
        format!("Log      {frames} frames at {rate} Hz ({minutes}:{seconds:02})"),
        format!("Result   {result}"),
        String::new(),
        "seat  team  commands  disconnects  player".into(),
    ];
    lines.extend(info.seats.iter().map(
        |SeatInfo { seat, player, team, bot, commands, disconnects }| {
            let player = if *bot { format!("{player} (bot)") } else { player.clone() };
            format!(
                "{seat:<4}  {team:<4}  {commands:<8}  {disconnects:<11}  {}",
                player.trim_start()
            )
        },
    ));
    lines
}
