use super::*;

const BASE: &str = "format = 1\n[defaults]\nencoder = 'x'\nepochs = 5\n[members.a]\npatience = 3\n[members.b]\nepochs = 2";

/// Reads `text` as recipe.toml, beside base.toml.
fn parse(text: &str) -> Result<Vec<Member>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("base.toml"), BASE).unwrap();
    std::fs::write(folder.path().join("recipe.toml"), text).unwrap();
    read(&folder.path().join("recipe.toml"))
}

fn epochs_and_patience(text: &str) -> String {
    let describe = |Member { name, trials }: &Member| {
        format!("{name} {} {}", trials[0].settings.epochs, trials[0].settings.patience.unwrap_or(0))
    };
    parse(text).unwrap().iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn later_layers_win() {
    assert_eq!(epochs_and_patience(BASE), "a 5 3, b 2 0");
    for (rest, expected) in [
        ("[defaults]\nepochs = 1", "a 1 3, b 1 0"),
        ("[defaults]\nepochs = 1\n[members.b]\nepochs = 9\n[members.c]", "a 1 3, b 9 0, c 1 0"),
        ("[members.a]\npatience = false", "a 5 0, b 2 0"),
        ("only = ['0']\n[members.0]\nlike = 'a'\npatience = 4\n[members.a]\nepochs = 7", "0 7 4"),
    ] {
        assert_eq!(
            epochs_and_patience(&format!("format = 1\nextends = 'base.toml'\n{rest}")),
            expected
        );
    }
}

#[test]
fn a_sweep_tries_every_combination_for_each_category() {
    let members = parse("format = 1\n[members.a]\nencoder = 'x'\ncategory = 'each'\npcl_weight = 0\nspan_weight = 0\nsweep = { seed = [1, 2], learning_rate = [0.5, 0.25] }").unwrap();
    assert_eq!((members.len(), members[4].name.as_str()), (7, "a.metaphor"));
    let trials = &members[4].trials;
    let swept: Vec<_> =
        trials.iter().map(|trial| (trial.settings.learning_rate, trial.settings.seed)).collect();
    assert_eq!(swept, [(0.5, 1), (0.5, 2), (0.25, 1), (0.25, 2)]);
    assert_eq!(trials[1].label, "learning_rate = 0.5, seed = 2");
    assert_eq!(
        trials[1].settings.outputs().categories.0,
        [false, false, false, false, true, false, false]
    );
}

#[test]
fn mistakes_are_named() {
    let member = |keys: &str| format!("format = 1\n[members.a]\nencoder = 'x'\n{keys}");
    for (text, expected) in [
        (member("learning_rat = 1e-3"), "learning_rat"),
        (member("featurs = false"), "featurs"),
        (member("learning_rate = nan"), "`learning_rate` must be above 0"),
        (member("batch_size = 0"), "`batch_size`"),
        (member("epochs = 'three'"), "epochs"),
        (member("epochs = false"), "epochs"),
        (member("label_targets = [0, 1]"), "label_targets"),
        (member("pcl_weight = 0\ncategory_weight = 0"), "nothing to validate"),
        (member("category = 'metaphor'"), "needs `pcl_weight = 0`"),
        (member("keep = 'last'\npatience = 2"), "`patience` has no effect"),
        (member("plateau = { factor = 2, patience = 1 }"), "`plateau` needs"),
        (member("sweep = { seed = 1 }"), "must be a list"),
        (member("sweep = { split = ['umass', 'sapphire'] }"), "the same `split`"),
        (member("temperature = 2"), "no effect without `teachers`"),
        (member("teachers = ['t']\ngold_share = 2"), "`gold_share` must be from 0 to 1"),
        (member("category_boosts = [1, 1, 1, 1, 1, 1, 0]"), "`category_boosts` must be above 0"),
        (member("like = 'a'"), "`like` must name"),
        (member("[members.A]\nencoder = 'x'"), "share the folder"),
        (
            member(
                "intermediate = [{ corpus = 'sbic', file = 'f', epochs = 0, learning_rate = 1 }]",
            ),
            "in the task sbic: `epochs`",
        ),
        (
            member(
                "intermediate = [{ corpus = 'biascorp', file = 'f', epochs = 1, learning_rate = 1 }]",
            ),
            "needs `columns`",
        ),
        ("format = 1\n[members.a]".into(), "`encoder`"),
        ("format = 1\n[members.'../a']".into(), "becomes a folder"),
        ("format = 1\n[member.a]".into(), "unknown field `member`"),
        ("format = 1\nextends = 'recipe.toml'".into(), "in a circle"),
        ("format = 1\nextends = 'gone.toml'".into(), "gone.toml"),
        ("format = 1\nextends = 'base.toml'\nonly = ['z']".into(), "`z`, which is not a member"),
        ("format = 1".into(), "no members"),
        ("format = 2\n[later]".into(), "update Eyelevel"),
        ("[members.a]".into(), "`format = 1`"),
    ] {
        let message = format!("{:#}", parse(&text).unwrap_err());
        assert!(message.contains(expected), "{text:?} gave {message:?}");
    }
}

#[test]
fn every_shipped_recipe_is_valid() {
    let recipes = Path::new(env!("CARGO_MANIFEST_DIR")).join("recipes");
    for folder in [recipes.join("two-cores"), recipes] {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let members: usize =
            paths.filter(|path| path.is_file()).map(|path| read(&path).unwrap().len()).sum();
        assert!(members > 10);
    }
}
