//! The result by the referee's verdict.

use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::{FrameNo, wire};

use crate::result_builder::ResultBuilder;
use crate::sync::{Comparison, ending_of};
use crate::timeline::Timeline;
use crate::{Basis, MatchResult, Reason};

/// The result of a match, from its replay and the referee's verdict on the whole log.
pub fn decide(replay: &Replay, verdict: &wire::Verdict) -> MatchResult {
    let timeline = Timeline::through(replay, FrameNo(verdict.last_frame));
    let (comparison, ending) = (Comparison::new(replay, verdict), ending_of(verdict));
    let builder = ResultBuilder::new(replay, &timeline, comparison.final_hash);
    let cause = replay.closing.map(|closing| closing.cause());
    if let Some(Stop::Obstacle(obstacle)) = &verdict.stop {
        builder.inconclusive(reason_for(obstacle))
    } else if cause == Some(Cause::GameFailed) {
        // Frames went on closing while a view hung. An ending in those was played by nobody.
        builder.inconclusive(Reason::GameFailed)
    } else if comparison.blames_the_build(replay) {
        builder.inconclusive(Reason::BuildMismatch)
    } else if ending.is_none() && timeline.end.is_none() {
        let was_claimed = matches!(cause, Some(Cause::Agreed | Cause::Claimed));
        builder.inconclusive(if was_claimed { Reason::NoEnding } else { Reason::CutLog })
    } else {
        builder.conclude(Basis::Resimulation, ending, |tenure| comparison.of(tenure))
    }
}

pub(crate) fn reason_for(obstacle: &wire::Obstacle) -> Reason {
    match obstacle.kind() {
        Kind::MissingBuild => Reason::MissingBuild,
        Kind::MissingAsset => Reason::MissingAsset,
        Kind::SetupRefused | Kind::GameFailed | Kind::NoView => Reason::GameFailed,
        Kind::RefereeFailed | Kind::Unspecified => Reason::RefereeFailed,
    }
}
