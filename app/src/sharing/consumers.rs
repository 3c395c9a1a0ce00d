//! The consumer projects, with boxes to tick for removal.

use domain::{
    Keyword, links,
    loans::Loan,
    projects::{Project, ProjectList},
    requests::day_in_words,
    sharing::{MAX_CONSUMERS, ShareType, SharingField},
    text,
};
use leptos::prelude::*;
use portal::sharing::{Consumer, SharingView};

use crate::ui::{Empty, FieldMistakes, Panel, ProjectAmount, SharingDraft, Table, project_link};

#[component]
pub fn Consumers(sharing: SharingView, draft: SharingDraft) -> impl IntoView {
    let note = match sharing.list.share_type.has_no_list() {
        true => String::new(),
        false => format!("{} of {MAX_CONSUMERS}", sharing.list.consumers.len()),
    };
    let (title, advice) = match sharing.list.share_type {
        ShareType::Local | ShareType::Projects => {
            ("Not shared with any project", "Add a project from the same organization to share this capacity with it.")
        }
        ShareType::Unknown => ("The list is unknown", "Google did not say which projects may use this reservation."),
        other => (other.label(), "Google gives no list of projects for this kind of sharing."),
    };
    let body = if sharing.list.consumers.is_empty() {
        view! { <Empty title>{advice}</Empty> }.into_any()
    } else {
        view! { <RemovalForm sharing draft /> }.into_any()
    };
    view! { <Panel title="Consumer projects" note>{body}</Panel> }
}

#[component]
fn RemovalForm(sharing: SharingView, draft: SharingDraft) -> impl IntoView {
    let SharingView { list, usage, loans, reservation, .. } = sharing;
    let unattributed = usage.unattributed.filter(|amount| *amount > 0).map(|amount| {
        let amount = text::count(amount, usage.unit.label());
        view! { <p class="muted">{format!("Unattributed: {amount} in use that cannot be traced to a project.")}</p> }
    });
    let (action, is_locked) = (links::review(&reservation.reference), list.read_only.is_some());
    let name = SharingField::Remove.keyword();
    let mistakes = draft.mistakes(SharingField::Remove);
    let typed = draft.typed(SharingField::Remove).unwrap_or_default();
    // Boxes cannot show text that came in a link and names no row, so that gets a field of its own.
    let retype =
        (!mistakes.is_empty() && !typed.is_empty()).then(|| draft.list_field(SharingField::Remove, String::new(), 2));
    let ticked = ProjectList::parse(&typed).ok().filter(|_| retype.is_none()).unwrap_or_default().projects;
    let row = move |Consumer { project, .. }| {
        let is_ticked = ticked.iter().any(|reference| project.answers_to(reference));
        let loan = loans.iter().find(|loan| loan.project.key() == project.key() && !loan.terms.is_standing());
        view! {
            <tr>
                {(!is_locked).then(|| view! {
                    <td class="tick">
                        <input
                            type="checkbox"
                            name=name
                            value=project.key().to_string()
                            checked=is_ticked
                            aria-label=format!("Remove {}", project.label())
                        />
                    </td>
                })}
                {project_cells(&project, loan, is_locked)}
                <td>
                    {usage.of(&project).map(|of| view! { <ProjectAmount reservation=&reservation usage=&usage of /> })}
                </td>
            </tr>
        }
    };
    // An unticked form would otherwise send nothing to say which form it was.
    let field = retype.unwrap_or_else(|| {
        view! { <input type="hidden" name=name value="" /><div id=name><FieldMistakes mistakes /></div> }.into_any()
    });
    let removal = (!is_locked).then(|| view! { {field}<button>"Review removal"</button> });
    let foot = (unattributed.is_some() || !is_locked)
        .then(|| view! { <div class="panel-foot stack">{unattributed}{removal}</div> });
    view! {
        <form class="consumers" action=action>
            <Table label="Consumer projects" stacked=true>
                <thead>
                    <tr>
                        {(!is_locked).then(|| view! { <th scope="col" class="tick"><span class="visually-hidden">"Remove"</span></th> })}
                        <th scope="col">"Project ID"</th>
                        <th scope="col">"Name"</th>
                        <th scope="col">"Number"</th>
                        <th scope="col">"In use"</th>
                    </tr>
                </thead>
                <tbody>{list.consumers.into_iter().map(row).collect_view()}</tbody>
            </Table>
            {foot}
        </form>
    }
}

fn project_cells(project: &Project, loan: Option<&Loan>, is_locked: bool) -> AnyView {
    let loan = loan.map(|Loan { id, request, terms, .. }| {
        let term = terms
            .until
            .map_or_else(|| "Lent with no last day".to_owned(), |day| format!("Lent until {}", day_in_words(day)));
        // Only those who can update the reservation may open its requests.
        let link = request.filter(|_| !is_locked).map_or(links::loan(id), links::request);
        view! { " "<a class="tag" href=link>{term}</a> }
    });
    let id = match project.id() {
        Some(_) => project_link(project),
        None => view! { <a class="muted" href=links::project(project.key())>"Not readable"</a> }.into_any(),
    };
    view! {
        <th scope="row">{id}</th>
        <td>{project.name().map(str::to_owned)}{loan}</td>
        <td class="mono">{project.number().map(|number| number.to_string())}</td>
    }
    .into_any()
}
