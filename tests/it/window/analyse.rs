use casework::View as MarkedOn;
use egui::{Key, Modifiers, vec2};
use engine::print::{MinutiaKind, ScaleSource};

use super::*;

/// The latent, unmarked.
fn open(scratch: &Scratch, ppi: Option<f32>) -> Window {
    Window::open(Some(&save(scratch, "lift.png", &latent(), ppi)))
}

const CORNERS: [Point; 4] = [
    Point::new(120.0, 120.0),
    Point::new(450.0, 120.0),
    Point::new(450.0, 450.0),
    Point::new(120.0, 450.0),
];

#[track_caller]
fn assert_near(found: Point, wanted: Point) {
    assert!(found.distance(wanted) < 1.5, "{found:?} is not {wanted:?}");
}

#[test]
fn a_region_is_drawn_edited_holed_and_undone_a_gesture_at_a_time() {
    let mut window = open(&Scratch::new(), Some(500.0));
    let on = window.on_latent();
    window.press(Key::P);
    CORNERS.iter().for_each(|&corner| _ = window.click_at(on(corner)));
    window.press(Key::Enter);
    CORNERS
        .iter()
        .zip(window.markup().roi.0)
        .for_each(|(&corner, drawn)| assert_near(drawn, corner));

    let (edge, pulled) = (Point::new(300.0, 120.0), Point::new(300.0, 60.0));
    window.drag(&[on(edge), on(Point::new(300.0, 90.0)), on(pulled)]);
    assert_near(window.markup().roi.0[1], pulled);
    window.press(Key::Delete);
    assert_eq!(window.markup().roi.0.len(), 4);

    let area = window.shell().analysis().unwrap().region.area();
    let hole = [(200.0, 200.0), (300.0, 200.0), (300.0, 300.0), (200.0, 300.0)];
    window.press(Key::X).drag(&hole.map(|at| on(at.into())));
    assert!(window.shell().analysis().unwrap().region.area() < area - 8000.0);

    let finished = window.markup();
    (0..4).for_each(|_| _ = window.chord(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.markup(), Markup::default());
    (0..4).for_each(|_| _ = window.click("Redo"));
    assert_eq!(window.markup(), finished);
}

#[test]
fn dragging_a_core_redraws_while_the_case_waits_for_the_drop() {
    let mut window = open(&Scratch::new(), Some(500.0));
    let (on, from, to) = (window.on_latent(), Point::new(280.0, 250.0), Point::new(330.0, 300.0));
    window
        .press(Key::F)
        .drag(&CORNERS.map(&on))
        .press(Key::C)
        .click_at(on(from))
        .click("Hypothesis 1");
    let revision = window.shell().case.revision();
    let textures =
        |window: &Window| window.ctx.tex_manager().read().allocated().map(|(id, _)| *id).max();
    let newest_before = textures(&window);

    window.hover_at(on(from));
    window.drag_at(on(from));
    window.hover_at(on(to));
    window.settle();
    assert!(textures(&window) > newest_before, "the ridges were drawn again");
    assert_eq!(window.shell().case.revision(), revision);

    window.drop_at(on(to));
    window.settle();
    assert_eq!(window.shell().case.revision(), revision + 1);
    assert_near(window.shell().analysis().unwrap().hypotheses[0].singular.cores[0], to);
    assert_eq!(
        window.shell().request.options.hypothesis,
        None,
        "the choice was among other hypotheses"
    );
}

#[test]
fn the_proposal_fills_in_only_what_the_examiner_left_open() {
    let mut window = open(&Scratch::new(), Some(500.0));
    let core = window.on_latent()(Point::new(290.0, 280.0));
    let marked = window.press(Key::C).click_at(core).markup();
    let proposed = window.click("Propose markup").markup();
    assert_eq!(proposed.cores, marked.cores);
    assert!(proposed.roi.contains(latent().markup.roi.bounds().unwrap().centre()));
}

#[test]
fn minutiae_and_strokes_steer_the_analysis_and_record_their_view() {
    let mut window = open(&Scratch::new(), Some(500.0));
    let on = window.on_latent();
    window.press(Key::F).drag(&CORNERS.map(&on));
    let found = |window: &mut Window| {
        window.shell().analysis().unwrap().hypotheses[0].ridges.minutiae.clone()
    };
    let machine = found(&mut window)[0];
    window.click_at(on(machine.at)).press(Key::Delete);
    assert!(found(&mut window).iter().all(|other| other.at.distance(machine.at) > 4.0));

    let at = Point::new(60.0, 60.0);
    window.press(Key::M).drag(&[on(at), on(at) - vec2(0.0, 20.0), on(at) - vec2(0.0, 40.0)]);
    window.press(Key::T).chord(Modifiers::SHIFT, Key::ArrowRight);
    let placed = window.markup().minutiae[0];
    assert_near(placed.at, at + Point::new(1.0, 0.0));
    assert_eq!((placed.direction.degrees().round(), placed.kind), (90.0, MinutiaKind::Ending));
    assert_eq!(window.mark().findings.placement(placed.at).unwrap().view, MarkedOn::Enhanced);
    assert!(!window.shell().case.enhanced.is_empty() && found(&mut window).contains(&placed));

    window.press(Key::E).click_at(on(Point::new(60.0, 500.0)));
    assert_eq!(window.mark().findings.placements[1].view, MarkedOn::Original);

    let stroke = [150.0, 180.0, 210.0, 240.0].map(|x| on(Point::new(x, x)));
    window.press(Key::S).drag(&stroke);
    let flow =
        window.shell().analysis().unwrap().hypotheses[0].flow.orientation(Point::new(195.0, 195.0));
    assert!((flow.degrees() - 135.0).abs() < 10.0, "{flow:?}");
}

#[test]
fn features_can_be_placed_without_a_pointer() {
    let mut window = open(&Scratch::new(), Some(500.0));
    window.press(Key::D).get_by_label("Latent").focus();
    window.settle().press(Key::ArrowRight).press(Key::Space);
    let delta = window.markup().deltas[0];
    assert!(delta.x > 300.0 && (delta.y - 288.0).abs() < 1.5, "{delta:?}");
}

#[test]
fn an_unknown_scale_is_asked_for_estimated_and_measured() {
    let mut window = open(&Scratch::new(), None);
    assert!(window.shows("Scale unknown") && window.shell().analysis().is_none());
    let mark = window.mark().id;
    window.click_containing("Use the estimate");
    assert_eq!(window.shell().scale(mark).unwrap().source, ScaleSource::Estimate);
    assert!(window.shows("estimated from the ridges"));

    let on = window.on_latent();
    window.press(Key::K).click_at(on(Point::new(50.0, 40.0))).click_at(on(Point::new(550.0, 40.0)));
    window.fill("Distance", "25,4").click("Set scale");
    let scale = window.shell().scale(mark).unwrap();
    assert!((scale.ppi - 500.0).abs() < 2.0 && scale.source == ScaleSource::Calibration);
    assert!(window.shell().analysis().is_some());
}

#[test]
fn marks_stay_on_their_ridges_when_the_view_is_turned_and_mirrored() {
    let mut window = open(&Scratch::new(), Some(500.0));
    (0..6).for_each(|_| _ = window.press(Key::Q));
    window.press(Key::H).press(Key::I);
    let adjustments = window.mark().adjustments;
    assert_eq!(
        (
            adjustments.rotation,
            adjustments.mirrored,
            engine::print::Step::invert(&window.markup().steps)
        ),
        (-90.0, true, true)
    );
    // Turned left and then mirrored, the image's right edge is at the top.
    let above = window.on_latent()(Point::new(288.0, 88.0));
    assert_near(window.press(Key::C).click_at(above).markup().cores[0], Point::new(488.0, 288.0));
}

#[test]
fn every_layer_switches_and_exports_are_written() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    let shapes = |window: &Window| window.output().shapes.len();
    window.click("Stages of the method");
    for layer in ["Orientation elements", "Groups", "Consensus set", "Flow", "Clarity"] {
        let before = shapes(&window);
        assert!(shapes(window.click(layer)) > before, "{layer}");
    }
    let layered = shapes(&window);
    window.key_down(Key::O);
    assert!(shapes(window.settle()) < layered / 2);
    window.key_up(Key::O);

    window
        .click("Import and export")
        .click("Export the markup…")
        .choose(&scratch.path("out.markup.ron"));
    assert_eq!(formats::read_markup(&scratch.path("out.markup.ron")).unwrap(), window.markup());
    let exported = window.markup();
    window
        .chord(Modifiers::COMMAND, Key::Z)
        .click("Import and export")
        .click("Import markup or minutiae…")
        .choose(&scratch.path("out.markup.ron"));
    assert_eq!(window.markup(), exported);
    window
        .click("Import and export")
        .click("Import markup or minutiae…")
        .choose(&scratch.write("m.xyt", crate::support::random_minutiae(1)));
    assert_eq!((window.markup().minutiae.len(), window.markup().roi), (16, exported.roi));
    window
        .click("Import and export")
        .click("Export the enhanced image…")
        .choose(&scratch.path("out.png"));
    assert_eq!(image::image_dimensions(scratch.path("out.png")).unwrap(), (576, 576));
    assert_eq!(window.shell().case.enhanced.len(), 1);
}

