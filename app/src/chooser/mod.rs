//! How to get capacity: the flowchart, the comparison and the cluster plan. None needs sign-in.

use crate::page::Route;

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

pub fn routes() -> Vec<Route> {
    vec![choice::route(), compare::route(), plan::route()]
}
