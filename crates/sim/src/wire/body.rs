use axum::{
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use serde::Serialize;
use serde_json::Value;

use super::without_nulls;

/// The JSON of a reply.
pub enum Body {
    Tree(Value),
    /// For a reply so large that building its tree would take time from the client being measured.
    Written(String),
}

impl Body {
    /// `value` must leave its unset fields out itself.
    pub fn written(value: &impl Serialize) -> Self {
        Self::Written(serde_json::to_string(value).unwrap_or_default())
    }

    pub fn into_tree(self) -> Value {
        match self {
            Self::Tree(tree) => tree,
            Self::Written(text) => serde_json::from_str(&text).unwrap_or_default(),
        }
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Tree(tree) => serde_json::to_string(&tree).unwrap_or_default(),
            Self::Written(text) => text,
        }
    }
}

/// Google leaves out unset fields, so the nulls that `None` becomes are dropped.
impl From<Value> for Body {
    fn from(tree: Value) -> Self {
        Self::Tree(without_nulls(tree))
    }
}

impl IntoResponse for Body {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.into_text()).into_response()
    }
}
