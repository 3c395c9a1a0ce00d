//! The whole portal, through its router, against the simulator.
//!
//! Each test has a database of its own: a SQLite file or, when `BERTH_TEST_POSTGRES_URL` is set,
//! a new database on that server.

#![cfg(test)]

mod harness;
mod journeys;
