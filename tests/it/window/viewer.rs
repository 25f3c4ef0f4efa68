use egui::{Color32, Rect, pos2, vec2};
use engine::geometry::Rigid;
use proptest::prelude::*;
use ridgeline::app::kit::{Drag, Picture, Viewer};

use super::*;

fn views() -> impl Strategy<Value = View> {
    (points(), 0.1_f32..8.0, -3.2_f32..3.2, any::<bool>())
        .prop_map(|(centre, zoom, rotation, mirrored)| View { centre, zoom, rotation, mirrored })
}

fn points() -> impl Strategy<Value = Point> {
    (0.0_f32..900.0, 0.0_f32..900.0).prop_map(Point::from)
}

fn transform(view: View) -> Transform {
    Transform::new(view, Rect::from_min_size(pos2(40.0, 70.0), vec2(801.0, 600.0)), 1.0)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_point_comes_back_from_the_screen(view in views(), at in points()) {
        prop_assert!(transform(view).to_image(transform(view).to_screen(at)).distance(at) < 0.05);
    }

    #[test]
    fn linked_views_show_the_same_skin(view in views(), at in points(), shift in points(), rotation in -3.2_f32..3.2, scale in 0.5_f32..2.0) {
        let pose = Rigid { rotation, shift };
        let other = transform(view.linked(scale, pose)).to_screen(pose.apply(at * scale));
        prop_assert!(other.distance(transform(view).to_screen(at)) < 1.5);
    }
}

#[test]
fn a_large_card_shows_its_own_pixels_and_uploads_only_those_in_view() {
    let mut card = image::GrayImage::new(8000, 8000);
    card.put_pixel(7001, 6003, image::Luma([201]));
    let (picture, mut viewer) = (Picture::new(&card.into()), Viewer::default());
    viewer.set_view(View { centre: Point::new(7000.0, 6000.0), ..View::default() });

    let screen = Rect::from_min_size(Pos2::ZERO, vec2(600.0, 600.0));
    let input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    let output = egui::Context::default()
        .run_ui(input, |ui| _ = viewer.show(ui, "Card", &picture, Drag::Pans));
    let tiles =
        output.textures_delta.set.iter().filter(|(id, _)| **id != egui::TextureId::default());
    let pixels: Vec<Color32> = (tiles.flat_map(|(_, deltas)| deltas))
        .flat_map(|delta| {
            let egui::ImageData::Color(tile) = &delta.image;
            tile.pixels().to_vec()
        })
        .collect();
    output.drop_without_applying_deltas();
    assert!(pixels.len() < 2_500_000 && pixels.contains(&Color32::from_gray(201)));
}
