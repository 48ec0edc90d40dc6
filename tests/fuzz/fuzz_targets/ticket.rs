//! See `tickwarden_fuzz::ticket`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::ticket(bytes);
});
