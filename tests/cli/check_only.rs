//! The build without the feature `training`.

use crate::support::{Scratch, check};

#[test]
fn it_checks_and_says_how_to_get_the_other_commands() {
    assert_eq!(check("These poor souls need our help.", &[])[0]["flagged"], true);
    let scratch = Scratch::new();
    for command in ["train", "augment", "score", "distill", "export", "eval", "predict"] {
        scratch.run(&[command, "--data", "dpm"]).fails_with("without --no-default-features");
    }
    assert!(!scratch.run(&["--help"]).exits(0).stdout.contains("eyelevel train"));
}
