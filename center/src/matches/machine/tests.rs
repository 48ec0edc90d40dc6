//! The machine alone, on events in any order.

use tickwarden_api::{MatchState, ProofView, Verify};
use tickwarden_proto::sha256;
use tickwarden_store::Record;

use super::*;
use crate::matches::record::RoomKey;

fn new_match(verify: Verify) -> Match {
    Match {
        id: "m".into(),
        room_id: RoomKey([1; 16]),
        request_digest: String::new(),
        game: "test@1".into(),
        has_build: true,
        program: None,
        verify,
        region: None,
        centers: Vec::new(),
        created_at: UnixMs(0),
        spectator_secret: [2; 32],
        is_for_lobby: false,
        check_jobs: 0,
        deadline: None,
        is_streamed: false,
        fork: None,
        stage: Stage::Vetting,
    }
}

fn revision() -> Revision {
    let result_json = r#"{"outcome": "draw", "winning_team": null, "frames": 1, "ended_by": "game",
        "basis": "resimulation", "seats": []}"#;
    let [replay_sha256, build_sha256, public_key, signature] = Default::default();
    let proof = ProofView {
        revision: 1,
        result_json: result_json.into(),
        replay_bytes: 0,
        replay_sha256,
        build_sha256,
        public_key,
        signature,
    };
    Revision { judged_at: UnixMs(0), replay: String::new(), proof }
}

fn any_event(record: &Match, [kind, a, b, ..]: [u8; 32]) -> Event {
    let (server_id, seat) = (format!("server-{}", a % 3), Seat(a % 2));
    let head = record.play().map_or(Head::default(), |play| play.head);
    let head = Head { chunks: head.chunks + 1, last_frame: head.last_frame + 1, ..head };
    match kind % 40 {
        0..4 => Event::Vetted,
        4 if a < 30 => Event::Rejected(Rejection::NoServer),
        4..8 => Event::OfferedTo(server_id),
        8..11 => Event::MoveOfferedTo(MoveTerms { server_id, ..Default::default() }),
        11..17 => Event::Accepted("host:1".into()),
        17 if a < 80 => Event::MoveCalledOff,
        17 => Event::Declined,
        18 => Event::OfferExpired,
        19 => Event::LogEndsAt(head),
        20..26 => {
            let (questions, is_last) = (u32::from(a % 4), b < 50);
            Event::Progressed(Progress { head, questions, is_last, ..Progress::default() })
        }
        26 if a < 80 => Event::Cut,
        27 if a < 80 => Event::Cancel { reason: CancelReason::Operator, missing: SeatSet::EMPTY },
        26 | 27 => Event::AskedForRoute(seat),
        28 => Event::End,
        29 if a < 80 => Event::Deserted,
        29 | 30 => Event::Kick { seat, is_surrender: false },
        31 => Event::Reissued(seat),
        32 => Event::Ruled { question: u32::from(a % 4), is_over: false },
        33 => Event::ClaimsUndecided,
        34..37 => Event::Sealed { revision: revision(), is_explained: false },
        37 => Event::Recheck,
        38 if record.recheck().is_some() => Event::RecheckFailed(String::new()),
        _ => Event::FramesExpired,
    }
}

/// What the effects so far have left in the store.
#[derive(Default)]
struct World {
    offered_to: Option<String>,
    job: Option<Purpose>,
    is_counted: bool,
    webhooks: usize,
}

#[test]
fn whatever_comes_a_refusal_changes_nothing_and_the_effects_keep_the_store_in_step() {
    let mut ends = std::collections::BTreeSet::new();
    for seed in 0..500_u32 {
        let verify = if seed % 2 == 0 { Verify::Always } else { Verify::Disputes };
        let (mut record, mut world) = (new_match(verify), World::default());
        for step in 0..150_u32 {
            let event =
                any_event(&record, sha256([seed, step].map(u32::to_le_bytes).as_flattened()));
            let (before, context) = (record.clone(), format!("seed {seed}, {event:?}"));
            let Ok(effects) = record.apply(event, UnixMs(step.into())) else {
                assert_eq!(record, before, "{context}");
                continue;
            };
            for effect in &effects {
                match effect {
                    Effect::SendOffer => {
                        world.offered_to = record.offered_to().map(|it| it.0.into())
                    }
                    Effect::RecallOffer(server) => {
                        assert_eq!(world.offered_to.take().as_ref(), Some(server))
                    }
                    Effect::QueueJob(purpose) => world.job = Some(*purpose),
                    Effect::DropJob => world.job = None,
                    Effect::QueueCounting => world.is_counted = true,
                    Effect::DropCounting => world.is_counted = false,
                    Effect::SendWebhook => world.webhooks += 1,
                    _ => {}
                }
            }
            let due = record.clone().apply(Event::Restored, UnixMs(0)).unwrap();
            let queued = world
                .job
                .map(Effect::QueueJob)
                .or(world.is_counted.then_some(Effect::QueueCounting));
            assert_eq!(due[..due.len() - 1], *queued.as_slice(), "{context}");
            assert_eq!(
                world.offered_to.as_deref(),
                record.offered_to().map(|it| it.0),
                "{context}"
            );
            let is_cancelled = record.state() == MatchState::Cancelled;
            assert_eq!(
                world.webhooks,
                record.revisions().len() + usize::from(is_cancelled),
                "{context}"
            );

            // A server that has lost the room, or its epoch, must not go on appending.
            let host =
                |it: &Match| it.room().map(|it| (it.play.server_id.clone(), it.play.head.epoch));
            if let Some((old, _)) = host(&before).filter(|old| Some(old) != host(&record).as_ref())
            {
                assert!(effects.contains(&Effect::FenceLog(old)), "{context}");
            }
            assert!(record.revisions().starts_with(before.revisions()), "{context}");
        }
        ends.insert(format!("{:?}", record.columns()[0]));
    }
    assert!(ends.len() >= 4, "{ends:?}");
}

#[test]
fn a_move_is_off_if_the_log_has_grown_since_it_was_offered() {
    let head = |chunks| Event::LogEndsAt(Head { epoch: 0, chunks, last_frame: 10 * chunks });
    for (chunks, server) in [(1, "b"), (2, "a")] {
        let mut record = new_match(Verify::Always);
        let events = [
            Event::Vetted,
            Event::OfferedTo("a".into()),
            Event::Accepted("a:1".into()),
            head(1),
            Event::MoveOfferedTo(MoveTerms { server_id: "b".into(), ..Default::default() }),
            head(chunks),
            Event::Accepted("b:1".into()),
        ];
        events.into_iter().for_each(|event| _ = record.apply(event, UnixMs(0)).unwrap());
        assert_eq!((&record.play().unwrap().server_id[..], record.offered_to()), (server, None));
    }
}
