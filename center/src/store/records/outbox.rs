//! The webhooks that have yet to be acknowledged.

use crate::record::{UnixMs, Webhook};
use crate::store::{Result, Transaction};

/// The keys of its record, of its place among those that are due, and of its place by age.
fn keys(webhook: &Webhook) -> [String; 3] {
    let (view, name) = (&webhook.view, format!("{}/{}", webhook.view.match_id, webhook.revision));
    let place = |listing, time: u64| format!("{listing}/{time:016x}/{name}");
    [
        format!("webhook/{name}"),
        place("due", view.next_attempt_unix_ms),
        place("unsent", view.created_unix_ms),
    ]
}

/// A place's time, and the key of its record.
fn read_place(key: &str) -> (UnixMs, String) {
    let (time, name) = key.split_once('/').unwrap_or_default();
    (UnixMs(u64::from_str_radix(time, 16).unwrap_or(0)), format!("webhook/{name}"))
}

impl Transaction<'_> {
    pub(crate) fn save_webhook(&mut self, webhook: &Webhook) -> Result<()> {
        let [record, due, unsent] = keys(webhook);
        match self.get_json::<Webhook>(&record)? {
            Some(old) => self.remove_webhook(&old),
            None => self.is_news = true,
        }
        self.put_json(record, webhook);
        [due, unsent].into_iter().for_each(|key| self.put(key, ""));
        Ok(())
    }

    pub(crate) fn remove_webhook(&mut self, webhook: &Webhook) {
        self.erase(keys(webhook));
    }

    /// This webhook as it now stands, unless it has been removed.
    pub(crate) fn webhook_again(&self, webhook: &Webhook) -> Result<Option<Webhook>> {
        let found = self.get_json::<Webhook>(&keys(webhook)[0])?;
        Ok(found.filter(|found| found.view.id == webhook.view.id))
    }

    pub(crate) fn webhooks_of(&self, match_id: &str) -> Result<Vec<Webhook>> {
        self.all_json(&format!("webhook/{match_id}/"))
    }

    pub(super) fn remove_webhooks(&mut self, match_id: &str) -> Result<()> {
        for listed in self.webhooks_of(match_id)? {
            self.webhook_again(&listed)?.iter().for_each(|webhook| self.remove_webhook(webhook));
        }
        Ok(())
    }

    /// The one that has been due longest.
    pub(crate) fn due_webhook(&self, now: UnixMs) -> Result<Option<Webhook>> {
        let first = self.page("due/", "", 1)?.pop().map(|(key, _)| read_place(&key));
        let Some((_, key)) = first.filter(|&(at, _)| at <= now) else { return Ok(None) };
        Ok(self.get_json::<Webhook>(&key)?.filter(|found| found.view.next_attempt_unix_ms <= now.0))
    }

    /// When each of the oldest was made.
    pub(crate) fn webhook_times(&self, most: usize) -> Result<Vec<UnixMs>> {
        Ok(self.page("unsent/", "", most)?.iter().map(|(key, _)| read_place(key).0).collect())
    }

    pub(crate) fn oldest_webhooks(&self, most: usize) -> Result<Vec<Webhook>> {
        let keys: Vec<_> =
            self.page("unsent/", "", most)?.iter().map(|(key, _)| read_place(key).1).collect();
        self.fetch(keys.iter().cloned())?;
        keys.iter().filter_map(|key| self.get_json(key).transpose()).collect()
    }
}
