//! What another agency's system answers to a search: an SRL or an SRE.

use super::Transaction;
use super::items::Prints;
use super::record::LogicalRecord;
use super::subject::{self, CANDIDATES, HIT};
use crate::formats::{Error, Item};
use crate::print::Position;

/// EBTS's finding, `I` or `N`, and its message. INTERPOL's error.
pub(super) const FINDING: u16 = 59;
pub(super) const MESSAGE: u16 = 60;
pub(super) const ERROR: u16 = 74;

/// A candidate on another system's list.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Respondent {
    /// From 1. `None` for a print that the file does not tie to a place on the list.
    pub rank: Option<usize>,
    pub subject: Option<String>,
    /// On that system's own scale.
    pub score: Option<f32>,
    /// The finger or palm that it hit.
    pub position: Option<Position>,
    /// Places among [`Response::items`]. There are none if the file has only the name.
    pub prints: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Response {
    /// `SRL` or `SRE`.
    pub purpose: String,
    /// The answering agency's name, else its identifier.
    pub agency: String,
    /// The control number of the request that it answers, and the case. Either may be empty.
    pub answers: String,
    pub case: String,
    /// Best first.
    pub candidates: Vec<Respondent>,
    /// The length of the whole list, where each candidate comes in a message of its own.
    pub total: Option<usize>,
    /// As [`decode`](crate::formats::decode) gives them. Any latent is the mark that was sent.
    pub items: Vec<Item>,
    /// What the reader should know, where no item carries it.
    pub warnings: Vec<String>,
}

impl Transaction {
    pub(super) fn is_response(&self) -> bool {
        matches!(self.purpose().trim(), "SRL" | "SRE")
    }
}

impl Response {
    /// `None` for a file of any other kind. An agency's report of an error is an error here too.
    pub fn read(name: &str, bytes: &[u8], given_ppi: Option<f32>) -> Result<Option<Self>, Error> {
        if !Transaction::recognises_either_encoding(bytes) {
            return Ok(None);
        }
        let (transaction, damage) = Transaction::salvage(bytes)?;
        let (header, blank) = (&transaction.records()[0], LogicalRecord::new(2, None));
        let details =
            transaction.records().iter().find(|record| record.kind() == 2).unwrap_or(&blank);
        let is_interpol = subject::is_interpol(header, details);
        let text = |record: &LogicalRecord, field, item| record.row(field).text(item).to_owned();
        let names = [text(header, 17, 1), text(header, 8, 0)];
        let agency = names.into_iter().find(|name| !name.is_empty());
        let (agency, answers) = (agency.unwrap_or("an unnamed agency".into()), text(header, 10, 0));
        let purpose = transaction.purpose().trim().to_owned();
        if purpose.starts_with("ERR") {
            let rows = details.rows(if is_interpol { ERROR } else { MESSAGE });
            let said: Vec<_> = rows.iter().flat_map(|row| row.filled()).collect();
            return Err(Error::invalid(format!(
                "{agency} did not search the request {answers}: {}",
                if said.is_empty() { "it gives no reason".into() } else { said.join(", ") }
            )));
        } else if !transaction.is_response() {
            return Ok(None);
        }

        let Prints { items, people: mut candidates, warnings } =
            transaction.read_prints(damage, name, given_ppi)?;
        let (mut finding, mut total) = (text(details, FINDING, 0), None);
        if is_interpol {
            let place = details.row(CANDIDATES);
            (finding, total) = (place.text(4).to_owned(), place.number(2).ok());
            if finding == "I" && candidates.is_empty() {
                candidates.push(Respondent::default());
            }
            if let [only] = &mut candidates[..] {
                only.rank = place.number(0).ok().filter(|&rank| rank > 0).or(Some(1));
                only.position = details.row(HIT).number(1).ok().and_then(Position::from_code);
            }
        }
        // An answer of "none" repeats the name that was asked about.
        if purpose == "SRE" && finding == "N" {
            candidates.retain(|candidate| !candidate.prints.is_empty());
        }
        let is_listed = |print: &usize| candidates.iter().any(|it| it.prints.contains(print));
        let loose = (0..items.len()).filter(|print| !items[*print].latent && !is_listed(print));
        let loose: Vec<_> = loose.collect();
        candidates.extend(
            loose
                .into_iter()
                .map(|print| Respondent { prints: vec![print], ..Respondent::default() }),
        );
        let case = match is_interpol {
            true => details.row(7).filled().collect::<Vec<_>>().join("/"),
            false => text(details, 10, 1),
        };
        Ok(Some(Self { purpose, agency, answers, case, candidates, total, items, warnings }))
    }
}
