//! The records of all entities, kept in the order of their `hecs` rows.
//!
//! Each archetype has a table that runs beside its columns, so a sync reads both from end to end
//! however ids were given out. The game moves rows as it likes; [`Ledger::align`] follows it.

use hecs::World;

use super::record::{ComponentMask, SyncRecord};
use crate::bodies::BULK_INSERTION;
use crate::math::prefetch;
use crate::shapes::Dim;

/// In a row that has no record yet.
const NO_ID: u32 = u32::MAX;
/// The table of the records that are in no archetype's. That of archetype `n` is `n + 1`.
const STRAYS: usize = 0;

/// How many rows are compared at once, and about how many records are moved at once.
const RUN: usize = 16;
const MOVES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    table: u32,
    row: u32,
}

impl Place {
    const NOWHERE: Self = Self { table: u32::MAX, row: 0 };

    fn new(table: usize, row: usize) -> Self {
        Self { table: table as u32, row: row as u32 }
    }
}

#[derive(Debug, Default)]
struct Table<D: Dim> {
    ids: Vec<u32>,
    records: Vec<SyncRecord<D>>,
    /// How many rows its archetype has.
    rows: usize,
}

impl<D: Dim> Table<D> {
    fn resize(&mut self, len: usize) {
        self.ids.resize(len, NO_ID);
        self.records.resize(len, SyncRecord::UNUSED);
        // A level passes through the archetype that it was spawned in.
        if self.ids.capacity() > 4 * len + BULK_INSERTION {
            self.ids.shrink_to_fit();
            self.records.shrink_to_fit();
        }
    }
}

/// At most one record for each `Entity::id`.
#[derive(Debug)]
pub struct Ledger<D: Dim> {
    tables: Vec<Table<D>>,
    /// By id.
    places: Vec<Place>,
}

impl<D: Dim> Default for Ledger<D> {
    fn default() -> Self {
        Self { tables: vec![Table::default()], places: Vec::new() }
    }
}

