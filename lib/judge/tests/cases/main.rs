//! Results, case by case. The referee's hash is always `TRUE`, and its last frame is 30.

mod holders;
mod policies;
mod streamed;

use serde_json::{Value, json};
use tickwarden_judge::{decide, live, settle};
use tickwarden_proto::replay::{self, Claim, HashReport, Replay};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::*;

const TRUE: StateHash = StateHash([1; 16]);
const FALSE: StateHash = StateHash([2; 16]);

#[derive(Clone)]
struct Case {
    header: wire::Header,
    events: Vec<(u32, Entry<'static>)>,
    chunk: wire::Chunk,
}

fn outcome(places: &[u8]) -> wire::Outcome {
    wire::Outcome { places: places.into(), summary: r#"{"kills":3}"#.into() }
}

fn ending(places: &[u8]) -> Option<Stop> {
    Some(Stop::Ending(outcome(places)))
}

fn claim(seat: u8, frame: u32, hash: StateHash, places: &[u8]) -> Claim {
    Claim { seat: Seat(seat), frame: FrameNo(frame), hash, outcome: outcome(places) }
}

fn forfeit(seat: u8) -> Entry<'static> {
    Entry::Forfeited { seat: Seat(seat), cause: ForfeitCause::Abandoned }
}

impl Case {
    fn new(teams: &[u32]) -> Self {
        Self { header: wire::Header::sample(teams), events: vec![], chunk: Default::default() }
    }

    fn event(mut self, frame: u32, event: Entry<'static>) -> Self {
        self.events.push((frame, event));
        self
    }

    fn hash(mut self, frame: u32, hash: StateHash, seats: u32) -> Self {
        self.chunk
            .hashes
            .push(HashReport { frame: FrameNo(frame), hash, seats: SeatSet(seats) }.into());
        self
    }

    fn claim(mut self, seat: u8, frame: u32, hash: StateHash, places: &[u8]) -> Self {
        self.chunk.claims.push(claim(seat, frame, hash, places).into());
        self
    }

    fn closed(mut self, cause: Cause) -> Self {
        self.chunk.closing = Some(wire::Closing { cause: cause.into(), missing_seats: 0 });
        self
    }

    fn replay(mut self) -> Replay {
        for frame in 1..=45 {
            let mut entries = vec![];
            let events = self.events.iter().filter(|(at, _)| *at == frame);
            events.for_each(|&(_, event)| log::put_event(&mut entries, event));
            log::put_delimited(&mut self.chunk.frames, &entries);
            self.chunk.last_frame = frame;
        }
        let file = [replay::opening(&self.header), replay::chunk_record(&self.chunk)].concat();
        Replay::read(&file).expect("a replay")
    }

