//! The shortest way from a pile of lifts and cards to a signed report, with its actions counted.

use casework::{Conclusion, Keyring, Standing, Value};
use egui::{Event, Key, Modifiers, vec2};
use engine::synth::{Form, Mishap};
use ridgeline::app::Page;

use super::*;
use crate::support::{hands, position};

const PASSPHRASE: &str = "as it says here";

/// A click, a key, a drag or a typed field is one action.
struct Examiner {
    window: Window,
    /// Values, features and conclusions.
    judgements: usize,
    chores: usize,
}

impl Examiner {
    fn judge(&mut self, action: impl FnOnce(&mut Window) -> &mut Window) -> &mut Self {
        action(&mut self.window);
        self.judgements += 1;
        self
    }

    fn chore(&mut self, action: impl FnOnce(&mut Window) -> &mut Window) -> &mut Self {
        action(&mut self.window);
        self.chores += 1;
        self
    }

    fn go_on(&mut self) -> &mut Self {
        self.chore(|window| window.chord(Modifiers::COMMAND, Key::Enter))
    }
}

#[test]
fn nine_lifts_and_three_cards_take_thirty_actions_besides_judgement() {
    let scratch = Scratch::new();
    let (mut files, mut lifts) = (Vec::new(), Vec::new());
    for person in 1..=3 {
        let card = hands(person).card(Form::Usual, 0, Mishap::None);
        files.push(scratch.write_sheet(&format!("p{person}-card.png"), &card));
        for finger in [1, 2, 7].map(position) {
            let lift = hands(person).finger(finger).latent(0, Grade::Good);
            files.push(scratch.write_print(&format!("lift{}.png", lifts.len()), &lift, false));
            lifts.push((lift, format!("p{person}"), finger));
        }
    }
    let data = scratch.path("data");
    let window = Window::open_with_data(Some(&scratch.write("none.png", "")), &data);
    Keyring::new(&data).create("Ana", PASSPHRASE).unwrap();
    let mut ana = Examiner { window, judgements: 0, chores: 0 };
    ana.window
        .click("Dismiss")
        .click_containing("At work: ")
        .fill("Your name", "Ana")
        .press(Key::Enter);

    ana.chore(|window| window.drop_files(&files)).chore(|window| window.press(Key::Enter));
    for (number, (lift, ..)) in lifts.iter().enumerate() {
        assert_eq!(ana.window.mark().label, format!("lift{number}"));
        assert!(ana.window.case().viewings.is_empty(), "no print is seen before every analysis");
        let on = ana.window.on_latent();
        let outline: Vec<_> = lift.markup.roi.0.iter().map(|&at| on(at)).collect();
        let middle = on(lift.markup.roi.bounds().unwrap().centre());
        // The tools are chosen on the first mark alone.
        for (key, path) in [(Key::F, outline), (Key::M, vec![middle, middle + vec2(25.0, 0.0)])] {
            if number == 0 {
                ana.chore(|window| window.press(key));
            }
            ana.judge(|window| window.drag(&path));
        }
        assert_eq!(ana.window.markup().minutiae.len(), 1);
        ana.judge(|window| window.press(Key::Num1)).go_on();
    }

    ana.chore(|window| window.press(Key::P));
    for (number, (_, person, finger)) in lifts.iter().enumerate() {
        let print = ana.window.against().exemplar.clone().unwrap();
        assert_eq!(ana.window.mark().label, format!("lift{number}"));
        assert_eq!((&print.subject, print.finger), (person, Some(*finger)));
        assert!(ana.window.mark().comparisons.values().all(|it| it.conclusion.is_none()));
        for pane in ["Mark image", "Exemplar image"] {
            let middle = ana.window.get_by_label(pane).rect().center();
            ana.judge(|window| window.click_at(middle));
        }
        ana.judge(|window| window.press(Key::Num3));
        ana.judge(|window| window.fill("Basis", "The ridges agree in sequence")).go_on();
    }

    assert_eq!(ana.window.shell().page, Page::Report);
    ana.chore(|window| window.fill("Case number", "B-17"));
    ana.chore(|window| window.fill("What was requested", "Compare the lifts")).go_on();
    ana.chore(|window| {
        window.event(Event::Text(PASSPHRASE.into()));
        window.settle()
    });
    ana.chore(|window| window.press(Key::Enter)).go_on();
    ana.chore(|window| window.choose(&scratch.path("report.pdf")));

    let case = ana.window.case();
    assert!(scratch.read("report.pdf").starts_with(b"%PDF"));
    assert_eq!((case.opinions.len(), case.overall_standing()), (9, Standing::Unverified));
    assert_eq!(case.settings.request, "Compare the lifts");
    let mut comparisons = case.latents().flat_map(|mark| mark.comparisons.values());
    assert!(
        comparisons.all(|it| {
            it.conclusion == Some(Conclusion::Identification) && !it.reason.is_empty()
        })
    );
    assert_eq!((ana.judgements, ana.chores), (63, 30));
}

#[test]
fn the_way_on_needs_a_value_passes_over_marks_of_none_and_leads_to_a_search() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 17..18);
    let mut window = Window::open(Some(&scratch.write_latent(8)));
    window.drop_files(&[marked_latent(&scratch)]).drop_files(&[gallery]);
    window.click("Analyse").press(Key::PageUp);
    let go_on = |window: &mut Window| window.chord(Modifiers::COMMAND, Key::Enter).shell().page;
    assert_eq!(go_on(&mut window), Page::Analyse);
    assert!(window.shows("Decide the mark's value first") && window.case().snapshots.is_empty());

    window.press(Key::Num3).click("Commit, and analyse the next mark");
    assert_eq!((&*window.mark().label, window.mark().findings.value), ("latent", None::<Value>));
    assert_eq!(go_on(window.press(Key::Num1)), Page::Search);
    assert_eq!(window.case().searches_of(window.mark().id).count(), 1);
    assert_eq!(go_on(window.press(Key::ArrowDown).press(Key::C).press(Key::Num1)), Page::Report);
}
