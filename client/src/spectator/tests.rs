//! A spectator against a scripted center on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use tickwarden_proto::wire::feed::End;
use tickwarden_proto::{Message, Secret, SpectatorTicket, wire};
use tickwarden_sim_core::{Fault, Frame, FrameNo, Outcome, Setup, Simulation, StateHash};

use crate::{Error, Options, Spectator, Status};

const DEADLINE: Duration = Duration::from_secs(30);

struct EmptyGame;

impl Simulation for EmptyGame {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&mut self, _: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        Ok(None)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash([0; 16]))
    }
}

/// A feed, or the status of a refusal.
type Answer = Result<wire::Feed, u16>;

fn page(frames: usize, horizon: u32, key: &str) -> Answer {
    let seats = vec![wire::SeatSetup::default()];
    Ok(wire::Feed {
        setup: Some(wire::Setup { frame_rate: 60, seats, ..Default::default() }),
        // A frame with no entries is its length alone.
        frames: vec![0; frames],
        horizon,
        segments_key: key.into(),
        ..Default::default()
    })
}

fn last_page(frames: usize, horizon: u32) -> Answer {
    let end = Some(End::ResultJson("{}".into()));
    page(frames, horizon, "").map(|feed| wire::Feed { end, ..feed })
}

/// A spectator, and each request that it makes: the path within its match, and whether it showed
/// the pass. The center accepts one connection only, so every test needs that to be reused.
fn watch(script: Vec<Answer>) -> (Spectator<EmptyGame>, Receiver<(String, bool)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let ticket = SpectatorTicket {
        match_id: "m".into(),
        game: "g@1".into(),
        centers: vec![format!("http://{}", listener.local_addr().unwrap())],
        pass: Secret([7; 32]),
        build_sha256: None,
    };
    let (seen, requests) = mpsc::channel();
    thread::spawn(move || {
        let (stream, _) = listener.accept().ok()?;
        stream.set_read_timeout(Some(DEADLINE)).ok()?;
        let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
        for answer in script {
            let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
            let path = head.first()?.split(' ').nth(1)?.strip_prefix("/v1/matches/m/")?;
            let has_pass = head.iter().any(|it| it.to_lowercase().starts_with("authorization:"));
            let _ = seen.send((path.to_owned(), has_pass));
            let (status, body) = match answer {
                Ok(feed) => (200, feed.encode_to_vec()),
                Err(status) => {
                    (status, format!(r#"{{"status":{status},"title":"","detail":""}}"#).into())
                }
            };
            let head = format!("HTTP/1.1 {status} -\r\ncontent-length: {}\r\n\r\n", body.len());
            (&stream).write_all(&[head.as_bytes(), &body].concat()).ok()?;
        }
        Some(())
    });
    (Spectator::connect(&ticket.encode(), "g@1", EmptyGame, Options::default()).unwrap(), requests)
}

fn poll_until(
    spectator: &mut Spectator<EmptyGame>,
    is_done: impl Fn(&Spectator<EmptyGame>) -> bool,
) -> Result<(), Error> {
    let began = Instant::now();
    while !is_done(spectator) {
        assert!(began.elapsed() < DEADLINE, "it is still {:?}", spectator.status());
        thread::sleep(Duration::from_millis(2));
        spectator.poll()?;
    }
    Ok(())
}

fn has_finished(spectator: &Spectator<EmptyGame>) -> bool {
    spectator.status() == Status::Finished
}

#[track_caller]
fn assert_requests(script: Vec<Answer>, last_frame: u32, expected: &[(&str, bool)]) {
    let (mut spectator, requests) = watch(script);
    poll_until(&mut spectator, has_finished).unwrap();
    assert_eq!((spectator.frame(), spectator.result()), (FrameNo(last_frame), Some("{}")));
    let expected: Vec<_> = expected.iter().map(|&(path, pass)| (path.to_owned(), pass)).collect();
    assert_eq!(requests.try_iter().collect::<Vec<_>>(), expected);
}

#[test]
fn once_it_has_a_key_it_reads_segments_without_its_pass() {
    assert_requests(
        vec![page(2, 6, "k1"), page(2, 6, ""), Err(503), last_page(2, 6)],
        6,
        &[
            ("watch/after/0", true),
            ("segments/k1/after/2", false),
            ("segments/k1/after/4", false),
            ("segments/k1/after/4", false),
        ],
    );
}

#[test]
fn without_a_usable_key_it_keeps_to_its_pass() {
    assert_requests(
        vec![page(2, 6, ""), page(2, 6, "../../keys"), last_page(2, 6)],
        6,
        &[("watch/after/0", true), ("watch/after/2", true), ("watch/after/4", true)],
    );
}

#[test]
fn when_its_key_is_refused_it_goes_back_to_its_pass() {
    assert_requests(
        vec![
            page(2, 8, "k1"),
            Err(401),
            page(2, 8, "k2"),
            Err(404),
            page(2, 8, ""),
            last_page(2, 8),
        ],
        8,
        &[
            ("watch/after/0", true),
            ("segments/k1/after/2", false),
            ("watch/after/2", true),
            ("segments/k2/after/4", false),
            ("watch/after/4", true),
            ("watch/after/6", true),
        ],
    );
}

#[test]
fn a_cached_page_does_not_move_the_horizon_back() {
    let (mut spectator, _) = watch(vec![page(2, 400, "k"), page(2, 200, "")]);
    poll_until(&mut spectator, |it| it.watch.playback.log.last() == FrameNo(4)).unwrap();
    assert_eq!(spectator.catch_up().map(|it| it.to), Some(FrameNo(400)));
}

#[test]
fn a_cancellation_ends_it_however_far_the_horizon_had_got() {
    let cancelled = wire::Feed { end: Some(End::IsCancelled(true)), ..Default::default() };
    let (mut spectator, _) = watch(vec![page(2, 400, "k"), Ok(cancelled)]);
    let cancellation = Error::Cancelled { missing: Vec::new() };
    assert_eq!(poll_until(&mut spectator, has_finished), Err(cancellation));
}