    /// As the center does: by the claims if they settle it, and otherwise by the referee.
    fn judge(self, stop: Option<Stop>) -> Value {
        let replay = self.replay();
        json!(settle(&replay).unwrap_or_else(|| decide(&replay, &verdict(stop))))
    }
}

fn verdict(stop: Option<Stop>) -> wire::Verdict {
    let hashes = (0..=30).map(|frame| wire::FrameHash { frame, hash: TRUE.0.into() }).collect();
    wire::Verdict { last_frame: 30, hashes, stop, ..Default::default() }
}

fn column(result: &Value, key: &str) -> Value {
    result["seats"].as_array().into_iter().flatten().map(|seat| seat[key].clone()).collect()
}

#[test]
fn when_each_side_claims_the_win_the_referee_decides() {
    let case = Case::new(&[0, 1]).hash(7, FALSE, 0b01).hash(7, TRUE, 0b10);
    let result =
        case.claim(0, 30, FALSE, &[1, 2]).claim(1, 30, TRUE, &[2, 1]).judge(ending(&[2, 1]));
    let expected = json!({
        "match_id": "m1", "game": "test@1", "frames": 30, "final_hash": TRUE.to_string(),
        "outcome": "win", "winning_team": 1, "ended_by": "game", "basis": "resimulation",
        "summary": {"kills": 3},
        "seats": [
            {"seat": 0, "player": "p0", "team": 0, "place": 2, "sync": "diverged", "diverged_at": 7},
            {"seat": 1, "player": "p1", "team": 1, "place": 1, "sync": "ok"},
        ],
    });
    assert_eq!(result, expected);
}

#[test]
fn three_against_one_does_not_outvote_the_referee() {
    let case = Case::new(&[0, 0, 1, 1]).hash(15, FALSE, 0b0111).hash(30, TRUE, 0b1000);
    let result = case.judge(ending(&[2, 1]));
    assert_eq!(column(&result, "sync"), json!(["diverged", "diverged", "diverged", "ok"]));
    assert_eq!(result["winning_team"], 1);
}

#[test]
fn silence_at_the_end_is_unknown_and_the_loss_stands() {
    let result =
        Case::new(&[0, 1]).hash(15, TRUE, 0b11).claim(0, 30, TRUE, &[1, 2]).judge(ending(&[1, 2]));
    assert_eq!(column(&result, "sync"), json!(["ok", "unknown"]));
    assert_eq!(column(&result, "place"), json!([1, 2]));
}

#[test]
fn an_early_false_or_missed_ending_is_a_divergence_even_with_true_hashes() {
    let case = Case::new(&[0, 0, 1]).claim(0, 20, TRUE, &[2, 1]).claim(1, 30, TRUE, &[1, 2]);
    let result = case.hash(45, FALSE, 0b100).judge(ending(&[2, 1]));
    assert_eq!(column(&result, "diverged_at"), json!([20, 30, 30]));
}

#[test]
fn a_shared_first_place_is_a_draw() {
    let result = Case::new(&[0, 1, 2]).judge(ending(&[1, 3, 1]));
    assert_eq!((&result["outcome"], &result["winning_team"]), (&json!("draw"), &Value::Null));
}

#[test]
fn events_count_up_to_the_first_ending_and_no_further() {
    let end = Entry::End { cause: EndCause::Forfeit };
    let result = Case::new(&[0, 1]).event(30, forfeit(0)).event(30, end).judge(ending(&[2, 1]));
    assert_eq!(result["ended_by"], "forfeit");
    assert_eq!(column(&result, "forfeited_at"), json!([30, null]));

    let result = Case::new(&[0, 1]).event(40, forfeit(0)).event(40, end).judge(ending(&[1, 2]));
    assert_eq!(result["ended_by"], "game");
    assert_eq!(column(&result, "forfeited_at"), json!([null, null]));
}

#[test]
fn a_game_that_does_not_answer_the_end_is_no_contest() {
    let result = Case::new(&[0, 1]).event(30, Entry::End { cause: EndCause::TimeUp }).judge(None);
    assert_eq!([&result["outcome"], &result["reason"]], ["no_contest", "no_answer"]);
    assert_eq!(result["ended_by"], "time_up");
}

#[test]
fn what_cannot_be_judged_blames_no_player() {
    let obstacle =
        |kind: Kind| Some(Stop::Obstacle(wire::Obstacle { kind: kind.into(), detail: "".into() }));
    let case = || Case::new(&[0, 1]).hash(15, FALSE, 0b01);
    let cases = [
        (case().judge(None), "cut_log"),
        (case().closed(Cause::Interrupted).judge(None), "cut_log"),
        (case().closed(Cause::Agreed).judge(None), "no_ending"),
        (case().hash(15, FALSE, 0b10).judge(ending(&[1, 2])), "build_mismatch"),
        (case().judge(obstacle(Kind::MissingBuild)), "missing_build"),
        (case().judge(obstacle(Kind::GameFailed)), "game_failed"),
        (case().judge(obstacle(Kind::RefereeFailed)), "referee_failed"),
    ];
    for (result, reason) in cases {
        assert_eq!(
            [&result["outcome"], &result["reason"], &result["basis"]],
            ["inconclusive", reason, "none"]
        );
        assert_eq!(column(&result, "sync"), json!(["unknown", "unknown"]));
        assert_eq!(column(&result, "place"), json!([null, null]));
    }
}

#[test]
fn one_side_alone_cannot_put_the_blame_on_the_build() {
    let case = Case::new(&[0, 0, 1]).event(5, forfeit(2)).hash(15, FALSE, 0b011);
    assert_eq!(case.judge(ending(&[2, 1]))["winning_team"], 1);
}

#[test]
fn claims_close_a_room_only_when_all_agree_across_teams() {
    let roster = Header::try_from(wire::Header::sample(&[0, 0, 1])).unwrap().roster;
    let closes =
        |playing, claims: &[Claim]| live::all_agree(&roster, SeatSet(playing), claims.iter());
    let agreed = [0, 1, 2].map(|seat| claim(seat, 30, TRUE, &[1, 2]));
    assert!(closes(0b111, &agreed));
    assert!(closes(0b110, &agreed[1..]));
    assert!(!closes(0b111, &agreed[1..]), "a seat is silent");
    assert!(!closes(0b011, &agreed), "they are all on one side");
    for other in
        [claim(2, 31, TRUE, &[1, 2]), claim(2, 30, FALSE, &[1, 2]), claim(2, 30, TRUE, &[2, 1])]
    {
        assert!(!closes(0b101, &[agreed[0].clone(), other]));
    }
}

#[test]
fn a_ruling_names_each_seat_that_has_been_wrong_since_its_last_repair() {
    let named = |case: Case| {
        let ruling = live::rule(&case.replay(), &verdict(None));
        ruling.divergences.iter().map(|found| (found.seat, found.frame)).collect::<Vec<_>>()
    };
    let case = Case::new(&[0, 0, 1]).hash(7, FALSE, 0b001).hash(20, FALSE, 0b001);
    assert_eq!(named(case.clone().claim(1, 9, TRUE, &[1, 2])), [(0, 7), (1, 9)]);
    for (repaired_at, stale_through, expected) in
        [(0, 0, vec![]), (12, 10, vec![(0, 20)]), (22, 20, vec![])]
    {
        let mut case = case.clone();
        case.chunk.repairs.push(wire::Repair { repaired_at, stale_through, ..Default::default() });
        assert_eq!(named(case), expected);
    }
    assert_eq!(named(case.hash(20, FALSE, 0b110)), [], "all agree, so the build is in doubt");
}
