//! Partial responses: `fields=nextPageToken,items(name,resourceStatus/physicalHost)`.

use serde_json::Value;

use super::{ApiError, ApiResult};

/// Bounds the recursion that a mask can cause.
const MAX_LENGTH: usize = 1000;

type Path<'a> = Vec<&'a str>;

/// Keeps only what `mask` selects. As at Google, that goes for `nextPageToken` too.
pub fn select_fields(mut body: Value, mask: &str) -> ApiResult {
    let paths = (mask.len() <= MAX_LENGTH)
        .then(|| parse(mask))
        .flatten()
        .ok_or_else(|| {
            ApiError::new(
                400,
                "invalidParameter",
                format!("Invalid field selection {mask}"),
            )
        })?;
    keep(
        &mut body,
        &paths.iter().map(Vec::as_slice).collect::<Vec<_>>(),
    );
    Ok(body)
}

/// Flattens `a(b,c/d)` to `a/b` and `a/c/d`.
fn parse(mask: &str) -> Option<Vec<Path<'_>>> {
    let mut paths = Vec::new();
    let mut groups: Vec<Path> = Vec::new();
    let mut after_group = false;
    for piece in mask.split_inclusive([',', '(', ')']) {
        let selector = piece.trim_end_matches([',', '(', ')']).trim();
        if selector.is_empty() != after_group {
            return None;
        }
        let own: Path = selector.split(['/', '.']).collect();
        if piece.ends_with('(') {
            groups.push(own);
        } else if !after_group {
            paths.push([groups.concat(), own].concat());
        }
        after_group = piece.ends_with(')');
        if after_group {
            groups.pop()?;
        }
    }
    (groups.is_empty() && !paths.is_empty()).then_some(paths)
}

fn keep(value: &mut Value, paths: &[&[&str]]) {
    if paths.iter().any(|path| path.is_empty()) {
        return;
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| keep(item, paths)),
        Value::Object(fields) => fields.retain(|name, field| {
            let below: Vec<_> = paths
                .iter()
                .filter_map(|path| path.split_first())
                .filter(|(first, _)| *first == name || **first == "*")
                .map(|(_, rest)| rest)
                .collect();
            keep(field, &below);
            !below.is_empty()
        }),
        _ => {}
    }
}
