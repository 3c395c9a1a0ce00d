//! Projects by reservations, with use.

use domain::{
    Keyword,
    access::{COLUMNS_PER_PAGE, Column, Matrix, ProjectTotal, Selection, Show},
    links,
    projects::Project,
    query::Query,
    reservation::Kind,
    sharing::ShareType,
    text,
    topology::ProjectRole,
};
use leptos::prelude::*;
use portal::access::AccessView;

use super::{exports, onboarding};
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        ChoiceField, CoverageNote, Empty, PageFrame, Pager, Panel, ProjectAmount, Table, choices, count_note, hedged,
        not_known, read_more, tenant_link,
    },
};

#[server(endpoint = "access")]
async fn load_access(#[server(default)] query: Query) -> Result<AccessView, ServerError> {
    Ok(signed_in()?.access().matrix(Selection::from_query(&query.paged())?, query.is_export()).await?)
}

pub fn route() -> Route {
    Page::new(links::ACCESS, || load_access(context::query()), draw).csv("access", exports::cells).route()
}

fn draw(access: AccessView) -> impl IntoView {
    let lead = hedged(lead(&access), access.matrix.projects.is_empty(), &access.coverage.gaps);
    let filters = (access.total > 0 || access.selection.is_filtered()).then(|| filters(&access));
    let body =
        if access.matrix.projects.is_empty() { nothing_to_show(&access) } else { grid(&access.matrix, &access.totals) };
    let more = read_more(access.matrix.reservations.iter().filter(|each| each.is_put_off()).count(), "The use");
    let AccessView { page, matching, total, coverage, freshness, .. } = access;
    let (note, onboarding) = (count_note(matching, total), (total > 0).then(onboarding::start_panel));
    view! {
        <PageFrame title="Access" freshness>
            <p class="lead">{lead}</p>
            <CoverageNote coverage />
            {more}
            <Panel title="Projects by reservations" id="table" note>
                {filters}
                {body}
                <Pager page page_size=COLUMNS_PER_PAGE rows=matching />
            </Panel>
            {onboarding}
        </PageFrame>
    }
}

fn lead(AccessView { matrix, matching, selection, .. }: &AccessView) -> String {
    let (projects, shown) = (matrix.projects.len(), matrix.reservations.len());
    if projects == 0 {
        let none = if selection.is_filtered() { "matches the filter" } else { "is shared" };
        return format!("No reservation that you can read {none}.");
    }
    let reservations = text::count_of(shown, "reservation");
    let reservations = if shown < *matching { format!("the {reservations} on this page") } else { reservations };
    let reach = format!(
        "{} {} {reservations}.",
        text::count_of(projects, "project"),
        text::agree(projects, "uses or may use", "use or may use")
    );
    match matrix.unused_shares() {
        0 => reach,
        unused => format!("{reach} In {}, a consumer has access and runs nothing.", text::count_of(unused, "case")),
    }
}

fn filters(AccessView { coverage, selection, .. }: &AccessView) -> AnyView {
    let query = context::query();
    let owners = coverage.covered.iter().chain(coverage.gaps.iter().map(|gap| &gap.project));
    let owners: Vec<_> = owners.map(|owner| (owner.to_string(), owner.to_string())).collect();
    let typed = query.get("q").map(str::to_owned);
    view! {
        <form class="filters" action=format!("{}#table", links::ACCESS) aria-label="Filter access">
            <div class="field grow">
                <label for="q">"Project ID, name or number"</label>
                <input id="q" name="q" value=typed spellcheck="false" />
            </div>
            <ChoiceField name="owner" label="Owner project" options=owners query=query.clone() />
            <ChoiceField name="kind" label="Kind" options={choices::<Kind>()} query=query.clone() />
            <ChoiceField name="show" label="Show" none="Shared reservations" options={choices::<Show>()} query />
            <button>"Filter"</button>
            {selection.is_filtered().then(|| view! { <a class="button quiet" href=links::ACCESS>"Clear"</a> })}
        </form>
    }
    .into_any()
}

