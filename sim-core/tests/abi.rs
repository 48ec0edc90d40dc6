//! The flat ABI, byte by byte and from both sides.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::abi::{Call, Channel, Guest, Remote};
use tickwarden_sim_core::*;

/// Keeps everything that it is told, so that its state shows what crossed the ABI.
#[derive(Serialize, Deserialize)]
struct Diary(Vec<String>);

impl Game for Diary {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        if setup.seats.is_empty() {
            return Err(Refusal::new("nobody came"));
        }
        Ok(Self(vec![format!("{setup:?}")]))
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        self.0.extend(frame.entries().map(|entry| format!("{} {entry:?}", frame.number())));
        let ended = frame.entries().any(|entry| matches!(entry, Entry::End { .. }));
        ended.then(|| Outcome::win(Team(1), 2).with_summary("{}"))
    }
}

struct InMemory(Guest<Native<Diary>>);

impl Channel for InMemory {
    fn exchange(&mut self, call: Call, input: &[u8]) -> Result<&[u8], Fault> {
        self.0.input(input.len()).copy_from_slice(input);
        Ok(self.0.call(call as u32))
    }
}

/// Expects one input, and gives one reply.
struct Scripted(&'static [u8], &'static [u8]);

impl Channel for Scripted {
    fn exchange(&mut self, _: Call, input: &[u8]) -> Result<&[u8], Fault> {
        assert_eq!(input, self.0);
        Ok(self.1)
    }
}

fn remote() -> Remote<InMemory> {
    Remote::new(InMemory(Guest::new(Native::new())))
}

fn setup() -> Setup {
    let mut setup = Setup::new(7, 15, vec![SeatSetup::bot(Team(1))]);
    setup.config = b"{}".to_vec();
    setup.seats[0].data = b"9".to_vec();
    setup
}

#[test]
fn a_game_behind_the_abi_matches_the_linked_game() {
    let entries = [
        Entry::Command { seat: Seat(1), bytes: b"go" },
        Entry::Disconnected { seat: Seat(0) },
        Entry::Reconnected { seat: Seat(0) },
        Entry::Unknown { kind: 99, seat: 3, bytes: b"new" },
        Entry::Forfeited { seat: Seat(0), cause: ForfeitCause::Surrendered },
        Entry::End { cause: EndCause::Forfeit },
    ];
    let (mut remote, mut native) = (remote(), Native::<Diary>::new());
    assert_eq!((remote.start(&setup()), native.start(&setup())), (Ok(()), Ok(())));
    for (number, entry) in (1..).zip(entries) {
        let mut frame = FrameBuf::new(FrameNo(number));
        frame.push(entry);
        assert_eq!(frame.as_frame().entries().collect::<Vec<_>>(), [entry]);
        assert_eq!(remote.step(frame.as_frame()), native.step(frame.as_frame()));
        assert_eq!(remote.hash().unwrap(), native.hash().unwrap());
    }
    let mut loaded = self::remote();
    loaded.load(&remote.save().unwrap()).unwrap();
    assert_eq!(loaded.describe().unwrap(), native.describe().unwrap());
}

#[test]
fn the_layouts_are_pinned() {
    let bytes = b"\x01\0\0\0\x07\0\0\0\0\0\0\0\x0f\0\0\0\x02\0\0\0{}\x01\0\0\0\x07\0\0\0\x01\x01\x01\0\0\09";
    assert_eq!(Remote::new(Scripted(bytes, &[0; 8])).start(&setup()), Ok(()));

    let mut frame = FrameBuf::new(FrameNo(5));
    frame.push(Entry::Command { seat: Seat(1), bytes: b"go" });
    frame.push(Entry::End { cause: EndCause::TimeUp });
    let input = b"\x05\0\0\0\0\x01\x02\0\0\0go\x04\xff\x01\0\0\0\0";
    let reply = b"\0\0\0\0\x0c\0\0\0\x02\0\0\0\x02\x01\x02\0\0\0{}";
    let outcome = Remote::new(Scripted(input, reply)).step(frame.as_frame());
    assert_eq!(outcome, Ok(Some(Outcome::win(Team(1), 2).with_summary("{}"))));
}

#[test]
fn faults_cross_the_abi_with_their_reasons() {
    let refusal = remote().start(&Setup::new(1, 15, vec![]));
    assert_eq!(refusal, Err(Fault::Refused("nobody came".into())));
    assert!(matches!(remote().hash(), Err(Fault::Failed(_))));
    assert!(matches!(remote().load(&[9, 9]), Err(Fault::Refused(_))));
    assert_eq!(Guest::new(Native::<Diary>::new()).call(77), [2, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn a_malformed_reply_is_a_failure() {
    let replies: [&[u8]; 4] = [b"", b"\0\0\0\0\xff\0\0\0", b"\x09\0\0\0\0\0\0\0", &[0; 8]];
    for reply in replies {
        assert!(matches!(Remote::new(Scripted(b"", reply)).hash(), Err(Fault::Failed(_))));
    }
}

#[test]
fn an_outcome_needs_a_place_per_team_and_a_small_json_summary() {
    assert_eq!(Outcome::draw(2).with_summary("[1]").validate(2), Ok(()));
    assert!(Outcome::draw(3).validate(2).is_err());
    assert!(Outcome::new(vec![0, 1]).validate(2).is_err());
    assert!(Outcome::draw(2).with_summary("[".repeat(33) + &"]".repeat(33)).validate(2).is_err());
    assert!(Outcome::draw(2).with_summary("{").validate(2).is_err());
    assert!(Outcome::draw(2).with_summary(format!("{:?}", "x".repeat(9000))).validate(2).is_err());
}
