//! The mesh files that a scene names, and the meshes that it decomposes. Each is worked out once,
//! however many bodies have it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::config::{Budget, Mistake};
use crate::shapes::{Dim, Mesh, Shape};

#[cfg_attr(not(all(feature = "mesh-files", feature = "decomposition")), allow(dead_code))]
pub(super) struct MeshFiles<D: Dim> {
    /// The scene's own.
    folder: PathBuf,
    meshes: RefCell<BTreeMap<PathBuf, Mesh<D>>>,
    /// By the digest of the mesh.
    decompositions: RefCell<BTreeMap<u64, Vec<Shape<D>>>>,
}

impl<D: Dim> MeshFiles<D> {
    /// A scene that is no file names them from the working directory.
    pub fn beside(scene: Option<&Path>) -> Self {
        let folder = scene.and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
        Self { folder, meshes: RefCell::default(), decompositions: RefCell::default() }
    }

    #[cfg(feature = "mesh-files")]
    pub fn mesh(&self, name: &str, budget: &Budget) -> Result<Mesh<D>, Mistake> {
        use super::shape_memory::{count_file, count_mesh};
        use crate::shapes::{ShapeError, Triangles};

        let path = self.folder.join(name);
        if let Some(mesh) = self.meshes.borrow().get(&path) {
            return Ok(mesh.clone());
        }
        let refused = |error: ShapeError| Mistake::says(format_args!("is of no use: {error}"));
        count_file(std::fs::metadata(&path).map_or(0, |file| file.len()), budget)?;
        let Triangles { vertices, triangles } = Triangles::load(&path).map_err(refused)?;
        count_mesh(vertices.len(), triangles.len(), budget)?;
        let mesh = Mesh::of_triangles(&vertices, triangles.into_iter()).map_err(refused)?;
        Ok(self.meshes.borrow_mut().entry(path).or_insert(mesh).clone())
    }

    #[cfg(not(feature = "mesh-files"))]
    pub fn mesh(&self, _: &str, _: &Budget) -> Result<Mesh<D>, Mistake> {
        Err(Mistake::says("needs the mesh-files feature of scree-physics"))
    }

    #[cfg(feature = "decomposition")]
    pub fn decomposed(&self, mesh: &Mesh<D>, budget: &Budget) -> Result<Vec<Shape<D>>, Mistake> {
        use std::collections::btree_map::Entry;

        let hulls = match self.decompositions.borrow_mut().entry(mesh.digest()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(crate::shapes::decompose(mesh).map_err(super::size::impossible)?).clone()
            }
        };
        budget.keep(2 * hulls.len() * size_of::<crate::bodies::Part<D>>()).map(|()| hulls)
    }

    #[cfg(not(feature = "decomposition"))]
    pub fn decomposed(&self, _: &Mesh<D>, _: &Budget) -> Result<Vec<Shape<D>>, Mistake> {
        Err(Mistake::says("needs the decomposition feature of scree-physics"))
    }
}
