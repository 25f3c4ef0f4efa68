//! Which part of a hand an impression shows.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An ANSI/NIST-ITL friction ridge position: a finger, several fingers, or a part of a palm.
/// An unknown position is `None` in an `Option`, never a value of this type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Position(u8);

/// Areas of skin, one bit each: the right hand in the lower half, and the left in the upper.
type Skin = u32;

const THUMB: Skin = 1;
const INDEX: Skin = 1 << 1;
const MIDDLE: Skin = 1 << 2;
const RING: Skin = 1 << 3;
const LITTLE: Skin = 1 << 4;
const EXTRA: Skin = 1 << 5;
const INTERDIGITAL: Skin = 1 << 6;
const THENAR: Skin = 1 << 7;
const HYPOTHENAR: Skin = 1 << 8;
const CARPAL: Skin = 1 << 9;
const EDGE: Skin = 1 << 10;
const WRIST: Skin = 1 << 11;
const FOUR: Skin = INDEX | MIDDLE | RING | LITTLE;
const LOWER: Skin = THENAR | HYPOTHENAR | CARPAL | WRIST;
const PALM: Skin = INTERDIGITAL | LOWER | EDGE;
const FULL: Skin = FOUR | INTERDIGITAL | LOWER;

const fn left(right: Skin) -> Skin {
    right << 16
}

const fn both(right: Skin) -> Skin {
    right | left(right)
}

/// Each code with its name and the skin that such an impression may show.
const POSITIONS: &[(u8, &str, Skin)] = &[
    (1, "right thumb", THUMB),
    (2, "right index", INDEX),
    (3, "right middle", MIDDLE),
    (4, "right ring", RING),
    (5, "right little", LITTLE),
    (6, "left thumb", left(THUMB)),
    (7, "left index", left(INDEX)),
    (8, "left middle", left(MIDDLE)),
    (9, "left ring", left(RING)),
    (10, "left little", left(LITTLE)),
    (11, "plain right thumb", THUMB),
    (12, "plain left thumb", left(THUMB)),
    (13, "plain right four fingers", FOUR),
    (14, "plain left four fingers", left(FOUR)),
    (15, "plain thumbs", both(THUMB)),
    (16, "right extra digit", EXTRA),
    (17, "left extra digit", left(EXTRA)),
    (19, "joint or tip", both(THUMB | FOUR)),
    (20, "unknown palm", both(PALM)),
    (21, "right full palm", FULL),
    (22, "right writer's palm", EDGE | HYPOTHENAR),
    (23, "left full palm", left(FULL)),
    (24, "left writer's palm", left(EDGE | HYPOTHENAR)),
    (25, "right lower palm", LOWER | INTERDIGITAL),
    (26, "right upper palm", FOUR | INTERDIGITAL),
    (27, "left lower palm", left(LOWER | INTERDIGITAL)),
    (28, "left upper palm", left(FOUR | INTERDIGITAL)),
    (29, "right other palm", PALM),
    (30, "left other palm", left(PALM)),
    (31, "right interdigital", INTERDIGITAL),
    (32, "right thenar", THENAR),
    (33, "right hypothenar", HYPOTHENAR),
    (34, "left interdigital", left(INTERDIGITAL)),
    (35, "left thenar", left(THENAR)),
    (36, "left hypothenar", left(HYPOTHENAR)),
    (37, "right grasp", INTERDIGITAL | THENAR),
    (38, "left grasp", left(INTERDIGITAL | THENAR)),
    (40, "right index and middle", INDEX | MIDDLE),
    (41, "right middle and ring", MIDDLE | RING),
    (42, "right ring and little", RING | LITTLE),
    (43, "left index and middle", left(INDEX | MIDDLE)),
    (44, "left middle and ring", left(MIDDLE | RING)),
    (45, "left ring and little", left(RING | LITTLE)),
    (46, "both index fingers", both(INDEX)),
    (47, "right index to ring", INDEX | MIDDLE | RING),
    (48, "right middle to little", MIDDLE | RING | LITTLE),
    (49, "left index to ring", left(INDEX | MIDDLE | RING)),
    (50, "left middle to little", left(MIDDLE | RING | LITTLE)),
    (51, "right four fingertips", FOUR),
    (52, "left four fingertips", left(FOUR)),
    (53, "right five fingertips", THUMB | FOUR),
    (54, "left five fingertips", left(THUMB | FOUR)),
    (81, "right carpal delta", CARPAL),
    (82, "left carpal delta", left(CARPAL)),
    (83, "right full and writer's palm", FULL | EDGE),
    (84, "left full and writer's palm", left(FULL | EDGE)),
    (85, "right wrist", WRIST),
    (86, "left wrist", left(WRIST)),
];

/// The code for friction ridge skin of unknown position. Code 0 says the same of a finger.
const UNKNOWN: u8 = 18;
/// The last code that the standard gives.
const LAST: u8 = 86;

