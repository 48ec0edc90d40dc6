//! See `tickwarden_fuzz::run_log`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::run_log(bytes);
});
