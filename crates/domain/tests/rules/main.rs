//! The rules, by example and by property.

#![cfg(test)]

mod plans;
mod seeded;
