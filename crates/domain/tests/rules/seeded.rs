//! Property tests try the same cases in every run, so that a failure can be repeated.

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};

/// For `#![proptest_config(seeded::config())]`. `PROPTEST_CASES` asks for more cases.
pub fn config() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Any characters, with more than their share of those that mean something to a parser.
pub fn awkward_text() -> impl Strategy<Value = String> {
    prop_oneof![
        vec(any::<char>(), 0..24).prop_map(String::from_iter),
        r#"[a-e0-2 ,;:/\\.%?#&=+'"`$*<>“é\t\r\n\x00-]{0,24}"#,
    ]
}
