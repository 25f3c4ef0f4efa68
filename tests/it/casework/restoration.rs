//! A Z-cut is undone for a search, and the record says so.

use engine::gallery::{Gallery, SearchRequest};
use engine::matching::Depth;
use engine::pattern::alteration::ZCut;
use engine::progress::Progress;
use engine::synth::{Alteration, Surgery};

use super::*;
use crate::support::{Scratch, finger};

#[test]
fn a_restored_mark_scores_higher_and_both_reports_disclose_it() {
    let scratch = Scratch::with_gallery(3);
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let altered = Alteration::ZCut
        .apply(&finger(1).rolled(1).print, &Surgery { size: (0.55, 0.55), ..Surgery::default() });
    let mut case = Case::new("First Examiner", Purpose::Casework).unwrap();
    let mark = case.add_latent(Evidence::of_print(altered.print.clone()).unwrap()).unwrap();
    let request = SearchRequest { depth: Depth::Quick, ..SearchRequest::default() };
    let search = |case: &Case| {
        case.search_gallery(mark, None, (&gallery, &request), &Progress::default(), |_| ())
            .unwrap()
            .0
    };
    let whole = search(&case);
    let no_z = "50,50 250,50 250,250 50,250".parse().unwrap();
    refused(case.edit(mark, Edit::Cut(Some(no_z))), "do not form a Z");
    case.edit(mark, Edit::Cut(altered.cuts.map(ZCut))).unwrap();
    let restored = search(&case);
    let scores = [&whole, &restored].map(|list| list.candidates[0].2);
    assert!(scores[1] > 1.2 * scores[0], "{scores:?}");
    let listed = case.record_search(mark, restored).unwrap();
    assert_eq!(case.marks[listed[0].0].label, "f1");
    assert!(
        case.source(mark).unwrap().pixels == altered.print.pixels,
        "Compare shows the original"
    );

    // Setting it aside does not take back that it was used.
    case.edit(mark, Edit::Cut(None)).unwrap();
    case.edit(mark, Edit::Value(Some(Value::NoValue))).unwrap();
    sign(&mut case, mark);
    tells(&report_of(&case), &["A Z-cut was undone by the software", "search aid"]);
    tells(&notes_of(&case), &["searched whole, masked, restored", "Z-cut marked for restoration"]);
}
