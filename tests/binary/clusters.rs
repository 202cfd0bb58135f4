//! What `plan` tells a reviewer of an edit to a cluster.

use crate::examples;
use crate::program::run;

#[test]
fn plan_calls_a_pools_removal_destructive_and_an_upgrade_a_restart() {
    let names = ["gke-cluster-gcp", "eks-cluster-aws-namespaced", "aks-cluster-azure"];
    let clusters: Vec<_> = examples::all().into_iter().filter(|example| names.contains(&&*example.name)).collect();
    assert_eq!(clusters.len(), names.len());
    for example in clusters {
        let (old, scratch) = (example.file("xr.yaml"), tempfile::tempdir().unwrap());
        let plan = |from: &str, to: &str| {
            let new = scratch.path().join("xr.yaml");
            std::fs::write(&new, std::fs::read_to_string(&old).unwrap().replace(from, to)).unwrap();
            run(&["plan", &old, new.to_str().unwrap(), "--settings", &example.file("settings.yaml")], "")
        };
        let renamed = plan("name: general", "name: large");
        let says = ["create pool-large", "delete pool-general", "its nodes are deleted"];
        assert!(renamed.code == 3 && says.iter().all(|text| renamed.out.contains(text)), "{}", renamed.out);
        let upgraded = plan("1.34", "1.35");
        assert!(upgraded.code == 0 && upgraded.out.contains("restarts: the control plane"), "{}", upgraded.out);
        // GKE upgrades the nodes itself. On the others a pool is sent the version once the control plane has it.
        assert_eq!(upgraded.out.contains("change pool-general"), !example.name.starts_with("gke"), "{}", upgraded.out);
    }
}
