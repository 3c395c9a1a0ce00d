//! The whole portal, through its router, against the simulator.
//!
//! Each test has a database of its own: a SQLite file or, when `BERTH_TEST_POSTGRES_URL` is set,
//! a new database on that server.

#![cfg(test)]

mod access;
mod access_roles;
mod api;
mod applying;
mod applying_failures;
mod borrowers;
mod budget;
mod cache;
mod calendar;
mod chooser;
mod chooser_plan;
mod chooser_signed_in;
mod diagnose;
mod doctor_command;
mod every_route;
mod exports;
mod fit;
mod fit_anywhere;
mod fleet;
mod fleet_projects;
mod google_client;
mod harness;
mod history;
mod incidents;
mod journeys;
mod large_fleet;
mod launch;
mod layers;
mod live_map;
mod local_command;
mod missing_names;
mod navigation;
mod offboarding;
mod overview;
mod partial_replies;
mod pasted_text;
mod pool;
mod project_names;
mod refusals;
mod released;
mod reliability;
mod self_service;
mod serve_command;
mod sessions;
mod sharing_forms;
mod sharing_input;
mod sharing_review;
mod sign_in;
mod terraform;
mod tokens;
mod topology_hosts;
mod topology_map;
mod topology_search;
mod topology_usage;
mod unanswered;
mod unknown_list;
mod unsent_forms;
mod usage;
mod watcher;
mod waves;
