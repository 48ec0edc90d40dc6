//! A ready-made header for the tests of every crate.

use crate::wire;

impl wire::Header {
    /// A match of `test@1` with one human seat for each of `teams`.
    #[doc(hidden)]
    pub fn sample(teams: &[u32]) -> Self {
        let seats = teams.iter().map(|&team| wire::SeatSetup { team, ..Default::default() });
        Self {
            match_id: "m1".into(),
            game: "test@1".into(),
            setup: Some(wire::Setup {
                seed: 1,
                frame_rate: 15,
                config: vec![],
                seats: seats.collect(),
                assets: vec![],
            }),
            players: (0..teams.len()).map(|seat| format!("p{seat}")).collect(),
            rules: Some(wire::Rules {
                max_frames: 54_000,
                hash_every: 1,
                load_timeout_s: 60,
                abandon_after_s: 120,
                pause_budget_s: 120,
                ..Default::default()
            }),
            judging_version: 2,
            ..Default::default()
        }
    }
}
