//! Finding a ruler, and estimating the scale without one.

use engine::darkroom::{estimate_ppi, find_ruler};
use engine::geometry::Point;
use engine::print::{Channel, Field, picture};

use super::*;

/// The latent at `ppi`, and under it a ruler turned by `angle` whose ticks are `unit` millimetres
/// apart and as long as `length` says.
pub fn beside_a_ruler(ppi: f32, angle: f32, unit: f32, length: fn(i32) -> f32) -> Array2<f32> {
    let mark =
        Field { origin: Point::default(), step: 1.0, cells: LATENT.print.grey(Channel::Luminance) };
    let size = (ppi * 1.7) as usize;
    let tone = |at: Point| {
        let on_ruler = (at * (25.4 / ppi) - Point::new(21.0, 35.0)).rotated(angle);
        let tick = (on_ruler.x / unit).round();
        match (on_ruler.x.abs(), on_ruler.y) {
            (..16.0, 0.0..)
                if (on_ruler.x - tick * unit).abs() < 0.09 && on_ruler.y < length(tick as i32) =>
            {
                0.1
            }
            (..17.0, -0.5..7.0) => 0.9,
            _ => mark.get(at * (500.0 / ppi)).map_or(0.5, |_| mark.sample(at * (500.0 / ppi))),
        }
    };
    let sharp = Array2::from_shape_fn((size, size), |(y, x)| {
        tone(Point::new(x as f32 + 0.5, y as f32 + 0.5))
    });
    engine::signal::blur(&sharp, 0.7)
}

pub fn metric(tick: i32) -> f32 {
    [3.8, 2.0, 2.0, 2.0, 2.0, 2.9, 2.0, 2.0, 2.0, 2.0][tick.rem_euclid(10) as usize]
}

#[test]
fn rulers_of_millimetres_halves_and_sixteenths_are_found_at_any_angle_and_in_either_tone() {
    let halves = |tick: i32| if tick % 2 == 0 { metric(tick / 2) } else { 1.2 };
    let sixteenths = |tick: i32| 2.0 + 0.8 * tick.trailing_zeros().min(4) as f32;
    for (ppi, angle, unit, length, is_white) in [
        (500.0, 0.0, 1.0, metric as fn(i32) -> f32, false),
        (1130.0, 0.2, 1.0, metric, true),
        (760.0, 3.0, 0.5, halves, false),
        (640.0, -0.13, 25.4 / 16.0, sixteenths, false),
    ] {
        let tones = beside_a_ruler(ppi, angle, unit, length);
        let found =
            find_ruler(&print_of(picture(&if is_white { 1.0 - tones } else { tones }), 500.0));
        let found = found.unwrap_or_else(|| panic!("none at {ppi}"));
        assert!(
            (found.ppi() / ppi - 1.0).abs() < 0.004 && found.millimetres >= 19.0,
            "{ppi}: {found:?}"
        );
        assert!(found.taper < 0.02 && found.is_in_inches == (unit > 1.0), "{ppi}: {found:?}");
    }
}

#[test]
fn ridges_screens_and_even_lines_are_no_ruler() {
    let comb = print_of(picture(&beside_a_ruler(500.0, 0.1, 1.0, |_| 2.0)), 500.0);
    for print in [comb, finger(2).rolled(0).print, photograph(Setting::Ninhydrin).print] {
        assert_eq!(find_ruler(&print), None);
    }
}

#[test]
fn a_slanted_ruler_is_found() {
    assert!(find_ruler(&photograph(Setting::Slanted).print).is_some());
}

#[test]
fn the_estimate_goes_by_the_ridges_and_not_by_the_rulers_ticks() {
    let own = estimate_ppi(&LATENT.print, &LATENT.markup).unwrap();
    let print = print_of(picture(&beside_a_ruler(1730.0, 0.0, 1.0, metric)), 500.0);
    let estimate = estimate_ppi(&print, &Markup::default()).unwrap();
    assert!(
        (own / 500.0 - 1.0).abs() < 0.25 && (estimate / 1730.0 * 500.0 / own - 1.0).abs() < 0.08,
        "{own} {estimate}"
    );
}