#[test]
fn an_image_takes_several_marks() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    let first = window.mark().clone();
    window.click("Mark: latent").click("Another mark on this image");
    assert_eq!((window.mark().image, window.markup()), (first.image, Markup::default()));
    assert_eq!(window.press(Key::PageDown).mark(), &first);
}

#[test]
fn blank_tiny_and_very_long_images_are_shown_and_explained() {
    let scratch = Scratch::new();
    for (width, height) in [(1, 1), (300, 300), (17_000, 200)] {
        let path = scratch.path(format!("{width}.png"));
        let blank = image::GrayImage::from_pixel(width, height, image::Luma([200]));
        formats::write_image(&path, &blank.into(), Some(500.0)).unwrap();
        let mut window = Window::open(Some(&path));
        window.chord(Modifiers::SHIFT, Key::Z);
        assert!(window.shows("Latent") && window.shows("Too l"), "{width}");
    }
}

#[test]
fn only_the_ticked_marks_are_made_and_they_are_listed_with_their_image() {
    let (scratch, fingers) = (Scratch::new(), [15, 16, 17].map(|number| Finger::new(SEED, number)));
    let lift = engine::synth::Lift::touch(&fingers.each_ref(), 0, Grade::Good);
    let mut window = Window::open(None);
    window.drop_files(&[
        save(&scratch, "a.png", &lift.marks[0], Some(500.0)),
        marked_latent(&scratch),
    ]);
    assert!(window.press(Key::A).shows("the clearest of 3 marks"));
    window.chord(Modifiers::COMMAND, Key::Z).click("Show them").click("Make mark B");
    window.click("Make them 2 marks");
    let turned = [(); 3].map(|()| window.press(Key::PageDown).mark().label.clone());
    assert_eq!(turned, ["a C", "latent", "a A"]);
}

