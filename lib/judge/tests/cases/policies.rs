//! Each case under all three policies.

use tickwarden_proto::wire::Policy;

use crate::*;

/// The referee finds that team 1 has won, in a match of two teams and in one of three.
const TRUTH: &[u8] = &[2, 1];
const TRUTH_OF_THREE: &[u8] = &[2, 1, 3];
const LIE: &[u8] = &[1, 2];

impl Case {
    /// These seats claim the true ending.
    fn honest(self, seats: u32) -> Self {
        let teams = self.header.setup.iter().flat_map(|s| &s.seats).map(|seat| seat.team).max();
        let places = if teams == Some(2) { TRUTH_OF_THREE } else { TRUTH };
        SeatSet(seats).iter().fold(self, |case, seat| case.claim(seat.0, 30, TRUE, places))
    }

    fn lying(self, seats: u32, places: &[u8]) -> Self {
        SeatSet(seats).iter().fold(self, |case, seat| case.claim(seat.0, 30, FALSE, places))
    }

    /// On this frame the `wrong` seats had one hash, and the `right` ones the referee's.
    fn split(self, frame: u32, wrong: u32, right: u32) -> Self {
        self.hash(frame, FALSE, wrong).hash(frame, TRUE, right)
    }

    fn bot(mut self, seat: usize) -> Self {
        self.header.setup.iter_mut().for_each(|setup| setup.seats[seat].bot = true);
        self
    }

    fn ends(self, cause: EndCause) -> Self {
        self.event(30, Entry::End { cause })
    }

    fn repaired_by_the_referee(mut self, seat: u32) -> Self {
        self.chunk.repairs.push(wire::Repair { seat, ..Default::default() });
        self
    }

    /// A result in brief: who won or why nobody did, how it ended, the basis, and each seat's sync
    /// as `ok`, `?`, or the frame at which it diverged.
    fn brief(mut self, policy: Policy, stop: Option<Stop>) -> String {
        self.header.rules.iter_mut().for_each(|rules| rules.set_verify(policy));
        self.chunk.closing.get_or_insert_default();
        let result = self.judge(stop);
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let sync = |seat: &Value| match seat["sync"].as_str() {
            Some("diverged") => word(&seat["diverged_at"]),
            Some("unknown") => "?".into(),
            _ => word(&seat["sync"]),
        };
        let seats: Vec<_> = result["seats"].as_array().into_iter().flatten().map(sync).collect();
        let [outcome, reason, winner, by, basis] =
            ["outcome", "reason", "winning_team", "ended_by", "basis"]
                .map(|key| word(&result[key]));
        match outcome.as_str() {
            "inconclusive" if seats.iter().all(|sync| sync == "?") && basis == "none" => reason,
            "win" => format!("team {winner} by {by}, {basis}: {}", seats.join(" ")),
            _ => format!("{outcome} by {by}, {basis}: {}", seats.join(" ")),
        }
    }
}

fn obstacle(kind: Kind) -> Option<Stop> {
    Some(Stop::Obstacle(wire::Obstacle { kind: kind.into(), detail: String::new() }))
}

