//! What each seat is sent, by a game with secrets.

use tickwarden_codec::Decoder;
use tickwarden_host::{FaultSource, Host};
use tickwarden_proto::limits::{MAX_VIEW_BYTES, ROOM_SNAPSHOT_SECONDS};
use tickwarden_proto::{Entry, Message, log};
use tickwarden_sim_core::{Fault, Frame, Outcome, Rng, Setup, Simulation};

use super::*;

/// Its state is the frame, and each team's last command. That is secret from the other team.
#[derive(Default)]
struct Notes {
    frame: u8,
    steps: u8,
    by_team: [Vec<u8>; 2],
    /// The frame on which its process is killed.
    killed_at: u32,
}

impl Host for Notes {
    fn fault_source(&self) -> FaultSource {
        FaultSource::Unknown
    }
}

impl Simulation for Notes {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        Ok(())
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        if frame.number().0 == self.killed_at {
            return Err(Fault::Failed("it was killed".into()));
        }
        (self.frame, self.steps) = (frame.number().0 as u8, self.steps.saturating_add(1));
        for entry in frame.entries() {
            if let Entry::Command { seat, bytes } = entry {
                self.by_team[seat.index() / 2] = bytes.into();
            }
        }
        Ok(None)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash::of(&[self.frame]))
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        Ok(vec![self.frame])
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.frame = snapshot[0];
        Ok(())
    }

    fn teams_share_views(&mut self) -> Result<bool, Fault> {
        Ok(true)
    }

    /// A note that begins with a zero stands for that many kilobytes of noise.
    fn view(&mut self, seat: Seat) -> Result<Vec<u8>, Fault> {
        let (note, mut rng) = (&self.by_team[seat.index() / 2], Rng::new(1));
        Ok(match note[..] {
            [0, high, low] => {
                let len = usize::from(u16::from_be_bytes([high, low])) << 10;
                (0..len).map(|_| rng.below(256) as u8).collect()
            }
            _ => [&[self.frame, self.steps][..], note].concat(),
        })
    }
}

fn runner(snapshot: Option<(wire::Snapshot, StateHash)>) -> GameRunner<Notes> {
    let header = wire::Header::sample(&[0, 0, 1, 1]).try_into().unwrap();
    GameRunner::new(Notes::default(), GameSpec { header, snapshot, inherited: None })
}

/// One frame with these commands. Each viewer is a seat, and which of its connections.
fn order(commands: &[(u8, u32, &[u8])], viewers: &[(u8, u64)]) -> GameOrder {
    let (mut entries, mut frames) = (Vec::new(), Vec::new());
    for &(seat, number, bytes) in commands {
        log::put_command(&mut entries, Seat(seat), number, bytes);
    }
    log::put_delimited(&mut frames, &entries);
    let viewer = |&(seat, nth): &(u8, u64)| Viewer {
        seat: Seat(seat),
        connection: connection(seat, nth),
        awaits_command: nth as u32,
    };
    GameOrder { frames, viewers: viewers.iter().map(viewer).collect() }
}

fn connection(seat: u8, nth: u64) -> ConnectionId {
    ConnectionId::of(&[&[4, seat][..], &nth.to_le_bytes(), &[0; 30]].concat()).unwrap()
}

fn messages(news: &GameNews, to: ConnectionId) -> Vec<wire::View> {
    let sent = news.views.iter().filter(|(connection, _)| *connection == to);
    let all = sent.flat_map(|(_, bytes)| log::frames(bytes));
    all.map(|message| wire::View::decode(message.unwrap()).unwrap()).collect()
}

/// All that the first team is sent, while seats skip views and reconnect. `secret` is what the other team says.
fn sent_to_first_team(seed: u64, secret: fn(u32) -> Vec<u8>) -> Vec<wire::View> {
    let (mut runner, mut rng, mut all) = (runner(None), Rng::new(seed), Vec::new());
    let mut clients = [(); 4].map(|()| (0, Decoder::new(100)));
    for frame in 1..250 {
        let (speaker, note) =
            (rng.below(2) as u8, vec![1 + rng.below(9) as u8; rng.below(50) as usize]);
        for client in clients.iter_mut().filter(|_| rng.below(400) == 0) {
            *client = (client.0 + 1, Decoder::new(100));
        }
        let seats = (0..4).filter(|_| rng.below(200) > 0);
        let viewers: Vec<_> = seats.map(|seat| (seat, clients[usize::from(seat)].0)).collect();
        let commands = [(speaker, 1000 + frame, &note[..]), (2, 1000 + frame, &secret(frame)[..])];
        let news = runner.run(&order(&commands, &viewers));
        for (seat, nth) in viewers.into_iter().filter(|&(seat, _)| seat < 2) {
            let sent = messages(&news, connection(seat, nth)).remove(0);
            let view = clients[usize::from(seat)].1.decode(&sent.coded);
            assert_eq!(view, Ok([&[frame as u8; 2][..], &note].concat()));
            assert_eq!(sent.commands.last() == Some(&(1000 + frame)), seat == speaker);
            all.push(sent);
        }
    }
    all
}

