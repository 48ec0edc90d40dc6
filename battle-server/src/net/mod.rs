//! Gives a shard its thread, its sockets and its clock.

mod carry;
mod handshakes;
mod sockets;
mod streams;
mod udp;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bytes::BytesMut;
use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::random_bytes;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, MissedTickBehavior};

use crate::datagrams::Reader;
use crate::shard::{Heard, Network, Peer, Shard};
use carry::Carrier;
pub(crate) use handshakes::Handshakes;
use sockets::Sockets;

/// Batches of datagrams read in one go. A flood cannot keep streams and the uplink waiting longer.
const READS_PER_TURN: usize = 8;
/// Packets from streams that wait for the shard. Past this, their streams are not read.
const STREAM_PACKETS: usize = 256;
const SWEEP: Duration = Duration::from_secs(1);

type Request = Box<dyn FnOnce(&mut Shard, Time, &mut Sockets) + Send>;

/// How other threads reach a shard. The shard stops when the last of these is dropped.
#[derive(Clone)]
pub(crate) struct ShardHandle {
    requests: mpsc::Sender<Request>,
    /// Its port, for every transport.
    pub(crate) port: u16,
}

/// Room ids are random, so this spreads the load, and whatever comes for a room finds it.
pub(crate) fn shard_of<'a>(shards: &'a [ShardHandle], room_id: &[u8]) -> &'a ShardHandle {
    let draw = room_id.first_chunk().map_or(0, |&bytes| u16::from_le_bytes(bytes));
    &shards[usize::from(draw) % shards.len()]
}

impl ShardHandle {
    pub(crate) fn spawn(
        address: SocketAddr,
        speed: f64,
        capacity: u32,
        tls: Option<Handshakes>,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (udp, tcp) = runtime.block_on(sockets::bind(address))?;
        let (requests, inbox) = mpsc::channel(4);
        let handle = Self { requests, port: udp.local_addr()?.port() };
        let run = move || {
            let shard = Shard::new(random_bytes(), speed, capacity);
            runtime.block_on(drive(shard, Sockets::new(udp, tcp), tls, inbox));
        };
        Ok((handle, thread::Builder::new().name("shard".into()).spawn(run)?))
    }

    /// Has `work` done on the shard's thread.
    pub(crate) fn tell(&self, work: impl FnOnce(&mut Shard, Time, &mut Sockets) + Send + 'static) {
        let _ = self.requests.blocking_send(Box::new(work));
    }

    /// The same, waiting for what it gives. There is nothing if the shard has died.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Shard, Time, &mut Sockets) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.tell(|shard, now, sockets| drop(reply.send(work(shard, now, sockets))));
        answer.blocking_recv().ok()
    }

    pub(crate) fn has_died(&self) -> bool {
        self.requests.is_closed()
    }
}

async fn drive(
    mut shard: Shard,
    mut sockets: Sockets,
    tls: Option<Handshakes>,
    mut requests: mpsc::Receiver<Request>,
) {
    let origin = Instant::now();
    let now = || Time(origin.elapsed());
    let (from_streams, mut stream_packets) = mpsc::channel::<(u64, BytesMut)>(STREAM_PACKETS);
    let mut sweep = tokio::time::interval(SWEEP);
    sweep.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut reader, mut alarm) = (Reader::default(), pin!(tokio::time::sleep_until(origin)));
    let (mut read_at, mut accepting) = (Time::ZERO, true);
    loop {
        shard.advance(now(), &mut sockets);
        sockets.udp.flush();
        let poll_at = read_at + if sockets.udp.is_polled() { udp::POLL_INTERVAL } else { SWEEP };
        let wake_at = origin + shard.next_deadline().map_or(poll_at, |at| at.min(poll_at)).0;
        if alarm.deadline() != wake_at {
            alarm.as_mut().reset(wake_at);
        }
        let mut is_read_due = false;
        tokio::select! {
            () = &mut alarm => is_read_due = sockets.udp.is_polled() || poll_at <= now(),
            () = sockets.udp.arrival() => is_read_due = true,
            () = tokio::task::yield_now(), if reader.has_more() => is_read_due = true,
            Some((id, mut packet)) = stream_packets.recv() => {
                match shard.receive(now(), Peer::Stream(id), &mut packet, &mut sockets) {
                    Heard::Holder(room, seat) => sockets.streams.seat(now(), id, room, seat),
                    Heard::UnknownTicket => {
                        sockets.send(Peer::Stream(id), REJECTION);
                        sockets.streams.close(id);
                    }
                    Heard::Nothing => {}
                }
            }
            accepted = sockets.tcp.accept(), if accepting => match accepted {
                Ok((socket, _)) => {
                    let (id, outgoing) = sockets.streams.add(now());
                    let carrier = Carrier { id, incoming: from_streams.clone(), outgoing };
                    tokio::spawn(carrier.carry(socket, tls.clone()));
                    // Lets a stream that this one pushed out give back its file handle.
                    tokio::task::yield_now().await;
                }
                // Most likely out of file handles. Trying again at once would only spin.
                Err(_) => accepting = false,
            },
            _ = sweep.tick() => {
                sockets.streams.close_idle(now());
                sockets.udp.review();
                accepting = true;
            }
            request = requests.recv() => match request {
                Some(request) => request(&mut shard, now(), &mut sockets),
                None => return,
            },
        }
        if is_read_due {
            read_at = now();
            take_datagrams(now, &mut shard, &mut sockets, &mut reader);
        }
    }
}

fn take_datagrams(
    clock: impl Fn() -> Time,
    shard: &mut Shard,
    sockets: &mut Sockets,
    reader: &mut Reader,
) {
    for _ in 0..READS_PER_TURN {
        // Frames that are due must not wait behind what has come.
        let now = clock();
        shard.advance(now, sockets);
        sockets.udp.flush();
        for (from, packet) in sockets.udp.read(reader) {
            shard.receive(now, Peer::Datagram(from), packet, sockets);
        }
        if !reader.has_more() {
            break;
        }
    }
}
