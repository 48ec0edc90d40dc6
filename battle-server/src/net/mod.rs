//! Gives a shard its thread, its sockets and its clock.

mod carry;
mod handshakes;
mod sockets;
mod streams;

use std::io;
use std::net::SocketAddr;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bytes::BytesMut;
use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_proto::random_bytes;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, MissedTickBehavior};

use crate::shard::{Heard, Network, Peer, Shard};
use carry::Carrier;
pub(crate) use handshakes::Handshakes;
use sockets::Sockets;

/// Datagrams read in one go. A flood cannot keep the frame clock waiting for longer.
const READS_PER_TURN: usize = 256;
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
        let sockets = runtime.block_on(Sockets::bind(address))?;
        let (requests, inbox) = mpsc::channel(4);
        let handle = Self { requests, port: sockets.udp.local_addr()?.port() };
        let run = move || {
            runtime.block_on(drive(
                Shard::new(random_bytes(), speed, capacity),
                sockets,
                tls,
                inbox,
            ))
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
    let (from_streams, mut stream_packets) = mpsc::channel::<(u64, BytesMut)>(READS_PER_TURN);
    let mut sweep = tokio::time::interval(SWEEP);
    sweep.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // One byte more than any legal packet, so that an oversized one shows as such.
    let mut buffer = [0; MAX_PACKET_BYTES + 1];
    let mut accepting = true;
    loop {
        shard.advance(now(), &mut sockets);
        let wake_at = origin + shard.next_deadline().unwrap_or(now() + SWEEP).0;
        tokio::select! {
            () = tokio::time::sleep_until(wake_at) => {}
            _ = sockets.udp.readable() => {
                for _ in 0..READS_PER_TURN {
                    let Ok((len, from)) = sockets.udp.try_recv_from(&mut buffer) else { break };
                    shard.receive(now(), Peer::Datagram(from), &mut buffer[..len], &mut sockets);
                }
                tokio::task::consume_budget().await;
            }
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
                accepting = true;
            }
            request = requests.recv() => match request {
                Some(request) => request(&mut shard, now(), &mut sockets),
                None => return,
            },
        }
    }
}
