use crate::page::Route;

pub fn routes() -> Vec<Route> {
    Vec::new()
}
