//! The projects that the list covers, and the forms that change them.

use domain::{links, names::ProjectRef, query::Query};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::fleet::OwnerProject;

use crate::{
    context::{self, ServerError, signed_in},
    islands::ProjectSuggestions,
    ui::{Panel, TextArea},
};

/// The form's field, and the parameter that brings its text back when it has a mistake.
pub const FIELD: &str = "add_project";

#[server(endpoint = "add_owner_projects")]
pub async fn add_owner_projects(#[server(default)] add_project: String) -> Result<(), ServerError> {
    let outcome = signed_in()?.fleet().add_projects(&add_project).await;
    // The page checks the text again and says what is wrong, so no link can forge a message.
    match outcome.unwrap_or(Some(add_project)) {
        None => context::redirect(links::HOME),
        Some(left_over) => {
            let again = Query::default().with(FIELD, left_over).on(links::HOME);
            context::redirect(&format!("{again}#owner-projects"));
        }
    }
    Ok(())
}

#[server(endpoint = "remove_owner_project")]
async fn remove_owner_project(project: ProjectRef) -> Result<(), ServerError> {
    // The list shows whether it is gone, and the failure is logged.
    signed_in()?.fleet().remove_project(&project).await.ok();
    context::redirect(links::HOME);
    Ok(())
}

#[component]
pub fn OwnerProjects(owner_projects: Vec<OwnerProject>, not_added: Vec<String>) -> impl IntoView {
    let typed = context::query().lines(FIELD).unwrap_or_default();
    let rows = typed.lines().count().clamp(1, 8);
    view! {
        <Panel
            title="Owner projects"
            id="owner-projects"
            note="Google lists reservations only by the project that owns them"
        >
            <div class="panel-body halves">
                <ul class="chips">{owner_projects.into_iter().map(chip).collect_view()}</ul>
                <form class="stack" method="post" action=AddOwnerProjects::PATH>
                    <TextArea
                        name=FIELD
                        label="Add owner projects"
                        hint="IDs or numbers. They are saved for you only."
                        value=typed
                        mistakes=not_added
                        rows
                    />
                    <ProjectSuggestions field=FIELD.to_owned() />
                    <div class="actions">
                        <button>"Add to my list"</button>
                        <a href=links::FIND_OWNERS>"Find my owner projects"</a>
                    </div>
                </form>
            </div>
        </Panel>
    }
}

fn chip(OwnerProject { project, added }: OwnerProject) -> impl IntoView {
    let remove = added.then(|| {
        view! {
            <form method="post" action=RemoveOwnerProject::PATH>
                <input type="hidden" name="project" value=project.to_string() />
                <button class="quiet" aria-label=format!("Remove {project} from my list")>"Remove"</button>
            </form>
        }
    });
    view! { <li><a class="mono" href=links::reservations_of(&project)>{project.to_string()}</a>{remove}</li> }
}
