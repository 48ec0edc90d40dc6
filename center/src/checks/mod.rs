//! The referee's work: jobs go out to check servers under a lease, and verdicts come back.

pub(crate) mod backlog;
pub(crate) mod counting;
mod dispatch;
mod job;
pub(crate) mod leases;
pub(crate) mod verdicts;

pub(crate) use counting::Counting;
pub(crate) use dispatch::Dispatcher;
pub(crate) use job::{Job, Purpose};
