//! Reads the structure of a type from its name, where `hecs` tells nothing else about it.

/// Strips module paths: `game::Timer<game::Bomb>` becomes `Timer<Bomb>`.
pub(crate) fn short_name(full: &str) -> String {
    let ends_path = |c: char| !(c.is_alphanumeric() || c == '_' || c == ':');
    full.split_inclusive(ends_path).filter_map(|path| path.rsplit("::").next()).collect()
}

/// The `T` of `&T` or `&mut T`.
pub(crate) fn referent(name: &str) -> Option<&str> {
    let name = name.strip_prefix('&')?;
    let name = name.strip_prefix("'_ ").unwrap_or(name);
    Some(name.strip_prefix("mut ").unwrap_or(name))
}

/// Splits `path<A, B>` into the path and the arguments. A tuple has the empty path.
pub(crate) fn split_type(name: &str) -> (&str, Vec<&str>) {
    let parts = name.strip_suffix(['>', ')']).and_then(|name| name.split_once(['<', '(']));
    let Some((path, list)) = parts else { return (name, Vec::new()) };
    let (mut depth, mut previous) = (0, ' ');
    let at_top_level_comma = |c: char| {
        let is_arrow = std::mem::replace(&mut previous, c) == '-';
        depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c) && !is_arrow);
        c == ',' && depth == 0
    };
    (path, list.split(at_top_level_comma).map(str::trim).filter(|it| !it.is_empty()).collect())
}
