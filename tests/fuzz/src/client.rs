use tickwarden_client::logic::{Route, Screen, Session};
use tickwarden_client::{Error, Options};
use tickwarden_link::{Acceptor, Admission, HandshakePacket, Queue, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_proto::wire;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_sim_core::{Entry, Fault, Frame, Outcome, Setup, Simulation, StateHash};

use crate::script::{self, Hostile, SECRET};

/// Counts each seat's commands, and so panics if it is given a seat that is not there.
#[derive(Default)]
struct Counter([u8; 2]);

impl Simulation for Counter {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        *self = Self::default();
        Ok(())
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        Ok(frame.entries().find_map(|entry| match entry {
            Entry::Command { seat, .. } => {
                self.0[seat.index()] = self.0[seat.index()].wrapping_add(1);
                None
            }
            other => matches!(other, Entry::End { .. }).then(|| Outcome::draw(2)),
        }))
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash::of(&self.0))
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        Ok(self.0.into())
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.0 = snapshot.try_into().map_err(|_| Fault::Refused("it is not two bytes".into()))?;
        Ok(())
    }
}

fn accept(session: &mut Session<Counter>) -> Option<Hostile> {
    let (mut acceptor, mut packet) = (Acceptor::new([9; 32]), Vec::new());
    session.dial(Time::ZERO, [3; 16]);
    loop {
        session.transmit(Time::ZERO, &mut packet)?;
        match acceptor.admit(Time::ZERO, 0, &HandshakePacket::parse(&packet)?, &SECRET, 0) {
            Admission::Challenge(mut reply) => {
                session.receive(Time::ZERO, Route::Udp, &mut reply).ok()?
            }
            Admission::Opened(opened) => {
                return Some(Hostile { connection: opened.connection, play: Queue::default() });
            }
            Admission::Forged | Admission::Ignored => return None,
        }
    }
}

/// A hostile server against a client that predicts. The client plays on or fails with an error.
/// Returns how many frames it took.
pub fn client_packets(bytes: &[u8]) -> usize {
    let mut session =
        Session::new(script::ticket(0), "test@1", Counter::default(), &Options::default());
    session.set_progress(100);
    let mut server = accept(&mut session).expect("a true ticket opens its seat");
    // With the first bit set, the welcome too is left to the input.
    if bytes.first().is_none_or(|kind| kind >> 7 == 0) {
        let setup = wire::Header::sample(&[0, 1]).setup;
        let welcome =
            wire::Welcome { setup, hash_every: 1, frame_period_us: 66_666, ..Default::default() };
        for kind in [Kind::Welcome(welcome), Kind::Started(Default::default())] {
            server.connection.send_control(&wire::Notice { kind: Some(kind) });
        }
    }
    let _ = play(&mut session, &mut server, bytes);
    session.frames().len()
}

fn play(session: &mut Session<Counter>, server: &mut Hostile, bytes: &[u8]) -> Result<(), Error> {
    let (mut now, mut screen, mut packet) =
        (Time::ZERO, Screen::new(|counter: &Counter| counter.0), Vec::new());
    screen.predict_with(Counter::default());
    for step in script::steps(bytes) {
        for mut packet in server.act(&mut now, step) {
            session.receive(now, Route::Udp, &mut packet)?;
        }
        let _ = session.send(b"go", Some(now.0));
        session.advance(now, &mut screen, || true)?;
        assert!(screen.predicted().is_none_or(|view| (0.0..=1.0).contains(&view.fraction)));
        let _ = (
            session.link_stats(now),
            session.paused(now),
            session.catch_up().map(|so_far| so_far.fraction()),
        );
        while session.transmit(now, &mut packet).is_some() {
            assert!(packet.len() <= MAX_PACKET_BYTES);
            let _ = server.connection.receive(now, &mut packet);
        }
    }
    Ok(())
}
