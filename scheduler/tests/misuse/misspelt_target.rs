use scree_scheduler::system;

#[system(after = [gravty])]
fn friction() {}

fn main() {}
