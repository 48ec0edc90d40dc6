//! The OpenAPI document. Routes and bodies describe themselves; this adds what they share, and the
//! bounds from `limits`.

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};
use tickwarden_api::lobby::Mode;
use tickwarden_api::{Problem, WebhookBody};
use tickwarden_proto::limits::*;
use utoipa::openapi::OpenApi;

#[derive(utoipa::OpenApi)]
#[openapi(components(schemas(Problem, WebhookBody)))]
struct Common;

/// From groups of routes, each with the name of what opens it.
pub(super) fn document(groups: [(Option<&str>, OpenApi); 4]) -> Value {
    let security =
        |path: &str| groups.iter().find(|(_, group)| group.paths.paths.contains_key(path))?.0;
    let parts = groups.iter().map(|(_, group)| group.clone());
    let mut document =
        json!(parts.fold(<Common as utoipa::OpenApi>::openapi(), OpenApi::merge_from));
    for (path, item) in entries(&mut document["paths"]) {
        for (method, operation) in entries(item) {
            add_parameters(path, operation);
            add_responses(path, method, security(path), operation);
        }
    }
    document["info"] = json!({"title": "Tickwarden", "version": env!("CARGO_PKG_VERSION")});
    let bearer =
        |description| json!({"type": "http", "scheme": "bearer", "description": description});
    document["components"]["securitySchemes"] = json!({
        "key": bearer("The API key, or for GET the read-only key"),
        "pass": bearer("The pass of a player's or a spectator's ticket, in hex"),
        "session": bearer("What signing in to the lobby gave"),
    });
    document["webhooks"] = json!({"match": {"post": {
        "summary": "How a match ended, signed as Standard Webhooks",
        "requestBody": {"content": {"application/json": {"schema": reference("WebhookBody")}}},
        "responses": {"2XX": {"description": "Acknowledged. After anything else it is sent again"}},
    }}});
    add_bounds(&mut document["components"]["schemas"]);
    unsign(&mut document);
    document
}

/// The formats `int32` and `int64` are signed, and would halve the range of our unsigned numbers.
fn unsign(value: &mut Value) {
    let maximum = match value["format"].as_str().filter(|_| value.get("minimum").is_some()) {
        Some("int32") => Some(u32::MAX.into()),
        Some("int64") => Some(u64::MAX),
        _ => None,
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(unsign),
        Value::Object(fields) => {
            if let Some(maximum) = maximum {
                fields.remove("format");
                fields.entry("maximum").or_insert(maximum.into());
            }
            fields.values_mut().for_each(unsign);
        }
        _ => {}
    }
}

fn entries(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flat_map(Map::iter_mut)
}

fn extend(object: &mut Value, more: Value) {
    if let (Some(object), Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn range(range: RangeInclusive<u32>) -> Value {
    json!({"minimum": range.start(), "maximum": range.end()})
}

fn id() -> Value {
    json!({"pattern": "^[A-Za-z0-9_.:-]+$", "maxLength": MAX_ID_BYTES})
}

fn add_parameters(path: &str, operation: &mut Value) {
    let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path = names.map(|name| {
        let (kind, mut schema) = match name {
            "seat" => ("integer", range(0..=MAX_SEATS as u32 - 1)),
            "revision" => ("integer", range(1..=MAX_REVISIONS as u32)),
            "frame" => ("integer", range(0..=u32::MAX)),
            "mode" => ("string", json!({"enum": Mode::ALL})),
            "sha256" => ("string", json!({"pattern": "^[0-9A-Fa-f]{64}$"})),
            _ => ("string", id()),
        };
        schema["type"] = kind.into();
        json!({"name": name, "in": "path", "required": true, "schema": schema})
    });
    let mut parameters: Vec<_> = in_path.collect();
    for mut parameter in operation["parameters"].as_array().cloned().unwrap_or_default() {
        if parameter["name"] == "limit" {
            extend(&mut parameter["schema"], range(PAGE_SIZES));
        }
        parameters.push(parameter);
    }
    operation["parameters"] = parameters.into();
}

fn add_responses(path: &str, method: &str, security: Option<&str>, operation: &mut Value) {
    let (is_guarded, has_body) = (security.is_some(), operation.get("requestBody").is_some());
    let is_lobby = path.starts_with("/v1/lobby");
    let shared = [
        (
            400,
            has_body || operation["parameters"] != json!([]),
            "Something is malformed; `field` says what",
        ),
        (401, is_guarded, "The key, the pass or the session is wrong or missing"),
        (403, security == Some("key") && method != "get", "The key is the read-only one"),
        (404, path.contains('{'), "There is no such thing"),
        (404, is_lobby, "The lobby is off"),
        (408, has_body, "The body took too long to arrive"),
        (413, has_body, "The body is too large"),
        (429, is_lobby, "It has been asked too often"),
        (500, is_guarded, "The store is damaged; the center's log says how"),
        (503, is_guarded, "The store is down or busy"),
    ];
    if let Some(file) = operation.pointer_mut("/requestBody/content/application~1octet-stream") {
        file["schema"] = json!({"type": "string", "format": "binary"});
    }
    operation["security"] = security.iter().map(|&scheme| json!({scheme: []})).collect();
    let responses = &mut operation["responses"];
    for (status, _, description) in shared.into_iter().filter(|&(_, applies, _)| applies) {
        if responses.get(status.to_string()).is_none() {
            responses[status.to_string()] = json!({"description": description});
        }
    }
    for (status, response) in entries(responses) {
        if status.starts_with(['4', '5']) {
            response["content"] =
                json!({"application/problem+json": {"schema": reference("Problem")}});
        } else if response["description"].as_str().is_none_or(str::is_empty) {
            response["description"] = json!("Done");
        }
        if status == "429" || status == "503" {
            response["headers"] =
                json!({"Retry-After": {"required": true, "schema": {"type": "integer"}}});
        }
    }
}

fn add_bounds(schemas: &mut Value) {
    let longest = MAX_MATCH_SECONDS * FRAME_RATES.end();
    for (field, bounds) in [
        ("seats", json!({"minItems": 1, "maxItems": MAX_SEATS})),
        ("seed", json!({"type": ["integer", "string", "null"], "pattern": "^\\+?[0-9]+$"})),
        ("region", id()),
        ("frame_rate", range(FRAME_RATES)),
        ("max_frames", range(1..=longest)),
        ("hash_every", range(HASH_EVERY)),
        ("load_timeout_s", range(TIMEOUT_SECONDS)),
        ("abandon_after_s", range(TIMEOUT_SECONDS)),
        ("pause_budget_s", range(PAUSE_BUDGET_SECONDS)),
        ("spectator_delay_s", range(0..=MAX_MATCH_SECONDS)),
    ] {
        extend(&mut schemas["MatchRequest"]["properties"][field], bounds);
    }
    let seats = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
    schemas["MatchRequest"]["examples"] = json!([{"game": "skirmish", "seats": seats}]);
    let seat = &mut schemas["SeatRequest"]["properties"];
    extend(&mut seat["player"], json!({"maxLength": MAX_PLAYER_BYTES}));
    extend(&mut seat["team"], range(0..=MAX_SEATS as u32 - 1));
}
