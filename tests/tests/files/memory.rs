//! A file at the limit loads within 2 GB, which is under eight bytes for each of its own.

use scree_physics::{ConfigFile, Settings};

/// Memory is in proportion to length, so small files stand in for those of 256 MB.
const LENGTH: usize = 256 << 10;

/// `item` is given its number, and repeated until the file is long enough.
fn file(start: &str, item: impl Fn(usize) -> String, end: &str) -> String {
    let mut text = format!("dimension = 3\n{start}");
    for index in 0.. {
        if text.len() >= LENGTH {
            break;
        }
        text += &item(index);
    }
    text + end
}

/// The outcome, and the most bytes that were in use, the text included.
fn load(text: &str) -> (Result<(), String>, usize) {
    let mut outcome = Ok(());
    let read = || outcome = ConfigFile::from_toml(text, &Settings::default()).map(drop);
    let bytes = allocation_counter::measure(read).bytes_max as usize;
    (outcome.map_err(|error| error.to_string()), bytes + text.len())
}

#[test]
fn long_lists_and_many_tiny_tables_load_in_proportion() {
    let extra = "[[body]]\nshape.sphere.radius = 1\n[body.extra]\n";
    let list = format!("{extra}list = [");
    let ball = |n| format!("[[body]]\nshape.sphere.radius = 0.5\nposition = [{n}, 0, 0]\n");
    let files = [
        ("numbers", file(&list, |_| "0,".into(), "]")),
        ("lists", file(&list, |_| "[[]],".into(), "]")),
        ("tables", file(&list, |_| "{},".into(), "]")),
        ("keys", file(extra, |n| format!("k{n}=0\n"), "")),
        ("inline bodies", file("body = [", |_| "{shape.sphere.radius=1},".into(), "]")),
        ("bare bodies", file("", |_| "[[body]]\nshape.sphere.radius=1\n".into(), "")),
        ("placed bodies", file("", ball, "")),
        ("blank lines", file("", |_| "\n".into(), "")),
    ];
    let loads = files.map(|(name, text)| (name, load(&text)));
    let fits = |(outcome, bytes): &(Result<_, _>, _)| outcome.is_ok() && *bytes < LENGTH * 15 / 2;
    assert!(loads.iter().all(|(_, load)| fits(load)), "{loads:#?}");
}

#[test]
fn what_would_outgrow_the_limit_is_refused_before_it_does() {
    // The counter also counts the untouched half of a list that has doubled, and its old copy.
    const MB: usize = 1_600_000;
    const LIMIT: &str = "max_memory_mb = 2\n";
    let shape = |name: &str| format!("{LIMIT}[[body]]\nkind = 'static'\n[body.shape.{name}]\n");
    let heights = shape("height_field") + "size = [99, 99]\nheights = [";
    let mesh = shape("mesh") + "vertices = [[0,0,0], [1,0,0], [0,1,0]]\ntriangles = [";
    let bodies = format!("{LIMIT}body = [");
    let parts = format!("{bodies}{{ shape.compound = [");
    let joints = format!(
        "{bodies}{{ name = 'a', shape.sphere.radius = 1 }}, {{ name = 'b', shape.sphere.radius = 1 }}]
        joint = ["
    );
    let corners = "[0,0,0],[1,0,0],[0,1,0],[0,0,";
    let files = [
        file(&heights, |_| format!("[{}],", "0,".repeat(200)), "]"),
        file(&mesh, |_| "[0,1,2],".into(), "]"),
        file(&(shape("hull") + "points = ["), |n| format!("[{},{},{}],", n % 7, n % 8, n % 9), "]"),
        file(&bodies, |n| format!("{{shape.hull.points=[{corners}{}]]}},", n + 1), "]"),
        file(&bodies, |n| format!("{{shape.sphere.radius={}}},", n + 1), "]"),
        file(&parts, |_| "{shape.sphere.radius=1},".into(), "] }]"),
        file(&joints, |_| "{kind='ball',bodies=['a','b']},".into(), "]"),
        file(&format!("{LIMIT}camera = ["), |_| "{},".into(), "]"),
        file(&format!("{LIMIT}camera = ["), |n| format!("{{name='{n}',extra.a=1}},"), "]"),
    ];
    for text in files {
        let (outcome, bytes) = load(&text);
        let error = outcome.expect_err(&text[..200]);
        assert!(error.contains("past 2 MB") && bytes < 2 * MB, "{error} after {bytes}");

        // With any limit, it is refused or it fits; and some limit is enough.
        let fits = [5, 12, 30, 100].into_iter().any(|limit| {
            let (outcome, bytes) =
                load(&text.replace(LIMIT, &format!("max_memory_mb = {limit}\n")));
            assert!(bytes < limit * MB, "{error}: {bytes} in {limit} MB");
            outcome.is_ok()
        });
        assert!(fits, "{error}");
    }
}
