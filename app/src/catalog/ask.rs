//! One listing, and the form that asks for access to it.

use domain::{
    Keyword,
    catalog::Listing,
    links,
    loans::{AMOUNT, TermsForm, unit_of},
    query::Query,
    requests::{AccessRequest, AskForm, PROJECT, REASON, UNTIL},
    text,
};
use leptos::{prelude::*, server_fn::ServerFn};
use portal::{catalog::no_such_listing, requests::AskView};
use uuid::Uuid;

use super::Card;
use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{Crumb, Document, Heading, NotSaved, Notice, Panel, RecordFooter, TextInput, finish_form, terms_fields},
};

#[server(endpoint = "listed")]
async fn load_listed(id: Uuid, #[server(default)] query: Query) -> Result<AskView, ServerError> {
    let typed = query.lines(REASON.name).map(|_| AskForm::from_query(&query));
    Ok(signed_in()?.requests().draft(id, typed.as_ref()).await?)
}

#[server(endpoint = "ask_for_access")]
async fn ask_for_access(
    listing: Uuid,
    #[server(default)] project: String,
    #[server(default)] reason: String,
    #[server(default)] amount: String,
    #[server(default)] until: String,
) -> Result<(), ServerError> {
    let form = &Query::default()
        .with(PROJECT.name, project)
        .with(REASON.name, reason)
        .with(AMOUNT.name, amount)
        .with(UNTIL.name, until);
    let asked = signed_in()?.requests().create(listing, &AskForm::from_query(form)).await;
    finish_form(asked.map(links::request), form, &links::listed(listing))
}

pub fn route() -> Route {
    let load = || async { load_listed(context::id_parameter(no_such_listing)?, context::query()).await };
    Page::new(links::LISTED, load, draw).route()
}

fn draw(view: AskView) -> impl IntoView {
    let not_saved = view! { <NotSaved mistakes=&view.mistakes limit=view.over_limit.clone() /> };
    let (earlier, form) = (view.earlier.iter().map(earlier_notice).collect_view(), form(&view));
    let standing = standing_notice(&view);
    let AskView { listing: Listing { key, offer, figures, .. }, may_edit, shown_at: now, .. } = view;
    let reservation = key.reservation;
    let edit = may_edit.then(|| {
        view! {
            <span class="spacer"></span>
            <a class="button" href=links::listing(&reservation)>"Edit the listing"</a>
        }
    });
    let title = format!("Ask for access to {}", reservation.name);
    view! {
        <Document title=title.clone()>
            <Heading title crumbs=vec![Crumb::new("Catalog", links::CATALOG)]>{edit}</Heading>
            <p class="lead">
                "Its owners will see your request. If one approves, you get the settings to launch with."
            </p>
            {not_saved}
            {earlier}
            {standing}
            <div class="with-aside">{form}<Card reservation offer figures now /></div>
            <RecordFooter>
                "With access, a project can use any free capacity. No capacity is held for it."
            </RecordFooter>
        </Document>
    }
}

fn earlier_notice(request: &AccessRequest) -> AnyView {
    let title = format!("Your request for {} is {}", request.project.label(), request.state.label().to_lowercase());
    let link = links::request(request.id);
    view! { <Notice title><p><a href=link>"See the request"</a></p></Notice> }.into_any()
}

fn standing_notice(AskView { standing_access, listing, .. }: &AskView) -> Option<AnyView> {
    let verb = text::agree(standing_access.len(), "has", "have");
    let title = format!("{} already {verb} standing access", text::short_list(standing_access));
    let text = format!(
        "As of {}. A request adds only the launch settings, and its amount and last day do not apply.",
        text::date_time(listing.figures.read_at)
    );
    (!standing_access.is_empty()).then(|| view! { <Notice title><p>{text}</p></Notice> }.into_any())
}

fn form(AskView { listing, projects, mistakes, .. }: &AskView) -> AnyView {
    let initial = if let [only] = projects.as_slice() { only.to_string() } else { String::new() };
    let options: Vec<_> =
        projects.iter().map(|project| view! { <option value=project.to_string()></option> }).collect();
    let terms = terms_fields(unit_of(listing.figures.kind), &TermsForm::from_query(&context::query()), mistakes);
    let (id, mistakes) = (listing.id.to_string(), mistakes.clone());
    view! {
        <Panel title="Your request">
            <form class="panel-body stack" method="post" action=AskForAccess::PATH>
                <input type="hidden" name="listing" value=id />
                <TextInput
                    field=PROJECT
                    hint="The ID or number of a project that you can read."
                    initial
                    list="projects"
                    mistakes=mistakes.clone()
                />
                <datalist id="projects">{options}</datalist>
                <TextInput
                    field=REASON
                    hint=format!("What you will run. Up to {} characters.", REASON.limit)
                    mistakes
                />
                {terms}
                <p class="hint">"The owners may grant less. After the last day, Berth reminds them to remove access."</p>
                <button class="primary">"Send request"</button>
            </form>
        </Panel>
    }
    .into_any()
}
