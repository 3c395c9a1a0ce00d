//! Keeps exported text from running as a formula.

/// `text` as a cell that a spreadsheet shows and never evaluates.
pub fn inert_cell(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\0', '\r', '\n']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
