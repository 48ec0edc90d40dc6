//! Where a page of a list begins.

use tickwarden_api::Invalid;
use tickwarden_store::Position;

/// The place that a caller's `cursor` names.
///
/// # Errors
/// It is not a cursor.
pub fn position_of(cursor: Option<&str>) -> Result<Option<Position>, Invalid> {
    let unreadable = || Invalid::at("cursor", "must be a page's `next_cursor`");
    cursor.map(|it| Position::from_cursor(it).ok_or_else(unreadable)).transpose()
}
