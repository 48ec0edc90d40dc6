//! The relay benchmark's load against a battle server, the floor and Colyseus, one after another.
//! `cargo xtask bench-peers` installs Colyseus and runs this.

mod player;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};
use tickwarden_bench::relay::{self, Cost, Load};
use tickwarden_bench::{Harness, Process};

fn main() -> Result<()> {
    let arguments: [String; 4] = (std::env::args().skip(1).collect::<Vec<_>>().try_into().ok())
        .context("usage: colyseus TICKWARDEN ROOM.JS PLAYERS SECONDS")?;
    let [program, script, players, seconds] = &arguments;
    let (players, seconds) = (players.parse()?, seconds.parse()?);
    let (tell, is_stopped) = (|stage: &str| eprintln!("{stage}"), AtomicBool::new(false));
    let harness = Harness { program: Path::new(program), tell: &tell, is_stopped: &is_stopped };

    let ours = relay::run(&harness, players, seconds)?;
    tell(&format!("Colyseus carries {players} players for {seconds} s"));
    let theirs = colyseus(&harness, script, &Load::new(&harness, players, seconds)?)?;

    println!("{:<10}  CPU µs per player-frame  KiB per player  delivered  p99 late ms", "");
    let (cpu, share) = (ours.floor_cpu_us_per_player_frame, ours.floor_delivered * 100.0);
    println!("{:<10} {cpu:>24.1} {share:>25.2}% {:>12.1}", "floor", ours.floor_lateness_p99_ms);
    for (name, cost) in [("Tickwarden", ours.cost), ("Colyseus", theirs)] {
        let Cost { cpu_us_per_player_frame: cpu, kib_per_player: kib, delivered, .. } = cost;
        let (share, late) = (delivered * 100.0, cost.lateness_p99_ms);
        println!("{name:<10} {cpu:>24.1} {kib:>15.1} {share:>9.2}% {late:>12.1}");
    }
    println!("Colyseus's lateness also holds the time until the load reads its sockets.");
    let ratio = ours.cost.cpu_us_per_player_frame / theirs.cpu_us_per_player_frame;
    println!(
        "Tickwarden takes {:.2} times the floor's CPU, and {ratio:.2} of Colyseus's.",
        ours.times_floor
    );
    Ok(())
}

fn colyseus(harness: &Harness<'_>, script: &str, load: &Load<'_>) -> Result<Cost> {
    let mut node = Command::new("node");
    node.arg(script).env("NODE_ENV", "production");
    let mut server = load.on_servers_core(|| Process::start("Colyseus", &mut node))?;
    let address = server.line_after(harness, "Colyseus is at ")?.parse()?;
    let config = ureq::Agent::config_builder().proxy(None);
    let agent = config.timeout_global(Some(Duration::from_secs(10))).build().into();
    let admit = || {
        let rooms = (0..load.rooms()).map(|_| player::fill_a_room(&agent, address));
        Ok(rooms.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    };
    load.measure(server, admit, || Ok(()))
}
