//! Matches whose game ran on the battle server.

use tickwarden_proto::wire::Policy;

use crate::*;

/// The server's game ended on frame 30 with these places, or else it failed.
fn streamed(policy: Policy, places: Option<&[u8]>) -> Case {
    let mut case = Case::new(&[0, 1]).hash(15, TRUE, 0);
    let rules = case.header.rules.get_or_insert_default();
    (rules.is_streamed, rules.verify) = (true, policy.into());
    case.chunk.server_ending =
        places.and_then(|it| wire::SeatClaim::from(claim(0, 30, TRUE, it)).claim);
    case.closed(if places.is_some() { Cause::GameEnded } else { Cause::GameFailed })
}

#[test]
fn the_servers_ending_stands_unless_the_policy_wants_the_referees() {
    let policies =
        [(Policy::Always, "resimulation"), (Policy::Disputes, "server"), (Policy::Never, "server")];
    for (policy, basis) in policies {
        let result = streamed(policy, Some(&[2, 1])).judge(ending(&[2, 1]));
        assert_eq!(json!([result["basis"], result["winning_team"]]), json!([basis, 1]));
        assert_eq!(column(&result, "sync"), json!(["ok", "ok"]));
    }
}

#[test]
fn a_server_that_fails_or_differs_from_the_referee_blames_no_player() {
    let won = || streamed(Policy::Always, Some(&[2, 1]));
    for (result, reason) in [
        (won().judge(ending(&[1, 2])), "build_mismatch"),
        (won().hash(20, FALSE, 0).judge(ending(&[2, 1])), "build_mismatch"),
        (streamed(Policy::Always, None).judge(None), "game_failed"),
        (streamed(Policy::Always, None).judge(ending(&[1, 2])), "game_failed"),
        (streamed(Policy::Never, None).judge(None), "game_failed"),
    ] {
        assert_eq!([&result["outcome"], &result["reason"]], ["inconclusive", reason]);
        assert_eq!(column(&result, "sync"), json!(["unknown", "unknown"]));
    }
}
