//! The cascade's lists.

use engine::gallery::{Crowd, Error, SearchRequest, Submission};
use engine::matching::{Depth, Stage};

use super::*;

fn in_memory(count: u64) -> Gallery {
    let submit = |n| Submission::bytes(format!("m{n}"), random_minutiae(n).into_bytes());
    let gallery = Gallery::in_memory("test").unwrap();
    let done = gallery.enroll(&(0..count).map(submit).collect::<Vec<_>>(), &Progress::default());
    assert_eq!(done.unwrap().enrolled.len() as u64, count);
    gallery
}

#[test]
fn a_list_can_be_longer_than_the_last_shortlist() {
    let top = Stage::FullTrace.shortlist(Depth::Quick) + 10;
    let scratch = with_minutiae(top as u64 + 5);
    let run =
        scratch.run(&["search", "g.db", "m7.xyt", "--csv", "--quick", "--top", &top.to_string()]);
    assert_eq!(run.rows().len(), top);
    assert_eq!(run.rows()[0][2], "m7");
    let all = scratch.run(&["search", "g.db", "m7.xyt", "--csv", "--top", "4000000000"]);
    assert_eq!(all.rows().len(), top + 5);
}

#[test]
fn tied_scores_are_ordered_by_content_hash() {
    let scratch = Scratch::new();
    let files: Vec<String> = (0..5).map(|blank| format!("twin{blank}.xyt")).collect();
    for (blank, file) in files.iter().enumerate() {
        scratch.write(file, random_minutiae(1) + &"\n".repeat(blank));
    }
    let mut enrolled = scratch.run_on(&["enroll", "g.db", "--csv"], &files).exits(0).rows();
    enrolled.sort_by_key(|row| row[5].clone());
    let list = scratch.run(&["search", "g.db", "twin0.xyt", "--csv"]).exits(0);
    assert!(list.column(3).iter().all(|score| *score == list.column(3)[0]));
    assert!(list.column(2).iter().eq(enrolled.iter().map(|row| &row[0])));
}

#[test]
fn the_first_list_is_the_quick_one_and_the_search_then_deepens() {
    let (scratch, gallery, progress) = (Scratch::new(), in_memory(60), Progress::default());
    let probe = probe(&scratch, &scratch.write_minutiae([3])[0]);
    let quick = SearchRequest { depth: Depth::Quick, ..SearchRequest::default() };
    let quick = gallery.searcher(&quick, &progress).unwrap().search(&probe, &progress).unwrap();
    let searcher = gallery.searcher(&SearchRequest::default(), &progress).unwrap();
    let mut first = Vec::new();
    let live = searcher.search_live(&probe, &progress, |list| first = list.to_vec()).unwrap();
    assert_eq!(live, searcher.search(&probe, &progress).unwrap());
    assert_eq!((first, quick.in_full, live.in_full), (quick.candidates, 40, 60));
    assert!(live.provenance().ends_with("thorough search, 60 compared in full"));

    progress.cancel();
    assert!(matches!(searcher.search(&probe, &progress), Err(Error::Cancelled(_))));
}

#[test]
fn a_crowd_fills_the_shortlists() {
    let (scratch, gallery) = (Scratch::new(), in_memory(30));
    let mut query = probe(&scratch, &scratch.write_minutiae([3])[0]);
    let mut listed = |mate: &str| {
        query.crowd =
            Crowd { copies: 1 << 20, mate: Some(gallery.find(mate).unwrap().unwrap().id) };
        let list = super::search(&gallery, &query);
        list.unwrap().candidates.iter().any(|candidate| candidate.entry.name == mate)
    };
    assert!(listed("m3"), "the best print has no crowd ahead of it");
    assert!(!listed("m4"));
}

#[test]
fn only_a_practice_gallery_is_padded_with_copies() {
    let (gallery, progress) = (in_memory(2), Progress::default());
    let sources = ["m0", "m1"].map(|name| gallery.find(name).unwrap().unwrap().id);
    assert!(gallery.pad_with_copies(&sources, 9, &progress).is_err());
    gallery.set_practice(true).unwrap();
    gallery.pad_with_copies(&sources, 9, &progress).unwrap();
    assert_eq!(gallery.summary().unwrap().to_string(), "PRACTICE gallery test, 9 prints");
}
