//! One plain `hecs` query over what import reads, in place of a frame.

use std::hint::black_box;

use protocol::{Engine, Result, State};
use scree_physics::RigidBody;
use scree_physics::d3::{Collider, Transform, Velocity};
use scree_physics::hecs::Entity;

use crate::Scree;

pub struct PlainQuery(Scree);

impl PlainQuery {
    pub fn new(mut scree: Scree) -> Result<Self> {
        // Whatever import adds to the entities is there for the query too.
        scree.tick()?;
        Ok(Self(scree))
    }
}

impl Engine for PlainQuery {
    /// Folds bits, which is the least work that cannot leave a read out.
    fn tick(&mut self) -> Result<()> {
        fn bits<const N: usize>(numbers: [f32; N]) -> u32 {
            numbers.into_iter().fold(0, |bits, number| bits ^ number.to_bits())
        }
        let world = black_box(&mut self.0.world);
        let bodies = world.query_mut::<(Entity, &Transform, &Velocity, &RigidBody, &Collider)>();
        let mut folded = 0;
        for (entity, transform, velocity, body, collider) in bodies {
            folded ^= entity.to_bits().get();
            folded ^= u64::from(
                bits(transform.position.to_array())
                    ^ bits(transform.rotation.to_array())
                    ^ bits(velocity.linear.to_array())
                    ^ bits(velocity.angular.to_array())
                    ^ bits([body.gravity_scale(), collider.friction()]),
            );
        }
        black_box(folded);
        Ok(())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.0.states()
    }
}
