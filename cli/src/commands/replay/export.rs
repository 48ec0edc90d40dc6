use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use tickwarden_judge::ForkPoint;
use tickwarden_judge::report::{ClosedBy, Forfeit};
use tickwarden_proto::log::Logged;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{EndCause, Entry, FrameNo, SeatSet, wire};

use super::{short_name, signers};
use crate::output::{self, Exit, Output};

#[derive(clap::Args)]
#[command(mut_arg("json", |arg| arg.help("Print the lines as one JSON array")))]
pub(crate) struct Args {
    /// The replay
    file: PathBuf,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn export(args: &Args) -> Result<Exit> {
    let (replay, result) = super::open(&args.file)?;
    let (signature, _) = signers::check_and_warn(&args.file, &replay)?;
    let ending = json!({
        "type": "result",
        "logged_frames": replay.last_frame,
        "closed_by": replay.closing.and_then(ClosedBy::of),
        "revision": replay.proof.as_ref().map(|proof| proof.revision),
        "signature": signature,
        "result": result,
    });
    let entries = replay.entries().map(|(frame, logged)| entry(frame, logged));
    let lines =
        [header(&replay)].into_iter().chain(entries).chain(evidence(&replay)).chain([ending]);
    output::forgive_broken_pipe(write(lines, args.output.json))?;
    Ok(Exit::Done)
}

fn write(lines: impl Iterator<Item = Value>, as_array: bool) -> io::Result<()> {
    let (mut before, between, end) = if as_array { ("[", ",\n", "]\n") } else { ("", "\n", "\n") };
    let mut out = BufWriter::new(io::stdout().lock());
    for line in lines {
        write!(out, "{}{line}", std::mem::replace(&mut before, between))?;
    }
    write!(out, "{end}").and_then(|()| out.flush())
}

/// JSON text as its value, or as a string if it is none.
fn embedded(text: &[u8]) -> Value {
    match text {
        [] => Value::Null,
        _ => serde_json::from_slice(text).unwrap_or_else(|_| String::from_utf8_lossy(text).into()),
    }
}

fn header(replay: &Replay) -> Value {
    let (header, setup) = (&replay.header, &replay.header.setup);
    let seats = (0..).zip(&header.wire.players).zip(&setup.seats).map(|((seat, player), setup)| {
        json!({"seat": seat, "player": player, "team": setup.team.0, "bot": setup.bot, "open": setup.open, "data": embedded(&setup.data)})
    });
    json!({
        "type": "header",
        "match_id": header.wire.match_id,
        "game": header.wire.game,
        "build_sha256": header.build_sha256().map(hex::encode),
        "created_unix_ms": header.wire.created_unix_ms,
        "verify": super::policy(replay),
        "seed": setup.seed.to_string(),
        "frame_rate": setup.frame_rate,
        "config": embedded(&setup.config),
        "assets": header.asset_ids().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "metadata": embedded(header.wire.metadata.as_bytes()),
        "from": header.wire.from.as_ref().map(ForkPoint::from),
        "seats": seats.collect::<Vec<_>>(),
    })
}

fn entry(frame: FrameNo, Logged { entry, number }: Logged<'_>) -> Value {
    let mut line = match entry {
        Entry::Command { seat, bytes } => {
            json!({"type": "command", "seat": seat, "number": number, "hex": hex::encode(bytes)})
        }
        Entry::Disconnected { seat } => json!({"type": "disconnected", "seat": seat}),
        Entry::Reconnected { seat } => json!({"type": "reconnected", "seat": seat}),
        Entry::Forfeited { seat, cause } => {
            json!({"type": "forfeited", "seat": seat, "cause": Forfeit::from(cause)})
        }
        Entry::End { cause: EndCause::TimeUp } => json!({"type": "end", "cause": "time_up"}),
        Entry::End { cause: EndCause::Forfeit } => json!({"type": "end", "cause": "forfeit"}),
        Entry::End { .. } => json!({"type": "end", "cause": "operator"}),
        Entry::Backend { seat, data } => {
            json!({"type": "backend", "seat": seat, "data": embedded(data)})
        }
        Entry::Joined { seat, data } => {
            json!({"type": "joined", "seat": seat, "data": embedded(data)})
        }
        other => {
            let (kind, seat, body) = other.to_parts();
            json!({"type": "unknown", "kind": kind, "seat": seat, "hex": hex::encode(body)})
        }
    };
    line["frame"] = json!(frame);
    line
}

fn evidence(replay: &Replay) -> impl Iterator<Item = Value> {
    let seats = |seats: SeatSet| seats.iter().collect::<Vec<_>>();
    let hashes = replay.hashes.iter().map(move |report| {
        json!({"type": "hash", "frame": report.frame, "hash": report.hash.to_string(), "seats": seats(report.seats)})
    });
    let claims = replay.claims.iter().map(|claim| {
        json!({
            "type": "claim",
            "frame": claim.frame,
            "seat": claim.seat,
            "hash": claim.hash.to_string(),
            "places": claim.outcome.places,
            "summary": embedded(claim.outcome.summary.as_bytes()),
        })
    });
    hashes
        .chain(claims)
        .chain(replay.repairs.iter().map(repair))
        .chain(replay.samples.iter().map(sample))
        .chain(replay.pauses.iter().map(pause))
        .chain(replay.events.iter().map(|(_, it)| json!({"type": "event_id", "frame": it.frame, "id": it.id})))
        .chain(replay.joins.iter().map(|(_, it)| {
            json!({"type": "player", "frame": it.frame, "seat": it.seat, "player": it.player})
        }))
}

fn pause(pause: &wire::Pause) -> Value {
    json!({"type": "pause", "frame": pause.frame, "seat": pause.seat, "length_ms": pause.length_ms})
}

fn repair(repair: &wire::Repair) -> Value {
    json!({
        "type": "repair",
        "frame": repair.named_at,
        "seat": repair.seat,
        "diverged_at": repair.diverged_at,
        "found_by": short_name(repair.found_by().as_str_name()),
        "remedy": short_name(repair.remedy().as_str_name()),
        "repaired_at": Some(repair.repaired_at).filter(|&frame| frame > 0),
    })
}

fn sample(sample: &wire::LinkSample) -> Value {
    json!({
        "type": "link",
        "frame": sample.frame,
        "seat": sample.seat,
        "round_trip_ms": Some(sample.round_trip_ms).filter(|&ms| ms > 0),
        "late_commands": sample.late_commands,
        "worst_delay_ms": sample.worst_delay_ms,
        "refused_over_budget": sample.refused_over_budget,
        "refused_too_large": sample.refused_too_large,
        "refused_not_playing": sample.refused_not_playing,
        "refused_expired": sample.refused_expired,
    })
}
