//! Seeded properties of angles, polygons, transforms and masks.

use std::f32::consts::PI;

use engine::geometry::{Bounds, Direction, Orientation, Point, Polygon, Rigid, atan2};
use engine::print::Field;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn point() -> impl Strategy<Value = Point> {
    (-50.0..150.0_f32, -50.0..150.0_f32).prop_map(Point::from)
}

fn polygon(corners: &[(f32, f32)]) -> Polygon {
    Polygon(corners.iter().copied().map(Point::from).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_number_gives_an_angle_in_range(degrees in proptest::num::f32::ANY) {
        prop_assert!((0.0..180.0).contains(&Orientation::from_degrees(degrees).degrees()));
        prop_assert!((0.0..360.0).contains(&Direction::from_degrees(degrees).degrees()));
    }

    #[test]
    fn the_quick_arctangent_is_the_true_one(step in point(), axis in 0..4_usize, size in -20..20) {
        let Point { x, y } = [step, Point::new(step.x, 0.0), Point::new(0.0, step.y), Point::default()][axis] * 2.0_f32.powi(size);
        prop_assert!((atan2(y, x) - y.atan2(x)).abs() < 1e-6);
    }

    #[test]
    fn a_difference_is_the_shortest_turn(a in -720.0..720.0_f32, b in -720.0..720.0_f32) {
        let (a, b) = (Orientation::from_degrees(a), Orientation::from_degrees(b));
        prop_assert!(a.minus(b).abs() <= PI / 2.0 + 1e-5);
        prop_assert!(b.turned(a.minus(b)).minus(a).abs() < 1e-4);
        prop_assert!(Orientation::from_doubled(a.doubled()).minus(a).abs() < 1e-4);
    }

    #[test]
    fn points_and_directions_turn_the_same_way(degrees in 0.0..360.0_f32, turn in -PI..PI) {
        let direction = Direction::from_degrees(degrees);
        prop_assert!(direction.unit().rotated(turn).distance(direction.turned(turn).unit()) < 1e-4);
    }

    #[test]
    fn a_rigid_motion_is_recovered_and_undone(
        rotation in -3.0..3.0_f32,
        shift in point(),
        points in proptest::collection::vec(point(), 5..12),
    ) {
        let motion = Rigid { rotation, shift };
        let pairs: Vec<_> = points.iter().map(|&at| (at, motion.apply(at))).collect();
        let fitted = Rigid::fit(&pairs).unwrap();
        for (from, to) in pairs {
            prop_assert!(fitted.apply(from).distance(to) < 0.01);
            prop_assert!(motion.inverse().apply(to).distance(from) < 0.01);
        }
    }

    #[test]
    fn a_mask_holds_what_any_outline_winds_around(corners in proptest::collection::vec(point(), 0..9)) {
        let outline = Polygon(corners);
        let bounds = Bounds { min: Point::default(), max: Point::new(100.0, 100.0) };
        let mut mask = Field::from_fn(bounds, 4.0, |_| false);
        mask.fill(&outline, true);
        for (at, &inside) in mask.iter() {
            let turn: f32 = outline.edges().map(|(a, b)| Direction::of(b - at).minus(Direction::of(a - at))).sum();
            let on_an_edge = outline.edges().any(|(a, b)| at.distance(at.nearest_on(a, b)) < 0.01);
            prop_assert!(on_an_edge || inside == (turn.abs() > PI));
        }
    }

    #[test]
    fn a_simplified_outline_stays_near(corners in proptest::collection::vec(point(), 1..40)) {
        let simple = Polygon(corners.clone()).simplified(10.0);
        for at in corners {
            prop_assert!(simple.edges().any(|(a, b)| at.distance(at.nearest_on(a, b)) <= 10.001));
        }
    }
}

#[test]
fn ninety_degrees_points_up_the_screen() {
    assert!(Direction::from_degrees(90.0).unit().distance(Point::new(0.0, -1.0)) < 1e-6);
}

#[test]
fn both_lobes_of_a_crossed_outline_are_inside() {
    let bow = polygon(&[(0.0, 0.0), (10.0, 10.0), (10.0, 0.0), (0.0, 10.0)]);
    assert!(bow.contains(Point::new(1.0, 5.0)) && bow.contains(Point::new(9.0, 5.0)));
    assert!(!bow.contains(Point::new(5.0, 1.0)));
}
