use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use eyelevel_core::text::Canonical;
use serde_json::Value;
use tempfile::TempDir;

pub fn tests_folder(path: &str) -> String {
    format!("{}/../tests/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn corpus() -> String {
    tests_folder("fixtures/corpus")
}

/// A folder to run commands in.
pub struct Scratch(TempDir);

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a folder under tests/.
    pub fn copy(&self, from: &str, to: &str) {
        copy_folder(Path::new(&tests_folder(from)), &self.path(to));
    }

    /// Writes `recipe.toml`, with one member `a` on the tiny BERT.
    pub fn recipe(&self, settings: &str) {
        let encoder = tests_folder("reference/tiny-bert");
        let defaults = "window = 32\nbatch_size = 8\nlearning_rate = 5e-3\nhead_learning_rate = 2e-2\nspan_weight = 4.0";
        self.write(
            "recipe.toml",
            format!(
                "format = 1\n[defaults]\nencoder = '{encoder}'\n{defaults}\n[members.a]\n{settings}"
            ),
        );
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eyelevel"));
        command.args(arguments).current_dir(self.0.path()).env("NO_COLOR", "1");
        command.env("EYELEVEL_CACHE", self.path("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Trains `recipe.toml` on the made-up corpus.
    pub fn train(&self, out: &str, more: &[&str]) -> Command {
        self.command(&[&["train", "recipe.toml", "--data", &corpus(), "--out", out], more].concat())
    }

    /// Changes each PCL score in a folder of scores, given its split. A paragraph without word scores gets zeros.
    pub fn rescore(&self, folder: &str, pcl: impl Fn(&str, f32) -> f32) {
        let [scores, words] = ["scores", "words"].map(|it| format!("{folder}/{it}.csv"));
        let (mut table, mut word_table) = (String::new(), self.read(&words));
        let texts = ["dontpatronizeme_pcl.tsv", "task4_test.tsv"]
            .map(|name| fs::read_to_string(format!("{}/{name}", corpus())).unwrap())
            .concat();
        for line in self.read(&scores).lines() {
            let mut cells: Vec<String> = line.split(',').map(Into::into).collect();
            let row = texts.lines().find(|it| it.starts_with(&format!("{}\t", cells[0])));
            if let Some((row, score)) = row.zip(cells[2].parse().ok()) {
                cells[2] = pcl(&cells[1], score).to_string();
                let text = row.split('\t').nth(4).unwrap().trim_matches('"').replace("\"\"", "\"");
                let zeros = vec!["00000000000000"; Canonical::new(&text).words().len()];
                let key = format!("{},{},", cells[0], cells[1]);
                if !word_table.contains(&format!("\n{key}")) {
                    word_table += &format!("{key}{}\n", zeros.join(" "));
                }
            }
            table += &(cells.join(",") + "\n");
        }
        self.write(&scores, table);
        self.write(&words, word_table);
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.command(arguments).finish()
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

pub trait Finish {
    fn finish_with(&mut self, input: &str) -> Finished;

    fn finish(&mut self) -> Finished {
        self.finish_with("")
    }
}

impl Finish for Command {
    fn finish_with(&mut self, input: &str) -> Finished {
        let mut child = self.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Finished { code: output.status.code(), stdout, stderr }
    }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in: {}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails_with(self, words: &str) -> Self {
        self.exits(2).says(words)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON: {}{}", self.stdout, self.stderr))
    }
}

/// The paragraphs that `check` finds in `text`, with the open edition unless `more` names another.
pub fn check(text: &str, more: &[&str]) -> Vec<Value> {
    let finished =
        Scratch::new().command(&[&["check", "--format", "json"], more].concat()).finish_with(text);
    finished.json()["documents"][0]["paragraphs"].as_array().unwrap().clone()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The `run.json` of member `a`.
pub fn record(scratch: &Scratch, run: &str) -> Value {
    serde_json::from_str(&scratch.read(&format!("{run}/a/run.json"))).unwrap()
}

/// The metrics log without its timings.
pub fn log(scratch: &Scratch, run: &str) -> Vec<Value> {
    let line = |line: &str| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        line.as_object_mut().unwrap().remove("seconds");
        line
    };
    scratch.read(&format!("{run}/a/metrics.jsonl")).lines().map(line).collect()
}
