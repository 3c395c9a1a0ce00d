//! Shaping JSON.

use serde_json::{Map, Value};

/// `target` with a JSON merge patch (RFC 7396) applied. A null `patch` means that there is none.
pub fn patched(mut target: Value, patch: &Value) -> Value {
    if !patch.is_null() {
        merge(&mut target, patch);
    }
    target
}

fn merge(target: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else {
        *target = patch.clone();
        return;
    };
    let mut fields = match target.take() {
        Value::Object(fields) => fields,
        _ => Map::new(),
    };
    for (name, change) in changes {
        if change.is_null() {
            fields.shift_remove(name);
        } else {
            merge(fields.entry(name).or_insert(Value::Null), change);
        }
    }
    *target = fields.into();
}

/// `value` without its null fields, at any depth.
pub fn without_nulls(mut value: Value) -> Value {
    drop_nulls(&mut value);
    value
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// An array, or null if it would be empty: Google leaves empty lists out.
pub fn non_empty<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    let items: Vec<Value> = items.into_iter().map(Into::into).collect();
    if items.is_empty() {
        Value::Null
    } else {
        items.into()
    }
}
