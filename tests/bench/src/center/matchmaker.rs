//! Asks a center for matches, on many connections at once.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tickwarden_api::{MatchRequest, MatchView};
use tickwarden_proto::Ticket;

use super::http::{self, Connection};
use crate::Harness;
use crate::cluster::{Cluster, match_id};

/// What came of asking for one match.
pub(super) struct Answer {
    pub(super) number: u32,
    /// With the time to connect, for the first request on a connection.
    pub(super) took: Duration,
    /// The first seat's, or why there is no match.
    pub(super) ticket: Result<Ticket>,
}

/// Asks once for the match of each number. Each of the `connections` makes one request at a time.
pub(super) fn ask(
    harness: &Harness<'_>,
    cluster: &Cluster,
    numbers: Vec<u32>,
    connections: usize,
    request: fn(u32) -> MatchRequest,
) -> Result<Vec<Answer>> {
    let (connections, mut first) = (connections.min(numbers.len()), numbers);
    // Each connection is dealt its first match, so that a quick one cannot take another's.
    let waiting = Arc::new(Mutex::new(first.split_off(connections).into_iter()));
    let task = |number| {
        let mut connection = Connection::new(cluster.address, cluster.api_key.expose());
        let waiting = Arc::clone(&waiting);
        async move {
            let (mut next, mut answers) = (Some(number), Vec::new());
            while let Some(number) = next {
                let began = Instant::now();
                let ticket = create(&mut connection, &match_id(number), request(number)).await;
                answers.push(Answer { number, took: began.elapsed(), ticket });
                next = waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
            }
            Ok(answers)
        }
    };
    Ok(http::run_all(harness, first.into_iter().map(task))?.into_iter().flatten().collect())
}

async fn create(connection: &mut Connection, id: &str, request: MatchRequest) -> Result<Ticket> {
    let (path, json) = (format!("/v1/matches/{id}"), serde_json::to_string(&request)?);
    let created: MatchView =
        serde_json::from_slice(&connection.put(&path, &json).await?.into_body()?)?;
    let ticket = created.seats.into_iter().find_map(|seat| seat.ticket);
    Ok(ticket.with_context(|| format!("match {id} came with no ticket"))?.parse()?)
}
