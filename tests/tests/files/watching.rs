//! A watch follows a path, whatever happens to the files and folders along it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use scree_physics::FileWatch;

/// An empty folder.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    folder
}

#[track_caller]
fn assert_noticed(watch: &mut FileWatch, text: &str) {
    let start = Instant::now();
    while !watch.was_saved() {
        assert!(start.elapsed() < Duration::from_secs(20), "{text:?} was never noticed");
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(fs::read_to_string(watch.path()).unwrap_or_default(), text);
    assert!(!watch.was_saved());
}

#[test]
fn the_watch_goes_on_when_its_folder_is_deleted_and_remade() {
    let file = folder("remade").join("physics.toml");
    fs::write(&file, "1").unwrap();
    let mut watch = FileWatch::new(&file).unwrap();
    folder("remade");
    assert_noticed(&mut watch, "");
    for text in ["2", "3"] {
        fs::write(&file, text).unwrap();
        assert_noticed(&mut watch, text);
    }
}

#[cfg(unix)]
#[test]
fn the_watch_goes_on_when_a_symlink_or_its_target_is_replaced() {
    use std::os::unix::fs::symlink;

    let [link, first, second] = ["link", "first", "second"].map(|name| folder(name).join("file"));
    let rename_over = |path: &Path, make: &dyn Fn(&Path)| {
        make(&path.with_extension("new"));
        fs::rename(path.with_extension("new"), path).unwrap();
    };
    fs::write(&first, "1").unwrap();
    fs::write(&second, "3").unwrap();
    symlink(&first, &link).unwrap();
    let mut watch = FileWatch::new(&link).unwrap();

    rename_over(&first, &|new| fs::write(new, "2").unwrap());
    assert_noticed(&mut watch, "2");
    rename_over(&link, &|new| symlink(&second, new).unwrap());
    assert_noticed(&mut watch, "3");
    rename_over(&link, &|new| fs::write(new, "4").unwrap());
    assert_noticed(&mut watch, "4");
    fs::write(&link, "5").unwrap();
    assert_noticed(&mut watch, "5");
}

/// The working folder is the whole process's, so every other test here uses absolute paths.
#[test]
fn the_watch_goes_on_when_the_working_folder_changes() {
    let (before, working) = (std::env::current_dir().unwrap(), folder("working"));
    fs::write(working.join("physics.toml"), "1").unwrap();
    std::env::set_current_dir(&working).unwrap();
    let mut watch = FileWatch::new("physics.toml").unwrap();
    std::env::set_current_dir(before).unwrap();
    fs::write(working.join("physics.toml"), "2").unwrap();
    assert_noticed(&mut watch, "2");
}
