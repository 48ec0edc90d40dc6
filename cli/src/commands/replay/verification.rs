//! Whether one replay holds up.

use serde_json::json;
use tickwarden_check_server::{Build, referee};
use tickwarden_judge::{MatchResult, Outcome, decide, settle};
use tickwarden_proto::PublicKey;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;

use super::builds::HOW_TO_GIVE_ONE;
use crate::output::Exit;

pub(super) struct Verification {
    pub(super) exit: Exit,
    pub(super) remark: String,
    /// What the file gives, which need not be what it records.
    pub(super) result: Option<MatchResult>,
}

/// With no `trusted` keys, any signer will do.
pub(super) fn verify(
    replay: &Replay,
    recorded: Option<&MatchResult>,
    build: Option<&Build>,
    trusted: &[PublicKey],
) -> Verification {
    let refuse = |exit, remark| Verification { exit, remark, result: None };
    // What a forger wrote is not shown as a result.
    let signer = match check_signature(replay, trusted) {
        Ok(signer) => signer,
        Err(why) => return refuse(Exit::CheckFailed, format!("FAILED: {why}")),
    };
    let version = replay.header.wire.judging_version;
    if version > tickwarden_judge::VERSION {
        let remark = format!("this match was judged by version {version} of the rules; upgrade");
        return refuse(Exit::CannotJudge, remark);
    }
    let mut found = judge_again(replay, recorded, build);
    let is_other = build.is_some_and(|build| Some(build.sha256()) != replay.header.build_sha256());
    if is_other && found.exit != Exit::Done {
        found.remark += " That is on another build than the match's own, so it blames no seat.";
    }
    if let (Some(key), Exit::Done) = (signer, found.exit) {
        let whose = if trusted.is_empty() { " (--key checks whose that is)" } else { "" };
        found.remark += &format!(" It is signed by {key}{whose}.");
    }
    found
}

/// The signer, unless the replay is incomplete.
fn check_signature(replay: &Replay, trusted: &[PublicKey]) -> Result<Option<PublicKey>, String> {
    let Some(result) = &replay.result else { return Ok(None) };
    let proof = replay.proof.as_ref().ok_or("it has a result and no signature")?;
    if !proof.holds_for(result) {
        return Err("the replay was altered after it was signed".into());
    }
    if !trusted.is_empty() && !trusted.contains(&proof.public_key) {
        return Err(format!(
            "it is signed by {}, which is none of the keys given",
            proof.public_key
        ));
    }
    Ok(Some(proof.public_key))
}

fn judge_again(
    replay: &Replay,
    recorded: Option<&MatchResult>,
    build: Option<&Build>,
) -> Verification {
    let verdict = referee(build, replay);
    let by_frames = decide(replay, &verdict);
    // Only a first result can rest on claims: a recheck always runs the frames.
    let is_first =
        recorded.is_some() && replay.proof.as_ref().is_none_or(|proof| proof.revision == 1);
    let by_claims = is_first.then(|| settle(replay)).flatten();
    let obstacle = match &verdict.stop {
        Some(Stop::Obstacle(obstacle)) => Some(obstacle),
        _ => None,
    };
    let say = |exit, result: &MatchResult, remark: String| Verification {
        exit,
        remark,
        result: Some(result.clone()),
    };
    let failed = |source: &str, result, fields: Vec<String>| {
        let fields = fields.join("; ");
        say(
            Exit::CheckFailed,
            result,
            format!("FAILED: the recorded result is not what the {source} give: {fields}."),
        )
    };

    if let (Some(by_claims), Some(recorded)) = (&by_claims, recorded) {
        if by_claims != recorded {
            return failed("claims", by_claims, differences(recorded, by_claims));
        } else if by_claims.outcome == Outcome::Inconclusive {
            return say(Exit::CannotJudge, by_claims, AS_RECORDED.into());
        } else if build.is_none() && replay.header.build_sha256().is_none() {
            let remark =
                "Verified: the claims give the recorded result. The game has no build to run.";
            return say(Exit::Done, by_claims, remark.into());
        }
    }
    if let Some(obstacle) = obstacle {
        let hint = if obstacle.kind() == Kind::MissingBuild {
            format!("; {HOW_TO_GIVE_ONE}")
        } else {
            String::new()
        };
        return say(
            Exit::CannotJudge,
            &by_frames,
            format!("Cannot judge: {}{hint}.", obstacle.detail),
        );
    }
    let Some(recorded) = recorded else {
        let frames = replay.last_frame;
        let remark = format!(
            "The replay is incomplete: it has {frames} frames and no result. Nothing in it is signed."
        );
        return say(Exit::CannotJudge, &by_frames, remark);
    };
    let expected =
        if by_claims.is_some() { with_word_of(recorded, &by_frames) } else { by_frames.clone() };
    if expected != *recorded {
        failed("frames", &by_frames, differences(recorded, &expected))
    } else if recorded.outcome == Outcome::Inconclusive {
        say(Exit::CannotJudge, recorded, AS_RECORDED.into())
    } else {
        say(Exit::Done, recorded, "Verified: the frames give the recorded result.".into())
    }
}

const AS_RECORDED: &str = "Cannot judge, as the recorded result also says.";

/// `by_frames`, with the basis and the seats' sync of a result that rests on claims. The referee
/// may know more about those without contradicting it.
fn with_word_of(by_claims: &MatchResult, by_frames: &MatchResult) -> MatchResult {
    let mut result = MatchResult { basis: by_claims.basis, ..by_frames.clone() };
    for (seat, claimed) in result.seats.iter_mut().zip(&by_claims.seats) {
        (seat.sync, seat.diverged_at) = (claimed.sync, claimed.diverged_at);
    }
    result
}

fn differences(recorded: &MatchResult, found: &MatchResult) -> Vec<String> {
    let (recorded, found) = (json!(recorded), json!(found));
    let mut fields: Vec<_> = [&recorded, &found]
        .into_iter()
        .filter_map(|v| v.as_object())
        .flat_map(|map| map.keys())
        .collect();
    fields.sort();
    fields.dedup();
    fields.retain(|&field| recorded[field] != found[field]);
    fields
        .into_iter()
        .map(|field| format!("{field} is {}, recorded as {}", found[field], recorded[field]))
        .collect()
}
