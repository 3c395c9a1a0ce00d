//! How to get capacity: the flowchart, the comparison and the cluster plan. None needs sign-in.

mod availability;
mod chart;
mod choice;
mod compare;
mod exports;
mod form;
mod frame;
mod idle;
mod plan;
mod result;

use crate::page::Route;

pub fn routes() -> Vec<Route> {
    vec![choice::route(), compare::route(), plan::route()]
}
