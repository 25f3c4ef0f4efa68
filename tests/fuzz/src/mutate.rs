//! Changes that keep text well-formed, which changes to single bytes seldom do.

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "5",
    "-1",
    "99",
    "255",
    "65536",
    "2147483647",
    "18446744073709551615",
    "1e-30",
    "-1e9",
    "3e38",
    "inf",
    "NaN",
];

/// Puts an awkward number in place of one, or moves or repeats a line. `None` leaves it to libFuzzer.
pub fn text(bytes: &[u8], seed: u32) -> Option<Vec<u8>> {
    let [kind, choice, high, low] = seed.to_le_bytes().map(usize::from);
    let place = high << 8 | low;
    let mut parts: Vec<&[u8]>;
    match kind % 8 {
        0..3 => {
            let in_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
            parts = bytes.chunk_by(|a, b| in_number(a) == in_number(b)).collect();
            let numbers: Vec<_> = (0..parts.len()).filter(|&i| in_number(&parts[i][0])).collect();
            parts[numbers[place.checked_rem(numbers.len())?]] = NUMBERS[choice % 16].as_bytes();
        }
        3 => {
            parts = bytes.split_inclusive(|&byte| byte == b'\n').collect();
            let (from, to) = (place.checked_rem(parts.len())?, choice % parts.len());
            let line = if kind < 128 { parts.remove(from) } else { parts[from] };
            parts.insert(to, line);
        }
        _ => return None,
    }
    Some(parts.concat())
}
