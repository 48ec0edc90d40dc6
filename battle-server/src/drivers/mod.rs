//! Gives the uplink and the offer poller their clock, their calls to the center, their way to the
//! shards and the spool's disk. Each runs on a thread of its own, and decides nothing.

mod offer_poller;
mod uplink;

pub(crate) use offer_poller::OfferPollerDriver;
pub(crate) use uplink::UplinkDriver;
