//! What spectators are shown, and when.

use tickwarden_proto::wire::feed::End;
use tickwarden_proto::{Secret, SpectatorTicket, log};

use super::*;
use crate::watch::{self, Horizon, SealedLogs};

/// Frame N of the match holds one command, whose number is N.
impl Desk {
    /// Chunks of ten frames at ten frames a second, with a delay of three seconds.
    fn watched(kind: Kind) -> Self {
        Self::placed_with(kind, r#""frame_rate": 10, "spectator_delay_s": 3,"#)
    }

    fn play(&self, chunks: std::ops::Range<u32>, payload: &[u8], is_end: bool) {
        for index in chunks.clone() {
            let mut frames = Vec::new();
            for number in index * 10 + 1..=index * 10 + 10 {
                let mut entries = Vec::new();
                log::put_command(&mut entries, tickwarden_proto::Seat(0), number, payload);
                log::put_delimited(&mut frames, &entries);
            }
            let closing = (is_end && index + 1 == chunks.end).then(Default::default);
            let chunk = wire::Chunk {
                index,
                last_frame: index * 10 + 10,
                frames,
                closing,
                ..Default::default()
            };
            let (match_id, chunk) = ("m".into(), replay::chunk_record(&chunk));
            let report =
                wire::RoomReport { match_id, room_id: vec![1; 16], chunk, ..Default::default() };
            assert_eq!(self.heartbeat("a", "", 1, vec![report]), [Receipt::Stored]);
        }
    }

    fn pass(&self) -> Secret {
        let view = watch::issue(&self.store.read(), "m", Vec::new(), [7; 16]).unwrap();
        view.ticket.parse::<SpectatorTicket>().unwrap().pass
    }

    fn horizon(&self) -> Horizon {
        Horizon::of(&self.store.read(), self.now, "m", Some(&self.pass())).unwrap()
    }

    /// The frames that a spectator gets after this one, and the end if it is told of one.
    fn shown(&self, after: u32) -> (Vec<u32>, Option<End>) {
        let feed = self.horizon().feed(&self.store, &SealedLogs::new(), after).unwrap();
        let number = |frame| log::entries(frame, 2).next().unwrap().unwrap().number;
        (log::frames(&feed.frames).map(|frame| number(frame.unwrap())).collect(), feed.end)
    }
}

on_both_stores!(
    a_spectator_gets_no_frame_newer_than_the_delay_wherever_it_asks_from,
    the_last_frames_and_the_result_wait_out_the_delay,
    a_snapshot_waits_out_the_delay_too,
    a_long_log_comes_in_pages_with_no_gap,
    a_pass_opens_only_its_own_match,
);

fn a_spectator_gets_no_frame_newer_than_the_delay_wherever_it_asks_from(kind: Kind) {
    let mut desk = Desk::watched(kind);
    desk.play(0..3, b"", false);
    assert_eq!(desk.shown(0), (vec![], None));
    desk.play(3..9, b"", false);
    for after in (0..100).chain([u32::MAX]) {
        assert_eq!(desk.shown(after), ((after.saturating_add(1)..=60).collect(), None));
    }
    desk.wait(Duration::from_secs(50));
    assert_eq!(desk.shown(59), (vec![60], None), "a pause does not let it catch up");
}

fn the_last_frames_and_the_result_wait_out_the_delay(kind: Kind) {
    let mut desk = Desk::watched(kind);
    desk.play(0..5, b"", true);
    let lease = desk.take().unwrap();
    desk.finish(&lease, &ending()).unwrap();
    assert_eq!(desk.view().state, MatchState::Finished);
    for newest in [20, 30, 40] {
        assert_eq!(desk.shown(15), ((16..=newest).collect(), None));
        desk.wait(Duration::from_secs(1));
    }
    let result = End::ResultJson(desk.view().proof.unwrap().result_json);
    assert_eq!(desk.shown(45), ((46..=50).collect(), Some(result)));
}

fn a_snapshot_waits_out_the_delay_too(kind: Kind) {
    let desk = Desk::watched(kind);
    desk.play(0..4, b"", false);
    let snapshot = wire::Snapshot { frame: 20, bytes: vec![1] };
    let save = |store: &mut crate::store::Transaction<'_>| -> Result<()> {
        store.save_snapshot("m", &snapshot);
        Ok(())
    };
    desk.store.write(save).unwrap();
    assert!(matches!(desk.horizon().snapshot(&desk.store.read()), Err(Error::NotFound(_))));
    desk.play(4..5, b"", false);
    assert_eq!(desk.horizon().snapshot(&desk.store.read()).unwrap(), snapshot);
}

fn a_long_log_comes_in_pages_with_no_gap(kind: Kind) {
    let desk = Desk::watched(kind);
    desk.play(0..23, &[7; 900], false);
    let (mut frames, mut pages) = (Vec::new(), 0);
    while frames.len() < 200 {
        frames.extend(desk.shown(frames.len() as u32).0);
        pages += 1;
    }
    assert_eq!((frames, pages), ((1..=200).collect(), 3));
}

fn a_pass_opens_only_its_own_match(kind: Kind) {
    let desk = Desk::watched(kind);
    let (good, mut altered) = (desk.pass(), desk.pass());
    altered.0[0] ^= 1;
    let seats_own = Secret::from_slice(&desk.store.read().offer("m").unwrap().secrets[0]);
    for (id, pass) in [("m", None), ("m", Some(altered)), ("m", seats_own), ("other", Some(good))] {
        let horizon = Horizon::of(&desk.store.read(), desk.now, id, pass.as_ref());
        assert!(matches!(horizon, Err(Error::Unauthorized(_))));
    }
}