impl Position {
    pub const RIGHT_THUMB: Self = Self(1);
    pub const RIGHT_INDEX: Self = Self(2);

    /// `None` for the codes that say that the position is unknown.
    pub fn from_code(code: u8) -> Option<Self> {
        (code != 0 && code != UNKNOWN).then_some(Self(code))
    }

    pub fn code(self) -> u8 {
        self.0
    }

    /// Every position that has a name, in the order of the codes.
    pub fn all() -> impl Iterator<Item = Self> {
        POSITIONS.iter().map(|row| Self(row.0))
    }

    /// From the right thumb to the left little finger.
    pub fn fingers() -> impl Iterator<Item = Self> {
        (1..=10).map(Self)
    }

    /// Whether it is one of [`Self::fingers`].
    pub fn is_finger(self) -> bool {
        self.0 <= 10
    }

    pub fn is_palm(self) -> bool {
        self.skin() & both(PALM) != 0
    }

    /// The one finger that it shows, rolled or plain.
    pub fn sole_finger(self) -> Option<Self> {
        Self::fingers().find(|finger| finger.skin() == self.skin())
    }

    /// Whether an impression of this position may show the skin of `wanted`: all the fingers that
    /// `wanted` names or, if it is of a palm, any part of it.
    pub fn may_show(self, wanted: Self) -> bool {
        let shared = self.skin() & wanted.skin();
        match wanted.is_palm() {
            true => shared & both(PALM) != 0,
            false => self == wanted || shared != 0 && shared == wanted.skin(),
        }
    }

    fn row(self) -> Option<&'static (u8, &'static str, Skin)> {
        POSITIONS.iter().find(|row| row.0 == self.0)
    }

    fn skin(self) -> Skin {
        self.row().map_or(0, |row| row.2)
    }
}

impl Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.row() {
            Some((_, name, _)) => formatter.pad(name),
            None => write!(formatter, "position {}", self.0),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no finger: give 1 to 10, or a name like left-index")]
pub struct NoSuchPosition(String);

/// Each word of a name, and the ways in which people shorten it or say it otherwise.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("right", &["r", "rt", "rh"]),
    ("left", &["l", "lt", "lh"]),
    ("thumb", &["t", "th", "thb"]),
    ("index", &["i", "ind", "idx", "fore", "forefinger", "pointer"]),
    ("middle", &["m", "mid"]),
    ("ring", &[]),
    ("little", &["lit", "pinky", "pinkie", "small"]),
    ("plain", &["flat"]),
    ("four", &["4"]),
];

/// A name's words in a standard spelling and order, without those that say nothing.
fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let mut words: Vec<&str> = name.split(|letter: char| !letter.is_alphanumeric()).collect();
    words.retain(|word| !matches!(*word, "" | "finger" | "fingers" | "hand" | "rolled"));
    // Initials, as in `RI` or `L. R.`, give the hand first.
    let initials = words.concat();
    if let [hand @ (b'r' | b'l'), finger] = *initials.as_bytes()
        && let Some(index) = b"timrl".iter().position(|&initial| initial == finger)
    {
        words = vec![SPELLINGS[usize::from(hand == b'l')].0, SPELLINGS[2 + index].0];
    }
    let standard =
        |word| SPELLINGS.iter().find(|row| row.1.contains(&word)).map_or(word, |row| row.0);
    let mut words: Vec<String> = words.into_iter().map(|word| standard(word).to_owned()).collect();
    words.sort();
    words
}

impl Position {
    /// A table's cell, which may also say that the position is unknown.
    pub fn of_cell(text: &str) -> Result<Option<Self>, NoSuchPosition> {
        let bare: String =
            text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
        let unknown =
            matches!(&*bare, "" | "0" | "00" | "unk" | "unknown" | "unknownfinger" | "na");
        (!unknown).then(|| text.parse()).transpose()
    }
}

/// Reads a code, or a name such as `left-index`, `Right thumb`, `R. Index` or `RI`.
impl FromStr for Position {
    type Err = NoSuchPosition;

    fn from_str(text: &str) -> Result<Self, NoSuchPosition> {
        let given = words(text);
        let named = POSITIONS.iter().find(|row| words(row.1) == given).map(|row| row.0);
        let lower = text.trim().to_lowercase().replace(',', ".");
        let number = ["position", "finger", "#"]
            .iter()
            .fold(&*lower, |rest, word| rest.trim_start_matches(word).trim());
        // A spreadsheet may have saved 2 as 2.0.
        let code = named.or_else(|| number.parse::<f64>().ok()?.to_string().parse().ok());
        let position = code.filter(|code| (1..=LAST).contains(code)).map(Self);
        position.ok_or_else(|| NoSuchPosition(text.into()))
    }
}
