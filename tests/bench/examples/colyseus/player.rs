//! A player in Colyseus's protocol.

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};
use mio::event::Source;
use serde::Deserialize;
use tickwarden_bench::relay::{COMMAND, Player, ROOM_SIZE, Tally, state_hash};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

// The first byte of a message is Colyseus's.
const JOIN_ROOM: u8 = 10;
const ROOM_DATA_BYTES: u8 = 17;
// The second is the room's.
const LOADED: u8 = 0;
const TURN: u8 = 1;
const FRAME: u8 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reservation {
    process_id: String,
    room_id: String,
    session_id: String,
}

pub(crate) struct Client {
    socket: WebSocket<mio::net::TcpStream>,
    has_loaded: bool,
}

/// Has `server` make a room, and takes all its seats.
pub(crate) fn fill_a_room(agent: &ureq::Agent, server: SocketAddr) -> Result<Vec<Client>> {
    let reserve = |how: &str| -> Result<Reservation> {
        let request = agent.post(format!("http://{server}/matchmake/{how}"));
        let mut answer = request.content_type("application/json").send("{}")?;
        Ok(serde_json::from_str(&answer.body_mut().read_to_string()?)?)
    };
    let mut seats = vec![reserve("create/relay")?];
    for _ in 1..ROOM_SIZE {
        seats.push(reserve(&format!("joinById/{}", seats[0].room_id))?);
    }
    seats.iter().map(|seat| Client::new(server, seat)).collect()
}

impl Client {
    fn new(server: SocketAddr, seat: &Reservation) -> Result<Self> {
        let Reservation { process_id, room_id, session_id } = seat;
        let stream = TcpStream::connect(server)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(10)))?;
        let url = format!("ws://{server}/{process_id}/{room_id}?sessionId={session_id}");
        let (mut socket, _) = tungstenite::client(url, stream.try_clone()?)?;
        let welcome = socket.read()?.into_data();
        ensure!(welcome.first() == Some(&JOIN_ROOM), "Colyseus said {welcome:?} to a player");
        socket.send(Message::binary(vec![JOIN_ROOM]))?;

        stream.set_nonblocking(true)?;
        let config = WebSocketConfig::default().read_buffer_size(1024);
        let stream = mio::net::TcpStream::from_std(stream);
        let socket = WebSocket::from_raw_socket(stream, Role::Client, Some(config));
        Ok(Self { socket, has_loaded: false })
    }

    fn send(&mut self, kind: u8, body: &[u8]) -> Result<()> {
        Ok(self.socket.send(Message::binary([&[ROOM_DATA_BYTES, kind], body].concat()))?)
    }
}

impl Player for Client {
    fn socket(&mut self) -> &mut dyn Source {
        self.socket.get_mut()
    }

    fn read(&mut self, _: Duration, tally: &mut Tally) -> Result<()> {
        loop {
            let message = match self.socket.read() {
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                message => message?.into_data(),
            };
            let [ROOM_DATA_BYTES, FRAME, commands @ ..] = &message[..] else {
                bail!("Colyseus said {message:?} to a player");
            };
            let frame = tally.add_frame(SystemTime::now(), commands.len() / COMMAND.len(), 0);
            self.send(TURN, &[state_hash(frame), COMMAND].concat())?;
        }
    }

    fn tend(&mut self, _: Duration) -> Result<()> {
        if std::mem::replace(&mut self.has_loaded, true) { Ok(()) } else { self.send(LOADED, &[]) }
    }
}
