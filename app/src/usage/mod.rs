//! Use and cost over time, of the fleet and of one reservation.

mod chart;
mod exports;
mod fleet;
mod notes;
mod one;
mod periods;
mod rates;
mod tables;

use domain::{problem::Problem, query::Query, usage::Period};
use portal::{Caller, usage::UsageRequest};

use crate::page::Route;

pub fn routes() -> Vec<Route> {
    vec![fleet::route(), one::route()]
}

fn request(query: &Query, caller: &Caller) -> Result<UsageRequest, Problem> {
    let by_day = query.get("format").is_some_and(|format| format.eq_ignore_ascii_case("csv"));
    Ok(UsageRequest { period: Period::from_query(query, caller.usage().now())?, by_day })
}
