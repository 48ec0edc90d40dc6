//! See `tickwarden_fuzz::server_packets`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tickwarden_fuzz::server_packets(bytes);
});
