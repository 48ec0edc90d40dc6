//! Migrating a store of full size: that of 0.1.0, with one of its finished matches copied many times.

use std::time::Instant;

use super::*;

/// A copy's id has as many letters, so it can replace this in any encoding.
const COPIED: &str = "agreed";

fn release() -> PathBuf {
    root().join("tests/compatibility/releases/0.1.0")
}

fn renamed(bytes: &[u8], number: u32) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    for at in (0..bytes.len()).filter(|&at| bytes[at..].starts_with(COPIED.as_bytes())) {
        copy[at..at + COPIED.len()].copy_from_slice(format!("{number:06}").as_bytes());
    }
    copy
}

fn folder_with(copies: u32) -> Fleet {
    let fleet = Fleet::embedded();
    let data = fleet.folder.path().join("center");
    copy_files(&release().join("data"), &data);
    let old = sled::open(data.join("index")).unwrap();
    let own = old.iter().map(Result::unwrap).filter(|(key, _)| key.ends_with(COPIED.as_bytes()));
    for (key, value) in own.collect::<Vec<_>>() {
        for number in 0..copies {
            old.insert(renamed(&key, number), renamed(&value, number)).unwrap();
        }
    }
    old.flush().unwrap();
    fleet
}

fn database_with(copies: u32) -> Fleet {
    let (fleet, dump) = (Fleet::with_database(), release().join("database.sql"));
    fleet.psql("psql", &["--set=ON_ERROR_STOP=1", "--file", dump.to_str().unwrap()]);
    copy_files(&release().join("bucket"), &fleet.folder.path().join("bucket"));
    let copy = format!(
        "INSERT INTO tickwarden_records SELECT replace(key, '{COPIED}', id), \
         decode(replace(encode(value, 'escape'), '{COPIED}', id), 'escape') \
         FROM tickwarden_records, generate_series(0, {copies} - 1) AS n, to_char(n, 'FM000000') AS id \
         WHERE key LIKE '%{COPIED}'; ANALYZE"
    );
    fleet.psql("psql", &["--command", &copy]);
    fleet
}

/// Returns the center's peak memory in MiB.
fn migrate(store_with: fn(u32) -> Fleet, copies: u32) -> u64 {
    let (fleet, start) = (store_with(copies), Instant::now());
    let center = fleet.center("");
    let status = fs::read_to_string(format!("/proc/{}/status", center.0.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let mib = peak.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024;
    println!("{copies} matches took {:.1?} and {mib} MiB", start.elapsed());

    let (mut listed, mut cursor) = (0, String::new());
    loop {
        let page = fleet.ask("api-secret", &format!("GET /v1/matches?limit=200{cursor}"));
        let is_copy = |it: &&Value| it["id"].as_str().unwrap().parse::<u32>().is_ok();
        let found = page["matches"].as_array().unwrap().iter().filter(is_copy);
        listed += found.filter(|it| it["result"]["match_id"] == it["id"]).count();
        let Some(next) = page["next_cursor"].as_str() else { break };
        cursor = format!("&cursor={next}");
    }
    assert_eq!(listed, copies as usize);
    mib
}

/// Four times the matches may take less than `most_growth` times the memory.
fn assert_bounded(store_with: fn(u32) -> Fleet, most_growth: f64) {
    let [quarter, whole] = [25_000, 100_000].map(|copies| migrate(store_with, copies));
    assert!((whole as f64) < quarter as f64 * most_growth, "{quarter} MiB grew to {whole} MiB");
}

#[test]
#[ignore = "takes minutes"]
fn a_folder_of_full_size_migrates_in_bounded_memory() {
    // sled itself takes more memory as it holds more keys.
    assert_bounded(folder_with, 3.0);
}

#[test]
#[ignore = "takes minutes, and needs .ci/with-services"]
fn a_database_of_full_size_migrates_in_bounded_memory() {
    assert_bounded(database_with, 1.5);
}
