//! Who signed: examiners' keys, the laboratory's roster, and signatures that others can check.

pub mod export;
pub mod keys;
pub mod profile;
pub mod trust;
