//! The same names for each dimension.

/// Writes the aliases of one dimension, and its prelude.
macro_rules! dimension {
    ($dim:ident; $($math:path),*) => {
        dimension!(@aliases $dim;
            Bodies<'a>,
            BodiesMut<'a>,
            Body<'a>,
            BodyMut<'a>,
            Bone,
            Character,
            Collider,
            ColliderDistance,
            Columns<'a>,
            ColliderMaterial,
            ColliderPart<'a>,
            Collision,
            CollisionEnter,
            CollisionExit,
            ContactEdit,
            ContactHandler,
            Faces<'a>,
            DebugContact,
            DebugDraw<'a>,
            DebugLine,
            GridCells<'a>,
            Ground,
            Impact,
            LineCast,
            Joint,
            JointBroken,
            LodCamera,
            Origin<'a>,
            PartShape<'a>,
            PassContact<'a>,
            PassContacts<'a>,
            PassMap<'a>,
            Physics,
            Pushes<'a>,
            Queries<'a>,
            QueryHit,
            Ragdoll,
            RecordedQuery,
            RenderTransform,
            Rollback,
            Scene,
            Surface,
            SurfaceHit,
            SurfaceHits<'a>,
            Teleports<'a>,
            Touching<'a>,
            Transform,
            Vehicle,
            Velocity,
            Water,
            Wheel,
            WheelContact,
            WheelState,
        );

        /// All that a game needs, in one `use`.
        pub mod prelude {
            pub use hecs::{self, Entity};
            pub use scree_scheduler::prelude::*;

            pub use super::*;
            pub use crate::{
                BodyKind, ConfigError, ContactHandlerGroup, DebugView, Extra, GravitySource,
                InternalExportGroup, InternalImportGroup, InternalStepGroup, JointKind,
                LateStepGroup, Layer, LayerMask, Locks, MixRule, Motor, Name, PhysicsExportGroup,
                PhysicsImportGroup, PhysicsReady, PhysicsStats, PhysicsStepGroup, PhysicsTime,
                PhysicsUserGroup, QueryFilter, QueryKind, Random, RigidBody, SceneEntity, SceneId,
                SceneLoadFailed, SceneLoaded, SceneLoader, Session, SetAside, Settings, Snapshot,
                Spring, TimeScale, TouchedPart, Trigger, TriggerEnter, TriggerExit,
            };
            #[cfg(feature = "mint")]
            pub use crate::ViaMint;
            pub use crate::{AxisMode, Drive, JointAxis};
            $(pub use $math;)*
        }
    };
    (@aliases $dim:ident; $($name:ident $(<$life:lifetime>)?,)*) => {$(
        #[doc = concat!("[`generic::", stringify!($name), "`](crate::generic::", stringify!($name), ") in this dimension.")]
        pub type $name$(<$life>)? = crate::generic::$name<$($life,)? crate::$dim>;
    )*};
}

/// Physics in two dimensions.
pub mod d2 {
    dimension!(D2; glam::Vec2, crate::Rot2);
}

/// Physics in three dimensions.
pub mod d3 {
    dimension!(D3; glam::Vec2, glam::Vec3, glam::Quat);
}
