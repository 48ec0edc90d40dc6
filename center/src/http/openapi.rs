//! The OpenAPI document. Routes and bodies describe themselves; this adds what they share, and the
//! bounds from `limits`.

mod for_generators;

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};
use tickwarden_api::{Problem, WebhookBody};
use tickwarden_proto::limits::*;
use utoipa::openapi::OpenApi;

#[derive(utoipa::OpenApi)]
#[openapi(components(schemas(Problem, WebhookBody)))]
struct Common;

const SHA256: &str = "^[0-9A-Fa-f]{64}$";

/// From groups of routes, each with the name of what opens it.
pub(super) fn document(groups: [(Option<&str>, OpenApi); 4]) -> Value {
    let paths = groups.each_ref().map(|(role, group)| (*role, json!(group.paths)));
    let security = |path: &str, method: &str| {
        paths.iter().find(|(_, paths)| paths[path].get(method).is_some())?.0
    };
    let parts = groups.iter().map(|(_, group)| group.clone());
    let mut document =
        json!(parts.fold(<Common as utoipa::OpenApi>::openapi(), OpenApi::merge_from));
    for (path, item) in entries(&mut document["paths"]) {
        for (method, operation) in entries(item) {
            operation["tags"] = json!([tag(path)]);
            add_parameters(path, operation);
            add_responses(path, method, security(path, method), operation);
        }
    }
    document["info"] = json!({"title": "Tickwarden", "version": env!("CARGO_PKG_VERSION")});
    // A generated Java client gives its token to only one scheme, so the kinds of token are roles.
    document["components"]["securitySchemes"] = json!({"bearer": {
        "type": "http",
        "scheme": "bearer",
        "description": "Each operation names the token that it takes. `key` is the API key, or for \
            GET the read-only key. `pass` is the pass of a player's or a spectator's ticket, in \
            hex. `session` is what signing in to the lobby gave.",
    }});
    document["webhooks"] = json!({"match": {"post": {
        // Generators name a file after each tag, and this one's would replace any that shared it.
        "tags": ["receiver"],
        "operationId": "receive_webhook",
        "summary": "How a match ended, signed as Standard Webhooks",
        "requestBody": {"required": true, "content": {"application/json": {"schema": reference("WebhookBody")}}},
        "responses": {"2XX": {"description": "Acknowledged. After anything else it is sent again"}},
    }}});
    add_bounds(&mut document["components"]["schemas"]);
    for_generators::adapt(&mut document);
    document
}

/// The group of a route. A generated client has a class for each.
fn tag(path: &str) -> &str {
    match path.strip_prefix("/v1/").and_then(|rest| rest.split('/').next()) {
        Some("builds" | "assets") => "games",
        Some("regions" | "status" | "webhooks" | "damaged-records") | None => "fleet",
        Some("sanctions" | "player-reports" | "guilds") => "players",
        Some(group) => group,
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
            "proof" => ("string", json!({"pattern": "^([0-9A-Fa-f]{2}){1,32}$"})),
            "sha256" => ("string", json!({"pattern": SHA256})),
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
        (403, security == Some("session") && method != "get", "One is banned or muted"),
        (404, path.contains('{'), "There is no such thing"),
        (404, is_lobby || tag(path) == "players", "The lobby is off"),
        (408, has_body, "The body took too long to arrive"),
        (413, has_body, "The body is too large"),
        (429, is_lobby, "It has been asked too often"),
        (500, is_guarded, "The store is damaged; the center's log says how"),
        (503, is_guarded, "The store is down or busy"),
    ];
    if has_body {
        let body = &mut operation["requestBody"];
        let is_optional =
            body["content"]["application/json"]["schema"] == reference("ForfeitRequest");
        body["required"] = (!is_optional).into();
    }
    operation["security"] = security.iter().map(|role| json!({"bearer": [role]})).collect();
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
        ("region", id()),
        (
            "assets",
            json!({"maxItems": MAX_MATCH_ASSETS, "items": {"type": "string", "pattern": SHA256}}),
        ),
        ("frame_rate", range(FRAME_RATES)),
        ("max_frames", range(1..=longest)),
        ("hash_every", range(HASH_EVERY)),
        ("load_timeout_s", range(TIMEOUT_SECONDS)),
        ("abandon_after_s", range(TIMEOUT_SECONDS)),
        ("pause_budget_s", range(PAUSE_BUDGET_SECONDS)),
        ("input_bytes_per_s", range(1..=MAX_INPUT_BYTES_PER_S)),
        ("max_command_bytes", range(COMMAND_BYTES)),
        ("spectator_delay_s", range(0..=MAX_MATCH_SECONDS)),
        ("deadline_s", range(DEADLINE_SECONDS)),
        ("max_speed", json!({"minimum": MAX_SPEEDS.start(), "maximum": MAX_SPEEDS.end()})),
    ] {
        extend(&mut schemas["MatchRequest"]["properties"][field], bounds);
    }
    // Several generators turn `anyOf`, or a list of types, into a class that can hold neither.
    schemas["MatchRequest"]["properties"]["seed"] = json!({
        "description": "An integer from 0 to 2^64 - 1, or its digits as a string.",
        "if": {"type": "string"},
        "then": {"type": "string", "pattern": "^\\+?[0-9]+$"},
        "else": {"type": ["integer", "null"], "format": "int64", "minimum": 0},
    });
    let seats = json!([{"player": "a", "team": 0}, {"player": "b", "team": 1}]);
    schemas["MatchRequest"]["examples"] = json!([{"game": "skirmish", "seats": seats}]);
    extend(&mut schemas["EventRequest"]["properties"]["id"], id());
    extend(&mut schemas["EventRequest"]["properties"]["seat"], range(0..=MAX_SEATS as u32 - 1));
    let player = json!({"minLength": 1, "maxLength": MAX_PLAYER_BYTES});
    extend(&mut schemas["JoinRequest"]["properties"]["player"], player);
    let seat = &mut schemas["SeatRequest"]["properties"];
    extend(&mut seat["player"], json!({"maxLength": MAX_PLAYER_BYTES}));
    extend(&mut seat["team"], range(0..=MAX_SEATS as u32 - 1));
}
