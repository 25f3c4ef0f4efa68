//! The pattern filters, run before the scan so that it never reads the prints that they drop.

use rusqlite::{Connection, params_from_iter};

use super::read::size;
use crate::gallery::{Error, Filter};
use crate::pattern::{IndexKey, IndexQuery};

/// The slots that pass all of `filter`, in order. A print with no key stays in.
pub(super) fn sift(
    database: &Connection,
    filter: &Filter,
    query: Option<&IndexQuery>,
) -> Result<Vec<usize>, Error> {
    let (test, values) = filter.sql();
    let mut statement = database.prepare_cached(&format!(
        "SELECT slot, pattern FROM derived INDEXED BY derived_patterns
         CROSS JOIN prints USING (slot) WHERE {test} ORDER BY slot"
    ))?;
    let passing = statement.query_map(params_from_iter(values), |row| {
        let key = row.get_ref(1)?.as_blob().ok().and_then(IndexKey::from_bytes);
        let passes = key.is_none_or(|key| filter.pattern.admits(query, &key));
        passes.then(|| size(row, 0)).transpose()
    })?;
    Ok(passing.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}
