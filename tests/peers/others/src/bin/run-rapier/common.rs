//! What Rapier is told in the same words in 2D and in 3D, though with the types of two crates.

/// Needs Rapier's prelude in scope, and the dimension's `vector`, `frame`, `turned` and `shape`.
macro_rules! define_build_world {
    () => {
        /// With the layout's bodies and joints, and the handle of each body.
        fn build_world(
            layout: &Layout,
            threads: usize,
        ) -> Result<(PhysicsWorld, Vec<RigidBodyHandle>)> {
            let mut world = PhysicsWorld::new();
            world.configure_thread_pool(threads)?;
            world.gravity = vector(layout.gravity);
            world.integration_parameters.dt = layout.delta;
            let handles = insert_bodies(&mut world, layout)?;
            insert_joints(&mut world, layout, &handles);
            Ok((world, handles))
        }

        fn insert_bodies(
            world: &mut PhysicsWorld,
            layout: &Layout,
        ) -> Result<Vec<RigidBodyHandle>> {
            let hull = |hull: &protocol::Hull| {
                let points: Vec<_> = hull.vertices.iter().copied().map(vector).collect();
                SharedShape::convex_hull(&points).ok_or("Rapier refuses a hull")
            };
            let hulls =
                layout.hulls.iter().map(hull).collect::<std::result::Result<Vec<_>, _>>()?;
            let insert = |body: &protocol::Body| {
                let kind = match (body.dynamic, body.kinematic) {
                    (true, _) => RigidBodyBuilder::dynamic(),
                    (_, true) => RigidBodyBuilder::kinematic_velocity_based(),
                    _ => RigidBodyBuilder::fixed(),
                };
                let kind = if body.upright { kind.lock_rotations() } else { kind };
                let rigid_body = turned(kind, &body.start)
                    .translation(vector(body.start.position))
                    .linvel(vector(body.start.velocity))
                    .linear_damping(body.linear_damping)
                    .angular_damping(body.angular_damping)
                    .can_sleep(layout.sleep);
                let solid = shape(body.shape, &hulls).density(body.density).sensor(body.sensor);
                world.insert(rigid_body, with_material(solid, body.friction, body.restitution)).0
            };
            Ok(layout.bodies.iter().map(insert).collect())
        }

        /// A pair mixes its materials as in the other engines, and not by Rapier's average.
        fn with_material(solid: ColliderBuilder, friction: f32, bounce: f32) -> ColliderBuilder {
            solid
                .friction(friction)
                .friction_combine_rule(CoefficientCombineRule::GeometricMean)
                .restitution(bounce)
                .restitution_combine_rule(CoefficientCombineRule::Max)
        }

        fn insert_joints(world: &mut PhysicsWorld, layout: &Layout, handles: &[RigidBodyHandle]) {
            for joint in &layout.joints {
                let locks = match joint.kind {
                    protocol::JointKind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
                    protocol::JointKind::Hinge => JointAxesMask::LOCKED_REVOLUTE_AXES,
                    protocol::JointKind::Ball => JointAxesMask::LIN_AXES,
                };
                let [a, b] = [0, 1].map(|side| frame(joint.anchors[side], joint.rotations[side]));
                let built = GenericJointBuilder::new(locks).local_frame1(a).local_frame2(b);
                let [first, second] = joint.bodies.map(|body| handles[body]);
                world.insert_impulse_joint(first, second, built.contacts_enabled(false));
            }
        }
    };
}
