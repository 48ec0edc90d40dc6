//! The floor: the least that a sealed relay could do. It opens each packet, adds its command to the
//! room's next frame, and seals that frame for each player. It has no handshake, acknowledgement,
//! log or hash comparison, and it finds a player by number in one array.
//!
//! ```text
//! packet: player u32, counter u32, then sealed with ChaCha20-Poly1305:
//!   up:   frame u32, state hash, command
//!   down: frame u32, commands
//! ```

use std::collections::VecDeque;
use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mio::event::Source;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use tickwarden_battle_server::datagrams::{self, Address, Reader, Writer};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_proto::sha256;

use super::socket::Socket;
use super::{COMMAND, Player, ROOM_SIZE, Tally, state_hash};
use crate::FRAME_RATE;

/// What comes before its address when it says that it is ready.
pub const READY: &str = "The floor is at ";
const TICK: Duration = Duration::from_millis(1);
const SEATS: usize = ROOM_SIZE as usize;
const HEADER_BYTES: usize = 8;
const FRAME_NUMBER_BYTES: usize = 4;
/// Of commands in one frame: what fits in a packet.
const FRAME_BYTES: usize = 1024;

#[derive(Clone, Copy)]
enum Way {
    Up,
    Down,
}

/// One player's key and counters. Keys are no secret here, since only their cost is of interest.
struct Seal {
    player: u32,
    sent: u32,
    heard: u32,
    key: LessSafeKey,
}

fn nonce(way: Way, counter: u32) -> Nonce {
    let mut nonce = [way as u8; 12];
    nonce[..4].copy_from_slice(&counter.to_le_bytes());
    Nonce::assume_unique_for_key(nonce)
}

impl Seal {
    fn new(player: u32) -> Self {
        let key = UnboundKey::new(&CHACHA20_POLY1305, &sha256(&player.to_le_bytes()));
        Self { player, sent: 0, heard: 0, key: LessSafeKey::new(key.expect("32 bytes")) }
    }

    fn seal(&mut self, way: Way, frame: u32, body: &[u8], packet: &mut Vec<u8>) {
        self.sent += 1;
        packet.clear();
        [self.player, self.sent, frame].iter().for_each(|word| packet.extend(word.to_le_bytes()));
        packet.extend_from_slice(body);
        let (header, payload) = packet.split_at_mut(HEADER_BYTES);
        let tag =
            self.key.seal_in_place_separate_tag(nonce(way, self.sent), Aad::from(header), payload);
        packet.extend_from_slice(tag.expect("a packet is far below the limit").as_ref());
    }

    /// What follows the frame's number.
    fn open<'a>(&mut self, way: Way, packet: &'a mut [u8]) -> Option<&'a [u8]> {
        let (header, sealed) = packet.split_first_chunk_mut::<HEADER_BYTES>()?;
        let counter =
            Some(u32::from_le_bytes(*header.last_chunk()?)).filter(|&n| n > self.heard)?;
        let payload =
            self.key.open_in_place(nonce(way, counter), Aad::from(header), sealed).ok()?;
        self.heard = counter;
        payload.get(FRAME_NUMBER_BYTES..)
    }
}

struct Room {
    frame: u32,
    commands: Vec<u8>,
    addresses: [Option<Address>; SEATS],
    seals: [Seal; SEATS],
}

struct Relay {
    rooms: Vec<Room>,
    /// All rooms have one period, so a queue keeps them in order of their next frames.
    due: VecDeque<(Instant, usize)>,
    period: Duration,
}

impl Relay {
    fn new(players: u32) -> Self {
        let room = |room: u32| Room {
            frame: 0,
            commands: Vec::with_capacity(2 * SEATS * COMMAND.len()),
            addresses: [None; SEATS],
            seals: std::array::from_fn(|seat| Seal::new(room * ROOM_SIZE + seat as u32)),
        };
        let rooms = (0..players / ROOM_SIZE).map(room).collect();
        Self { rooms, due: VecDeque::new(), period: Duration::from_secs(1) / FRAME_RATE }
    }

    fn take(&mut self, now: Instant, from: Address, packet: &mut [u8]) -> Option<()> {
        let player = u32::from_le_bytes(*packet.first_chunk()?) as usize;
        let (room, seat) = (self.rooms.get_mut(player / SEATS)?, player % SEATS);
        let body = room.seals[seat].open(Way::Up, packet)?;
        if room.addresses[seat].replace(from).is_none() && !room.addresses.contains(&None) {
            self.due.push_back((now + self.period, player / SEATS));
        }
        let command = body.get(size_of_val(&state_hash(0))..)?;
        (room.commands.len() + command.len() <= FRAME_BYTES)
            .then(|| room.commands.extend_from_slice(command))
    }

    fn close_frames(
        &mut self,
        now: Instant,
        packet: &mut Vec<u8>,
        (socket, writer): (&UdpSocket, &mut Writer),
    ) {
        while let Some((at, number)) = self.due.pop_front_if(|(at, _)| *at <= now) {
            let room = &mut self.rooms[number];
            room.frame += 1;
            for (seal, &address) in room.seals.iter_mut().zip(room.addresses.iter().flatten()) {
                seal.seal(Way::Down, room.frame, &room.commands, packet);
                writer.write(socket, address, packet);
            }
            room.commands.clear();
            self.due.push_back((at + self.period, number));
        }
        writer.flush(socket);
    }
}

/// Relays for `players` on a free loopback port, which it gives to `ready`, until it is killed.
///
/// # Errors
/// There is no such port, or `ready` fails.
pub fn serve(players: u32, ready: impl FnOnce(SocketAddr) -> Result<()>) -> Result<Infallible> {
    let socket = datagrams::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    let (mut reader, mut writer): (Reader, Writer) = Default::default();
    let (mut relay, mut packet) = (Relay::new(players), Vec::new());
    ready(socket.local_addr()?)?;
    loop {
        let now = Instant::now();
        relay.close_frames(now, &mut packet, (&socket, &mut writer));
        loop {
            reader.read(&socket).for_each(|(from, packet)| _ = relay.take(now, from, packet));
            if !reader.has_more() {
                break;
            }
        }
        // A whole tick, however long this turn took: fewer wake-ups are the cheaper way.
        thread::sleep(TICK);
    }
}

/// The floor's player.
pub(super) struct Client {
    socket: Socket,
    seal: Seal,
    is_playing: bool,
    packet: Vec<u8>,
}

impl Client {
    pub(super) fn new(player: u32, floor: SocketAddr) -> Result<Self> {
        let (socket, seal) = (Socket::to(floor)?, Seal::new(player));
        Ok(Self { socket, seal, is_playing: false, packet: Vec::new() })
    }

    fn send(&mut self, frame: u32, body: &[u8]) -> Result<()> {
        self.seal.seal(Way::Up, frame, body, &mut self.packet);
        self.socket.send(&self.packet)
    }
}

impl Player for Client {
    fn socket(&mut self) -> &mut dyn Source {
        &mut self.socket.0
    }

    fn read(&mut self, _: Duration, tally: &mut Tally) -> Result<()> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        while let Some((len, arrival)) = self.socket.receive(&mut buffer)? {
            let commands = self.seal.open(Way::Down, &mut buffer[..len]).context("a bad packet")?;
            let frame = tally.add_frame(arrival, commands.len() / COMMAND.len(), 0);
            self.is_playing = true;
            self.send(frame, [state_hash(frame), COMMAND].as_flattened())?;
        }
        Ok(())
    }

    fn tend(&mut self, _: Duration) -> Result<()> {
        if self.is_playing { Ok(()) } else { self.send(0, &[]) }
    }
}
