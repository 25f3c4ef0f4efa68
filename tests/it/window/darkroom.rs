//! The darkroom, as an examiner works in it.

use egui::{Event, Key, Modifiers, Role, vec2};
use engine::print::{Operation, ScaleSource, Step, picture};
use engine::synth::{Photograph, Setting};

use super::*;
use crate::darkroom::{photograph, scale};

/// With the darkroom open and all of the image in view.
fn open(scratch: &Scratch, photograph: &Photograph) -> Window {
    let path = scratch.path("photograph.png");
    formats::write_image(&path, &photograph.print.pixels, Some(500.0)).unwrap();
    formats::write_markup(&formats::markup_path(&path), &photograph.markup).unwrap();
    let mut window = Window::open(Some(&path));
    window.press(Key::N).press(Key::Z);
    window
}

impl Window {
    pub fn add_step(&mut self, name: &str) -> &mut Self {
        self.click("Add a step").click(&format!("Add: {name}"))
    }

    fn step_names(&self) -> Vec<&'static str> {
        self.markup().steps.iter().map(|step| step.apply.name()).collect()
    }
}

#[test]
fn colours_are_separated_by_pointing_or_by_one_click_on_a_suggestion() {
    let (scratch, photograph) = (Scratch::new(), photograph(Setting::Ninhydrin));
    let mut window = open(&scratch, &photograph);
    window.add_step("Colour separation");
    let on = window.on_latent();
    for at in [photograph.ridge, photograph.inks[0], photograph.paper] {
        window.click_at(on(at));
    }
    window.click("Another ink").click_at(on(photograph.inks[1]));
    let Operation::Separate { ridges, inks, paper } = &window.markup().steps[0].apply else {
        panic!()
    };
    assert!(inks.len() == 2 && ridges[1] < paper[1] - 0.1);

    window.click("Suggestion: Luminance");
    assert_eq!(window.step_names(), ["Channel", "Levels"]);
    window.click("Suggestion: Separation 1");
    let suggested = window.markup();
    assert_eq!(window.click("Step 1: Separation 1 (Mixer)").audit().markup(), suggested);
    window.click("Export at 1:1…").choose(&scratch.path("out.png"));
    assert!(formats::load_print(&scratch.path("out.png"), None).unwrap().0.scale.is_some());
    window.chord(Modifiers::COMMAND, Key::Z).chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.step_names(), ["Colour separation"]);
}

#[test]
fn each_gesture_is_one_entry_and_steps_switch_move_and_go() {
    let mut window = open(&Scratch::new(), &photograph(Setting::Ninhydrin));
    let on = window.on_latent();
    let path =
        [(100.0, 100.0), (300.0, 120.0), (280.0, 330.0), (90.0, 300.0)].map(|at| on(at.into()));
    let before = window.add_step("Levels").case().revision();
    let rail = window.get_by_role_and_label(Role::Slider, "Black point").rect().left_center();
    window.drag(&[10.0, 20.0, 30.0, 40.0].map(|far| rail + vec2(far, 0.0)));
    window.click("Limit to an area").drag(&path);
    assert_eq!(window.case().revision(), before + 2);
    let levels = window.markup().steps.remove(0);
    assert!(
        matches!(levels.apply, Operation::Levels { black: 0.2..0.4, .. })
            && levels.area.0.len() == 4
    );

    window.add_step("Dodge and burn").click("Burn").drag(&path[..3]);
    let curve = window.add_step("Curves").get_by_label("Curve").rect().center();
    window.drag(&[curve, curve - vec2(0.0, 15.0), curve - vec2(0.0, 30.0)]).audit();
    let spectrum = window.add_step("Notches").get_by_label("Spectrum").rect().center();
    window
        .click_at(spectrum + vec2(90.0, 20.0))
        .click("Show what is removed")
        .click("Apply it earlier");
    let words = Step::recipe(&window.markup().steps).join("; ");
    assert!(
        words.contains("burnt: 1")
            && words.contains("spectrum: 1; curve of 0.000 to 0.000, 0.500 to 0.700"),
        "{words}"
    );

    window.click("Step 1 is on").click("Remove step 2");
    assert!(window.markup().steps[0].off && window.step_names() == ["Levels", "Notches", "Curves"]);
}

#[test]
fn a_slant_is_measured_and_what_is_marked_on_the_flat_picture_is_kept_in_the_originals_pixels() {
    let photograph = photograph(Setting::Slanted);
    let mut window = open(&Scratch::new(), &photograph);
    let Some(Operation::Perspective { corners, width, height }) = photograph.geometry else {
        panic!()
    };
    let on = window.add_step("Perspective").on_latent();
    corners.into_iter().for_each(|corner| _ = window.click_at(on(corner)));
    window.fill("From 1 to 2, mm", &height.to_string()).fill("From 2 to 3, mm", &width.to_string());
    assert!(window.shows("No photograph shows those sides so"));
    window
        .fill("From 1 to 2, mm", &width.to_string())
        .fill("From 2 to 3, mm", "7,0")
        .click("Apply");
    let id = window.mark().id;
    assert_eq!(window.shell().scale(id).unwrap().source, ScaleSource::Geometry);

    window.press(Key::Z);
    let (pane, flattening) =
        (window.get_by_label("Latent").rect(), window.case().flattening(window.mark()));
    let max = photograph.print.flat_size(&window.markup());
    let view = View::default().fitting(Bounds { min: Point::default(), max }, pane.size() * 0.97);
    let at = Point::new(120.0, 500.0);
    window.press(Key::D).click_at(Transform::new(view, pane, 1.0).to_screen(flattening.flat(at)));
    assert!(window.markup().deltas.last().unwrap().distance(at) < 2.0);
    assert_eq!(window.markup().roi, photograph.markup.roi);
}

#[test]
fn a_ruler_that_was_found_waits_to_be_confirmed_and_typing_replaces_what_is_proposed() {
    let scratch = Scratch::new();
    let image = picture(&scale::beside_a_ruler(600.0, 0.05, 1.0, scale::metric));
    formats::write_image(&scratch.path("lift.png"), &image, None).unwrap();
    let mut window = Window::open(Some(&scratch.path("lift.png")));
    let id = window.click_containing("Check the ruler found").mark().id;
    assert!(window.shell().scale(id).is_none() && window.shows("Set the scale"));
    window.press(Key::Enter);
    assert!(
        (window.shell().scale(id).unwrap().ppi - 600.0).abs() < 3.0
            && window.mark().ruler.is_some()
    );

    let on = window.on_latent();
    window
        .press(Key::K)
        .click_at(on(Point::new(10.0, 40.0)))
        .click_at(on(Point::new(1010.0, 40.0)));
    let lines = |window: &Window| {
        window.output().shapes.iter().filter(|it| matches!(&it.shape, egui::Shape::Path(path) if path.points.len() == 2 && path.points[0].distance(path.points[1]) > 400.0)).count()
    };
    assert!(lines(&window) > 0);
    window.event(Event::Text("50".into()));
    window.settle().press(Key::Enter);
    assert!(window.mark().ruler.unwrap().millimetres == 50.0 && lines(&window) == 0);
}
