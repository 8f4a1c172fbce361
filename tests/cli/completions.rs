//! `damier completions`, from outside.

use crate::common::run;

#[test]
fn each_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let script = run(&["completions", shell]).succeeded().stdout;
        assert!(["perft", "divide", "annotate"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn one_manual_page_covers_every_command() {
    let page = run(&["completions", "man"]).succeeded().stdout;
    assert_eq!(page.lines().filter(|line| line.starts_with(".TH")).count(), 1);
    for part in [".SS damier perft\n", r"\-\-divide", ".SS damier tb build\n", "DAMIER_DATA"] {
        assert!(page.contains(part), "no {part:?}");
    }
}

#[test]
fn an_unknown_shell_is_wrong_usage() {
    let run = run(&["completions", "csh"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("bash, elvish, fish, powershell, zsh, man"), "{}", run.stderr);
}