#[test]
fn what_a_seat_is_sent_depends_on_its_views_and_on_nothing_else_of_the_game() {
    for seed in 0..50 {
        let chatty = sent_to_first_team(seed, |frame| vec![frame as u8 | 1; frame as usize % 50]);
        assert_eq!(chatty, sent_to_first_team(seed, |_| Vec::new()));
    }
}

#[test]
fn teammates_share_an_encoder_again_soon_after_one_has_skipped_a_view() {
    let mut runner = runner(None);
    let is_shared = |frame: u32| {
        let viewers = &[(0, 0), (1, 0)][..if frame == 20 { 1 } else { 2 }];
        let news = runner.run(&order(&[(0, frame, &(frame * frame).to_le_bytes())], viewers));
        let coded = |seat| messages(&news, connection(seat, 0)).pop().map(|it| it.coded);
        coded(0) == coded(1)
    };
    let shared: Vec<_> = (1..200).map(is_shared).collect();
    assert!(shared[..19].iter().chain(&shared[125..]).all(|&it| it) && !shared[25]);
}

#[test]
fn each_command_is_confirmed_once_to_a_connection_and_again_to_one_that_awaits_it() {
    let mut runner = runner(None);
    let mut confirmed = |number: Option<u32>, nth: Option<u64>| {
        let commands = Vec::from_iter(number.map(|number| (0, number, &b"go"[..])));
        let news = runner.run(&order(&commands, &Vec::from_iter(nth.map(|nth| (0, nth)))));
        let sent = messages(&news, connection(0, nth?)).remove(0);
        Some((sent.commands, sent.frames_ago))
    };
    assert_eq!(confirmed(Some(0), Some(0)), Some((vec![0], vec![0])));
    assert_eq!(confirmed(Some(1), None), None);
    assert_eq!(confirmed(Some(3), Some(0)), Some((vec![1, 3], vec![1, 0])));
    assert_eq!(confirmed(None, Some(0)), Some((vec![], vec![])));
    assert_eq!(confirmed(None, Some(1)), Some((vec![1, 3], vec![3, 2])));
}

#[test]
fn the_largest_view_goes_in_many_messages_and_a_larger_one_fails_the_game() {
    let mut runner = runner(None);
    let parts = messages(&runner.run(&order(&[(0, 0, &[0, 4, 0])], &[(0, 0)])), connection(0, 0));
    assert!(parts.len() > 30 && parts.iter().all(|it| it.has_more == (it.frame == 0)));
    let coded: Vec<u8> = parts.into_iter().flat_map(|part| part.coded).collect();
    assert_eq!(Decoder::new(MAX_VIEW_BYTES).decode(&coded).unwrap().len(), MAX_VIEW_BYTES);

    let why = "at frame 2, the game failed: its view for seat 0 has 1049600 bytes, over 1048576";
    let news = runner.run(&order(&[(0, 1, &[0, 4, 1])], &[(0, 0)]));
    assert_eq!(news.failure, Some(GameFailure::Game(why.into())));
}

#[test]
fn a_game_that_has_moved_goes_on_from_a_snapshot_only_if_that_has_the_right_hash() {
    let frames = vec![0; ROOM_SNAPSHOT_SECONDS as usize * 15 + 5];
    let whole = GameOrder { frames, ..order(&[], &[(0, 0)]) };
    let news = runner(None).run(&whole);
    let (snapshot, (_, hash)) = (news.snapshot.unwrap(), *news.hashes.last().unwrap());
    for (hash, steps) in [(hash, 5), (StateHash([0; 16]), u8::MAX)] {
        let news = runner(Some((snapshot.clone(), hash))).run(&whole);
        let view = Decoder::new(9).decode(&messages(&news, connection(0, 0))[0].coded);
        assert_eq!(view, Ok(vec![whole.frames.len() as u8, steps]));
    }
}

#[test]
fn a_program_that_is_killed_goes_on_from_its_last_snapshot_unless_it_fails_there_again() {
    let snapshot_at = ROOM_SNAPSHOT_SECONDS * 15;
    let play = |killed_at: u32, again_at: u32| {
        let header: Header = wire::Header::sample(&[0, 0, 1, 1]).try_into().unwrap();
        let make = || Some(Notes { killed_at: again_at, ..Notes::default() });
        let game = Revivable::new(Notes { killed_at, ..Notes::default() }, header.clone(), make);
        let mut runner =
            GameRunner::new(game, GameSpec { header, snapshot: None, inherited: None });
        runner.run(&GameOrder { frames: vec![0; snapshot_at as usize], viewers: Vec::new() });
        runner.run(&order(&[(0, 0, b"kept")], &[]));
        let news = runner.run(&order(&[], &[(0, 0)]));
        let sent = messages(&news, connection(0, 0)).pop();
        sent.map(|it| Decoder::new(9).decode(&it.coded).unwrap()).ok_or(news.failure)
    };
    let last = snapshot_at + 2;
    assert_eq!(play(last, 0), Ok([&[last as u8, 2][..], b"kept"].concat()));
    assert!(matches!(play(last, last), Err(Some(GameFailure::Game(_)))));
}
