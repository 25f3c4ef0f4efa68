use engine::formats::Table;
use engine::print::Position;

use crate::{Target, specimens};

pub const TARGET: Target = Target { name: "table", seeds, check };

fn seeds() -> Vec<Vec<u8>> {
    let text = "List\nprint,Subject ID,finger\na,A,R. Index\nb,B,2.0\nTotal,2";
    vec![text.into(), text.replace(',', ";").into(), specimens::workbook(&["About", text])]
}

/// Nearly every mutation makes an archive's checksum wrong, so each input is also tried as cells.
fn check(bytes: &[u8]) {
    let book = str::from_utf8(bytes).ok().map(|cells| specimens::workbook(&[cells]));
    for table in
        [bytes].into_iter().chain(book.as_deref()).filter_map(|b| Table::parse(b, &["print"]).ok())
    {
        table.unused(&["print", "subject", "finger"]);
        for row in table.rows() {
            assert!(row.number::<f32>("finger").ok().is_none_or(f32::is_finite));
            if let Ok(Some(position)) = Position::of_cell(row.get("finger")) {
                assert_eq!(position.to_string().parse(), Ok(position));
            }
        }
    }
}
