use super::*;

#[test]
fn transforms_compose_and_invert() {
    let parent = at(1.0, 2.0).with_rotation(turn(std::f32::consts::FRAC_PI_2));
    let (child, point) = (at(3.0, 0.0).with_rotation(turn(0.4)), xyz(0.3, -0.7, 0.2));
    let world = parent.transform_point(child.transform_point(point));
    for (found, expected) in [
        ((parent * child).position, xy(1.0, 5.0)),
        ((parent * child).transform_point(point), world),
        ((parent * child).inverse().transform_point(world), point),
        ((parent * child).inverse_transform_point(world), point),
        (parent.transform_vector(xy(1.0, 0.0)), xy(0.0, 1.0)),
    ] {
        assert_near(found.distance(expected), 0.0, 1e-5);
    }
}
