//! A library for `LD_PRELOAD`, which the test compiles. It takes the place of `fsync` and
//! `fdatasync`, and notes what they make durable under the folder `POWER_CUT_ROOT`. At the sync
//! whose number is `POWER_CUT_AT`, it kills the process instead.

mod synced;

use std::sync::Mutex;
use std::{env, fs};

unsafe extern "C" {
    safe fn raise(signal: i32) -> i32;
}

const SIGKILL: i32 = 9;

static SYNCS: Mutex<u64> = Mutex::new(0);

#[unsafe(no_mangle)]
extern "C" fn fsync(file: i32) -> i32 {
    let root = env::var_os("POWER_CUT_ROOT").unwrap().into();
    let path = fs::read_link(format!("/proc/self/fd/{file}")).unwrap();
    if path.starts_with(&root) {
        let mut syncs = SYNCS.lock().unwrap();
        *syncs += 1;
        if env::var("POWER_CUT_AT") == Ok(syncs.to_string()) {
            raise(SIGKILL);
        }
        synced::Synced { root }.note(&path);
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn fdatasync(file: i32) -> i32 {
    fsync(file)
}
