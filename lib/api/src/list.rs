use serde::{Deserialize, Serialize};
use tickwarden_proto::limits::PAGE_SIZES;

use crate::validate::in_range;
use crate::{Invalid, MatchState, MatchView, read_query};

/// The query of `GET /v1/matches`. A match must meet all that it gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct MatchQuery {
    /// This player has a seat in it.
    pub player: Option<String>,
    /// It is in this state.
    pub state: Option<MatchState>,
    /// It was created at this time or later.
    pub from_unix_ms: Option<u64>,
    /// It was created before this time.
    pub before_unix_ms: Option<u64>,
    /// The most matches on a page; 50 by default.
    pub limit: Option<u32>,
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
}

/// `GET /v1/matches`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MatchPage {
    /// Newest first. A page that is not the last can be short, or even empty.
    pub matches: Vec<MatchView>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

impl MatchQuery {
    /// Reads and validates what follows the `?` of a URL.
    ///
    /// # Errors
    /// Names the parameter.
    pub fn from_url(query: &str) -> Result<Self, Invalid> {
        let this: Self = read_query(query)?;
        in_range("limit", this.limit, PAGE_SIZES).map(|()| this)
    }
}
