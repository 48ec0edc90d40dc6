//! Puts a verification into words and an exit status.

use tickwarden_judge::MatchResult;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_verify::{Evidence, Finding, Signature, Verification};

use super::builds::HOW_TO_GIVE_ONE;
use crate::output::Exit;

/// It does not suggest trusting the key that the file names, which a forger chooses.
const HOW_TO_TRUST: &str = "Get the keys from the match's center, with --center or --key-file; \
    or check the frames alone, with --frames-only.";

pub(super) struct Conclusion {
    pub(super) exit: Exit,
    pub(super) remark: String,
    /// What the file gives, which need not be what it records.
    pub(super) result: Option<MatchResult>,
}

impl Conclusion {
    pub(super) fn new(replay: &Replay, verification: Verification) -> Self {
        let Verification { finding, result, signed_by, is_other_build } = verification;
        let (exit, mut remark) = describe(replay, finding);
        if exit == Exit::Done {
            remark = match signed_by {
                Some(signer) => format!("Verified: {remark} The file is genuine: {signer}."),
                None => format!("Frames only: the signature was not checked, but {remark}"),
            };
        } else if result.is_some() {
            if is_other_build {
                remark += " That is on another build than the match's own, so it blames no seat.";
            }
            if replay.result.is_none() {
                remark += " Nothing in it is signed.";
            }
        }
        Self { exit, remark, result }
    }
}

/// The remark on a pass is the end of a sentence, which the caller begins.
fn describe(replay: &Replay, finding: Finding) -> (Exit, String) {
    match finding {
        Finding::FramesAgree => (Exit::Done, "the frames give the recorded result.".into()),
        Finding::ClaimsAgree => {
            let remark = "the claims give the recorded result. The game has no build to run.";
            (Exit::Done, remark.into())
        }
        Finding::Untrusted(Signature::UnknownSigner, why) => {
            (Exit::CheckFailed, format!("FAILED: {why}. {HOW_TO_TRUST}"))
        }
        Finding::Untrusted(_, why) => (Exit::CheckFailed, format!("FAILED: {why}")),
        Finding::Mismatch(evidence, fields) => {
            let source = match evidence {
                Evidence::Claims => "claims",
                Evidence::Frames => "frames",
            };
            let fields = fields.join("; ");
            let remark =
                format!("FAILED: the recorded result is not what the {source} give: {fields}.");
            (Exit::CheckFailed, remark)
        }
        Finding::NewerRules(version) => {
            let remark =
                format!("this match was judged by version {version} of the rules; upgrade");
            (Exit::CannotJudge, remark)
        }
        Finding::Inconclusive => {
            (Exit::CannotJudge, "Cannot judge, as the recorded result also says.".into())
        }
        Finding::NotRun(obstacle) if obstacle.kind() == Kind::MissingBuild => {
            (Exit::CannotJudge, format!("Cannot judge: {}; {HOW_TO_GIVE_ONE}.", obstacle.detail))
        }
        Finding::NotRun(obstacle) if obstacle.kind() == Kind::MissingAsset => {
            let how = crate::assets::HOW_TO_GIVE_ONE;
            (
                Exit::CannotJudge,
                format!("Cannot judge: {}; {how}, or give --center.", obstacle.detail),
            )
        }
        Finding::NotRun(obstacle) => {
            (Exit::CannotJudge, format!("Cannot judge: {}.", obstacle.detail))
        }
        Finding::Incomplete => {
            let frames = replay.last_frame;
            let remark = format!("The replay is incomplete: it has {frames} frames and no result.");
            (Exit::CannotJudge, remark)
        }
    }
}
