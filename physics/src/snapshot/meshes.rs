//! How meshes, height fields and grids are stored: each once, however many colliders share it.

use std::collections::HashMap;
use std::iter::repeat_n;
use std::sync::Arc;

use itertools::Itertools;

use super::encoding::{Encode, put, take};
use super::error::{Corrupt, require};
use super::shared::Shared;
use crate::bodies::ColliderDef;
use crate::shapes::{Chunked, Dim, FacetList, Grid, HeightField, Mesh, MeshData, Shape};

/// Writes bytes as runs: holes, cells and materials seldom change from one to the next.
fn put_runs(bytes: &Chunked<u8>, out: &mut Vec<u8>) -> postcard::Result<()> {
    put(&bytes.iter().dedup_with_count().collect::<Vec<_>>(), out)
}

/// Reads runs that come to `len` bytes, or else to none at all.
fn take_runs(input: &mut &[u8], len: usize) -> Result<Chunked<u8>, Corrupt> {
    let runs: Vec<(usize, u8)> = take(input)?;
    let total = runs.iter().fold(0_usize, |total, run| total.saturating_add(run.0));
    require(total == len || total == 0, "a mesh has the wrong number of cells")?;
    Ok(Chunked::new(total, runs.into_iter().flat_map(|(count, byte)| repeat_n(byte, count))))
}

impl<D: Dim> Encode for MeshData<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        match self {
            Self::List(list) => put(&(0_u8, &list.vertices, &list.facets, &list.skipped), out),
            Self::HeightField(field) => {
                put(
                    &(1_u8, field.samples(), field.size, field.heights.iter().collect::<Vec<_>>()),
                    out,
                )?;
                put_runs(&field.holes, out)
            }
            Self::Grid(grid) => {
                put(&(2_u8, grid.counts), out)?;
                put_runs(&grid.cells, out)
            }
        }
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        match u8::decode(input)? {
            0 => {
                let (vertices, facets, skipped) = take(input)?;
                Ok(Self::List(
                    FacetList::rebuild(vertices, facets, skipped).map_err(Corrupt::because)?.into(),
                ))
            }
            1 => {
                let (samples, size, heights): (_, _, Vec<f32>) = take(input)?;
                let mut field =
                    HeightField::new::<D>(&heights, samples, size).map_err(Corrupt::because)?;
                field.holes = take_runs(input, field.holes.len())?;
                require(field.holes.len() > 0, "a height field has no cells")?;
                Ok(Self::HeightField(field))
            }
            2 => {
                let counts = take(input)?;
                let cells = take_runs(input, Grid::cell_count(counts).map_err(Corrupt::because)?)?;
                Grid::new::<D>(cells, counts).map(Self::Grid).map_err(Corrupt::because)
            }
            tag => Err(Corrupt::new(format!("{tag} is no kind of mesh"))),
        }
    }
}

/// Writes what a mesh has besides its data.
fn put_instance<D: Dim>(mesh: &Mesh<D>, out: &mut Vec<u8>) -> postcard::Result<()> {
    mesh.scale().encode(out)?;
    put_runs(mesh.materials(), out)
}

fn take_instance<D: Dim>(data: MeshData<D>, input: &mut &[u8]) -> Result<Mesh<D>, Corrupt> {
    let mut mesh = Mesh::of(data).scaled(take(input)?).map_err(Corrupt::because)?;
    let materials = take_runs(input, mesh.element_count())?;
    if materials.len() > 0 {
        mesh.set_materials(materials).map_err(Corrupt::because)?;
    }
    Ok(mesh)
}

impl<D: Dim> Encode for Mesh<D> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        self.data().encode(out)?;
        put_instance(self, out)
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        take_instance(MeshData::decode(input)?, input)
    }
}

/// The colliders, and then the parts whose mesh has the data of an earlier part's. Among the
/// colliders, each of those is written with a point for its shape.
impl<D: Dim> Encode for Shared<ColliderDef<D>> {
    fn encode(&self, out: &mut Vec<u8>) -> postcard::Result<()> {
        let (mut firsts, mut repeats, mut colliders) =
            (HashMap::new(), Vec::new(), self.values.clone());
        for (collider, collider_def) in self.values.iter().enumerate() {
            for (index, part) in collider_def.parts.iter().enumerate() {
                let Some(mesh) = part.shape.as_mesh() else { continue };
                let place = [collider, index];
                let (first, data) =
                    *firsts.entry(mesh.data_digest()).or_insert((place, mesh.data()));
                if first != place && data == mesh.data() {
                    Arc::make_mut(&mut colliders[collider]).parts[index].shape =
                        Shape::Ball { radius: 0.0 };
                    repeats.push(([place, first], mesh));
                }
            }
        }
        colliders.encode(out)?;
        repeats.len().encode(out)?;
        repeats.into_iter().try_for_each(|(places, mesh)| {
            places.encode(out)?;
            put_instance(mesh, out)
        })
    }

    fn decode(input: &mut &[u8]) -> Result<Self, Corrupt> {
        let mut values = Vec::<Arc<ColliderDef<D>>>::decode(input)?;
        let missing = || Corrupt::new("a shared mesh is missing");
        for _ in 0..usize::decode(input)? {
            let [[collider, index], first] = <[[usize; 2]; 2]>::decode(input)?;
            let first = values.get(first[0]).and_then(|it| it.parts.get(first[1])?.shape.as_mesh());
            let mesh = take_instance(first.ok_or_else(missing)?.data().clone(), input)?;
            let part =
                values.get_mut(collider).and_then(|it| Arc::make_mut(it).parts.get_mut(index));
            part.ok_or_else(missing)?.shape = Shape::Mesh(Arc::new(mesh));
        }
        Ok(Self { values, ..Self::default() })
    }
}
