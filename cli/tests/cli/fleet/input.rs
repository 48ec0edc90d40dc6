//! Input budgets and the frame clock, with real processes and a game other than Skirmish.

use tickwarden_client::Status;

use super::busy_game::BusyPlayer;
use super::*;

/// Polls every player until all have finished. `meanwhile` gets the newest frame after each round.
fn play(
    players: &mut [BusyPlayer],
    input: (u32, usize),
    until: u32,
    mut meanwhile: impl FnMut(&mut [BusyPlayer], u32),
) {
    let is_playing = |player: &mut BusyPlayer| player.poll(input, until) != Status::Finished;
    while players.iter_mut().map(is_playing).filter(|&it| it).count() > 0 {
        meanwhile(players, players.iter().map(|it| it.client.frame().0).max().unwrap());
        sleep(Duration::from_millis(2));
    }
}

/// The referee has run the match, every seat is in sync, and the log has every command.
fn assert_whole(fleet: &Fleet, commands: u32) {
    let result = fleet.result("m");
    assert_eq!([&result["outcome"], &result["basis"]], ["loss", "resimulation"]);
    for seat in fleet.api().get_report("m").unwrap().seats {
        assert_eq!(result["seats"][usize::from(seat.seat)]["sync"], "ok");
        assert_eq!((seat.commands.logged, seat.commands.refused_over_budget), (commands, 0));
    }
    assert_eq!(fleet.run("match replay m --out m.twr").code, 0);
    let verified = fleet.run(&format!("replay verify m.twr --center {}", fleet.urls));
    assert_eq!(verified.code, 0, "{}", verified.stderr);
}

/// With default settings, so the match is ended by the operator. Seat 0 rejoins near the end.
fn play_and_rejoin(seats: u32, frame_rate: u32, input: (u32, usize), seconds: u32, speed: u32) {
    let fleet = Fleet::embedded();
    let _serve = fleet.center_as("serve", 0, &format!("--speed {speed}"));
    let created = fleet.create_checksum_match(seats, json!({"frame_rate": frame_rate})).json(0);
    let (mut players, until) = (BusyPlayer::all_of(&created), seconds * frame_rate);
    let (mut restarted_at, mut is_back, mut is_ended) = (None, false, false);
    play(&mut players, input, until, |players, frame| {
        if frame >= until / 20 * 19 && restarted_at.is_none() {
            players[0].restart();
            restarted_at = Some((Instant::now(), frame));
        }
        let Some((at, then)) = restarted_at else { return };
        if players[0].client.frame().0 > then && !std::mem::replace(&mut is_back, true) {
            println!("{seats} seats: the rejoin took {:.1?}", at.elapsed());
        }
        let is_quiet = |it: &BusyPlayer| {
            let is_full =
                it.client.input_budget().is_some_and(|it| it.left_bytes == it.burst_bytes);
            is_full && it.client.frame().0 > until && it.client.status() == Status::Playing
        };
        if players.iter().all(is_quiet) && !std::mem::replace(&mut is_ended, true) {
            assert_eq!(fleet.run("match end m").code, 0);
        }
    });
    assert_whole(&fleet, until / input.0);
}

#[test]
fn large_orders_are_all_logged_and_a_seat_rejoins_from_the_part_of_the_log_that_is_on_disk() {
    play_and_rejoin(4, 15, (3, 800), 90, 10);
}

#[test]
#[ignore = "takes ten minutes; .ci/extended runs it"]
fn for_ten_minutes_ten_seats_send_16_bytes_on_every_frame_at_60_hz() {
    play_and_rejoin(10, 60, (1, 16), 600, 1);
}

#[test]
#[ignore = "takes ten minutes; .ci/extended runs it"]
fn for_ten_minutes_four_seats_send_800_byte_orders_five_times_a_second() {
    play_and_rejoin(4, 15, (3, 800), 600, 1);
}

