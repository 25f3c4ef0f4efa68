//! The worklist, and the parts of a case's cards.

use casework::worklist::{Inputs, Linked, RowState, Worklist};
use casework::{
    Case, Command, Conclusion, Edit, Evidence, Exemplar, MarkId, Outcome, Purpose, Settings,
};
use engine::gallery::{Gallery, Unsolved};
use engine::matching::Depth;
use engine::print::Print;
use engine::synth::{Grade, Impression, Mishap, Slap};

use crate::support::{finger, hands, position};

fn inputs(case: &Case, gallery: Option<&Gallery>) -> Inputs {
    let gallery = gallery.map(|gallery| (gallery.clone(), 0));
    let (request, hypotheses) = Default::default();
    Inputs { case: case.clone(), request, hypotheses, gallery, in_hand: None }
}

/// Runs the worklist to its end, and gives the number of steps.
fn complete(list: &mut Worklist, case: &mut Case, gallery: Option<&Gallery>) -> usize {
    let mut steps = 0;
    while let Some(work) = list.next(&inputs(case, gallery)) {
        *list = list.clone().advanced(&work, &inputs(case, gallery), &Default::default());
        list.split_prints(case).unwrap();
        steps += 1;
        assert!(steps < 50, "{work:?} does not end");
    }
    steps
}

/// The thorough list of the case's own prints.
pub(super) fn ranked(case: &mut Case, mark: MarkId) -> casework::RecordedSearch {
    let mut list = Worklist::default();
    complete(&mut list, case, None);
    list.search(&inputs(case, None), mark, Depth::Thorough).unwrap().unwrap()
}

fn add_mark(case: &mut Case, name: &str, impression: &Impression) -> MarkId {
    let evidence =
        Evidence::of_print(Print { name: name.into(), ..impression.print.clone() }).unwrap();
    case.add_latent(evidence.with_markup(impression.markup.clone())).unwrap()
}

fn add_slap(case: &mut Case, subject: &str, person: u64, index: u64) -> MarkId {
    let print = hands(person).slap(Slap::Right, index, Mishap::None).print;
    let source = Exemplar { subject: subject.into(), ..Exemplar::default() };
    case.add_print(Evidence::of_print(print).unwrap(), source).unwrap()
}

#[test]
fn rows_and_links_wait_for_the_commit_and_obey_the_blind_rules() {
    let (mut case, mut list) = (Case::new("A", Purpose::Casework).unwrap(), Worklist::default());
    let lone = add_mark(&mut case, "lone", &finger(77).latent(0, Grade::Good));
    let [door, sill] = [("door", 0), ("sill", 1)]
        .map(|(name, index)| add_mark(&mut case, name, &finger(14).plain(index)));
    add_slap(&mut case, "Doe", 1, 0);
    add_slap(&mut case, "Roe", 2, 0);
    add_slap(&mut case, "Poe", 1, 1);
    let gallery = Gallery::in_memory("city").unwrap();
    let mut elsewhere = Case::new("B", Purpose::Casework).unwrap();
    let shed = add_mark(&mut elsewhere, "shed", &finger(14).plain(2));
    for latent in [elsewhere.latent(shed), case.latent(door)] {
        gallery
            .keep_unsolved(&Unsolved::of(&latent.unwrap(), &Default::default()).unwrap())
            .unwrap();
    }
    complete(&mut list, &mut case, Some(&gallery));
    let table = |case: &Case| list.table(&inputs(case, Some(&gallery)));
    let order = |case: &Case| Vec::from_iter(table(case).rows.iter().map(|row| row.mark));
    assert!(table(&case).rows.iter().all(|row| row.state == RowState::Uncommitted));
    assert_eq!(order(&case), [lone, door, sill], "the order tells nothing");
    let columns = table(&case).columns;
    assert_eq!(
        Vec::from_iter(columns.iter().map(|it| &*it.name)),
        ["Person 1", "Person 2", "Person 3"]
    );
    assert!(columns[0].notes[0].contains("same person as Person 3") && columns[1].notes.is_empty());

    let links = |case: &Case| match table(case).rows.swap_remove(0).state {
        RowState::Ranked { links: Some(Ok(links)), .. } => {
            Vec::from_iter(links.into_iter().filter(|it| it.stands_out).map(|it| it.to))
        }
        other => panic!("{other:?}"),
    };
    [lone, door].into_iter().for_each(|mark| case.apply(Command::Commit(mark)).unwrap());
    assert_eq!(order(&case), [door, lone, sill]);
    assert_eq!(
        links(&case),
        [Linked::Unsolved("shed".into())],
        "neither itself nor an uncommitted mark"
    );
    let RowState::Ranked { cells, depth: Depth::Thorough, .. } =
        table(&case).rows.swap_remove(0).state
    else {
        panic!()
    };
    let cells: Vec<_> = cells.into_iter().flatten().collect();
    assert_eq!(Vec::from_iter(cells.iter().map(|cell| cell.stands_out)), [false, true, false]);
    assert_eq!(case.marks[cells[1].print.0].segment().unwrap().position, position(4));
    case.apply(Command::Commit(sill)).unwrap();
    assert!(links(&case).iter().any(|link| matches!(link, Linked::Mark(_))));
    assert!(case.latents().all(|mark| mark.comparisons.is_empty()), "it concludes nothing");

    let mut revealed = case.clone();
    revealed.apply(Command::Reveal(door)).unwrap();
    let named = table(&revealed).rows.into_iter().filter(|row| row.state == RowState::Named);
    assert_eq!(Vec::from_iter(named.map(|row| row.mark)), [door]);

    let settings = case.settings.clone();
    for (settings, state) in [
        (Settings { blind_lists: true, ..settings.clone() }, RowState::Blind),
        (Settings { withhold_help: true, ..settings }, RowState::Undecided),
    ] {
        case.apply(Command::Settings(settings)).unwrap();
        assert!(table(&case).rows.iter().all(|row| row.state == state));
        assert_eq!(list.alignment(&inputs(&case, Some(&gallery)), door, cells[1].print), None);
    }
}

