//! The trainer's day, the trainee's, and the guided walk.

use casework::{Conclusion, Value, Verdict};
use egui::{Key, Modifiers, vec2};
use ridgeline::app::Page;

use super::*;

impl Window {
    fn ask_for(&mut self, [length, exercises, mateless]: [&str; 3]) -> &mut Self {
        let fields =
            [("Prints in a list", length), ("How many", exercises), ("Without a mate", mateless)];
        fields
            .into_iter()
            .for_each(|(field, number)| _ = self.fill(field, number).press(Key::Enter));
        self
    }
}

#[test]
fn the_guided_walk_starts_on_the_bare_mark_and_waits_for_its_value() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    assert!(window.click("Train").click("Start the guided walk").shows("Study the mark alone"));
    assert!(!window.shows("Done") && window.markup() == Markup::default());

    let middle = window.get_by_label("Latent").rect().center();
    let corners = [(-120.0, -120.0), (120.0, -120.0), (120.0, 120.0), (-120.0, 120.0)];
    window.press(Key::F).drag(&corners.map(|(x, y)| middle + vec2(x, y)));
    assert!(window.shows("Done") && !window.shows("Quality for searching"));
    assert_eq!(window.case().showings, []);

    window.click("Next step").click("Next step").click("Next step");
    assert!(window.shows("3 of 8") && !window.shows("Done"));
    assert!(window.press(Key::Num1).shows("Done") && !window.case().showings.is_empty());
}

#[test]
fn a_mark_that_is_identified_has_that_print_for_its_key() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.press(Key::Num1).click("Search this mark").use_gallery(&gallery);
    window.click("Train").pick("From", "A mark of this case");
    window.click("Compare").press(Key::ArrowDown).press(Key::Num3);
    let (mark, mate) = (window.mark().id, window.shell().against);
    assert_eq!(window.case().conclusion(mark, mate.unwrap()), Some(Conclusion::Identification));

    window.click("Train").click("Set exercise");
    let exercise = &window.case().assignments[&mark];
    assert_eq!((exercise.mate, exercise.value), (mate, Some(Value::Identification)));
    assert!(exercise.is_mated() && exercise.difficulty.unwrap().among == 2);
    assert!(window.shows("Exercise 1: latent") && window.shows("Print 1"));
}

#[test]
fn the_trainers_day() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let mut trainer = Window::open(Some(&marked_latent(&scratch)));
    scratch.write_print("other.png", &Finger::new(SEED, 16).latent(0, Grade::Good), true);
    let table = scratch
        .write("truth.csv", "latent,mate\nlatent,finger-17\nother,finger-16\nlost,finger-18\n");
    trainer.click("Train").pick("From", "A truth table").ask_for(["2", "2", "1"]);
    trainer
        .pick("Expected value", "Of value")
        .use_gallery(&gallery)
        .click("Choose the table…")
        .choose(&table);
    assert!(trainer.shows("Not in the list") && trainer.shows("lost is left out"));
    trainer.click("Hand out…").choose(&scratch.path("class.ridgecase"));
    let handed_out = scratch.read("class.ridgecase");

    // In front of the class: poor markup costs the mate its score.
    let score = |window: &Window| {
        let node = window.get_by_label_contains("best non-mate").value().unwrap();
        node.split([' ', ',']).nth(1).unwrap().parse::<f32>().unwrap()
    };
    assert!(trainer.click("Demonstrate").shows("Known mate: rank 1 of"));
    let (before, pane) = (score(&trainer), trainer.get_by_label("Latent").rect());
    let corners = [(-60.0, -60.0), (60.0, -60.0), (60.0, 60.0), (-60.0, 60.0)];
    trainer.press(Key::F).drag(&corners.map(|(x, y)| pane.center() + vec2(x, y)));
    assert!(score(&trainer) < before && trainer.shows("before: rank 1"));
    trainer.chord(Modifiers::COMMAND, Key::Z).click("End the demonstration");

    // A trainee who asks for help, excludes everything, and changes a value after looking.
    let mut trainee = Window::open(Some(&scratch.path("class.ridgecase")));
    assert!(trainee.fill("Your name", "Dev").shows("without the software's help"));
    for _ in 0..2 {
        trainee.examine(|_, _| Some(Key::M)).press(Key::N).click("Analyse").press(Key::Num2);
        trainee.press(Key::E).click("Compare").sign("Dev").click("Analyse").press(Key::PageDown);
    }
    assert_eq!(trainee.case().showings, []);
    trainee.chord(Modifiers::COMMAND, Key::S).choose(&scratch.path("dev.ridgecase"));
    assert!(scratch.read("class.ridgecase") == handed_out);
    assert!(!trainee.chord(Modifiers::COMMAND, Key::S).shows("Type the path"));

    trainer.click("Train").click("Collect returned work…").choose(&scratch.path("dev.ridgecase"));
    assert_eq!(trainer.shell().page, Page::Train);
    let paper = trainer.case().papers().remove(0);
    for (mark, exercise) in trainer.case().exercises() {
        let expected =
            if exercise.is_mated() { Verdict::ErroneousExclusion } else { Verdict::Correct };
        assert_eq!(paper.attempts[&mark.id].grade.verdict, expected);
    }
    assert!(trainer.click("Erroneous exclusion, changed late").shows("value decision changed"));
    assert!(trainer.audit().shows(": the mate"));
    trainer.fill("To Dev, on this exercise", "Look at the delta again.");
    assert!(trainer.click("Both analyses").shows("Second analysis"));
    trainer.click("Write the debriefs…").choose(&scratch.path("back"));
    assert!(scratch.read("back/Debrief for Dev.pdf").starts_with(b"%PDF"));
    trainer.click("Scores as CSV…").choose(&scratch.path("scores.csv"));
    let scores = String::from_utf8(scratch.read("scores.csv")).unwrap();
    assert!(scores.matches("Dev").count() == 2 && scores.contains("Look at the delta again."));

    // The next set has other prints than anyone else's, and keeps the class's record.
    trainer.pick("From", "Generated prints").ask_for(["2", "1", "0"]).click("Generate");
    assert!(trainer.case().is_practice() && !trainer.shows("Seed"));
    assert!(trainer.click("Error rates").audit().shows("1 of 1, 100%"));
}