#[test]
#[rustfmt::skip]
fn every_case_under_every_policy() {
    let (duel, doubles, free_for_all) = (|| Case::new(&[0, 1]), || Case::new(&[0, 0, 1, 1]), || Case::new(&[0, 1, 2]));
    let surrender = |seat| Entry::Forfeited { seat: Seat(seat), cause: ForfeitCause::Surrendered };
    let (won, won_of_three) = (ending(TRUTH), ending(TRUTH_OF_THREE));
    // Under `always`, `disputes` and `never`. A ditto mark repeats the one before.
    let table = [
        ("1v1, both agree", duel().honest(0b11), won.clone(),
            ["team 1 by game, resimulation: ok ok", "team 1 by game, unanimous: ok ok", "\""]),
        ("1v1, each claims the win", duel().split(7, 0b01, 0b10).lying(0b01, LIE).honest(0b10), won.clone(),
            ["team 1 by game, resimulation: 7 ok", "\"", "unsettled"]),
        ("1v1, the loser stays silent", duel().honest(0b10), won.clone(),
            ["team 1 by game, resimulation: ? ok", "\"", "unsettled"]),
        ("1v1, the loser sends wrong hashes just before defeat", duel().split(29, 0b01, 0b10).honest(0b10), won.clone(),
            ["team 1 by game, resimulation: 29 ok", "\"", "unsettled"]),
        ("1v1, the loser leaves just before defeat", duel().event(29, Entry::Disconnected { seat: Seat(0) }).honest(0b10), won.clone(),
            ["team 1 by game, resimulation: ? ok", "\"", "unsettled"]),
        ("1v1, a split, and then both agree", duel().split(7, 0b01, 0b10).honest(0b11), won.clone(),
            ["team 1 by game, resimulation: 7 ok", "\"", "team 1 by game, unanimous: ? ?"]),
        ("1v1, both bases fall on one frame", duel().claim(0, 30, TRUE, &[1, 1]).claim(1, 30, TRUE, &[1, 1]), ending(&[1, 1]),
            ["draw by game, resimulation: ok ok", "draw by game, unanimous: ok ok", "\""]),
        ("1v1, both claim an outcome that no game gives", duel().claim(0, 30, TRUE, &[1]).claim(1, 30, TRUE, &[1]), won.clone(),
            ["team 1 by game, resimulation: 30 30", "\"", "unsettled"]),
        ("1v1, time is up", duel().ends(EndCause::TimeUp).honest(0b11), won.clone(),
            ["team 1 by time_up, resimulation: ok ok", "team 1 by time_up, unanimous: ok ok", "\""]),
        ("1v1, an operator ends it", duel().ends(EndCause::Operator).honest(0b11), won.clone(),
            ["team 1 by operator, resimulation: ok ok", "team 1 by operator, unanimous: ok ok", "\""]),
        ("1v1, surrender", duel().event(30, surrender(0)).ends(EndCause::Forfeit).honest(0b10), won.clone(),
            ["team 1 by forfeit, resimulation: ? ok", "\"", "team 1 by forfeit, unanimous: ? ok"]),
        ("1v1, abandonment", duel().event(30, forfeit(0)).ends(EndCause::Forfeit).honest(0b10), won.clone(),
            ["team 1 by forfeit, resimulation: ? ok", "\"", "team 1 by forfeit, unanimous: ? ok"]),
        ("1v1, the winner claims and leaves, and the loser waits for the forfeit",
            duel().honest(0b10).event(40, forfeit(1)).event(40, Entry::End { cause: EndCause::Forfeit }).claim(0, 40, FALSE, LIE), won.clone(),
            ["team 1 by game, resimulation: 30 ok", "\"", "unsettled"]),

        ("2v2, all agree", doubles().honest(0b1111), won.clone(),
            ["team 1 by game, resimulation: ok ok ok ok", "team 1 by game, unanimous: ok ok ok ok", "\""]),
        ("2v2, three against one", doubles().split(7, 0b0001, 0b1110).lying(0b0001, LIE).honest(0b1110), won.clone(),
            ["team 1 by game, resimulation: 7 ok ok ok", "team 1 by game, majority: 7 ok ok ok", "\""]),
        ("2v2, the outvoted seat repairs itself and agrees", doubles().split(7, 0b1000, 0b0111).honest(0b1111), won.clone(),
            ["team 1 by game, resimulation: ok ok ok 7", "team 1 by game, majority: ok ok ok 7", "\""]),
        ("2v2, one stays silent", doubles().honest(0b1110), won.clone(),
            ["team 1 by game, resimulation: ? ok ok ok", "team 1 by game, majority: ? ok ok ok", "\""]),
        ("2v2, an outvoted seat cannot make up a majority", doubles().split(7, 0b0010, 0b1101).honest(0b1110), won.clone(),
            ["team 1 by game, resimulation: ? 7 ok ok", "\"", "unsettled"]),
        ("2v2, each side claims the win", doubles().split(7, 0b0011, 0b1100).lying(0b0011, LIE).honest(0b1100), won.clone(),
            ["team 1 by game, resimulation: 7 7 ok ok", "\"", "unsettled"]),
        ("2v2, three collude across teams", doubles().split(7, 0b0111, 0b1000).lying(0b0111, LIE).honest(0b1000), won.clone(),
            ["team 1 by game, resimulation: 7 7 7 ok", "team 0 by game, majority: ok ok ok 7", "\""]),
        ("2v2, the referee has already been asked", doubles().split(7, 0b0001, 0b1110).repaired_by_the_referee(0).honest(0b1111), won.clone(),
            ["team 1 by game, resimulation: 7 ok ok ok", "\"", "team 1 by game, majority: 7 ok ok ok"]),
        ("2v2, one abandons", doubles().event(9, forfeit(0)).honest(0b1110), won.clone(),
            ["team 1 by game, resimulation: ? ok ok ok", "\"", "team 1 by game, unanimous: ? ok ok ok"]),
        ("3v1, a majority that is all on one side", Case::new(&[0, 0, 0, 1]).lying(0b0111, LIE).honest(0b1000), won.clone(),
            ["team 1 by game, resimulation: 30 30 30 ok", "\"", "unsettled"]),

        ("a bot seat on each side", doubles().bot(1).bot(3).honest(0b0101), won.clone(),
            ["team 1 by game, resimulation: ok ? ok ?", "team 1 by game, unanimous: ok ? ok ?", "\""]),
        ("alone against a bot, and lying", duel().bot(1).lying(0b01, LIE), won.clone(),
            ["team 1 by game, resimulation: 30 ?", "\"", "team 0 by game, unanimous: ok ?"]),

        ("free-for-all, all agree", free_for_all().honest(0b111), won_of_three.clone(),
            ["team 1 by game, resimulation: ok ok ok", "\"", "team 1 by game, unanimous: ok ok ok"]),
        ("free-for-all, two gang up", free_for_all().lying(0b101, &[1, 3, 2]).honest(0b010), won_of_three.clone(),
            ["team 1 by game, resimulation: 30 ok 30", "\"", "unsettled"]),
        ("free-for-all, the last two drop, and the eliminated one claims the win",
            free_for_all().event(30, forfeit(0)).event(30, forfeit(1)).ends(EndCause::Forfeit).lying(0b100, &[2, 2, 1]), won_of_three,
            ["team 1 by forfeit, resimulation: ? ? 30", "\"", "team 2 by forfeit, unanimous: ? ? ok"]),

        ("the game does not answer the end", duel().ends(EndCause::TimeUp), None,
            ["no_contest by time_up, resimulation: ? ?", "\"", "unsettled"]),
        ("the log is cut", duel().split(7, 0b01, 0b10).closed(Cause::Interrupted), None,
            ["cut_log", "\"", "\""]),
        ("all claim an ending that never came", free_for_all().honest(0b111).closed(Cause::Agreed), None,
            ["no_ending", "\"", "team 1 by game, unanimous: ok ok ok"]),
        ("all agree, and not with the referee", duel().hash(15, FALSE, 0b11).lying(0b11, LIE), won,
            ["build_mismatch", "team 0 by game, unanimous: ok ok", "\""]),
        ("the build is missing", duel().split(7, 0b01, 0b10), obstacle(Kind::MissingBuild),
            ["missing_build", "\"", "unsettled"]),
        ("the game traps", duel().split(7, 0b01, 0b10), obstacle(Kind::GameFailed),
            ["game_failed", "\"", "unsettled"]),
        ("no check server finishes", duel().split(7, 0b01, 0b10), obstacle(Kind::RefereeFailed),
            ["referee_failed", "\"", "unsettled"]),
    ];
    for (name, case, stop, row) in table {
        let mut expected = "";
        for (policy, cell) in [Policy::Always, Policy::Disputes, Policy::Never].into_iter().zip(row) {
            expected = if cell == "\"" { expected } else { cell };
            assert_eq!(case.clone().brief(policy, stop.clone()), expected, "{name}, under {policy:?}");
        }
    }
}

