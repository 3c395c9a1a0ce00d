//! Which of the app's modules may use which. What features share belongs in `ui`.

use std::{fs, path::Path};

const SHARED: [&str; 5] = ["context", "export", "islands", "page", "ui"];

/// The review loads the request that it approves.
const ALLOWED: [(&str, &str); 1] = [("sharing", "requests")];

/// The code of a file, or of all that a folder holds.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| source(&entry.unwrap().path()))
            .collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The modules that `code` names directly below `crate::`.
fn imports(code: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        let mut is_first = true;
        for piece in path.split_inclusive(['{', '}', ',', ';', ':']) {
            let name = piece.trim_matches(|letter: char| !letter.is_alphanumeric());
            found.extend((is_first && !name.is_empty()).then_some(name));
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            is_first = depth == 1 && piece.ends_with(['{', ',']);
            if depth == 0 {
                break;
            }
        }
    }
    found
}

#[test]
fn nothing_in_the_app_uses_a_feature() {
    let mut uses = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../app/src")).unwrap() {
        let path = entry.unwrap().path();
        let (module, code) = (path.file_stem().unwrap().to_str().unwrap(), source(&path));
        let is_feature =
            |name: &&str| name.starts_with(char::is_lowercase) && !SHARED.contains(name);
        let features = imports(&code).into_iter().filter(is_feature);
        uses.extend(features.map(|used| (module.to_owned(), used.to_owned())));
    }
    assert_eq!(
        uses,
        ALLOWED.map(|(user, used)| (user.to_owned(), used.to_owned()))
    );
}
