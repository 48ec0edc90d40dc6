//! Words the document so that generated clients hold every value, and still read the answers of a
//! later release, which may have more fields, more values of an enum and higher limits.

use serde_json::{Value, json};

use super::{entries, extend, reference};

/// Fields of answers that go back into requests, where they are 32-bit.
const SMALL_NUMBERS: [&str; 5] = ["seat", "missing_seats", "team", "winning_team", "revision"];

pub(super) fn adapt(document: &mut Value) {
    visit(document, &mut size_integer);
    visit(&mut document["paths"], &mut type_binary_bodies);
    let schemas = document["components"]["schemas"].clone();
    for (_, schema) in entries(&mut document["components"]["schemas"]) {
        // Every request refuses unknown fields, and no answer does.
        if schema["type"] == "object" && schema.get("additionalProperties").is_none() {
            open_answer(schema, &schemas);
        }
    }
    drop_unused_enums(document);
}

/// Calls `change` on every object in `value`, outermost first.
fn visit(value: &mut Value, change: &mut impl FnMut(&mut Value)) {
    if value.is_object() {
        change(value);
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| visit(field, change)),
        _ => {}
    }
}

fn is_integer(schema: &Value) -> bool {
    schema["type"] == "integer" || schema["type"][0] == "integer"
}

/// Generators choose a type by `format` alone, and take 32 signed bits if there is none. An
/// unsigned number gets the smallest format that holds it, and a `maximum` that tells its range.
fn size_integer(schema: &mut Value) {
    if !is_integer(schema) || schema.get("minimum").is_none() {
        return;
    }
    let of_type = if schema["format"] == "int64" { u64::MAX } else { u32::MAX.into() };
    let maximum = schema["maximum"].as_u64().unwrap_or(of_type);
    let format = if i32::try_from(maximum).is_ok() { "int32" } else { "int64" };
    extend(schema, json!({"format": format, "maximum": maximum}));
}

/// A body with no schema would be dropped.
fn type_binary_bodies(body: &mut Value) {
    for media_type in ["application/octet-stream", "application/x-protobuf"] {
        if let Some(content) = body.get_mut(media_type) {
            content["schema"] = json!({"type": "string", "format": "binary"});
        }
    }
}

fn open_answer(answer: &mut Value, schemas: &Value) {
    answer["additionalProperties"] = true.into();
    for (name, field) in answer.get_mut("properties").into_iter().flat_map(entries) {
        visit(field, &mut |schema| {
            open_enum(schema, schemas);
            if is_integer(schema) {
                schema.as_object_mut().and_then(|schema| schema.remove("maximum"));
                if SMALL_NUMBERS.contains(&name.as_str()) {
                    schema["format"] = "int32".into();
                }
            }
        });
    }
}

/// A generated enum fails on a value that it does not know, so an answer has a string in its place.
fn open_enum(schema: &mut Value, schemas: &Value) {
    let choices = schema["oneOf"].as_array().into_iter().flatten();
    let Some(used) = choices.chain([&*schema]).find(|it| it.get("$ref").is_some()) else { return };
    let name = used["$ref"].as_str().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let Some(values) = schemas[name]["enum"].as_array() else { return };
    let about = [&*schema, used, &schemas[name]].map(|it| it["description"].as_str());
    let about = about.into_iter().flatten().next().unwrap_or_default();
    let listed: Vec<_> = values.iter().filter_map(Value::as_str).collect();
    let description =
        format!("{about} One of `{}`; a later release may add more.", listed.join("`, `"));
    *schema = json!({
        "type": if schema.get("oneOf").is_some() { json!(["string", "null"]) } else { json!("string") },
        "description": description.trim_start(),
        "x-extensible-enum": values,
    });
}

/// Go's generator makes a global constant of each value, so two enums that share one do not compile.
fn drop_unused_enums(document: &mut Value) {
    let mut used = Vec::new();
    visit(document, &mut |schema| used.extend(schema.get("$ref").cloned()));
    if let Some(schemas) = document["components"]["schemas"].as_object_mut() {
        schemas
            .retain(|name, it| it.get("enum").is_none() || used.contains(&reference(name)["$ref"]));
    }
}
