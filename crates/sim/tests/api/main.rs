//! The simulator as its clients see it, over loopback HTTP.
#![cfg(test)]

mod control;
mod demo;
mod faults;
mod harness;
mod iam;
mod launching;
mod operations;
mod paging;
mod resource_manager;
mod sharing;
mod sign_in;
mod topology;