fn nothing_to_show(access: &AccessView) -> AnyView {
    let (title, advice) = if access.total == 0 && access.coverage.is_partial() {
        ("No reservations could be read", "The note above gives the reason for each owner project.")
    } else if access.selection.is_filtered() {
        ("No project matches", "Change or clear the filters.")
    } else if access.total == 0 {
        ("No reservations yet", "Add the projects that own them on the list of reservations.")
    } else {
        ("Nothing is shared", "Only owner projects can use these reservations. Open a reservation to share it.")
    };
    not_known(&access.coverage.gaps).unwrap_or_else(|| view! { <Empty title>{advice}</Empty> }.into_any())
}

fn grid(Matrix { reservations, .. }: &Matrix, totals: &[ProjectTotal]) -> AnyView {
    let heading = |Column { reservation, .. }: &Column| {
        let place = &reservation.reference;
        view! {
            <th scope="col">
                <a class="name" href=links::sharing(place)>{place.name.to_string()}</a>
                <span>{place.project.to_string()}</span>
                <span>{place.zone.to_string()}</span>
            </th>
        }
        .into_any()
    };
    let row = |total @ ProjectTotal { project, .. }: &ProjectTotal| {
        let cells: Vec<_> = reservations.iter().map(|column| cell(column, project)).collect();
        let is_listed = reservations
            .iter()
            .filter_map(|column| column.usage.of(project))
            .any(|of| of.access != ProjectRole::Unlisted);
        let name = project.name().unwrap_or(if project.id().is_none() { "Not readable" } else { "" }).to_owned();
        view! { <tr><th scope="row">{tenant_link(project, is_listed)}<span class="hint">{name}</span></th>{project_total(total)}{cells}</tr> }
            .into_any()
    };
    let (headings, rows): (Vec<_>, Vec<_>) =
        (reservations.iter().map(heading).collect(), totals.iter().map(row).collect());
    let foot: Vec<_> = reservations.iter().map(reservation_total).collect();
    view! {
        <div class="matrix">
            <Table label="Access">
                <thead><tr><th scope="col">"Project"</th><th scope="col">"Total"</th>{headings}</tr></thead>
                <tbody>{rows}</tbody>
                <tfoot><tr><th scope="row">"All projects"</th><td></td>{foot}</tr></tfoot>
            </Table>
        </div>
        <p class="panel-foot muted">
            "A shaded cell means access, and shows what the project uses. A dash means no access. Totals cover the reservations on this page."
        </p>
    }
    .into_any()
}

fn project_total(ProjectTotal { reservations, in_use, is_partial, .. }: &ProjectTotal) -> AnyView {
    let used = match (in_use.in_words(), is_partial) {
        (None, true) => "Use unknown".to_owned(),
        (None, false) => "No use".to_owned(),
        (Some(amounts), true) => format!("At least {amounts}"),
        (Some(amounts), false) => amounts,
    };
    view! { <td class="total">{used}<span>{text::count_of(*reservations, "reservation")}</span></td> }.into_any()
}

fn reservation_total(Column { reservation, .. }: &Column) -> AnyView {
    let used = reservation.accelerators().map_or("Use unknown".to_owned(), |all| all.to_string());
    let sharing = &reservation.sharing;
    let access = match sharing.share_type.has_no_list() {
        true => sharing.share_type.label().to_owned(),
        false => text::count_of(sharing.consumers.len(), "consumer"),
    };
    view! { <td class="total">{used}<span>{access}</span></td> }.into_any()
}

fn cell(Column { reservation, usage, .. }: &Column, project: &Project) -> AnyView {
    let Some(of) = usage.of(project) else {
        return match reservation.sharing.share_type {
            ShareType::Organization => view! { <td class="granted muted">"If in the organization"</td> }.into_any(),
            ShareType::Unknown => view! { <td class="muted">"Access unknown"</td> }.into_any(),
            ShareType::Local | ShareType::Projects => {
                view! { <td class="none"><span class="visually-hidden">"No access"</span></td> }.into_any()
            }
        };
    };
    let role = (of.access != ProjectRole::Consumer).then(|| view! { <span class="role">{of.access.label()}</span> });
    let has_access = matches!(of.access, ProjectRole::Owner | ProjectRole::Consumer);
    view! { <td class:granted=has_access><ProjectAmount reservation usage of />{role}</td> }.into_any()
}
