//! Opening a gallery in the window, and scrolling it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, pos2, vec2};
use egui_kittest::kittest::Queryable;
use engine::formats;
use engine::formats::ImageFormat;
use engine::gallery::{Filter, Gallery, Submission};
use engine::progress::Progress;
use engine::synth::Finger;

use crate::window::{Window, report};
use crate::{LAPTOP, Outcome};

const FRAME: Duration = Duration::from_micros(16_667);

pub fn of_copies(folder: &Path, count: usize) -> Outcome<PathBuf> {
    let (file, progress) = (folder.join("copies.gallery"), Progress::default());
    let gallery = Gallery::open_or_create(&file)?;
    let pixels = Finger::new(1, 1).rolled(0).print.pixels;
    let png = formats::encode_image(ImageFormat::Png, &pixels, Some(500.0))?;
    gallery.set_practice(true)?;
    gallery.enroll(&[Submission::bytes("print", png)], &progress)?;
    let sources: Vec<_> = gallery.entries(&Filter::default(), 0, 1)?.iter().map(|e| e.id).collect();
    gallery.pad_with_copies(&sources, count, &progress)?;
    Ok(file)
}

pub fn browse(file: &Path, folder: &Path) -> Outcome {
    let mut window = Window::new(folder, folder, LAPTOP);
    window.settle();
    window.click("Dismiss");
    window.measure("Gallery: opened, to its thumbnails", |window| {
        let shell = &mut window.harness.state_mut().shell;
        shell.open_gallery(file.into());
        shell.go(ridgeline::app::Page::Gallery);
        window.settle();
    });
    let heading = window.harness.query_by_label_contains(" shown").and_then(|node| node.value());
    println!("{}", heading.ok_or("the gallery did not open, or is empty")?);

    for (name, key, down) in [("first", Key::Home, -1.0), ("last", Key::End, 1.0)] {
        window.measure(&format!("Gallery: to its {name} print"), |w| w.press(Modifiers::NONE, key));
        window.time(Event::PointerMoved(pos2(400.0, 400.0)));
        window.frames.clear();
        // Sixty frames a second, whether or not the thumbnails keep up.
        let mut waiting = 0;
        for _ in 0..300 {
            let (start, delta) = (Instant::now(), vec2(0.0, 60.0 * down));
            let (unit, phase, modifiers) =
                (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
            let source = egui::MouseWheelSource::Unknown;
            window.harness.event(Event::MouseWheel { unit, delta, phase, modifiers, source });
            window.frame();
            waiting += usize::from(window.harness.query_all_by_label("Loading").next().is_some());
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        report(
            &format!("Scrolling from the {name}: one frame"),
            std::mem::take(&mut window.frames),
        );
        println!("{waiting} of those frames lacked a thumbnail");
    }
    window.harness.get_by_label("Find by name").focus();
    window.settle();
    window.measure("Gallery: found by name", |window| {
        window.harness.event(Event::Text("77".into()));
        window.settle();
    });
    Ok(())
}
