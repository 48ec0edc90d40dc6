//! The committed wasm build of Skirmish against the native crate.

use tickwarden_check_server::Build;
use tickwarden_proto::limits::{COMMAND_OVERHEAD_BYTES, FRAME_BUDGET_BYTES};
use tickwarden_proto::sha256;
use tickwarden_sim_core::*;
use tickwarden_skirmish::{BUILDS, Command, GAME, Point, Selection, Skirmish, bot};

const STALE: &str = "the build and the crate differ; run `cargo xtask build-game`";

#[test]
fn the_builds_are_the_ones_listed() {
    let line = |(id, wasm): &(&str, &[u8])| {
        format!("{}  {}.wasm", hex::encode(sha256(wasm)), id.replace('@', "-"))
    };
    let listed: Vec<_> = include_str!("../../games/skirmish/builds/SHA256SUMS").lines().collect();
    assert_eq!(BUILDS.iter().map(line).collect::<Vec<_>>(), listed);
}

#[test]
fn the_newest_build_matches_the_native_crate_on_every_frame() {
    let &(id, wasm) = BUILDS.last().unwrap();
    assert_eq!(id, GAME);
    let build = Build::compile(wasm).unwrap();
    for (seed, frame_rate, max_frames) in [(1, 15, 20_000), (2, 7, 20_000), (3, 60, 500)] {
        let seats =
            vec![SeatSetup::human(Team(0)), SeatSetup::bot(Team(0)), SeatSetup::human(Team(1))];
        let setup = Setup::new(seed, frame_rate, seats);
        let (mut wasm, mut native) = (build.instantiate().unwrap(), Native::<Skirmish>::new());
        assert_eq!((wasm.start(&setup), native.start(&setup)), (Ok(()), Ok(())));
        let mut rng = Rng::new(seed);
        let ending = (1..=max_frames).find_map(|number| {
            let mut frame = FrameBuf::new(FrameNo(number));
            for seat in [Seat(0), Seat(2)] {
                let order =
                    bot::decide(native.game().unwrap(), seat, &mut rng).map(|order| order.encode());
                let noise =
                    rng.chance(1, 200).then(|| vec![rng.below(5) as u8, rng.below(99) as u8, 0]);
                order
                    .iter()
                    .chain(&noise)
                    .for_each(|bytes| frame.push(Entry::Command { seat, bytes }));
            }
            if number == max_frames {
                frame.push(Entry::End { cause: EndCause::TimeUp });
            }
            if number % 250 == 0 {
                wasm = build.instantiate().unwrap();
                wasm.load(&native.save().unwrap()).unwrap();
                assert_eq!(wasm.describe().unwrap(), native.describe().unwrap(), "{STALE}");
            }
            let outcome = native.step(frame.as_frame()).unwrap();
            assert_eq!(
                wasm.step(frame.as_frame()).unwrap(),
                outcome,
                "seed {seed}, frame {number}: {STALE}"
            );
            assert_eq!(
                wasm.hash().unwrap(),
                native.hash().unwrap(),
                "seed {seed}, frame {number}: {STALE}"
            );
            outcome
        });
        assert!(ending.is_some());
    }
}

/// Sends every seat's units, one by one, to different far places: each needs a path of its own.
fn flood(game: &Skirmish, rng: &mut Rng, frame: &mut FrameBuf) {
    let reach = game.map.size() * 50;
    for seat in game.seats() {
        let mut budget = FRAME_BUDGET_BYTES;
        for unit in game.units.army(seat) {
            let [x, y] = [(); 2].map(|()| rng.range(-reach..=reach) as i16);
            let bytes = Command::AttackMove(Selection::Units(vec![unit]), Point(x, y)).encode();
            let Some(left) = budget.checked_sub(bytes.len() + COMMAND_OVERHEAD_BYTES) else {
                break;
            };
            frame.push(Entry::Command { seat, bytes: &bytes });
            budget = left;
        }
    }
}

#[test]
fn ten_seats_that_flood_the_largest_map_cannot_run_the_referee_out_of_fuel() {
    // One frame a second is fifteen ticks in one call.
    let mut setup = Setup::new(1, 1, (0..10).map(|n| SeatSetup::human(Team(n % 2))).collect());
    setup.config = br#"{"map": {"size": 192}, "troops": {"rider": {"starting": 28}}}"#.into();
    let build = Build::compile(BUILDS.last().unwrap().1).unwrap();
    let (mut wasm, mut native) = (build.instantiate().unwrap(), Native::<Skirmish>::new());
    assert_eq!((wasm.start(&setup), native.start(&setup)), (Ok(()), Ok(())));
    let mut rng = Rng::new(1);
    for number in 1..=5 {
        let mut frame = FrameBuf::new(FrameNo(number));
        flood(native.game().unwrap(), &mut rng, &mut frame);
        assert_eq!(wasm.step(frame.as_frame()), native.step(frame.as_frame()));
    }
    assert_eq!(wasm.hash(), native.hash());
}
