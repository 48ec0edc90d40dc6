//! The determinism check against games that are broken on purpose.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::check::{self, Finding, Flaw, Passed, Script, Trial};
use tickwarden_sim_core::*;

const SOUND: u8 = 0;
const FORGETS_A_FIELD: u8 = 1;
const READS_A_GLOBAL: u8 = 2;
const PANICS_ON_ODD_BYTES: u8 = 3;
const PANICS_ON_NEW_EVENTS: u8 = 4;
const IGNORES_THE_END: u8 = 5;
const IGNORES_COMMANDS: u8 = 6;
const PANICS_ON_LARGE_SEEDS: u8 = 7;
/// From here on, each has a view.
const HIDES_ITS_SEED: u8 = 8;
const VIEW_CANNOT_BE_STEPPED: u8 = 9;
const VIEW_IS_REFUSED: u8 = 10;
const VIEW_READS_A_GLOBAL: u8 = 11;
const VIEW_CHANGES_THE_STATE: u8 = 12;

thread_local!(static GLOBAL: Cell<u32> = const { Cell::new(0) });

/// Each seat scores the length of its commands, and from frame 100 the first gets a bonus.
#[derive(Serialize, Deserialize)]
struct Counter<const BUG: u8> {
    seed: u64,
    scores: Vec<u32>,
    bonus: u32,
    views: Cell<u32>,
    #[serde(skip)]
    unsaved_bonus: u32,
}

impl<const BUG: u8> Game for Counter<BUG> {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        match setup.seats.len() {
            2 => Ok(Self {
                seed: setup.seed,
                scores: vec![0; 2],
                bonus: 5,
                views: Cell::new(0),
                unsaved_bonus: 5,
            }),
            _ => Err(Refusal::new("it takes two")),
        }
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        assert!(BUG != PANICS_ON_LARGE_SEEDS || self.seed < 1000);
        if frame.number() >= FrameNo(100) {
            self.scores[0] += match BUG {
                FORGETS_A_FIELD => self.unsaved_bonus,
                READS_A_GLOBAL => GLOBAL.replace(GLOBAL.get() + 1),
                _ => self.bonus,
            };
        }
        for entry in frame.entries() {
            match (entry, BUG) {
                (Entry::Command { bytes: [0xff, ..], .. }, PANICS_ON_ODD_BYTES) => {
                    panic!("no such order")
                }
                (Entry::Unknown { .. }, PANICS_ON_NEW_EVENTS) => panic!("no such event"),
                (Entry::End { .. }, IGNORES_THE_END)
                | (Entry::Command { .. }, IGNORES_COMMANDS) => {}
                (Entry::Command { seat, bytes }, _) => {
                    self.scores[seat.index()] += bytes.len() as u32
                }
                (Entry::End { .. }, _) => return Some(Outcome::draw(2)),
                _ => {}
            }
        }
        None
    }

    fn view(&self, _: Seat) -> Option<Self> {
        self.views.set(u32::from(BUG == VIEW_CHANGES_THE_STATE));
        let scores = vec![0; if BUG == VIEW_CANNOT_BE_STEPPED { 0 } else { 2 }];
        let bonus = match BUG {
            VIEW_IS_REFUSED => u32::MAX,
            VIEW_READS_A_GLOBAL => GLOBAL.replace(GLOBAL.get() + 1),
            _ => 0,
        };
        let views = Cell::new(0);
        (BUG >= HIDES_ITS_SEED).then_some(Self { seed: 0, scores, bonus, views, unsaved_bonus: 0 })
    }

    fn loaded(&mut self) -> Result<(), Refusal> {
        (self.bonus < u32::MAX).then_some(()).ok_or_else(|| Refusal::new("no such bonus"))
    }
}

/// A host round a sound game, with bugs of its own.
#[derive(Default)]
struct Host {
    game: Native<Counter<SOUND>>,
    matches: u32,
    keeps_count: bool,
    hashing_scores: bool,
}

impl Simulation for Host {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.game.start(setup)?;
        self.game.game_mut().into_iter().for_each(|game| game.bonus += self.matches);
        Ok(())
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        let outcome = self.game.step(frame)?;
        self.matches += u32::from(self.keeps_count && outcome.is_some());
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        self.game
            .game_mut()
            .into_iter()
            .for_each(|game| game.scores[1] += u32::from(self.hashing_scores));
        self.game.hash()
    }
}

fn script(seats: u8) -> Script {
    let seats = (0..seats).map(|team| SeatSetup::human(Team(team)));
    Script::random(Setup::new(1, 15, seats.collect()), 1000, &[])
}

fn run<const BUG: u8>() -> Result<Passed, Box<Finding>> {
    check::run(|| Ok(Native::<Counter<BUG>>::new()), &script(2))
}

fn facts(finding: &Finding) -> (Flaw, Trial, u32, Vec<&str>) {
    let fields = finding.differences.iter().map(|difference| difference.field.as_str());
    (finding.flaw, finding.trial, finding.frame.0, fields.collect())
}

