//! The command line's layers use only those below them.

use std::path::Path;

use walkdir::WalkDir;

/// Each layer, with the layers that it may not name.
const FORBIDDEN: [(&str, &[&str]); 5] = [
    ("checking", &["commands", "release", "training", "data"]),
    ("release", &["commands", "checking"]),
    ("training", &["commands", "checking", "release"]),
    ("data", &["commands", "checking", "release", "training"]),
    ("system", &["commands", "checking", "release", "training", "data"]),
];

#[test]
fn no_layer_imports_upward() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for (layer, others) in FORBIDDEN {
        let files = WalkDir::new(source.join(layer)).into_iter().map(|it| it.unwrap().into_path());
        for file in files.filter(|path| path.extension().is_some_and(|it| it == "rs")) {
            let code = std::fs::read_to_string(&file).unwrap();
            let is_named = |other: &&&str| {
                code.contains(&format!("crate::{other}")) || code.contains(&format!("{other}::"))
            };
            upward.extend(others.iter().filter(is_named).map(|other| (file.clone(), other)));
        }
    }
    assert_eq!(upward, []);
}
