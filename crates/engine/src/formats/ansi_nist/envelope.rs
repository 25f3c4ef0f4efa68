//! The Type-1 and Type-2 records of a new transaction, as the chosen profile wants them.

use std::fmt;

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::agency::IDENTIFIER;
use super::record::{LogicalRecord, row};
use super::{Agency, Standard, efs};
use crate::formats::{Error, Item, Resolution};

const UNKNOWN: &str = "UNKNOWN";

/// How urgent a search is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Priority {
    High = 1,
    Medium,
    #[default]
    Low,
}

impl Priority {
    pub const ALL: [Self; 3] = [Self::High, Self::Medium, Self::Low];
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}", *self as u8, format!("{self:?}").to_lowercase())
    }
}

/// Who sends a transaction to whom, and under which numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Envelope {
    pub agency: Agency,
    /// The case number; may be empty.
    pub case: String,
    /// The lift or photograph within the case, which only INTERPOL asks for.
    pub exhibit: String,
    /// Which of the case's marks it is about, from 1 to 9999.
    pub mark: u16,
    pub priority: Priority,
    /// Of a request's image. `None` keeps as much detail as fits in 2 MB.
    pub resolution: Option<Resolution>,
    pub time: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Features,
    Image,
    Comparison,
    Collection,
}

impl Purpose {
    pub fn is_search(self) -> bool {
        matches!(self, Self::Features | Self::Image)
    }

    fn code(self, standard: Standard) -> &'static str {
        match self {
            // INTERPOL has one type for a mark that is searched against prints.
            Self::Features | Self::Image if standard == Standard::Interpol => "MPS",
            Self::Features => "LFFS",
            Self::Image => "LFIS",
            Self::Comparison => "COMP",
            Self::Collection => "MISC",
        }
    }
}

impl Envelope {
    /// With no agencies and no case.
    pub fn at(time: Timestamp) -> Self {
        let (agency, case, exhibit, priority) = Default::default();
        Self { agency, case, exhibit, mark: 1, priority, resolution: None, time }
    }

    /// Without its control number, which follows from the rest.
    pub(super) fn header(&self, purpose: Purpose, remarks: &mut Vec<String>) -> LogicalRecord {
        let Agency { standard, identifier, destination, name, destination_name, .. } = &self.agency;
        let mut header = LogicalRecord::new(1, None);
        header.set_text(4, purpose.code(*standard));
        header.set_text(5, self.time.strftime("%Y%m%d"));
        for (field, whose, given) in [(7, "receiver", destination), (8, "sender", identifier)] {
            let written = self.identifier(given);
            if given.trim().is_empty() {
                remarks.push(format!("the {whose} has no identifier, so it is written {written}"));
            } else if written != given.trim() {
                remarks.push(format!(
                    "EBTS wants 9 characters, so the {whose} {given} is written {written}"
                ));
            }
            header.set_text(field, written);
        }
        // Only transactions with Type-4 records state a resolution here.
        header.set_text(11, "00.00");
        header.set_text(12, "00.00");
        header.set_text(14, efs::timestamp(self.time));
        match standard {
            // EBTS has no COMP, which rests on the standard's edition of 2015.
            Standard::Ebts => header.set_text(2, if purpose.is_search() { "0400" } else { "0502" }),
            Standard::Interpol => {
                header.set_text(2, "0600");
                if purpose.is_search() {
                    // Its priorities run from 1 to 9.
                    header.set_text(6, 4 * self.priority as u8 - 3);
                }
                header.set_rows(13, [row!["INT-I", "0600"]]);
                let names = [(destination_name, destination), (name, identifier)];
                let names = names.map(|(name, identifier)| {
                    let name = Slot::printable("agency's name", 99).fit(name, remarks);
                    name.unwrap_or_else(|| self.identifier(identifier))
                });
                header.set_rows(17, [names.to_vec()]);
            }
        }
        header
    }

    pub(super) fn sender(&self) -> String {
        self.identifier(&self.agency.identifier)
    }

    fn identifier(&self, given: &str) -> String {
        let given = Some(given.trim()).filter(|given| !given.is_empty()).unwrap_or(UNKNOWN);
        match self.agency.standard {
            Standard::Ebts => format!("{given:0<IDENTIFIER$}"),
            Standard::Interpol => given.to_owned(),
        }
    }

    pub(super) fn details(
        &self,
        purpose: Purpose,
        items: &[Item],
        remarks: &mut Vec<String>,
    ) -> Result<LogicalRecord, Error> {
        let mut details = LogicalRecord::new(2, Some(0));
        let has_case = !self.case.trim().is_empty();
        if !has_case && purpose.is_search() {
            remarks.push(format!("there is no case number, so it is written {UNKNOWN}"));
        }
        let name_field = match self.agency.standard {
            Standard::Ebts => {
                if has_case || purpose != Purpose::Collection {
                    self.ebts_case(&mut details, remarks);
                }
                if purpose.is_search() {
                    self.ebts_search(&mut details, purpose, &items[0], remarks);
                }
                18
            }
            Standard::Interpol => {
                if has_case || purpose != Purpose::Collection {
                    self.interpol_case(&mut details, remarks);
                }
                30
            }
        };
        let known = items.iter().filter(|item| !item.latent);
        let mut subjects = known.filter_map(|item| item.subject.as_ref());
        if let Some(subject) = subjects.next() {
            if subjects.any(|other| other != subject) {
                return Err(Error::invalid("a transaction holds the prints of one subject"));
            }
            details.set_text(name_field, subject);
        }
        if purpose.is_search() {
            for (number, rows) in self.agency.further_fields()? {
                details.set_rows(number, rows);
            }
        }
        Ok(details)
    }

