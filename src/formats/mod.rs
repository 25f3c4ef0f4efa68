//! Bytes to prints and back: images, WSQ, ANSI/NIST, minutiae templates, tables.

pub mod chart;