#[test]
fn a_finger_is_opened_aligned_and_excluded_by_itself() {
    let (mut case, mut list) = (Case::new("A", Purpose::Casework).unwrap(), Worklist::default());
    let touch = finger(4).plain(0);
    let turned = Print { pixels: touch.print.pixels.rotate90().into(), ..touch.print.clone() };
    let mark = case.add_latent(Evidence::of_print(turned).unwrap()).unwrap();
    let slap = add_slap(&mut case, "", 1, 0);
    complete(&mut list, &mut case, None);
    assert_eq!(case.undoable(), None, "splitting is no edit of the examiner's");
    assert_eq!((case.persons().len(), case.candidates(mark).len()), (1, 4));

    let search = list.search(&inputs(&case, None), mark, Depth::Thorough).unwrap().unwrap();
    let ring = search.candidates[0].exemplar;
    case.apply(Command::Search(search)).unwrap();
    assert_eq!(case.name(mark, ring), "Person 1, plain right ring");
    let alignment = list.alignment(&inputs(&case, None), mark, ring).unwrap();
    assert!(case.marks[ring.0].markup().roi.contains(alignment.anchor.exemplar));
    assert!((alignment.rotation + 90.0).abs() < 35.0, "{alignment:?}");

    [ring, slap]
        .into_iter()
        .for_each(|against| case.apply(Command::View { mark, against }).unwrap());
    assert_eq!(case.none_of_these(mark).unwrap(), 3);
    assert_eq!(
        [ring, slap].map(|it| case.conclusion(mark, it)),
        [Some(Conclusion::Exclusion), None]
    );
    assert!(matches!(
        case.outcome(&case.marks[mark.0], &case.persons()[0]),
        Outcome::Incomplete { fingers: true, .. }
    ));

    // Renamed, a box keeps what was concluded on its skin, and nothing is read again.
    let mut segments = case.segments(slap);
    (segments[1].position, segments[2].position) = (position(4), position(3));
    segments.pop();
    case.confirm_parts(slap, Exemplar { subject: "Doe".into(), ..Exemplar::default() }, &segments)
        .unwrap();
    assert_eq!(case.marks[ring.0].title(), "slap-1-0 (Doe, plain right middle)");
    assert_eq!((case.persons().len(), case.segments(slap)), (1, segments));
    assert_eq!(complete(&mut list, &mut case, None), 1);

    let chosen = Inputs { hypotheses: [(mark, 0)].into(), ..inputs(&case, None) };
    let mut anew = list.clone();
    while anew.search(&chosen, mark, Depth::Quick).is_none() {
        anew = anew.clone().advanced(&anew.next(&chosen).unwrap(), &chosen, &Default::default());
    }
    let ranked = anew.search(&chosen, mark, Depth::Quick).unwrap().unwrap();
    assert!(ranked.parameters.contains("hypothesis:Some(0)"), "{}", ranked.parameters);

    let moved = engine::print::Markup { cores: vec![(200.0, 170.0).into()], ..Default::default() };
    case.edit(mark, Edit::Markup { markup: moved, view: casework::View::Original }).unwrap();
    assert_eq!(list.table(&inputs(&case, None)).rows[0].state, RowState::Waiting);
    let scratch = crate::support::Scratch::new();
    case.save(&scratch.path("c.ridgecase")).unwrap();
    assert_eq!(Case::open(&scratch.path("c.ridgecase"), "A").unwrap().marks, case.marks);
}