    fn ebts_case(&self, details: &mut LogicalRecord, remarks: &mut Vec<String>) {
        let case = Slot::printable("case number", 24).fit(&self.case, remarks);
        details.set_rows(10, [row![self.sender(), case.as_deref().unwrap_or(UNKNOWN)]]);
        details.set_text(11, format_args!("{:02}", self.mark));
    }

    fn ebts_search(
        &self,
        details: &mut LogicalRecord,
        purpose: Purpose,
        mark: &Item,
        remarks: &mut Vec<String>,
    ) {
        let Agency { attention, make, model, serial, .. } = &self.agency;
        let slot = Slot { allows: |c| c != '.', ..Slot::printable("attention line", 30) };
        let attention = slot.fit(attention, remarks).filter(|line| line.len() >= 3);
        details.set_text(6, attention.unwrap_or_else(|| self.sender()));
        if purpose == Purpose::Image {
            let parts = [(make, 25), (model, 25), (serial, 48)].map(|(text, most)| {
                Slot::printable("equipment", most).fit(text, remarks).unwrap_or(UNKNOWN.into())
            });
            details.set_rows(67, [parts.to_vec()]);
        }
        details.set_text(76, self.priority as u8);
        // Without this, only the first candidate comes back with an image.
        details.set_text(79, 20);

        let positions = mark.positions();
        let each = positions.iter().flat_map(|&code| Standard::Ebts.coarse_positions(&[code]));
        let mut fingers: Vec<_> = each.collect();
        fingers.sort_unstable();
        fingers.dedup();
        // These two fields know no palms.
        if fingers.iter().any(|&code| code > 10) {
            return;
        } else if fingers.contains(&0) {
            fingers = vec![0];
        }
        details.set_rows(74, fingers.iter().map(|code| row![format_args!("{code:02}")]));
        let mut classes: Vec<_> = mark.efs.general_patterns().map(str::to_owned).collect();
        classes.retain(|class| class != "DR");
        classes.sort();
        classes.dedup();
        // Several fingers are guesses at one mark only if the pattern's finger is given as unknown.
        let finger = if let [only] = fingers[..] { only } else { 0 };
        if !(1..=3).contains(&classes.len()) {
            classes = if fingers.len() > 1 { row!["UC"] } else { return };
        }
        details.set_rows(34, [[row![format_args!("{finger:02}")], classes].concat()]);
    }

    fn interpol_case(&self, details: &mut LogicalRecord, remarks: &mut Vec<String>) {
        let allows = |c: char| c.is_ascii_alphanumeric() || "/-".contains(c);
        let case = Slot { what: "case number", most: 36, allows, gap: "-" };
        details.set_text(7, case.fit(&self.case, remarks).as_deref().unwrap_or(UNKNOWN));
        let allows = |c: char| c.is_ascii_alphanumeric();
        let exhibit = Slot { what: "exhibit", most: 32, allows, gap: "" };
        details.set_text(8, exhibit.fit(&self.exhibit, remarks).as_deref().unwrap_or("1"));
        details.set_text(9, self.mark);
    }

    /// The year, twelve digits and INTERPOL's check letter, which EBTS accepts too. The digits
    /// come from the time and the content, so only the very same transaction has the same ones.
    pub(super) fn control_number(&self, content: &[u8]) -> String {
        const CHECK: &[u8; 23] = b"ZABCDEFGHJKLMNPQRTUVWXY";
        const SERIALS: u64 = 10_u64.pow(12);
        let time = self.time.as_nanosecond().to_be_bytes();
        let hash = Sha256::new().chain_update(time).chain_update(content).finalize();
        let serial = hash[..8].iter().fold(0, |sum: u64, &byte| sum << 8 | u64::from(byte));
        let year: u64 = self.time.strftime("%y").to_string().parse().unwrap_or(0);
        let number = year * SERIALS + serial % SERIALS;
        format!("{number:014}{}", char::from(CHECK[(number % 23) as usize]))
    }
}

/// What a field lets through of a user's text, all of it printable ASCII.
struct Slot {
    what: &'static str,
    most: usize,
    allows: fn(char) -> bool,
    /// Stands for each run of other characters.
    gap: &'static str,
}

impl Slot {
    fn printable(what: &'static str, most: usize) -> Self {
        Self { what, most, allows: |_| true, gap: " " }
    }

    /// `None` if nothing is left. Any change is remarked on.
    fn fit(&self, text: &str, remarks: &mut Vec<String>) -> Option<String> {
        let bare: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
        let words = bare.split(|c: char| !c.is_ascii_graphic() || !(self.allows)(c));
        let mut fitted = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(self.gap);
        fitted.truncate(self.most);
        let (what, text, fitted) = (self.what, text.trim(), fitted.trim_end());
        if fitted.is_empty() && !text.is_empty() {
            remarks.push(format!("the {what} `{text}` has no character that its field allows"));
        } else if fitted != text {
            remarks.push(format!("the {what} `{text}` is written `{fitted}`, to fit its field"));
        }
        (!fitted.is_empty()).then(|| fitted.to_owned())
    }
}
