//! What a bad network does to packets. The simulator and the relay for real sockets share it.

use std::time::Duration;

use tickwarden_sim_core::Rng;

/// The most by which a reordered packet is held back.
const DETOUR: Duration = Duration::from_millis(150);
/// The longest that a datagram queues for a narrow path.
const QUEUE: Duration = Duration::from_millis(200);
/// What TCP waits, beyond a round trip, before it sends a lost segment again.
const TCP_TIMEOUT: Duration = Duration::from_millis(200);
/// After this many, a segment gets through.
const TCP_RETRIES: u32 = 5;

/// A path between a client and a server. Chances run from 0 to 1, and apply each way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Half of it each way.
    pub round_trip: Duration,
    /// Each packet takes up to this much more or less, evenly spread. That reorders them too.
    pub jitter: Duration,
    /// The share of packets that are lost.
    pub loss: f64,
    /// How many are lost in a row, on average. Up to 1, losses are independent.
    pub burst: f64,
    /// The chance that a packet arrives twice.
    pub duplicates: f64,
    /// The chance that one takes a detour.
    pub detours: f64,
    /// The chance that an eavesdropper sends its own version of one: cut, altered or just late.
    pub meddling: f64,
    /// Bytes of datagrams per second, if that is limited. Those that find a long queue are lost.
    pub bandwidth: Option<u32>,
}

impl Conditions {
    /// A path with these milliseconds of round trip and jitter, and this percentage of loss.
    pub fn new(round_trip_ms: u32, jitter_ms: u32, loss_percent: f64) -> Self {
        let [round_trip, jitter] =
            [round_trip_ms, jitter_ms].map(|ms| Duration::from_millis(ms.into()));
        Self { round_trip, jitter, loss: loss_percent / 100.0, ..Self::default() }
    }
}

/// One direction of a path.
pub struct Channel {
    /// They may be changed at any time.
    pub conditions: Conditions,
    rng: Rng,
    is_losing: bool,
    /// When the queue will be empty.
    free_at: Duration,
}

impl Channel {
    /// `rng` decides the fate of every packet.
    pub fn new(conditions: Conditions, rng: Rng) -> Self {
        Self { conditions, rng, is_losing: false, free_at: Duration::ZERO }
    }

    fn draw(&mut self) -> f64 {
        f64::from(self.rng.below(u32::MAX)) / f64::from(u32::MAX)
    }

    fn loses(&mut self) -> bool {
        let Conditions { loss, burst, .. } = self.conditions;
        let chance = match self.is_losing {
            _ if burst <= 1.0 => loss,
            true => 1.0 - 1.0 / burst,
            false => loss / (burst * (1.0 - loss)),
        };
        self.is_losing = self.draw() < chance;
        self.is_losing
    }

    fn delay(&mut self) -> Duration {
        let Conditions { round_trip, jitter, .. } = self.conditions;
        (round_trip / 2 + jitter.mul_f64(2.0 * self.draw())).saturating_sub(jitter)
    }

    /// What arrives of a datagram, each copy with its delay.
    pub fn carry_datagram(&mut self, now: Duration, packet: &[u8]) -> Vec<(Duration, Vec<u8>)> {
        let Conditions { duplicates, detours, meddling, bandwidth, .. } = self.conditions;
        let queued = self.free_at.saturating_sub(now);
        if queued > QUEUE {
            return Vec::new();
        }
        let sending = bandwidth.map(|rate| Duration::from_secs(packet.len() as u64) / rate);
        self.free_at = now + queued + sending.unwrap_or_default();
        let copies = if self.loses() { 0 } else { 1 + usize::from(self.draw() < duplicates) };
        let mut arrivals = Vec::new();
        for _ in 0..copies {
            let detour =
                if self.draw() < detours { DETOUR.mul_f64(self.draw()) } else { Duration::ZERO };
            arrivals.push((queued + self.delay() + detour, packet.into()));
        }
        if self.draw() < meddling && !packet.is_empty() {
            let (mut copy, at) = (packet.to_vec(), self.rng.below(packet.len() as u32) as usize);
            let mut delay = Duration::ZERO;
            match self.rng.below(3) {
                0 => copy.truncate(at),
                1 => copy[at] ^= 1 << self.rng.below(8),
                _ => delay = Duration::from_secs(10).mul_f64(self.draw()),
            }
            arrivals.push((delay, copy));
        }
        arrivals
    }

    /// How long a piece of a TCP stream takes, where a loss is a wait. The caller keeps the order.
    pub fn carry_segment(&mut self) -> Duration {
        // A burst is over by the time that a segment is sent again.
        let is_lost = |attempt: &u32| {
            if *attempt == 0 { self.loses() } else { self.draw() < self.conditions.loss }
        };
        let losses = (0..TCP_RETRIES).take_while(is_lost).count() as u32;
        (TCP_TIMEOUT + self.conditions.round_trip) * losses + self.delay()
    }
}

#[test]
fn a_channel_has_the_loss_the_bursts_and_the_delays_that_it_was_given() {
    for (burst, expected) in [(0.0, 1.0 / 0.9), (4.0, 4.0)] {
        let mut channel =
            Channel::new(Conditions { burst, ..Conditions::new(150, 30, 10.0) }, Rng::new(1));
        let fates: Vec<_> =
            (0..100_000).map(|_| channel.carry_datagram(Duration::ZERO, b"x").pop()).collect();
        let lost = fates.iter().filter(|fate| fate.is_none()).count() as f64;
        let bursts =
            fates.windows(2).filter(|pair| pair[0].is_some() && pair[1].is_none()).count() as f64;
        assert!(
            (9500.0..10_500.0).contains(&lost) && (lost / bursts / expected - 1.0).abs() < 0.05
        );
        let delays = || fates.iter().flatten().map(|(delay, _)| delay.as_millis());
        assert_eq!((delays().min(), delays().max()), (Some(45), Some(104)));
    }
}
