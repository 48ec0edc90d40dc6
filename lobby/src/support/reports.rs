//! What players say of each other, for staff to look at.

use tickwarden_api::Invalid;
use tickwarden_api::lobby::{Named, PlayerReport, PlayerReports, ReportQuery, ReportRequest};
use tickwarden_proto::limits::{LOBBY_PAGE_SIZE, MAX_REASON_CHARS, REPORT_LIFETIME};
use tickwarden_service::{Error, Result, position_of};
use tickwarden_store::{Position, Scan, Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::records::{BY_STATE, Booking, Entrant, Reminder, Report};
use crate::text;

/// A player has one report for each other player of a match. Another replaces it until it is closed.
pub(crate) fn make(
    tx: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    new: &ReportRequest,
) -> Result<()> {
    let text = text::prose("text", new.text.as_deref().unwrap_or_default(), MAX_REASON_CHARS)?;
    let booking = tx.get::<Booking>(&new.match_id)?;
    let Some((booking, reporter)) = booking.as_ref().and_then(|it| Some((it, it.entrant(id)?)))
    else {
        return Err(Error::NotFound("you had no seat in such a match".into()));
    };
    let accused = booking
        .entrant(&new.player)
        .or(booking.entrants.iter().rfind(|it| it.player == new.player));
    let accused = accused.filter(|it| it.player != reporter.player);
    let accused = accused.ok_or(Invalid::at("player", "must be another player of that match"))?;
    let named = |it: &Entrant| Named {
        id: it.account.clone().unwrap_or(it.player.clone()),
        name: it.name.clone(),
    };
    let subject = format!("{} {} {}", booking.id, reporter.player, accused.player);
    let id = text::id_from("report", subject.as_bytes());
    if tx.get_if_readable::<Report>(&id)?.is_some_and(|it| it.0.closed_unix_ms.is_some()) {
        return Ok(());
    }
    Reminder::Report(id.clone()).set(tx, now + REPORT_LIFETIME);
    tx.put(&Report(PlayerReport {
        id,
        created_unix_ms: now.0,
        player: named(accused),
        reporter: named(reporter),
        match_id: booking.id.clone(),
        seat: accused.seat,
        topic: new.topic,
        text,
        closed_unix_ms: None,
        note: String::new(),
    }));
    Ok(())
}

impl Lobby {
    /// A page of those that are open, or of those that are closed.
    pub fn list_reports(
        &self,
        ReportQuery { closed, cursor }: &ReportQuery,
    ) -> Result<PlayerReports> {
        let scan =
            Scan::<Report>::by(&BY_STATE, Report::state(*closed == Some(true)), LOBBY_PAGE_SIZE);
        let page = self.store.read().page(&scan.after(position_of(cursor.as_deref())?))?;
        let reports = page.records.into_iter().map(|report| report.0).collect();
        Ok(PlayerReports { reports, next_cursor: page.next.as_ref().map(Position::cursor) })
    }

    /// Closing one again changes only its note, if there is a new one.
    pub fn close_report(&self, now: UnixMs, id: &str, note: Option<&str>) -> Result<PlayerReport> {
        let note = note.map(|note| text::prose("note", note, MAX_REASON_CHARS)).transpose()?;
        self.store.write(|tx| {
            let missing = || Error::NotFound(format!("there is no report {id}"));
            let mut report = tx.get::<Report>(id)?.ok_or_else(missing)?;
            report.0.closed_unix_ms.get_or_insert(now.0);
            note.iter().for_each(|note| report.0.note.clone_from(note));
            tx.put(&report);
            Ok(report.0)
        })
    }
}
