//! The practice case, and a class's exercises from their making to their debrief.

pub mod assignment;
pub mod course;
pub mod difficulty;
mod generated;
pub mod grading;
pub mod history;
pub mod papers;
pub mod practice;
pub mod spread;
mod tabled;
pub mod walk;
