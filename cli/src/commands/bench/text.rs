//! The benchmarks' figures, for a person.

use tickwarden_harness::bench::center::{intake, lookup};
use tickwarden_harness::bench::{FRAME_RATE, churn, relay, sim, verify};

pub(super) fn relay(figures: &relay::Figures) -> Vec<String> {
    let relay::Figures { players, cost, times_floor, .. } = figures;
    let (cpu, floor) = (cost.cpu_us_per_player_frame, figures.floor_cpu_us_per_player_frame);
    let share = cpu * f64::from(players * FRAME_RATE) / 1e4;
    let mut lines = vec![
        format!("{players} players took {share:.1}% of one core."),
        format!(
            "CPU        {cpu:.2} µs a player-frame: {times_floor:.2} times the floor's {floor:.2}"
        ),
        format!("Memory     {:.1} KiB a player, beside the log", cost.kib_per_player),
        format!(
            "Delivered  {:.3}% of frames, with {:.1}% of commands; the floor delivered {:.3}%",
            cost.delivered * 100.0,
            cost.commands_carried * 100.0,
            figures.floor_delivered * 100.0
        ),
        format!(
            "Lateness   {:.1} ms at the 99th percentile; the floor's is {:.1}",
            cost.lateness_p99_ms, figures.floor_lateness_p99_ms
        ),
    ];
    if !figures.had_own_core {
        lines.push("There is only one core here, so the servers shared it with the load.".into());
    }
    lines
}

pub(super) fn sim(figures: &sim::Figures) -> Vec<String> {
    let row = |scene: &sim::SceneFigures| {
        let sim::SceneFigures {
            units, fighting, touching, us_per_frame, hash_us_per_frame, ..
        } = scene;
        let share = (us_per_frame + hash_us_per_frame) * f64::from(FRAME_RATE) / 1e4;
        format!(
            "{units:>5} {fighting:>9} {touching:>9} {us_per_frame:>8.0} {:>12.0} {hash_us_per_frame:>8.0} {share:>10.2}%",
            scene.p99_us_per_frame
        )
    };
    let head = "units  fighting  touching  step µs  p99 step µs  hash µs  of a frame".into();
    [head].into_iter().chain(figures.scenes.iter().map(row)).collect()
}

pub(super) fn verify(figures: &verify::Figures) -> Vec<String> {
    let verify::Figures { minutes, units, times_real_time, .. } = figures;
    vec![
        format!("A 2v2 of {minutes} min with {units} live units:"),
        format!("Speed        {times_real_time} times real time on one core"),
        format!("WebAssembly  {:.2} times the native time", figures.wasm_over_native),
        format!("Memory       {:.2} MiB for each further match", figures.mib_per_match),
        format!("Length       {:.1} times the time of its first tenth", figures.whole_over_tenth),
    ]
}

pub(super) fn intake(figures: &intake::Figures) -> Vec<String> {
    let intake::Figures { rooms, seconds, batch_median_ms, batch_slowest_ms, .. } = figures;
    vec![
        format!("Live rooms: {rooms}, for {seconds} s"),
        format!("Stored   {:.1}% of a chunk a second for each room", figures.kept_up * 100.0),
        format!("Batches  {batch_median_ms:.0} ms as a rule, and {batch_slowest_ms:.0} ms at most"),
        format!("Center   {:.0}% of one core, and {:.0} MiB", figures.cores * 100.0, figures.mib),
    ]
}

pub(super) fn lookup(figures: &lookup::Figures) -> Vec<String> {
    let row = |&lookup::StoreFigures {
                   matches,
                   matches_per_second,
                   by_id_us,
                   by_player_us,
                   mib,
               }| {
        format!(
            "{matches:>7} {matches_per_second:>16} {by_id_us:>9.0} {by_player_us:>13.0} {mib:>5.0}"
        )
    };
    let head = "matches  stored a second  by id µs  by player µs   MiB".into();
    let foot = format!("A lookup takes at most {:.2} times as long.", figures.slowdown);
    [head].into_iter().chain(figures.stores.iter().map(row)).chain([foot]).collect()
}

pub(super) fn churn(figures: &churn::Figures) -> Vec<String> {
    let cell = |churn::Held { mib, files }| format!("{mib:>8.1} MiB {files:>3} files");
    let row = |rest: &churn::Rest| {
        let cells = [rest.center, rest.battle_server, rest.check_server].map(cell);
        format!("{:>7}{}", rest.matches, cells.concat())
    };
    let roles = ["center", "battle server", "check server"].map(|role| format!("{role:>22}"));
    [format!("matches{}", roles.concat())]
        .into_iter()
        .chain(figures.rests.iter().map(row))
        .collect()
}
