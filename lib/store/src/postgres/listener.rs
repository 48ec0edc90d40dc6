//! Carries news between centers, by `NOTIFY`. A message is its sender's id and some topics, with
//! spaces between.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use tickwarden_proto::limits::STORE_TIMEOUT;
use tokio::time::{sleep, timeout};
use tokio_postgres::{AsyncMessage, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::news::News;

const RETRY: Duration = Duration::from_secs(1);
/// A connection whose server has vanished stays silent, and only a question finds that out.
const PING_INTERVAL: Duration = Duration::from_secs(10);
/// PostgreSQL takes under 8,000 bytes, and the last topic may add 256.
const MESSAGE_BYTES: usize = 7500;

pub(super) fn messages(sender: &str, topics: &[String]) -> Vec<String> {
    let mut messages: Vec<String> = Vec::new();
    for topic in topics {
        match messages.last_mut().filter(|last| last.len() < MESSAGE_BYTES) {
            Some(last) => last.extend([" ", topic]),
            None => messages.push(format!("{sender} {topic}")),
        }
    }
    messages
}

/// Passes on the news of all senders but `own`, whose commits have been told of directly.
pub(super) async fn keep_listening(
    config: Config,
    tls: MakeRustlsConnect,
    own: String,
    news: Arc<News>,
) {
    loop {
        listen(&config, tls.clone(), &own, &news).await;
        sleep(RETRY).await;
    }
}

async fn listen(config: &Config, tls: MakeRustlsConnect, own: &str, news: &News) -> Option<()> {
    let (client, mut connection) = timeout(STORE_TIMEOUT, config.connect(tls)).await.ok()?.ok()?;
    let hear = async {
        while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await {
            if let AsyncMessage::Notification(message) = message
                && let Some((sender, topics)) = message.payload().split_once(' ')
                && sender != own
            {
                news.publish(topics.split(' '));
            }
        }
    };
    let subscribe = async {
        let send = async || {
            let sent = timeout(STORE_TIMEOUT, client.batch_execute("LISTEN tickwarden")).await;
            matches!(sent, Ok(Ok(())))
        };
        let mut is_listening = send().await;
        if is_listening {
            news.publish_all();
        }
        while is_listening {
            sleep(PING_INTERVAL).await;
            is_listening = send().await;
        }
    };
    tokio::select! {
        () = hear => None,
        () = subscribe => None,
    }
}
