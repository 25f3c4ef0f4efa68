//! Phrases that messages and reports share.

/// Such as "1 print" and "2 prints", for a noun whose plural ends in "s".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
