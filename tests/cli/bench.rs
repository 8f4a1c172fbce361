//! `damier bench`.

use damier_system::cpu::InstructionSet;

use crate::common::{Run, damier};

/// Changes with the search and the network, and with nothing else: a refactoring must leave it alone.
const NODES_AT_DEPTH_10: u64 = 154_663;

fn bench(cpu: &str) -> Run {
    Run::of(damier().args(["bench", "--depth", "10"]).env("DAMIER_CPU", cpu)).succeeded()
}

#[test]
fn the_node_count_is_the_same_at_every_cpu_level() {
    for level in InstructionSet::available().map(InstructionSet::name) {
        let run = bench(level);
        assert!(run.stdout.contains(&format!("code path: {level}\n")), "{}", run.stdout);
        let [nodes, "nodes", speed, "nps"] = run.last_line().split(' ').collect::<Vec<_>>()[..] else {
            panic!("{}", run.stdout)
        };
        assert_eq!(nodes.parse(), Ok(NODES_AT_DEPTH_10));
        assert!(speed.parse::<u64>().is_ok());
    }
}