impl<D: Dim> Ledger<D> {
    /// The record at an id, and those of the rows after it.
    #[inline]
    pub fn onward_from(&self, id: u32) -> &[SyncRecord<D>] {
        let records =
            |place: Place| &self.tables[place.table as usize].records[place.row as usize..];
        self.place(id).map_or(&[], records)
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&SyncRecord<D>> {
        self.onward_from(id).first()
    }

    /// The record at an id, which is a new and unused one if there was none.
    #[inline]
    pub fn entry(&mut self, id: u32) -> &mut SyncRecord<D> {
        let place = self.place(id).unwrap_or_else(|| self.add_stray(id, SyncRecord::UNUSED));
        &mut self.tables[place.table as usize].records[place.row as usize]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut SyncRecord<D>> {
        self.tables.iter_mut().flat_map(|table| &mut table.records)
    }

    /// The records of the world's `nth` archetype, as it was at the last [`Self::align`].
    pub fn table(&self, nth: usize) -> &[SyncRecord<D>] {
        &self.tables[nth + 1].records
    }

    /// The same, to write.
    pub fn table_mut(&mut self, nth: usize) -> &mut [SyncRecord<D>] {
        &mut self.tables[nth + 1].records
    }

    /// Gives each entity with a physics component a record in its own row. The rest become strays.
    pub fn align(&mut self, world: &World) {
        let count = self.tables.len().max(world.archetypes().len() + 1);
        self.tables.resize_with(count, Table::default);
        let (mut archetypes, mut has_moved) = (world.archetypes(), false);
        for table in 1..count {
            let physical = archetypes.next().filter(|archetype| {
                !archetype.is_empty() && ComponentMask::of::<D>(archetype).is_physical()
            });
            let ids = physical.map_or(&[][..], |archetype| archetype.ids());
            self.tables[table].rows = ids.len();
            let known = &self.tables[table].ids;
            if !(ids.is_empty() && known.is_empty()) && known != ids {
                self.fill(table, ids);
                has_moved = true;
            }
        }
        if has_moved {
            self.trim();
        }
    }

    /// The ids of the records that [`Self::align`] found no row for.
    pub fn strays(&self) -> &[u32] {
        &self.tables[STRAYS].ids
    }

    /// Drops the last of those records. Tells whether there was one.
    pub fn pop_stray(&mut self) -> bool {
        let Some(&id) = self.strays().last() else { return false };
        self.places[id as usize] = Place::NOWHERE;
        let strays = &mut self.tables[STRAYS];
        strays.resize(strays.ids.len() - 1);
        true
    }

    #[inline]
    fn place(&self, id: u32) -> Option<Place> {
        self.places.get(id as usize).copied().filter(|place| place.table != Place::NOWHERE.table)
    }

    /// Brings the record of each of `ids` to its row. What was there takes its old place.
    fn fill(&mut self, table: usize, ids: &[u32]) {
        if self.tables[table].ids.len() < ids.len() {
            self.tables[table].resize(ids.len());
        }
        let (mut rows, mut next) = ([0; MOVES + RUN], 0);
        while next < ids.len() {
            // The records are anywhere, so those of several rows are asked for at once.
            let mut count = 0;
            let known = &self.tables[table].ids[..ids.len()];
            while count < MOVES && next < ids.len() {
                let end = ids.len().min(next + RUN);
                if !agree(&ids[next..end], &known[next..end]) {
                    for row in next..end {
                        rows[count] = row;
                        count += usize::from(ids[row] != known[row]);
                    }
                }
                next = end;
            }
            for &row in &rows[..count] {
                prefetch(self.get(ids[row]));
                prefetch(self.tables[table].records.get(row));
                prefetch(self.places.get(known[row] as usize));
            }
            rows[..count].iter().for_each(|&row| self.fetch(ids[row], Place::new(table, row)));
        }
    }

    fn fetch(&mut self, id: u32, to: Place) {
        let (from, record) = (self.place(id), self.get(id).copied());
        let (evicted, its_record) = self.put(to, id, record.unwrap_or(SyncRecord::UNUSED));
        match from {
            Some(from) => _ = self.put(from, evicted, its_record),
            None if evicted != NO_ID => _ = self.add_stray(evicted, its_record),
            None => {}
        }
    }

    /// Cuts each table to the length of its archetype, and closes the gaps among the strays.
    fn trim(&mut self) {
        let mut kept = 0;
        for row in 0..self.tables[STRAYS].ids.len() {
            let Table { ids, records, .. } = &self.tables[STRAYS];
            if ids[row] != NO_ID {
                self.put(Place::new(STRAYS, kept), ids[row], records[row]);
                kept += 1;
            }
        }
        self.tables[STRAYS].resize(kept);
        for table in 1..self.tables.len() {
            let rows = self.tables[table].rows;
            for row in rows..self.tables[table].ids.len() {
                let Table { ids, records, .. } = &self.tables[table];
                if ids[row] != NO_ID {
                    self.add_stray(ids[row], records[row]);
                }
            }
            self.tables[table].resize(rows);
        }
    }

    fn add_stray(&mut self, id: u32, record: SyncRecord<D>) -> Place {
        let strays = &mut self.tables[STRAYS];
        let place = Place::new(STRAYS, strays.ids.len());
        strays.resize(strays.ids.len() + 1);
        self.put(place, id, record);
        place
    }

    /// Returns what was in that place.
    #[inline]
    fn put(&mut self, place: Place, id: u32, record: SyncRecord<D>) -> (u32, SyncRecord<D>) {
        if id != NO_ID {
            if self.places.len() <= id as usize {
                self.places.resize(id as usize + 1, Place::NOWHERE);
            }
            self.places[id as usize] = place;
        }
        let (table, row) = (&mut self.tables[place.table as usize], place.row as usize);
        (
            std::mem::replace(&mut table.ids[row], id),
            std::mem::replace(&mut table.records[row], record),
        )
    }
}

/// Like `==`, but without a call.
#[inline(always)]
fn agree(a: &[u32], b: &[u32]) -> bool {
    std::iter::zip(a, b).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
}
