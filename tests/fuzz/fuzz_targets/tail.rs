//! See `tickwarden_fuzz::tail`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::tail(bytes);
});
