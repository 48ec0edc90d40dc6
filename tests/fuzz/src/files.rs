use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use tickwarden_judge::{decide, live, report, settle};
use tickwarden_proto::replay::{self as format, Replay};
use tickwarden_proto::{Message, SpectatorTicket, Ticket, wire};

use crate::script;

/// The bytes as text, and as the message inside each kind of ticket. One that is read must be read
/// again the same once it has been written. Returns how many were.
pub fn ticket(bytes: &[u8]) -> usize {
    let body = URL_SAFE_NO_PAD.encode([bytes, &crc32fast::hash(bytes).to_le_bytes()].concat());
    let rewrite = |text: &str| {
        let as_players = text.parse().map(|ticket: Ticket| ticket.encode());
        as_players.or_else(|_| text.parse().map(|ticket: SpectatorTicket| ticket.encode())).ok()
    };
    let texts =
        [String::from_utf8_lossy(bytes).into(), format!("tw1.{body}"), format!("tws1.{body}")];
    let written: Vec<_> = texts.iter().filter_map(|text| rewrite(text)).collect();
    written.iter().for_each(|text| assert_eq!(rewrite(text).as_ref(), Some(text)));
    written.len()
}

/// The bytes as a file, and as changes to the header, chunks and verdict of a sound one. What is
/// read must be judged and reported on. Returns how many frames were.
pub fn replay(bytes: &[u8]) -> usize {
    let (mut header, mut chunks, mut verdict) =
        (wire::Header::sample(&[0, 0, 1]), Vec::new(), wire::Verdict::default());
    let mut frames = 0;
    for (kind, mut message) in script::steps(bytes) {
        let mut chunk = wire::Chunk {
            index: chunks.len() as u32,
            last_frame: frames + 20,
            frames: vec![0; 20],
            ..Default::default()
        };
        match kind % 8 {
            0 => _ = header.merge(&mut message),
            1 => _ = verdict.merge(&mut message),
            2 | 3 => {
                chunk.frames.pop();
                tickwarden_proto::log::put_delimited(&mut chunk.frames, message);
            }
            _ => _ = chunk.merge(&mut message),
        }
        frames = chunk.last_frame % 1_000_000;
        chunks.push(format::chunk_record(&chunk));
    }
    let made = [format::opening(&header), chunks.concat()].concat();
    let judge = |replay: Replay| {
        let result = settle(&replay).unwrap_or_else(|| decide(&replay, &verdict));
        live::rule(&replay, &verdict);
        assert_eq!(
            report::players(&replay, Some(&result), &[]).seats.len(),
            replay.header.setup.seats.len()
        );
        assert_eq!(replay.frames().count(), replay.last_frame.0 as usize);
        replay.frames().count()
    };
    [bytes, &made].into_iter().flat_map(Replay::read).map(judge).sum()
}
