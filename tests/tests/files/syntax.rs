//! Scree's parser takes the same texts as the `toml` crate, and finds the same values in them.

use scree_physics::{Extra, Random, toml};

const EVERY_FORM: &str = r#"
# A comment.
bare-key_1 = +1_000
"quoted \u00e9" = 'literal \ text'
'' = """two
lines \
  joined"""
a . "b.c" . 1 = [0x1f, 0o7, 0b1, -0.5e-3, inf, true, [], [[1], ["]"]], ] # After.
a.d = { e.f = 1, e.g = [{ h = {} }, { i.j = 2 }], k = '''x''' }
dates = [1979-05-27, 1979-05-27 07:32:00Z, 07:32:00]
spread = {
  x = [ # Within.
    1 , 2.5
  ],
}
[t.u.v]
w = 1
[t]
x.y = 2
[t.x.z]
[[l]]
m = 1
[[ l . n ]]
[other]
[l.o]
p = 1
[[l]]
[[l.n]]
q = 2
"#;

/// `Extra` holds dates as text.
fn without_dates(value: toml::Value) -> toml::Value {
    match value {
        toml::Value::Datetime(_) => "date".into(),
        toml::Value::String(text) if text.parse::<toml::value::Datetime>().is_ok() => "date".into(),
        toml::Value::Array(items) => {
            items.into_iter().map(without_dates).collect::<Vec<_>>().into()
        }
        toml::Value::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| (key, without_dates(value)));
            entries.collect::<toml::Table>().into()
        }
        other => other,
    }
}

/// Whether the text is TOML.
fn assert_same(text: &str) -> bool {
    let ours = Extra::try_from(text.to_owned());
    match (ours, text.parse::<toml::Table>()) {
        (Ok(ours), Ok(theirs)) => {
            assert_eq!(
                without_dates((*ours).clone().into()),
                without_dates(theirs.into()),
                "{text}"
            );
            true
        }
        (Err(_), Err(_)) => false,
        (ours, theirs) => panic!("{text}\n{ours:?}\n{theirs:?}"),
    }
}

#[test]
fn damaged_texts_are_taken_or_refused_as_the_toml_crate_does() {
    assert!(assert_same(EVERY_FORM));
    let (mut random, mut taken) = (Random::new(2), 0);
    let mut below = |limit: usize| (random.next_u64() % limit as u64) as usize;
    for _ in 0..6000 {
        let mut lines: Vec<String> = EVERY_FORM.lines().map(str::to_owned).collect();
        for _ in 0..=below(2) {
            let (at, other) = (below(lines.len()), below(lines.len()));
            let column = below(lines[at].len() + 1);
            match below(5) {
                0 => lines.swap(at, other),
                1 => lines[at] = lines[other].clone(),
                2 if column < lines[at].len() => drop(lines[at].remove(column)),
                _ => lines[at].insert(column, char::from(b"[]{}\"'.,=#\n\r\t \\a1-"[below(18)])),
            }
        }
        taken += usize::from(assert_same(&lines.join("\n")));
    }
    assert!((1000..5000).contains(&taken), "{taken}");
}

#[test]
fn a_duplicate_is_found_in_a_table_of_any_size() {
    for count in [1, 24, 25, 26, 500] {
        let keys: String = (0..count).map(|key| format!("k{key}.a = 1\n")).collect();
        assert!(assert_same(&format!("{keys}'k0'.b = 2")));
        assert!(!assert_same(&format!("{keys}\"k0\".a = 2")));
        assert!(!assert_same(&format!("{keys}k{} = 2", count - 1)));
    }
}

#[test]
fn a_scene_keeps_every_form_of_extra_data() {
    use scree_physics::{Settings, d2, hecs::World};

    let nested = EVERY_FORM.replace("\n[[", "\n<<").replace("\n[", "\n[camera.extra.");
    let nested = nested.replace("\n<<", "\n[[camera.extra.");
    let text = format!("dimension = 2\n[[camera]]\n[camera.extra]{nested}");
    let mut world = World::new();
    let camera = d2::Scene::from_toml(&text, &Settings::default()).unwrap().spawn(&mut world)[0];
    let extra = toml::Table::clone(&world.get::<&Extra>(camera).unwrap());
    let expected: toml::Table = EVERY_FORM.parse().unwrap();
    assert_eq!(without_dates(extra.into()), without_dates(expected.into()));
}
