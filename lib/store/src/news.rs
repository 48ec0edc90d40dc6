//! Tells whoever waits for something that a commit has concerned it.
//!
//! News says only where to look. Some can be missed while the database is out of reach, so a waiter
//! also has a time at which it looks unasked.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Inbox {
    topics: Mutex<BTreeSet<String>>,
    arrived: Notify,
}

impl Inbox {
    fn put(&self, topic: &str) {
        lock(&self.topics).insert(topic.into());
        self.arrived.notify_one();
    }
}

/// Who follows each topic.
#[derive(Default)]
pub(crate) struct News(Mutex<HashMap<String, Vec<Arc<Inbox>>>>);

impl News {
    pub(crate) fn publish<'a>(&self, topics: impl IntoIterator<Item = &'a str>) {
        let followers = lock(&self.0);
        for topic in topics {
            followers.get(topic).into_iter().flatten().for_each(|inbox| inbox.put(topic));
        }
    }

    /// For when any news may have been missed.
    pub(crate) fn publish_all(&self) {
        for (topic, inboxes) in &*lock(&self.0) {
            inboxes.iter().for_each(|inbox| inbox.put(topic));
        }
    }
}

/// The news on some topics, from any center. Follow a topic before reading what it concerns, and
/// take the news before each further read, so that no commit falls between.
pub struct Subscription {
    news: Arc<News>,
    inbox: Arc<Inbox>,
    topics: BTreeSet<String>,
}

impl Subscription {
    pub(crate) fn new(news: &Arc<News>) -> Self {
        Self { news: Arc::clone(news), inbox: Arc::default(), topics: BTreeSet::new() }
    }

    /// A queue's topic is the name of its table.
    pub fn follow(&mut self, topic: &str) {
        if self.topics.insert(topic.into()) {
            lock(&self.news.0).entry(topic.into()).or_default().push(Arc::clone(&self.inbox));
        }
    }

    /// Also drops any news on it.
    pub fn unfollow(&mut self, topic: &str) {
        let mut followers = lock(&self.news.0);
        if let Some(inboxes) = followers.get_mut(topic).filter(|_| self.topics.remove(topic)) {
            inboxes.retain(|inbox| !Arc::ptr_eq(inbox, &self.inbox));
            if inboxes.is_empty() {
                followers.remove(topic);
            }
        }
        lock(&self.inbox.topics).remove(topic);
    }

    /// Whether [`Subscription::take`] would give any.
    pub fn has_news(&self) -> bool {
        !lock(&self.inbox.topics).is_empty()
    }

    /// The topics that have had news since the last call.
    pub fn take(&self) -> BTreeSet<String> {
        std::mem::take(&mut lock(&self.inbox.topics))
    }

    /// Returns once there is news to take.
    pub async fn wait(&self) {
        while !self.has_news() {
            self.inbox.arrived.notified().await;
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.topics.clone().iter().for_each(|topic| self.unfollow(topic));
    }
}
