//! The darkroom's sliders on a 24-megapixel, 16-bit colour photograph.

use std::path::Path;

use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use engine::formats;
use engine::geometry::Point;
use engine::print::{Markup, Mixing, Operation, Step};
use engine::synth::{Finger, Grade, Photograph, Setting};
use image::imageops::{self, FilterType};

use crate::window::{Window, report};
use crate::{LAPTOP, Outcome};

const MOVES: u8 = 30;

pub fn sliders(folder: &Path) -> Outcome {
    let latent = Finger::new(1, 1).latent(0, Grade::Good);
    let small = Photograph::of(&latent.print, &latent.markup, Setting::Ninhydrin, 1).print.pixels;
    let tile = imageops::resize(
        &small.to_rgb16(),
        3 * small.width(),
        3 * small.height(),
        FilterType::Triangle,
    );
    let mut sheet = image::ImageBuffer::new(6000, 4000);
    imageops::tile(&mut sheet, &tile);
    let file = folder.join("photograph.png");
    formats::write_image(&file, &sheet.into(), Some(1500.0))?;
    // Each slider has to carry every step after its own, the slowest among them.
    let steps = [
        Operation::Mixer { red: -0.5, green: 1.5, blue: 0.0, offset: 0.0, of: Mixing::Tones },
        Operation::RemovePattern,
        Operation::LocalContrast(0.5),
        Operation::Levels { black: 0.1, white: 0.9, gamma: 1.2 },
        Operation::Curves(vec![Point::new(0.0, 0.0), Point::new(0.5, 0.6), Point::new(1.0, 1.0)]),
    ];
    let roi = latent.markup.roi.map(|at| at * 3.0 + Point::new(1728.0, 1728.0));
    let markup = Markup { roi, steps: steps.map(Step::from).into(), ..Markup::default() };
    formats::write_markup(&formats::markup_path(&file), &markup)?;

    for size in [LAPTOP, [1920.0, 1080.0]] {
        let mut window = Window::new(&file, &folder.join(size[0].to_string()), size);
        window.settle();
        window.click("Darkroom");
        for (view, modifiers) in
            [("the mark", None), ("all", Some(Modifiers::NONE)), ("100%", Some(Modifiers::SHIFT))]
        {
            modifiers.into_iter().for_each(|modifiers| window.press(modifiers, Key::Z));
            for (step, slider) in [
                ("Step 1: Mixer", "Green"),
                ("Step 3: Local contrast", "Amount"),
                ("Step 4: Levels", "Gamma"),
                ("Step 5: Curves", "Becomes"),
            ] {
                window.click(step);
                let rail = window.harness.get_by_role_and_label(Role::Slider, slider).rect();
                let at = |step: u8| rail.left_center() + vec2(50.0 + f32::from(step), 0.0);
                window.time(Event::PointerMoved(at(0)));
                let first = window.button(at(0), true);
                let moves = (1..=MOVES).map(|step| window.time(Event::PointerMoved(at(step))));
                report(&format!("{}: {slider}, {view}", size[0]), moves.chain([first]).collect());
                window.button(at(MOVES), false);
                window.settle();
            }
        }
    }
    Ok(())
}
