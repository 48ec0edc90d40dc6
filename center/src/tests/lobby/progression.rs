//! From verified results to experience, levels and loadouts.

use tickwarden_proto::{FrameNo, StateHash};

use super::*;

on_every_store!(
    experience_is_granted_once_by_the_outcome_and_the_summary_and_a_recheck_corrects_it,
    a_result_that_only_clients_vouch_for_gives_nothing_until_the_referee_has_run_it,
    a_private_match_gives_its_share_and_a_short_or_forfeited_one_nothing,
);

const RULES: &str = "
loadouts.knight = {hero = 'knight'}
[progression]
levels = [100, 300]
unlocks = {mage = 2}
[progression.experience]
min_played_s = 0
max_per_match = 500
summary = {'/seats/{seat}/kills' = 10, '/teams/{team}/has_flag' = 7, '/missing' = 1}
";

fn with_summary(places: [u8; 2], kills: [i64; 2]) -> wire::Verdict {
    let summary = json!({"seats": kills.map(|it| json!({"kills": it})), "teams": [{"has_flag": true}, {"has_flag": "x"}]});
    let outcome = wire::Outcome { places: places.into(), summary: summary.to_string() };
    wire::Verdict { stop: Some(Stop::Ending(outcome)), ..ending() }
}

impl Hall {
    /// Seat by seat: the experience and the level.
    fn progress(&self, id: &str) -> Vec<(u64, u32)> {
        let players = self.players_of(id).into_iter().filter(|id| !id.is_empty());
        players.map(|id| self.me(&id).player.progress).map(|it| (it.experience, it.level)).collect()
    }
}

fn experience_is_granted_once_by_the_outcome_and_the_summary_and_a_recheck_corrects_it(kind: Kind) {
    let (mut hall, [a, b]) = Hall::with_rules(kind, RULES, ["A", "B"]);
    let mage = || Action::Choose(Choices { loadout: Some("mage".into()), ..Default::default() });
    assert_eq!(refusal(hall.act(&a, mage())), "mage is locked until level 2");
    let id = hall.queue_up(&[&a, &b], "1v1");
    let winner = hall.players_of(&id).remove(0);
    hall.close(&id, &[]);
    hall.work(&with_summary([1, 2], [3, 1]));
    let (lobby, now) = (hall.lobby(), hall.now);
    std::thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(|| lobby.hear_of(now, &id).unwrap()))
    });
    hall.take_news();
    assert_eq!(hall.progress(&id), [(137, 2), (50, 1)]);
    assert_eq!(hall.seen_by(&a, &id).seats[0].experience, Some(137));
    assert_eq!(
        hall.public(&winner).progress.experience,
        0,
        "spectators have yet to see the ending"
    );
    hall.pass(Duration::from_secs(120));
    assert_eq!(hall.public(&winner).progress.experience, 137);
    hall.act(&winner, mage()).unwrap();

    results::recheck(&hall.core, hall.now, &id).unwrap();
    hall.judge(&with_summary([2, 1], [-50, i64::MAX]));
    assert_eq!(hall.progress(&id), [(0, 1), (500, 3)]);
    hall.start(&winner, "1v1").unwrap();
    assert_eq!(
        hall.claim_booking().unwrap().1.seats[0].data,
        Some(json!({"hero": "knight"})),
        "it is locked again"
    );
}

fn a_result_that_only_clients_vouch_for_gives_nothing_until_the_referee_has_run_it(kind: Kind) {
    let rules = format!("match.verify = 'never'\nmatch.netcode = 'lockstep'\n{RULES}");
    let (hall, [a, b]) = Hall::with_rules(kind, &rules, ["A", "B"]);
    let id = hall.queue_up(&[&a, &b], "1v1");
    let (outcome, hash) =
        (wire::Outcome { places: vec![1, 2], summary: String::new() }, StateHash([7; 16]));
    let claim = |seat| {
        replay::Claim { seat: Seat(seat), frame: FrameNo(10), hash, outcome: outcome.clone() }
            .into()
    };
    hall.report_to(
        &id,
        &wire::Chunk { claims: vec![claim(0), claim(1)], ..chunk(0, true) },
        Default::default(),
    );
    hall.count_claims();
    hall.take_news();
    assert_eq!(hall.view_of(&id).result.unwrap().basis, tickwarden_judge::Basis::Unanimous);
    assert_eq!(hall.progress(&id), [(0, 1); 2]);
    results::recheck(&hall.core, hall.now, &id).unwrap();
    hall.judge(&wire::Verdict {
        hashes: vec![wire::FrameHash { frame: 10, hash: hash.0.into() }],
        ..verdict([1, 2])
    });
    assert_eq!(hall.progress(&id), [(100, 2), (40, 1)]);
}

fn a_private_match_gives_its_share_and_a_short_or_forfeited_one_nothing(kind: Kind) {
    let forfeit = [(
        5,
        Entry::Forfeited { seat: Seat(0), cause: tickwarden_proto::ForfeitCause::Surrendered },
    )];
    for (rules, events, earned) in [(RULES, &[][..], 50), (RULES, &forfeit, 0), ("", &[], 0)] {
        let (hall, [a]) = Hall::with_rules(kind, rules, ["A"]);
        hall.start(&a, "1v1").unwrap();
        let id = hall.place_booking();
        hall.close(&id, events);
        hall.judge(&verdict([1, 2]));
        assert_eq!(hall.progress(&id), [(earned, 1)]);
    }
}
