//! Inputs of ten times the usual size. The work may be long, but no frame should be.

use std::path::Path;

use casework::{Case, Command, Edit, Evidence, Exemplar, Purpose, Returned, Value, View};
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use engine::formats;
use engine::print::{Markup, Print};
use engine::synth::{Finger, Grade};
use ridgeline::app::Page;

use crate::window::Window;
use crate::{LAPTOP, Outcome};

const MARKS: usize = 100;
const LISTED: usize = 200;
/// For each mark: minutiae placed one by one, and candidates viewed.
const STEPS: usize = 50;

/// On a 4K screen, where most tiles are in view.
pub fn images(folder: &Path) -> Outcome {
    let print = Finger::new(1, 1).rolled(0).print.pixels.to_luma8();
    for (name, width, height) in [("Card", 8000, 8000), ("Strip", 17_000, 200)] {
        let mut sheet = image::GrayImage::new(width, height);
        image::imageops::tile(&mut sheet, &print);
        let (file, name) = (folder.join(format!("{name}.bmp")), format!("{name} {width}x{height}"));
        formats::write_image(&file, &sheet.into(), Some(500.0))?;
        let mut window = Window::new(&file, folder, [3840.0, 2160.0]);
        window.measure(&format!("{name}: opened"), Window::settle);
        window.measure(&format!("{name}: zoomed in and panned"), |window| {
            (0..8).for_each(|_| window.press(Modifiers::NONE, Key::Plus));
            let middle = window.harness.get_by_label("Latent").rect().center();
            window.drag(Key::V, &[0.0, 20.0, 600.0, 1200.0].map(|step| middle + vec2(step, 0.0)));
        });
        window.measure(&format!("{name}: inverted"), |w| w.press(Modifiers::NONE, Key::I));
    }
    Ok(())
}

fn long_case() -> Outcome<Case> {
    let (finger, mut case) = (Finger::new(1, 1), Case::new("Examiner", Purpose::Casework)?);
    let (latent, rolled) = (finger.latent(0, Grade::Good), finger.rolled(0));
    let image = case.receive(Evidence::of_print(latent.print)?)?;
    let listed = |number: usize| -> Outcome<_> {
        let print = Print { name: format!("print {number}"), ..rolled.print.clone() };
        Ok((Evidence::of_print(print)?, Exemplar::default(), 1.0))
    };
    let candidates = (0..LISTED).map(listed).collect::<Outcome<_>>()?;
    let list = Returned { candidates, ..Returned::default() };
    for number in 0..MARKS {
        let mark = case.add_mark(image, format!("Mark {number}"), None)?;
        for count in 0..STEPS {
            let minutiae = rolled.truth.minutiae.iter().take(count).copied().collect();
            let markup = Markup { minutiae, ..latent.markup.clone() };
            case.edit(mark, Edit::Markup { markup, view: View::Original })?;
        }
        case.edit(mark, Edit::Value(Some(Value::Identification)))?;
        for against in case.record_search(mark, list.clone())?.into_iter().take(STEPS) {
            case.apply(Command::View { mark, against })?;
        }
        case.none_of_these(mark)?;
        if number % 2 == 1 {
            case.sign(mark, "", Some(&casework::Key::generate("Examiner")?))?;
        }
    }
    Ok(case)
}

pub fn case(folder: &Path) -> Outcome {
    let (file, case) = (folder.join("long.ridgecase"), long_case()?);
    case.save(&file)?;
    println!("A case of {MARKS} marks, lists of {LISTED} and {} journal entries", case.revision());
    let mut window = Window::new(&file, folder, LAPTOP);
    window.measure("Case: opened", Window::settle);
    window.click("ACE-V");
    window.measure("Case: an edit, autosaved", |window| window.press(Modifiers::NONE, Key::I));
    window.measure("Case: the next edit", |window| window.press(Modifiers::NONE, Key::I));
    for page in [Page::Search, Page::Compare, Page::Review, Page::Train, Page::Report] {
        window.measure(&format!("Case: {}", page.name()), |window| {
            window.click(page.name());
            (0..3).for_each(|_| window.press(Modifiers::NONE, Key::ArrowDown));
        });
    }
    for tab in ["Preview", "Journal"] {
        window.measure(&format!("Case: {tab}"), |window| window.click(tab));
    }
    window.measure("Case: saved", |window| window.press(Modifiers::COMMAND, Key::S));
    Ok(())
}
