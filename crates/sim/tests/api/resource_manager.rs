use serde_json::json;
use sim::demo::{LEGACY_ADS, ORGANIZATION, RESEARCH_SANDBOX};

use crate::harness::{Google, Patch, reservation};

const CONSTRAINT: &str = "constraints/compute.sharedReservationsOwnerProjects";

#[tokio::test]
async fn projects_are_read_by_id_or_number() {
    let google = Google::start().await;
    let project = google.get(&format!("/v3/projects/{LEGACY_ADS}")).await.ok();
    assert_eq!(
        google
            .get("/v3/projects/example.com%3Alegacy-ads")
            .await
            .ok(),
        project
    );
    let ancestry = google
        .post("/v1/projects/example.com:legacy-ads:getAncestry", json!({}))
        .await
        .ok();
    assert_eq!(
        ancestry["ancestor"][2]["resourceId"],
        json!({"type": "organization", "id": ORGANIZATION.to_string()})
    );
    for hidden in ["team-stealth", "no-such-project"] {
        google.get(&format!("/v1/projects/{hidden}")).await.refused(
            403,
            "forbidden",
            "projects.get",
        );
    }
}

#[tokio::test]
async fn search_finds_readable_projects_and_ors_its_terms() {
    let google = Google::start().await;
    for (query, count) in [
        ("id:team-s*", 1),
        ("id:team-s*+id:ml-*", 3),
        ("state:ACTIVE&pageSize=5", 5),
    ] {
        let found = google
            .get(&format!("/v3/projects:search?query={query}"))
            .await
            .ok();
        assert_eq!(
            found["projects"].as_array().unwrap().len(),
            count,
            "{query}"
        );
    }
}

#[tokio::test]
async fn the_org_policy_blocks_sharing_until_the_admin_lists_the_project() {
    let google = Google::start().await;
    let lab = reservation("research-sandbox", "us-east5-b", "trillium-lab");
    google
        .patch(&lab, Patch::share(&["team-llm"]))
        .await
        .refused(412, "conditionNotMet", CONSTRAINT);

    let admin = google.with_token("sim-admin");
    let (get, set) = ["get", "set"]
        .map(|verb| format!("/v1/organizations/{ORGANIZATION}:{verb}OrgPolicy"))
        .into();
    let mut policy = admin
        .post(&get, json!({"constraint": CONSTRAINT}))
        .await
        .ok();
    let allowed = policy["listPolicy"]["allowedValues"]
        .as_array_mut()
        .unwrap();
    allowed.push(format!("projects/{RESEARCH_SANDBOX}").into());
    google.post(&set, json!({"policy": policy})).await.refused(
        403,
        "forbidden",
        "orgpolicy.policy.set",
    );
    admin.post(&set, json!({"policy": policy})).await.ok();
    admin
        .post(&set, json!({"policy": policy}))
        .await
        .refused(409, "aborted", "concurrent");

    let path = "/v1/projects/research-sandbox:getEffectiveOrgPolicy";
    let effective = google
        .post(path, json!({"constraint": CONSTRAINT}))
        .await
        .ok();
    assert_eq!(effective["listPolicy"], policy["listPolicy"]);
    google.change(&lab, Patch::share(&["team-llm"])).await;
}
