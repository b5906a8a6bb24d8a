use scree_scheduler::{SystemParam, group, system};

#[system(befor = other)]
fn misspelt_option() {}

#[system(group = A, group = B)]
fn two_groups() {}

#[system(first, last)]
fn both_ends() {}

#[system(sealed)]
fn option_of_groups() {}

#[system(once = true)]
fn flag_with_a_value() {}

#[system(after)]
fn no_target() {}

#[system]
async fn waits() {}

#[system]
struct NotAFunction;

#[group(anchor = no_target)]
struct NoSide;

#[group(anchor = no_target, side = left)]
struct WrongSide;

#[group]
struct HasFields(u32);

#[derive(SystemParam)]
struct NoLifetime {}

fn main() {}
