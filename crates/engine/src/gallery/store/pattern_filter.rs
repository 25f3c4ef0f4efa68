//! The pattern filters, run before the scan so that it never reads the prints that they drop.

use rusqlite::Connection;

use super::derived::Part;
use crate::gallery::{Error, PrintId};

/// Asks `admits` about the key of each of `prints`, which are in the order of their slots. Leaves
/// those that it admits, and returns those whose key is damaged.
pub(super) fn sift(
    database: &Connection,
    prints: &mut Vec<(i64, PrintId)>,
    admits: impl Fn(&[u8]) -> bool,
) -> Result<Vec<(i64, PrintId)>, Error> {
    let sql = "SELECT slot, pattern FROM derived INDEXED BY derived_patterns";
    let mut statement = database.prepare_cached(sql)?;
    let (mut rows, mut verdicts) = (statement.query([])?, vec![None; prints.len()]);
    while let Some(row) = rows.next()? {
        let slot: i64 = row.get(0)?;
        if let Ok(place) = prints.binary_search_by_key(&slot, |print| print.0) {
            let sealed = row.get_ref(1)?.as_blob().unwrap_or_default();
            verdicts[place] = Part::Pattern.open(prints[place].1, sealed).map(&admits);
        }
    }
    let with = |wanted| {
        let judged = prints.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == wanted);
        judged.map(|(print, _)| *print).collect()
    };
    let (admitted, damaged) = (with(Some(true)), with(None));
    *prints = admitted;
    Ok(damaged)
}
