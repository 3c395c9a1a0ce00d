//! The rules, by example and by property.

#![cfg(test)]

mod any_input;
mod chooser;
mod claims;
mod diagnose;
mod findings;
mod fit_search;
mod fit_sizes;
mod launch;
mod maintenance;
mod names;
mod pasted_links;
mod pasted_lists;
mod pasted_tables;
mod plans;
mod quoting;
mod return_paths;
mod seeded;
mod self_service;
mod usage;
mod watching;
mod waves;
