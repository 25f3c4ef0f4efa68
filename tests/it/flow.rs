//! Yoon's method on fields whose truth is known.

use engine::flow::{
    BLOCK, Element, ElementParams, FlowFit, GroupParams, RansacParams, Spectrum,
    find_singular_points, group_elements, least_squares, ransac, singular_orientation,
    stft_elements, streamlines,
};
use engine::geometry::{Bounds, Orientation, Point};
use engine::print::{Field, Mask, SingularPoints};
use engine::progress::{Cancelled, Progress};

const AREA: Bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(320.0, 320.0) };

fn region() -> Mask {
    Field::from_fn(AREA, 4.0, |_| true)
}

fn a_loop() -> SingularPoints {
    SingularPoints { cores: vec![Point::new(150.0, 130.0)], deltas: vec![Point::new(240.0, 250.0)] }
}

fn true_flow(at: Point) -> Orientation {
    singular_orientation(&a_loop(), at).turned(0.002 * at.x - 0.001 * at.y)
}

fn stripes(at: Point, degrees: f32, period: f32) -> f32 {
    (std::f32::consts::TAU * at.dot(Orientation::from_degrees(degrees + 90.0).unit()) / period)
        .cos()
}

/// The loop's flow, under stronger ruled lines in its upper third.
fn ruled_elements() -> Vec<Element> {
    let blocks = Field::from_fn(AREA, BLOCK, |_| true);
    let each = blocks.points().flat_map(|at| {
        let element = |orientation, strength| Element { at, orientation, strength, period: 9.0 };
        let line = (at.y < 110.0).then(|| element(Orientation::from_degrees(80.0), 0.6));
        line.into_iter().chain([element(true_flow(at), 0.5)])
    });
    each.collect()
}

fn degrees_off(fit: &FlowFit) -> f32 {
    let errors =
        Field::from_fn(AREA, BLOCK, |at| fit.model.orientation(at).minus(true_flow(at)).powi(2));
    errors.cells.mean().unwrap().sqrt().to_degrees()
}

fn hypotheses(progress: &Progress) -> Result<Vec<FlowFit>, Cancelled> {
    ransac(&ruled_elements(), &[a_loop()], &region(), (10, 1), &RansacParams::default(), progress)
}

#[test]
fn crossing_lines_give_two_elements_with_their_periods() {
    let image =
        Field::from_fn(AREA, 1.0, |at| stripes(at, 30.0, 9.0) + 0.8 * stripes(at, 115.0, 7.0));
    let elements = stft_elements(&image, &region(), &ElementParams::default());
    let block: Vec<_> =
        elements.iter().filter(|element| element.at == Point::new(168.0, 168.0)).collect();
    assert_eq!(block.len(), 2);
    for (element, (degrees, period)) in block.into_iter().zip([(30.0, 9.0), (115.0, 7.0)]) {
        assert!((element.orientation.degrees() - degrees).abs() < 4.0, "{element:?}");
        assert!((element.period - period).abs() < 0.5, "{element:?}");
    }
}

#[test]
fn groups_share_out_every_element_once_and_no_block_twice() {
    let elements = ruled_elements();
    let groups = group_elements(&elements, &a_loop(), &GroupParams::default());
    let mut all: Vec<usize> = groups.concat();
    all.sort_unstable();
    assert_eq!(all, (0..elements.len()).collect::<Vec<_>>());
    for group in groups {
        let blocks: std::collections::BTreeSet<_> =
            group.iter().map(|&index| elements[index].block()).collect();
        assert_eq!(blocks.len(), group.len());
    }
}

#[test]
fn ransac_sees_through_ruled_lines_that_mislead_least_squares() {
    let fits = hypotheses(&Progress::default()).unwrap();
    assert!(fits.is_sorted_by(|a, b| a.support >= b.support));
    let nearest = fits.iter().map(degrees_off).fold(f32::MAX, f32::min);
    assert!(nearest < 5.0, "{nearest}");
    assert!(degrees_off(&least_squares(&ruled_elements(), &a_loop(), 0.4)) > 20.0);
}

#[test]
fn ransac_stops_when_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(hypotheses(&progress), Err(Cancelled));
}

#[test]
fn cores_and_deltas_are_found_and_not_swapped() {
    let found =
        find_singular_points(&Field::from_fn(AREA, 8.0, |at| true_flow(at).doubled()), |_| true);
    assert_eq!((found.cores.len(), found.deltas.len()), (1, 1));
    assert!(found.cores[0].distance(a_loop().cores[0]) < 8.0);
    assert!(found.deltas[0].distance(a_loop().deltas[0]) < 8.0);
}

#[test]
fn the_spectrum_that_is_shown_is_bright_where_its_elements_say() {
    let image = Field::from_fn(AREA, 1.0, |at| stripes(at, 30.0, 9.0) + stripes(at, 115.0, 7.0));
    let params = ElementParams::default();
    let spectrum = Spectrum::of_block(&image, Point::new(161.0, 175.0), &params);
    let mut own = stft_elements(&image, &region(), &params);
    own.retain(|element| element.at == Point::new(168.0, 168.0));
    assert_eq!((own.len(), &own), (2, &spectrum.peaks));
    for peak in own {
        let along = peak.orientation.unit() * peak.period.recip();
        let across = along.rotated(std::f32::consts::FRAC_PI_2);
        assert!(spectrum.magnitude.sample(across) > 0.8, "{peak:?}");
        assert!(spectrum.magnitude.sample(along.rotated(0.8)) < 0.3, "{peak:?}");
    }
}

#[test]
fn streamlines_follow_the_flow_fill_the_region_and_end_on_closed_rings() {
    let rings = |at: Point| Orientation::of(at - AREA.centre()).turned(std::f32::consts::FRAC_PI_2);
    for flow in [&true_flow as &dyn Fn(Point) -> Orientation, &rings] {
        let lines =
            streamlines(&Field::from_fn(AREA, 8.0, |at| flow(at).doubled()), &region(), 26.0);
        let steps: Vec<&[Point]> = lines.iter().flat_map(|line| line.windows(2)).collect();
        let strays =
            |step: &&&[Point]| Orientation::of(step[1] - step[0]).minus(flow(step[0])).abs() > 0.3;
        assert!(steps.iter().filter(strays).count() * 50 < steps.len());
        let is_near = |at: Point| steps.iter().any(|step| step[0].distance(at) < 40.0);
        assert!(Field::from_fn(AREA, 32.0, is_near).cells.iter().all(|&near| near));
    }
}
