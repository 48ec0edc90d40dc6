//! The one thread that changes the embedded tables. It commits in groups: all commits that have
//! arrived share one sync of the journal, and only then reach the index, where reads see them.

use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender};

use super::index;
use super::journal::{Journal, NewFrame};
use super::shared_index::SharedIndex;
use crate::backend::{Commit, Row};
use crate::ordered::{Overlay, Written};
use crate::{Claim, Result, StoreError, Table};

pub(super) enum Write {
    Commit(Commit),
    Claim(&'static Table, Claim),
    /// Deletes keys that belong to no table.
    Erase(Vec<Vec<u8>>),
}

/// Each kind of write fills the field that it has.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) rows_written: Option<u64>,
    pub(super) claimed: Vec<Row>,
}

pub(super) enum Request {
    Write(Write, SyncSender<Result<Outcome>>),
    /// Restores the index, if it has failed.
    Recover,
}

pub(super) struct Committer {
    pub(super) path: PathBuf,
    pub(super) journal: Journal,
    pub(super) index: SharedIndex,
}

impl Committer {
    /// Serves until every sender is gone, and then closes the index.
    pub(super) fn run(mut self, requests: &Receiver<Request>) {
        while let Ok(first) = requests.recv() {
            // Each caller waits for its answer, so a group is no larger than their number.
            let group = iter::once(first).chain(requests.try_iter()).collect();
            if catch_unwind(AssertUnwindSafe(|| self.serve(group))).is_err() {
                self.index.replace(None);
            }
        }
        let commits = self.journal.commits();
        drop(self.journal);
        if let Some(open) = self.index.replace(None)
            && let Err(error) = index::close(&self.path, open, commits)
        {
            tracing::warn!(%error, "the index was not closed; the next start restores it");
        }
    }

    fn serve(&mut self, requests: Vec<Request>) {
        let (mut group, mut callers) = (Vec::new(), Vec::new());
        for request in requests {
            match request {
                Request::Write(write, caller) => {
                    group.push(write);
                    callers.push(caller);
                }
                Request::Recover => self.recover(),
            }
        }
        match self.commit(group) {
            Ok((written, outcomes)) => self.index.apply(written, || {
                callers.iter().zip(outcomes).for_each(|(caller, it)| _ = caller.send(Ok(it)));
            }),
            Err(error) => {
                for caller in callers {
                    let _ = caller.send(Err(StoreError::Unavailable(error.to_string())));
                }
            }
        }
        let index = self.index.clone();
        self.journal.compact(move |sink| index.give_all(sink));
    }

    /// Works out each write after those before it, and puts all that they change in the journal.
    fn commit(&mut self, group: Vec<Write>) -> Result<(Written, Vec<Outcome>)> {
        let (first_version, count) = (self.journal.commits() + 1, group.len() as u64);
        let (written, outcomes) = self.index.with(|index| {
            let mut keys = Overlay::on(index);
            let outcomes = (first_version..).zip(group).map(|(version, write)| {
                let mut outcome = Outcome::default();
                match write {
                    Write::Commit(commit) => outcome.rows_written = keys.commit(commit, version)?,
                    Write::Claim(table, it) => outcome.claimed = keys.claim(table, &it, version)?,
                    Write::Erase(old) => keys.written.extend(old.into_iter().map(|it| (it, None))),
                }
                Ok(outcome)
            });
            let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
            Ok((keys.written, outcomes))
        })?;
        if !written.is_empty() {
            let mut frame = NewFrame::default();
            written.iter().for_each(|(key, value)| frame.push(key, value.as_deref()));
            self.journal.append(frame, count)?;
        }
        Ok((written, outcomes))
    }

    fn recover(&mut self) {
        if self.index.with(|_| Ok(())).is_err() {
            match index::restore(&self.path, &mut self.journal) {
                Ok(restored) => _ = self.index.replace(Some(restored)),
                Err(error) => tracing::error!(%error, "the index cannot be restored yet"),
            }
        }
    }
}