#[test]
fn the_marks_of_a_lift_become_marks_of_the_case_and_are_offered_as_a_hand() {
    let (scratch, fingers) = (Scratch::new(), [15, 16, 17].map(|number| Finger::new(SEED, number)));
    let lift = engine::synth::Lift::touch(&fingers.each_ref(), 0, Grade::Good);
    let mut window = Window::open(Some(&save(&scratch, "lift.png", &lift.marks[0], Some(500.0))));
    window.click("Make them 3 marks");
    let labels: Vec<_> = window.case().latents().map(|mark| mark.label.clone()).collect();
    assert_eq!(labels, ["lift A", "lift B", "lift C"]);
    for truth in &lift.marks {
        let middle = truth.markup.roi.bounds().unwrap().centre();
        assert_eq!(
            window.case().latents().filter(|it| it.markup().roi.contains(middle)).count(),
            1
        );
    }
    window.click("Search with its neighbours as a hand…");
    window.use_gallery(&gallery_of(&scratch, 15..16).1);
    assert!(window.shows("Search together"));
}

#[test]
fn a_freehand_outline_keeps_every_corner_when_frames_are_slow() {
    let mut window = open(&Scratch::new(), Some(500.0));
    let on = window.on_latent();
    let [first, second, third, last] = CORNERS.map(&on);
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    let press = |pos, pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
    let moved = egui::Event::PointerMoved;
    window.press(Key::F).hover_at(first);
    window.step();
    for frame in [
        vec![press(first, true)],
        vec![moved(first + vec2(20.0, 0.0)), moved(second), moved(third)],
        vec![moved(last), press(last, false), moved(last + vec2(-50.0, 0.0))],
    ] {
        window.input_mut().events.extend(frame);
        window.step();
    }
    let drawn = window.settle().markup().roi.0;
    assert_eq!(drawn.len(), 4, "{drawn:?}");
    CORNERS.iter().zip(drawn).for_each(|(&corner, drawn)| assert_near(drawn, corner));
}
