//! Whether one replay holds up.

use serde_json::json;
use tickwarden_host::{Build, referee};
use tickwarden_judge::{MatchResult, Outcome, decide, settle};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::Obstacle;
use tickwarden_proto::wire::verdict::Stop;

use crate::signers::{Signature, Signers};

/// What came of verifying a replay.
#[derive(Debug)]
pub struct Verification {
    /// Whether it holds up, and why.
    pub finding: Finding,
    /// What the file gives, which need not be what it records. `None` if it was not run.
    pub result: Option<MatchResult>,
    /// A clause that names the signer, if the signature was checked and is trusted.
    pub signed_by: Option<String>,
    /// Whether it ran on another build than the match's own.
    pub is_other_build: bool,
}

/// Why a replay holds up, fails or cannot be judged.
#[derive(Debug, PartialEq)]
pub enum Finding {
    /// It holds: the frames give the recorded result.
    FramesAgree,
    /// It holds: the claims give the recorded result, and the game has no build to run.
    ClaimsAgree,
    /// It fails by its signature. The text is a clause that says so.
    Untrusted(Signature, String),
    /// It fails: this evidence gives another result. Each text describes a field that differs.
    Mismatch(Evidence, Vec<String>),
    /// It was judged by this version of the rules, which is later than this release's.
    NewerRules(u32),
    /// It cannot be judged, as its recorded result also says.
    Inconclusive,
    /// The referee could not run it.
    NotRun(Obstacle),
    /// It records no result.
    Incomplete,
}

/// What a result can rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The seats' claims of the ending.
    Claims,
    /// The referee's run of the log.
    Frames,
}

/// Verifies `replay`, whose file records the result `recorded`. With no `signers`, the signature is
/// not looked at. No build is fetched or compiled for a replay whose signature fails.
///
/// # Errors
/// Those of `find_build`.
pub fn verify<E>(
    replay: &Replay,
    recorded: Option<&MatchResult>,
    find_build: impl FnOnce() -> Result<Option<Build>, E>,
    signers: Option<&Signers>,
) -> Result<Verification, E> {
    let refuse = |finding, signed_by| {
        Ok(Verification { finding, result: None, signed_by, is_other_build: false })
    };
    // What a forger wrote is not shown as a result. An incomplete replay records none.
    let signed_by = match signers.filter(|_| recorded.is_some()).map(|it| it.check(replay)) {
        Some((Signature::Trusted, clause)) => Some(clause),
        Some((signature, clause)) => return refuse(Finding::Untrusted(signature, clause), None),
        None => None,
    };
    let version = replay.header.wire.judging_version;
    if version > tickwarden_judge::VERSION {
        return refuse(Finding::NewerRules(version), signed_by);
    }
    let build = find_build()?;
    let (finding, result) = judge_again(replay, recorded, build.as_ref());
    let is_other_build = build.is_some_and(|it| Some(it.sha256()) != replay.header.build_sha256());
    Ok(Verification { finding, result: Some(result), signed_by, is_other_build })
}

fn judge_again(
    replay: &Replay,
    recorded: Option<&MatchResult>,
    build: Option<&Build>,
) -> (Finding, MatchResult) {
    let verdict = referee(build, replay);
    let by_frames = decide(replay, &verdict);
    // Only a first result can rest on claims: a recheck always runs the frames.
    let is_first =
        recorded.is_some() && replay.proof.as_ref().is_none_or(|proof| proof.revision == 1);
    let by_claims = is_first.then(|| settle(replay)).flatten();

    if let (Some(by_claims), Some(recorded)) = (&by_claims, recorded) {
        if by_claims != recorded {
            let fields = differences(recorded, by_claims);
            return (Finding::Mismatch(Evidence::Claims, fields), by_claims.clone());
        } else if by_claims.outcome == Outcome::Inconclusive {
            return (Finding::Inconclusive, by_claims.clone());
        } else if build.is_none() && replay.header.build_sha256().is_none() {
            return (Finding::ClaimsAgree, by_claims.clone());
        }
    }
    if let Some(Stop::Obstacle(obstacle)) = verdict.stop {
        return (Finding::NotRun(obstacle), by_frames);
    }
    let Some(recorded) = recorded else { return (Finding::Incomplete, by_frames) };
    let expected =
        if by_claims.is_some() { with_basis_of(recorded, &by_frames) } else { by_frames.clone() };
    if expected != *recorded {
        (Finding::Mismatch(Evidence::Frames, differences(recorded, &expected)), by_frames)
    } else if recorded.outcome == Outcome::Inconclusive {
        (Finding::Inconclusive, expected)
    } else {
        (Finding::FramesAgree, expected)
    }
}

/// `by_frames`, with the basis and the seats' sync of a result that rests on claims. The referee
/// may know more about those without contradicting it.
fn with_basis_of(by_claims: &MatchResult, by_frames: &MatchResult) -> MatchResult {
    let mut result = MatchResult { basis: by_claims.basis, ..by_frames.clone() };
    for (seat, claimed) in result.seats.iter_mut().zip(&by_claims.seats) {
        (seat.sync, seat.diverged_at) = (claimed.sync, claimed.diverged_at);
        for (holder, claimed) in seat.holders.iter_mut().zip(&claimed.holders) {
            (holder.sync, holder.diverged_at) = (claimed.sync, claimed.diverged_at);
        }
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

#[test]
fn the_referee_may_know_more_than_the_claims_of_a_seats_earlier_player() {
    let result = |basis: &str, sync: &str| -> MatchResult {
        let holder =
            json!({"player": "a", "from_frame": 1, "to_frame": 5, "forfeited": true, "sync": sync});
        let seat = json!({"seat": 0, "player": "b", "team": 0, "sync": "ok", "holders": [holder]});
        let result = json!({"match_id": "m", "game": "g@1", "frames": 9, "outcome": "draw", "basis": basis,
            "summary": {}, "seats": [seat]});
        serde_json::from_value(result).unwrap()
    };
    let by_claims = result("unanimous", "unknown");
    assert_eq!(with_basis_of(&by_claims, &result("resimulation", "diverged")), by_claims);
}
