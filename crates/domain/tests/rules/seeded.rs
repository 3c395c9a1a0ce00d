//! Property tests try the same cases in every run, so that a failure can be repeated.

use proptest::test_runner::{Config, RngSeed};

/// For `#![proptest_config(seeded::config())]`. `PROPTEST_CASES` asks for more cases.
pub fn config() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}
