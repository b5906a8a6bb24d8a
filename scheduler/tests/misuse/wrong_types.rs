use scree_scheduler::system;

#[system]
fn aim() {}

#[system(group = aim)]
fn in_a_system() {}

struct Plain;

#[system(after = Plain)]
fn after_a_plain_struct() {}

#[system]
fn bare_resource(_plain: &Plain) {}

#[system]
fn returns_a_number() -> u32 {
    0
}

fn main() {}
