use engine::formats;
use engine::formats::Item;
use engine::formats::ansi_nist;
use engine::formats::ansi_nist::*;
use engine::geometry::Bounds;
use engine::geometry::Point;
use engine::print::Field;
use engine::print::Position;

use crate::{Target, envelope, marked, stripes, write_and_read_back};

pub const TARGET: Target = Target { name: "transaction", seeds, check };

const END_OF_RECORD: u8 = 0x1C;
const END_OF_FIELD: u8 = 0x1D;

/// Blocks that Ridgeline reads and never writes, with `|` between items and `~` between subfields.
const OTHER_BLOCKS: [&str; 4] = [
    "6:03 8:00290054 9:00300050 12:001|00520035190|00|A",
    "14:03 21:00290054|090|0 23:001|00520023010|05|B",
    "130:2 131:394 132:394 134:03 139:11|10|0 140:9|9 137:001|6|8|5|1|100",
    "300:100|100|5|2 308:2AF~3D 309:41|RLE 331:10|23|90|E 350:ALL|AUTO",
];

fn seeds() -> Vec<Vec<u8>> {
    let mut latent = marked();
    latent.markup.steps.clear();
    let by = Signer { time: Some(Default::default()), ..Signer::default() };
    let bounds = Bounds { min: Point::default(), max: Point::new(32.0, 32.0) };
    latent.efs.quality = Some(Field::from_fn(bounds, 8.0, |at| at.x as u8 / 6));
    latent.efs.assessment = Some(Assessment {
        value: Value::Identification,
        by: by.clone(),
        comment: "a".into(),
        complex: true,
    });
    let (conclusion, comment) = (Conclusion::Identification, String::new());
    let decided =
        Determination { other: 0, conclusion, is_final: true, by, comment, complex: false };
    let pairs = [(latent.markup.cores[0], Point::new(3.0, 4.0))];
    let plain = Item::new(stripes("", 4, 4), Default::default());
    let exemplar = Item { subject: Some("A".into()), finger: Position::from_code(2), ..plain };
    let card = ansi_nist::collection(&envelope(), std::slice::from_ref(&exemplar)).unwrap();
    let mut seeds = vec![
        comparison(&envelope(), &latent, &exemplar, &pairs, &[decided]).unwrap(),
        feature_search(&envelope(), &Item { print: None, ..latent }).unwrap(),
    ];
    for (block, idc) in OTHER_BLOCKS.into_iter().flat_map(|block| [(block, 1), (block, 2)]) {
        let mut record = LogicalRecord::new(9, Some(idc));
        for (number, value) in block.split(' ').filter_map(|field| field.split_once(':')) {
            let value = value.replace('|', "\x1F").replace('~', "\x1E");
            record.set(number.parse().unwrap(), value.as_bytes());
        }
        seeds.push(card.clone());
        seeds.last_mut().unwrap().insert(record);
    }
    let mut list = LogicalRecord::new(2, Some(0));
    for (number, value) in [(64, "1\x1FA\x1E2\x1FB"), (74, "2\x1E3"), (79, "1"), (89, "9\x1E8")] {
        list.set(number, value.as_bytes());
    }
    seeds.push(card.clone());
    seeds.last_mut().unwrap().insert(list);
    let binary = |kind: u8| {
        let header = format!("1.001:0\x1D1.003:1\x1F1\x1E{kind}\x1F1\x1D1.011:19.69\x1C");
        let record = b"\0\0\0\x16\x01\x01\x02\xFF\xFF\xFF\xFF\xFF\x01\0\x02\0\x02\0abcd";
        [header.as_bytes(), record].concat()
    };
    seeds.iter().map(Transaction::to_bytes).chain([4, 7].map(binary)).collect()
}

/// Nearly every mutation makes a record's length wrong, so each input is also tried with it right.
fn with_true_lengths(bytes: &[u8]) -> Vec<u8> {
    let mend = |record: &[u8]| {
        let colon = record.iter().position(|&byte| byte == b':')?;
        let rest = &record[record.iter().position(|&byte| byte == END_OF_FIELD)?..];
        let length = format!("{:06}", colon + 7 + rest.len());
        Some([&record[..=colon], length.as_bytes(), rest].concat())
    };
    let records = bytes.split_inclusive(|&byte| byte == END_OF_RECORD);
    records
        .map(|record| mend(record).unwrap_or_else(|| record.to_vec()))
        .collect::<Vec<_>>()
        .concat()
}

fn check(bytes: &[u8]) {
    _ = Response::read("file", bytes, None);
    let mended = with_true_lengths(bytes);
    let Some(bytes) = [bytes, &mended].into_iter().find(|b| Transaction::parse(b).is_ok()) else {
        return drop(formats::decode("file", bytes, None));
    };
    let mut transaction = Transaction::parse(bytes).unwrap();
    assert!(transaction.to_bytes() == bytes);
    _ = Response::read("file", bytes, None);
    let Ok(items) = formats::decode("file", bytes, None) else { return };
    items.iter().for_each(write_and_read_back);
    if transaction.add_markup(&Item { efs: Default::default(), ..items[0].clone() }).is_ok() {
        Transaction::parse(&transaction.to_bytes()).unwrap();
    }
}
