//! A result is sealed more than once, because a center freezes or a store fails.

use tickwarden_store::Memory;

use super::*;
use crate::archive::replay_files;
use crate::archive::sealing::Draft;

/// What a center makes of a match whose referee has failed.
fn without_an_ending(replay: &Replay) -> Option<tickwarden_judge::MatchResult> {
    Some(tickwarden_judge::decide(replay, &Default::default()))
}

fn memory_of(desk: &Desk) -> Memory {
    let crate::Location::Memory(memory) = desk.site.location.clone() else { unreachable!() };
    memory
}

/// "m" has been played, and a check server has its job.
fn leased() -> (Desk, Memory, wire::Lease) {
    let desk = Desk::placed(Kind::Memory);
    let memory = memory_of(&desk);
    desk.report("a", 0, 0, true);
    let lease = desk.take().unwrap();
    (desk, memory, lease)
}

#[test]
fn a_draft_that_is_written_late_does_not_change_the_result_that_is_read_back() {
    let (desk, memory, lease) = leased();
    let stale = desk.loaded("m");
    let frozen = Draft::note(&desk.core, desk.now, &stale, without_an_ending, |_| Ok(()));
    let before = memory.writes();
    desk.finish(&lease, &ending()).unwrap();
    let announced = desk.view().proof.unwrap();

    frozen.unwrap().unwrap().write(&desk.core, &stale.record).unwrap();
    memory.take_back(memory.writes() - before);
    desk.finish(&lease, &ending()).unwrap();
    assert_eq!(desk.view().proof.unwrap(), announced);
}

#[test]
fn a_result_that_is_announced_and_lost_while_another_center_judges_stands() {
    let (desk, memory, lease) = leased();
    let (before, mut announced) = (memory.writes(), None);
    let slowly = |replay: &Replay| {
        desk.finish(&lease, &ending()).unwrap();
        announced = desk.view().proof;
        memory.take_back(memory.writes() - before);
        without_an_ending(replay)
    };
    let sealed = sealing::seal(&desk.core, desk.now, &desk.loaded("m"), slowly, |_| Ok(()));
    assert_eq!(sealed.unwrap().unwrap().proof, announced.unwrap());
}

#[test]
fn of_two_drafts_that_are_judged_at_once_the_later_is_refused() {
    let (desk, ..) = leased();
    let loaded = desk.loaded("m");
    let slowly = |replay: &Replay| {
        let other = |replay: &Replay| Some(tickwarden_judge::decide(replay, &ending()));
        Draft::note(&desk.core, desk.now, &loaded, other, |_| Ok(())).unwrap();
        without_an_ending(replay)
    };
    let sealed = sealing::seal(&desk.core, desk.now, &loaded, slowly, |_| Ok(()));
    assert!(matches!(sealed, Err(Error::Conflict(_))));
    assert_eq!(desk.store().replays.list().unwrap(), []);
}

#[test]
fn a_finished_match_keeps_no_second_copy_of_its_result() {
    let (desk, _, lease) = leased();
    desk.finish(&lease, &ending()).unwrap();
    let files = desk.store().read().scan(&replay_files::of("m")).unwrap();
    assert_eq!(files.iter().map(|it| it.drafted_result.clone()).collect::<Vec<_>>(), [None]);
}

#[test]
fn a_referee_that_fails_while_the_bucket_is_down_does_not_decide_the_result() {
    let (desk, memory, lease) = leased();
    memory.set_files_down(true);
    assert!(desk.draft(&desk.loaded("m")).unwrap_err().is_temporary());
    memory.set_files_down(false);
    desk.finish(&lease, &ending()).unwrap();
    assert_eq!(desk.view().result.unwrap().winning_team, Some(1));
}

#[test]
fn a_log_that_the_database_has_lost_the_end_of_is_not_sealed() {
    for is_sent_again in [false, true] {
        let mut desk = Desk::placed_with(Kind::Memory, r#""verify": "never","#);
        let memory = memory_of(&desk);
        desk.report("a", 0, 0, false);
        let before = memory.writes();
        desk.report("a", 1, 0, true);
        let stale = desk.loaded("m");
        memory.take_back(memory.writes() - before);
        desk.now.0 += 1000;
        let slowly = |replay: &Replay| {
            if is_sent_again {
                assert_eq!(desk.report("a", 1, 0, true), Receipt::Stored);
            }
            tickwarden_judge::settle(replay)
        };
        let sealed = sealing::seal(&desk.core, desk.now, &stale, slowly, |_| Ok(()));
        assert!(matches!(sealed, Err(Error::Conflict(_))), "{sealed:?}");
        assert_eq!(desk.store().replays.list().unwrap(), []);
    }
}

#[test]
fn a_recheck_that_the_database_has_lost_gives_the_same_result_when_it_is_asked_for_again() {
    let (desk, memory, lease) = leased();
    desk.finish(&lease, &ending()).unwrap();
    let before = memory.writes();
    let recheck = |places: [u8; 2]| {
        let outcome = wire::Outcome { places: places.into(), summary: String::new() };
        desk.recheck().unwrap();
        desk.work(&wire::Verdict { stop: Some(Stop::Ending(outcome)), ..ending() });
        desk.view().proof.unwrap()
    };
    let announced = recheck([1, 2]);
    memory.take_back(memory.writes() - before);
    assert_eq!((announced.revision, recheck([2, 1])), (2, announced));
}
