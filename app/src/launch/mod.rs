//! How a project starts a job on a reservation, a block or a sub-block.

mod room;

use domain::{
    Keyword,
    fit::{FitField, Job},
    launch::{Access, Choices, LaunchRequest, Place},
    links,
    names::{ReservationRef, ResourceName},
    projects::Project,
    query::Query,
    text,
};
use leptos::prelude::*;
use portal::fit::LaunchView;

use crate::{
    context::{self, ServerError, signed_in},
    page::{Page, Route},
    ui::{
        AskForm, ChoiceField, Glyph, HiddenFields, LaunchSettings, Notice, ReservationFrame, SizeFields, Tab,
        TextField, UnreadNotice, smallest_job,
    },
};

#[server(endpoint = "launch")]
async fn load_launch(reservation: ReservationRef, #[server(default)] query: Query) -> Result<LaunchView, ServerError> {
    Ok(signed_in()?.fit().launch(&reservation, LaunchRequest::from_query(&query)).await?)
}

pub fn route() -> Route {
    let load = || async { load_launch(context::reservation()?, context::query()).await };
    Page::new(links::LAUNCH, load, draw).mistaken_if(|view| view.mistake.is_some()).route()
}

fn draw(launch: LaunchView) -> impl IntoView {
    let lead = launch.choices.as_ref().map(|choices| lead(&launch, choices));
    let (form, notices) = (form(&launch), launch.mistake.is_none().then(|| notices(&launch)));
    let LaunchView { settings, reservation, freshness, .. } = launch;
    view! {
        <ReservationFrame reservation tab=Tab::Launch freshness>
            {lead}
            {form}
            {notices}
            {settings.map(|settings| view! { <LaunchSettings settings /> })}
        </ReservationFrame>
    }
}

fn lead(LaunchView { access, settings, .. }: &LaunchView, Choices { project, place, job }: &Choices) -> AnyView {
    let may = match access {
        Access::Owner => "owns this reservation",
        Access::Consumer => "may use this reservation",
        Access::Organization => "may use this reservation if it is in the owner's organization",
        Access::Unknown => "has unknown access to this reservation",
        Access::Missing => "has no access to this reservation",
    };
    let place = match place {
        Place::Reservation => "anywhere in it".to_owned(),
        place => format!("in {place}"),
    };
    let what = match job {
        None => "one VM".to_owned(),
        Some(Job::Vms { vms, .. }) => text::count(*vms, "VM"),
        Some(slices) => slices.to_string(),
    };
    let offer = if settings.as_ref().is_some_and(|settings| settings.recipes.is_empty()) {
        "Berth has no launch settings for it.".to_owned()
    } else {
        format!("These settings are for {what}, {place}.")
    };
    view! { <p class="lead">{format!("{project} {may}. {offer}")}</p> }.into_any()
}

fn form(LaunchView { reservation, projects, parts, mistake, .. }: &LaunchView) -> AnyView {
    let (kind, mistaken) = (reservation.hardware.kind(), mistake.as_ref().map(|mistake| mistake.field));
    let owner = reservation.reference.project.to_string();
    let option = |project: &Project| view! { <option value=project.label().to_string()></option> };
    let projects: Vec<_> = projects.iter().map(option).collect();
    let query = if parts.cleared.is_some() { context::query().without("sub_block") } else { context::query() };
    let blocks = part_field(FitField::Block, "Any block", &parts.blocks, query.clone());
    let sub_blocks = part_field(FitField::SubBlock, "Any sub-block", &parts.sub_blocks, query);
    let example = smallest_job(&reservation.hardware);
    view! {
        <AskForm label="What to launch" button="Show settings" mistake=mistake.clone()>
            <TextField field=FitField::Project placeholder=owner list="projects" mistaken />
            <datalist id="projects">{projects}</datalist>
            {blocks}
            {sub_blocks}
            <SizeFields kind example mistaken />
            <HiddenFields query=context::query() names=&["within"] />
        </AskForm>
    }
    .into_any()
}

/// A menu of `names`. It keeps what the link came with: several blocks, or a name where none could be listed.
fn part_field(field: FitField, none: &'static str, names: &[ResourceName], query: Query) -> Option<AnyView> {
    let typed = query.get(field.keyword()).unwrap_or_default();
    let linked: Vec<ResourceName> = typed.parse().into_iter().collect();
    let names = if names.is_empty() { &linked } else { names };
    let mut options: Vec<_> = names.iter().map(|name| (name.to_string(), name.short().to_owned())).collect();
    if let (FitField::Block, Ok(place @ Place::Blocks { .. })) = (field, Place::from_query(&query)) {
        options.push((typed.to_owned(), text::capitalized(&place.to_string())));
    }
    (!options.is_empty())
        .then(|| view! { <ChoiceField name=field.keyword() label=field.label() none options query /> }.into_any())
}

fn notices(launch: &LaunchView) -> AnyView {
    let LaunchView { project, reservation, parts, .. } = launch;
    let by_number = project.id().is_none().then(|| {
        view! {
            <Notice title=format!("The ID of project {} could not be looked up", project.label())>
                <p>"The settings give its number. Some gcloud commands take only the ID, so replace the number with the ID."</p>
            </Notice>
        }
    });
    let empty = reservation.is_empty().then(|| {
        view! {
            <Notice glyph=Glyph::Clock title="It holds no capacity yet, so these settings work only once it starts" />
        }
    });
    let unchecked = parts.gap.clone().map(|problem| {
        view! {
            <UnreadNotice title="Its blocks could not be read, so their names are not checked" problem />
        }
    });
    let degraded = match launch.choices.as_ref().map(|choices| &choices.place) {
        Some(Place::SubBlock { sub_block, .. }) if parts.degraded.contains(sub_block) => {
            let (title, link) = (format!("Sub-block {} is degraded", sub_block.short()), room::fit_link(launch));
            Some(view! {
                <Notice glyph=Glyph::Warning title strong=true>
                    <p>"A job that targets it may not start, or may run slowly. " {link}</p>
                </Notice>
            })
        }
        _ => None,
    };
    let cleared = parts.cleared.as_ref().map(|sub_block| {
        view! { <Notice title=format!("Sub-block {} was cleared, because the block changed", sub_block.short()) /> }
    });
    let room = (!reservation.is_empty()).then(|| room::notices(launch));
    (access_notice(launch), cleared, room, degraded, by_number, empty, unchecked).into_any()
}

fn access_notice(LaunchView { access, project, reservation, .. }: &LaunchView) -> Option<AnyView> {
    let project = project.label();
    let (title, advice) = match access {
        Access::Missing => {
            (format!("Share it with {project} first"), "Until then, its VMs cannot use the reservation.")
        }
        Access::Unknown if reservation.sharing.share_type.has_no_list() => (
            format!("Berth cannot tell whether it is shared with {project}"),
            "Google did not say which projects may use this reservation.",
        ),
        Access::Unknown => (
            format!("Berth cannot tell whether it is shared with {project}"),
            "Google lists consumers by number, and this project could not be matched to one. Check the spelling, \
             or give its number.",
        ),
        Access::Owner | Access::Consumer | Access::Organization => return None,
    };
    let review = Query::default().with("add", &project).on(&links::review(&reservation.reference));
    let notice = view! {
        <Notice glyph=Glyph::Lock title strong=true>
            <p>{advice} " " <a href=review>{format!("Review adding {project}")}</a></p>
        </Notice>
    };
    Some(notice.into_any())
}