impl Case {
    fn by_version(mut self, version: u32) -> Self {
        self.header.judging_version = version;
        self
    }
}

#[test]
fn a_match_in_which_no_team_is_first_is_a_loss_unless_version_1_judges_it() {
    let table: [(&[u32], &[u8], _); 3] =
        [(&[0, 0], &[2], "win"), (&[0, 1], &[2, 3], "win"), (&[0, 1], &[2, 2], "draw")];
    for (teams, places, by_version_1) in table {
        for policy in [Policy::Always, Policy::Disputes, Policy::Never] {
            let mut case = Case::new(teams).claim(0, 30, TRUE, places).claim(1, 30, TRUE, places);
            case.header.rules.iter_mut().for_each(|rules| rules.set_verify(policy));
            let result = case.clone().by_version(tickwarden_judge::VERSION).judge(ending(places));
            assert_eq!(
                [&result["outcome"], &result["winning_team"]],
                [&json!("loss"), &Value::Null]
            );
            assert_eq!(result["seats"][0]["place"], 2);
            assert_eq!(case.by_version(1).judge(ending(places))["outcome"], by_version_1);
        }
    }
    assert_eq!(Case::new(&[0, 0]).judge(ending(&[1]))["outcome"], "win");
}

#[test]
fn under_never_whoever_forfeits_without_a_claim_cannot_void_the_others_win() {
    let surrender = |seat| Entry::Forfeited { seat: Seat(seat), cause: ForfeitCause::Surrendered };
    let end = Entry::End { cause: EndCause::Forfeit };
    let table = [
        Case::new(&[0, 1]).honest(0b10).event(33, surrender(0)).event(33, end),
        Case::new(&[0, 1]).honest(0b10).event(45, forfeit(0)).event(45, end),
        Case::new(&[0, 1, 0]).bot(2).honest(0b10).event(9, surrender(0)),
        Case::new(&[0, 1, 2])
            .honest(0b10)
            .event(9, forfeit(2))
            .event(33, surrender(0))
            .event(33, end),
    ];
    for case in table {
        let now = case.clone().by_version(tickwarden_judge::VERSION).brief(Policy::Never, None);
        assert!(now.starts_with("team 1 by game, unanimous: ? ok"), "{now}");
        assert_eq!(case.by_version(1).brief(Policy::Never, None), "unsettled");
    }
}

#[test]
fn under_never_a_false_claim_neither_voids_a_surrender_or_a_kick_nor_wins_by_outlasting_the_other()
{
    let end = Entry::End { cause: EndCause::Forfeit };
    let brief = |case: Case| case.by_version(tickwarden_judge::VERSION).brief(Policy::Never, None);
    for (frame, cause) in [
        (5, ForfeitCause::Surrendered),
        (30, ForfeitCause::Surrendered),
        (5, ForfeitCause::Operator),
    ] {
        let left = Entry::Forfeited { seat: Seat(0), cause };
        let lie = Case::new(&[0, 1]).claim(0, frame, StateHash([7; 16]), &[1, 2]);
        let conceded = brief(lie.honest(0b10).event(30, left).event(30, end));
        assert!(conceded.starts_with("team 1 by forfeit, unanimous"), "{conceded}");
    }
    let lie = Case::new(&[0, 1]).claim(0, 5, StateHash([7; 16]), &[1, 2]).hash(15, TRUE, 0b10);
    let both_left = lie.event(30, forfeit(0)).event(30, forfeit(1)).event(30, end);
    assert_eq!(brief(both_left), "unsettled");
}