#[test]
fn a_sound_game_passes_and_the_check_says_what_it_tried() {
    let passed = run::<SOUND>().unwrap();
    assert!(passed.commands > 200 && passed.reloads > 5 && passed.commands_mattered);
    assert_eq!(passed.outcome, Some(Outcome::draw(2)));
    assert!(!run::<IGNORES_COMMANDS>().unwrap().commands_mattered);
    assert_eq!(check::run(|| Ok(Host::default()), &script(2)).unwrap().reloads, 0);
}

#[test]
fn state_left_out_of_the_snapshot_is_caught_where_it_first_matters() {
    let finding = run::<FORGETS_A_FIELD>().unwrap_err();
    assert_eq!(facts(&finding), (Flaw::Diverged, Trial::Reloaded, 100, vec!["scores[0]"]));
}

#[test]
fn a_global_is_caught() {
    let finding = run::<READS_A_GLOBAL>().unwrap_err();
    assert_eq!(facts(&finding), (Flaw::Diverged, Trial::Again, 100, vec!["scores[0]"]));
}

#[test]
fn state_kept_from_the_end_of_a_match_is_caught() {
    let host = || Ok(Host { keeps_count: true, ..Host::default() });
    let finding = check::run(host, &script(2)).unwrap_err();
    assert_eq!(facts(&finding), (Flaw::Diverged, Trial::Reused, 0, vec![]));
    assert!(finding.detail.contains("does not describe its state"), "{finding}");
}

#[test]
fn a_hash_that_changes_the_state_is_caught() {
    let host = || Ok(Host { hashing_scores: true, ..Host::default() });
    let finding = check::run(host, &script(2)).unwrap_err();
    assert_eq!(finding.advice(), "hashing must not change the state");
}

#[test]
fn a_panic_is_caught_with_the_entry_that_caused_it() {
    let finding = run::<PANICS_ON_ODD_BYTES>().unwrap_err();
    assert_eq!((finding.flaw, finding.trial), (Flaw::Crashed, Trial::First));
    assert!(finding.detail.starts_with("on the command ff"), "{finding}");
    assert!(finding.detail.ends_with("it panicked: no such order"), "{finding}");
    let finding = run::<PANICS_ON_NEW_EVENTS>().unwrap_err();
    assert!(finding.detail.starts_with("on an event of the unknown kind"), "{finding}");
}

#[test]
fn a_panic_in_the_other_match_is_not_dropped() {
    let finding = run::<PANICS_ON_LARGE_SEEDS>().unwrap_err();
    assert!(finding.detail.starts_with(&format!("with the seed {}", !1_u64)), "{finding}");
}

#[test]
fn a_missing_outcome_and_a_refused_setup_are_told_apart() {
    assert_eq!(run::<IGNORES_THE_END>().unwrap_err().flaw, Flaw::BadOutcome);
    let refused = check::run(|| Ok(Native::<Counter<SOUND>>::new()), &script(3)).unwrap_err();
    assert_eq!((refused.flaw, refused.detail.as_str()), (Flaw::SetupRefused, "it takes two"));
}

#[test]
fn differences_are_named_by_path_and_bounded() {
    let left = r#"{"a": [1, {"b": 2}], "gone": 1, "same": 3, "x\n": 0}"#;
    let right = format!(r#"{{"a": [1, {{"b": 5}}, 7], "same": 3, "x\n": "{}"}}"#, "é".repeat(500));
    let found = Difference::between(left, &right, 9).unwrap();
    let rows: Vec<_> =
        found.iter().map(|d| (&d.field[..], d.left.as_deref(), d.right.as_deref())).collect();
    assert_eq!(
        rows[..3],
        [("a[1].b", Some("2"), Some("5")), ("a[2]", None, Some("7")), ("gone", Some("1"), None)]
    );
    assert_eq!((rows[3].0, rows[3].2.map(|text| text.chars().count())), (r"x\n", Some(121)));
    assert_eq!(Difference::between(left, &right, 2).unwrap(), found[..2]);
    assert!(Difference::between(left, "{", 9).is_err());
}

#[test]
fn a_view_must_change_nothing_come_from_the_state_load_and_be_stepped() {
    let passed = run::<HIDES_ITS_SEED>().unwrap();
    assert!(passed.views > 100 && passed.views_hid_something);
    assert_eq!(run::<SOUND>().unwrap().views, 0);
    for (run, trial, cause) in [
        (run::<VIEW_CANNOT_BE_STEPPED> as fn() -> _, Trial::Predicting, "out of bounds"),
        (run::<VIEW_IS_REFUSED>, Trial::Predicting, "no such bonus"),
        (run::<VIEW_READS_A_GLOBAL>, Trial::Viewed, "two different views"),
        (run::<VIEW_CHANGES_THE_STATE>, Trial::Viewed, "views"),
    ] {
        let finding = run().unwrap_err();
        assert!(finding.trial == trial && finding.to_string().contains(cause), "{finding}");
    }
}
