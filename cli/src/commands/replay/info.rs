use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tickwarden_judge::report::{self, SeatReport};
use tickwarden_judge::{ForkPoint, MatchResult};
use tickwarden_proto::replay::{self, Replay};
use tickwarden_verify::Signature;

use super::signers;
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
    build_sha256: Option<String>,
    assets: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<ForkPoint>,
    verify: String,
    /// These two are there once it is signed.
    revision: Option<u32>,
    public_key: Option<String>,
    signature: Signature,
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

pub(super) fn info(args: &Args) -> Result<Exit> {
    let (replay, result) = super::open(&args.file)?;
    let (signature, finding) = signers::check_and_warn(&args.file, &replay)?;
    let (header, setup) = (&replay.header.wire, &replay.header.setup);
    let info = Info {
        format: replay::VERSION,
        complete: result.is_some(),
        match_id: header.match_id.clone(),
        game: header.game.clone(),
        build_sha256: replay.header.build_sha256().map(hex::encode),
        assets: replay.header.asset_ids().iter().map(ToString::to_string).collect(),
        from: header.from.as_ref().map(Into::into),
        verify: super::policy(&replay),
        revision: replay.proof.as_ref().map(|proof| proof.revision),
        public_key: replay.proof.as_ref().map(|proof| proof.public_key.to_string()),
        signature,
        created_unix_ms: header.created_unix_ms,
        seed: setup.seed.to_string(),
        frame_rate: setup.frame_rate,
        logged_frames: replay.last_frame.0,
        seats: seats(&replay),
        result,
    };
    args.output.answer(&info, || lines(&info, &finding))?;
    Ok(Exit::Done)
}

fn seats(replay: &Replay) -> Vec<SeatInfo> {
    let seat = |SeatReport { seat, player, team, bot, commands, disconnects, .. }| SeatInfo {
        seat,
        player,
        team,
        bot,
        commands: commands.logged,
        disconnects: disconnects.len() as u32,
    };
    report::players(replay, None, &[]).seats.into_iter().map(seat).collect()
}

fn lines(info: &Info, finding: &str) -> Vec<String> {
    let (frames, rate) = (info.logged_frames, info.frame_rate);
    let (minutes, seconds) = (frames / rate / 60, frames / rate % 60);
    let is_trusted = info.signature == Signature::Trusted;
    let result = info.result.as_ref().map_or("none: the replay is incomplete".into(), |result| {
        let standing = if is_trusted { "as recorded" } else { "NOT AUTHENTICATED" };
        format!("{}, at frame {} ({standing})", result_text::headline(result), result.frames)
    });
    let signed = match info.revision.filter(|_| is_trusted) {
        Some(revision) => format!("revision {revision}; {finding}"),
        None => format!("NOT TRUSTED: {finding}"),
    };
    let mut lines = vec![
        format!("Match    {} ({})", info.match_id, info.game),
        format!("Build    {}", info.build_sha256.as_deref().unwrap_or("none")),
    ];
    lines.extend(info.assets.iter().map(|id| format!("Asset    {id}")));
    lines.extend(
        info.from
            .iter()
            .map(|from| format!("Fork of  {}, after frame {}", from.match_id, from.frame)),
    );
    lines.extend([
        format!("Policy   {}", info.verify),
        format!("Seed     {}", info.seed),
        format!("Log      {frames} frames at {rate} Hz ({minutes}:{seconds:02})"),
        format!("Result   {result}"),
        format!("Signed   {signed}"),
        String::new(),
        "seat  team  commands  disconnects  player".into(),
    ]);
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