#[test]
fn a_long_log_is_spooled_as_fast_as_it_grows_while_the_center_hangs() {
    let fleet = Fleet::embedded();
    let (center, _check, battle) =
        (fleet.center(""), fleet.check(), fleet.battle("a", "--speed 5"));
    let body = json!({"max_frames": 600, "input_bytes_per_s": 30_000, "max_command_bytes": 4000});
    let mut players = BusyPlayer::all_of(&fleet.create_checksum_match(2, body).json(0));
    let spooled = || -> u64 {
        let files = fs::read_dir(fleet.folder.path().join("a/spool")).unwrap();
        files.filter_map(|file| Some(file.ok()?.metadata().ok()?.len())).sum()
    };
    wait_until("the match runs", || {
        players.iter_mut().fold(true, |all, it| (it.poll((3, 4000), 0) == Status::Playing) & all)
    });
    signal(&center.0, "STOP");
    play(&mut players, (3, 4000), 450, |_, _| {});
    // They have waited 15 s for the center. One chunk for each try of it would be a third of this.
    assert!(spooled() > 1_200_000, "{}", spooled());
    drop(battle);
    signal(&center.0, "CONT");
    let _battle = fleet.battle("a", "");
    assert_whole(&fleet, 150);
}

#[test]
fn the_answer_states_the_budget_and_one_that_the_log_cannot_hold_is_refused_with_the_largest() {
    let fleet = Fleet::embedded();
    let _serve = fleet.center_as("serve", 0, "");
    let create = |rate: u32| fleet.create_checksum_match(10, json!({"input_bytes_per_s": rate}));
    create(4464).assert_fails(2, "The largest budget that fits this match is 4463");
    fleet
        .create_checksum_match(10, json!({"max_command_bytes": 8193}))
        .assert_fails(2, "max_command_bytes: must be from 1 to 8192");
    assert_eq!(create(4463).json(0)["input_bytes_per_s"], 4463);

    fleet.create("duel", json!({})).unwrap();
    let duel = fleet.api().get_match("duel").unwrap();
    assert_eq!((duel.input_bytes_per_s, duel.max_command_bytes), (Some(8192), Some(1000)));
}

#[test]
fn a_frozen_server_goes_on_from_where_it_stopped_and_nobodys_time_away_runs() {
    let fleet = Fleet::embedded();
    let _servers = [fleet.center(""), fleet.check()];
    let mut battle = fleet.battle("a", "--metrics-listen 127.0.0.1:0");
    let metrics = battle.said("Metrics are at ").unwrap();
    // The freeze is longer than the rest of the match, and than a seat may be away.
    let body = json!({"max_frames": 150, "abandon_after_s": 8});
    let mut players = BusyPlayer::all_of(&fleet.create_checksum_match(2, body).json(0));
    let (mut frozen_at, mut has_thawed) = (None, false);
    play(&mut players, (1, 4), 90, |_, frame| match frozen_at {
        None if frame >= 15 => {
            signal(&battle.0, "STOP");
            frozen_at = Some(Instant::now());
        }
        Some(at) if at.elapsed().as_secs() >= 13 && !std::mem::replace(&mut has_thawed, true) => {
            signal(&battle.0, "CONT")
        }
        _ => {}
    });
    assert_whole(&fleet, 90);
    assert_eq!(column(&fleet.result("m"), "forfeited_at"), json!([null, null]));
    assert!(Fleet::metric(&metrics, "battle_frozen_seconds_total") > 12.0);
}

#[test]
fn tickets_name_the_public_port_where_it_differs_from_the_bound_one() {
    let (fleet, address) = (Fleet::embedded(), new_address());
    let (ip, port) = address.split_once(':').unwrap();
    let flags = format!("--battle-ip {ip} --battle-port {port} --public-port 30710");
    let _servers = [fleet.center(""), fleet.check(), fleet.battle("a", &flags)];
    fleet.wait_for_servers(1);
    let ticket: tickwarden_proto::Ticket =
        fleet.create("m", json!({})).unwrap()[0].parse().unwrap();
    assert_eq!(ticket.server, format!("{ip}:30710"));
}
