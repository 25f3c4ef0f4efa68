//! Cards in the window: dropped with the lifts, or enrolled in a gallery.

use casework::Conclusion;
use egui::Key;
use engine::synth::{Form, Mishap, Slap};

use super::*;
use crate::support::{hands, position};

impl Window {
    pub(super) fn against(&self) -> &Mark {
        &self.case().marks[self.state().shell.against.unwrap().0]
    }
}

#[test]
fn lifts_and_a_card_are_dropped_and_a_cell_opens_the_finger_that_scored() {
    let (scratch, person) = (Scratch::new(), hands(1));
    let card = person.card(Form::Usual, 0, Mishap::Swapped(position(7), position(8)));
    let files = [
        scratch.write_latent(8),
        scratch.write_sheet("doe-card.png", &card),
        scratch.write_latent(40),
    ];
    let mut window = Window::open(Some(&scratch.write_latent(41)));
    window.drop_files(&files).pick("Role", "Suspect").click("Add").click("Compare");
    assert_eq!((window.case().latents().count(), &*window.case().persons()[0].name), (3, "doe"));
    assert!(window.shows("Person 1: fingers out of sequence") && !window.shows(" against "));
    assert!(
        window.case().snapshots.is_empty()
            && window.case().showings.iter().all(|it| it.aid != casework::Aid::Worklist)
    );

    let [l8, l41] = ["l8", "l41"]
        .map(|label| window.case().latents().find(|mark| mark.label == label).unwrap().id);
    window.shell().turn_to(l8);
    window.settle().shell().request.options.hypothesis = Some(0);
    window.shell().turn_to(l41);
    assert_eq!(window.settle().shell().request.options.hypothesis, None);

    window.click("Commit l8").click_containing("l8 against Person 1");
    assert!(window.case().searches[0].1.parameters.contains("hypothesis:Some(0)"));
    let (mark, hit) = (window.mark().clone(), window.against().clone());
    assert_eq!((&*mark.label, hit.segment().unwrap().position), ("l8", position(8)));
    assert!(
        hit.markup().roi.contains(mark.comparisons[&hit.id].alignment.unwrap().anchor.exemplar)
    );
    window.press(Key::ArrowRight);
    assert_eq!(window.against().segment().unwrap().position, position(9));
    window.press(Key::N);
    let excluded = window
        .mark()
        .comparisons
        .values()
        .filter(|it| it.conclusion == Some(Conclusion::Exclusion));
    assert_eq!(excluded.count(), 2, "only the fingers that were viewed");

    window.press(Key::W).click("Check the prints of Person 1").press(Key::Escape);
    assert!(!window.shows("Confirm the boxes"));
    window.click("Check the prints of Person 1");
    assert!(window.query_by_label("Card").is_none(), "two marks are not committed yet");
    window
        .click("Snapshot and show")
        .click("Box of the left ring")
        .click("Remove the box")
        .click("Confirm the boxes");
    assert_eq!(window.case().segments(hit.whole().unwrap()).len(), 19);
    assert!(!window.shows("out of sequence") && window.shows("left middle, stands out"));
}

#[test]
fn a_slap_is_confirmed_in_the_gallery_and_its_list_opens_on_the_finger() {
    let scratch = Scratch::new();
    let slap = hands(1).slap(Slap::Left, 0, Mishap::None);
    let (gallery, path) = gallery_of(&scratch, 0..0);
    let mut window = Window::open(Some(&scratch.write_latent(8)));
    window.click("Gallery").use_gallery(&path).click("Enrol").click("Enrol a scanned card…");
    window.choose(&scratch.write_sheet("slap.png", &slap)).click("Snapshot and show");
    let (on_card, little) = (window.placing("Card", (1600, 1500)), slap.segments[3].centre());
    window
        .drag(&[0.0, 30.0, 60.0].map(|step| on_card(little + Point::new(0.0, step))))
        .click("Enrol the card");
    let stored = gallery.segments(gallery.find("slap").unwrap().unwrap().id).unwrap();
    assert!((stored[3].centre().y - little.y - 60.0).abs() < 30.0, "{stored:?}");

    window
        .click("slap")
        .click("Boxes…")
        .click("Box of the plain left little")
        .click("Remove the box")
        .click("Confirm the boxes");
    assert_eq!(gallery.segments(gallery.find("slap").unwrap().unwrap().id).unwrap(), stored[..3]);
    window.click("Analyse").click("Search this mark").press(Key::ArrowDown);
    assert!(window.shows("Rank 1: Person 1, plain left middle"));
    assert!(window.against().markup().roi.contains(slap.segments[1].centre()));
}

#[test]
#[ignore = "times the worklist; run it with --nocapture"]
fn nine_lifts_against_three_people() {
    use std::time::{Duration, Instant};

    use engine::synth::{Palm, Sheet};

    let scratch = Scratch::new();
    let (mut files, mut truth) = (Vec::new(), Vec::new());
    for person in 1..=3 {
        let card = hands(person).card(Form::ALL[person as usize - 1], 0, Mishap::None);
        files.push(scratch.write_sheet(&format!("p{person}-card.png"), &card));
        for (number, hand) in [(2 * person - 1, "right"), (2 * person, "left")] {
            let palm = Palm::new(7, number);
            let sheet = Sheet { print: palm.print(0).print, segments: Vec::new() };
            files.push(scratch.write_sheet(&format!("p{person}-{hand}-palm.png"), &sheet));
            if hand == "left" {
                files.push(scratch.write_print(
                    &format!("m{number}.png"),
                    &palm.latent(0, Grade::Good),
                    false,
                ));
                truth.push(format!("m{number} against Person {person}: left "));
            }
        }
        for code in [person as u8, 6 + person as u8] {
            let (name, lift) = (
                format!("l{person}-{code}"),
                hands(person).finger(position(code)).latent(0, Grade::Good),
            );
            files.push(scratch.write_print(&format!("{name}.png"), &lift, false));
            truth.push(format!("{name} against Person {person}: "));
        }
    }
    let mut window = Window::open(None);
    let dropped = Instant::now();
    println!("dropped");
    window.drop_files(&files).start("Add").start("Compare");
    let (mut longest, mut quiet) = (Duration::ZERO, 0);
    while quiet < 4 {
        let frame = Instant::now();
        window.step();
        longest = longest.max(frame.elapsed());
        quiet = if ridgeline::app::kit::jobs_running(&window.ctx) > 0 { 0 } else { quiet + 1 };
        std::thread::sleep(Duration::from_millis(50));
    }
    println!("complete after {:.1?}; longest frame {longest:.0?}", dropped.elapsed());
    for label in Vec::from_iter(window.case().latents().map(|mark| mark.label.clone())) {
        window.click(&format!("Commit {label}"));
    }
    use egui_kittest::kittest::NodeT;
    let cells = window
        .get_all_by_label_contains(", stands out")
        .filter_map(|cell| cell.accesskit_node().label());
    let cells: Vec<String> = cells.collect();
    println!("{}", cells.join("\n"));
    assert!(
        truth.iter().filter(|mate| cells.iter().any(|cell| cell.starts_with(*mate))).count() >= 7
    );
}
