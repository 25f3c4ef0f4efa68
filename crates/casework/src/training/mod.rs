//! The practice case, exercises and their grading.

pub mod exercises;
pub mod grading;
pub mod practice;
