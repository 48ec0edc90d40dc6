//! How often the lobby may be asked. Each center counts for itself, in bounded memory.

use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};

use quick_cache::unsync::Cache;
use tickwarden_proto::limits::{
    ACTION_RATE, LOBBY_REQUEST_RATE, MAX_THROTTLED, NEW_GUEST_RATE, Rate, SIGN_IN_RATE,
};
use tickwarden_service::{Error, Result};
use tickwarden_store::UnixMs;

/// Holds each key to a rate.
pub(crate) struct Throttle<K> {
    what: &'static str,
    rate: Rate,
    /// When all that each has spent will have been earned back.
    paid_at: Mutex<Cache<K, UnixMs>>,
}

impl<K: Eq + Hash> Throttle<K> {
    fn new(what: &'static str, rate: Rate) -> Self {
        Self { what, rate, paid_at: Cache::new(MAX_THROTTLED).into() }
    }

    pub(crate) fn take(&self, now: UnixMs, key: K) -> Result<()> {
        let Rate { burst, interval } = self.rate;
        let mut all = self.paid_at.lock().unwrap_or_else(PoisonError::into_inner);
        let paid_at = all.get(&key).map_or(now, |&paid_at| paid_at.max(now)) + interval;
        match paid_at.0.saturating_sub((now + interval * burst).0) {
            0 => all.insert(key, paid_at),
            early_ms => return Err(Error::TooOften(self.what, early_ms.div_ceil(1000))),
        }
        Ok(())
    }
}

pub(crate) struct Throttles {
    sign_ins: Throttle<IpAddr>,
    pub(crate) new_guests: Throttle<()>,
    /// By player, as is the next.
    pub(crate) requests: Throttle<String>,
    pub(crate) actions: Throttle<String>,
}

impl Default for Throttles {
    fn default() -> Self {
        Self {
            sign_ins: Throttle::new("sign-ins from this address", SIGN_IN_RATE),
            new_guests: Throttle::new("new guests", NEW_GUEST_RATE),
            requests: Throttle::new("requests", LOBBY_REQUEST_RATE),
            actions: Throttle::new("actions in the lobby", ACTION_RATE),
        }
    }
}

impl Throttles {
    /// With IPv6, one household has a whole /64.
    pub(crate) fn sign_in(&self, now: UnixMs, from: IpAddr) -> Result<()> {
        let household = match from.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        };
        self.sign_ins.take(now, household)
    }
}

#[test]
fn an_address_has_its_burst_and_then_its_rate_and_so_does_a_whole_ipv6_network() {
    let (throttles, start) = (Throttles::default(), UnixMs(1000));
    let allowed = |now, address: &dyn Fn(u32) -> String| {
        (0..100).filter(|&n| throttles.sign_in(now, address(n).parse().unwrap()).is_ok()).count()
    };
    let (burst, later) = (SIGN_IN_RATE.burst as usize, start + SIGN_IN_RATE.interval * 2);
    assert_eq!(allowed(start, &|_| "192.0.2.1".into()), burst);
    assert_eq!(allowed(later, &|_| "::ffff:192.0.2.1".into()), 2);
    assert_eq!(allowed(start, &|n| format!("2001:db8::{n}")), burst);
    assert_eq!(allowed(start, &|n| format!("198.51.100.{n}")), 100);
    let refusal = throttles.sign_in(later, "192.0.2.1".parse().unwrap());
    assert!(matches!(refusal, Err(Error::TooOften(_, s)) if s == SIGN_IN_RATE.interval.as_secs()));
}
