//! The committed wasm build of Skirmish against the native crate.

use tickwarden_host::Build;
use tickwarden_proto::sha256;
use tickwarden_sim_core::*;
use tickwarden_skirmish::{BUILDS, Command, GAME, Selection, Skirmish, bot};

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
        let (mut rng, mut ever_seen) = (Rng::new(seed), Vec::new());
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
            // Orders for enemies, the dead and those whose ids are in use again, and for no ability.
            if number % 40 == 0 {
                ever_seen.extend(native.game().unwrap().units.iter().map(|(id, _)| id));
                let mut any = || ever_seen[rng.below(ever_seen.len() as u32) as usize];
                let attack = Command::Attack(Selection::Units(vec![any(), any()]), any());
                for order in [attack, Command::Cast(3, Vec2::ZERO.into())] {
                    frame.push(Entry::Command { seat: Seat(0), bytes: &order.encode() });
                }
            }
            if number == max_frames {
                frame.push(Entry::End { cause: EndCause::TimeUp });
            }
            if number % 250 == 0 {
                assert_eq!(wasm.view(Seat(2)).unwrap(), native.view(Seat(2)).unwrap(), "{STALE}");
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

/// Sends every seat's units, one by one, to different cells in the far corner: each needs a flow
/// field of its own over the whole map.
fn flood(game: &Skirmish, rng: &mut Rng, frame: &mut FrameBuf) {
    let open = game.map.cells().filter(|&cell| game.map.is_open(cell));
    let mut far: Vec<_> = open.collect();
    far.sort_by_key(|cell| -(cell.x + cell.y));
    far.truncate(200);
    for seat in game.seats() {
        rng.shuffle(&mut far);
        for (unit, cell) in game.units.army(seat).zip(&far) {
            let to = cell.on_side_of(game.players[seat.index()].team).centre().into();
            let bytes =
                game.with_aliases(seat, Command::Move(Selection::Units(vec![unit]), to)).encode();
            frame.push(Entry::Command { seat, bytes: &bytes });
        }
    }
}

#[test]
fn seats_that_flood_the_largest_map_with_orders_cannot_run_the_referee_out_of_fuel() {
    let build = Build::compile(BUILDS.last().unwrap().1).unwrap();
    for seats in [2, 10] {
        // One frame a second is fifteen ticks in one call.
        let roster = (0..seats).map(|seat| SeatSetup::human(Team(seat % 2)));
        let mut setup = Setup::new(9, 1, roster.collect());
        setup.config = br#"{"map": {"size": 192}, "troops": {"rider": {"starting": 28}}}"#.into();
        let (mut wasm, mut native) = (build.instantiate().unwrap(), Native::<Skirmish>::new());
        assert_eq!((wasm.start(&setup), native.start(&setup)), (Ok(()), Ok(())));
        let mut rng = Rng::new(1);
        for number in 1..=8 {
            let mut frame = FrameBuf::new(FrameNo(number));
            flood(native.game().unwrap(), &mut rng, &mut frame);
            assert_eq!(wasm.step(frame.as_frame()), native.step(frame.as_frame()));
        }
        assert_eq!(wasm.hash(), native.hash());
    }
}
