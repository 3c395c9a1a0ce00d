use domain::{
    Keyword,
    launch::{Omission, Place, Recipe, Settings, Snippet},
    links,
    query::Query,
    reservation::Reservation,
    text,
};
use leptos::prelude::*;

use super::{CommandBlock, Fact, Glyph, Notice, Panel};

/// The reservation's path, and how to use it with each tool. It reads nothing from the request.
#[component]
pub fn LaunchSettings(settings: Settings) -> impl IntoView {
    let Settings { path, recipes, omitted, warning } = settings;
    let incomplete = warning.map(|warning| {
        view! { <Notice glyph=Glyph::Warning title="These settings may be incomplete" strong=true><p>{warning}</p></Notice> }
    });
    let unnamed = (path.is_none() && !recipes.is_empty()).then(|| {
        view! {
            <Notice title="These commands name no reservation, because this one is consumed automatically">
                <p>
                    "Google does not let a VM name it, or aim at a block of it. Any matching VM in its zone uses it, "
                    "and one that finds it full is created on demand, at the usual price."
                </p>
            </Notice>
        }
    });
    let path = path.map(|command| {
        let about =
            view! { <h3>"Reservation path"</h3><p class="hint">"What every tool calls it. It has no zone."</p> };
        row(about.into_any(), view! { <CommandBlock command /> }.into_any())
    });
    let omitted: Vec<_> = omitted.chunk_by(|a, b| a.reason == b.reason).map(omissions).collect();
    view! {
        {incomplete}
        {unnamed}
        <Panel title="Launch settings" note="Names that begin with my- are yours to change">
            <ul class="recipes">
                {path}
                {recipes.into_iter().map(recipe).collect_view()}
                {omitted}
            </ul>
        </Panel>
    }
}

fn recipe(Recipe { tool, snippets, notes }: Recipe) -> AnyView {
    let note = |note: String| view! { <p class="hint">{note}</p> };
    let snippet = |Snippet { title, text }| view! { <p class="snippet-title">{title}</p><CommandBlock command=text /> };
    row(
        view! { <h3>{tool.label()}</h3>{notes.into_iter().map(note).collect_view()} }.into_any(),
        snippets.into_iter().map(snippet).collect_view().into_any(),
    )
}

/// One row for tools that are left out for the same reason.
fn omissions(alike: &[Omission]) -> AnyView {
    let tools = text::and_list(alike.iter().map(|each| each.tool.label()));
    let reason = alike.first().map_or("", |each| &each.reason);
    row(
        view! { <h3 class="muted">{tools}</h3> }.into_any(),
        view! { <p class="muted">{format!("Not offered. {reason}")}</p> }.into_any(),
    )
}

fn row(about: AnyView, content: AnyView) -> AnyView {
    view! { <li><div>{about}</div><div>{content}</div></li> }.into_any()
}

/// The way here from the page of a block or sub-block, if VMs can be aimed at it.
pub fn launch_fact(reservation: &Reservation, place: &Place) -> Option<AnyView> {
    let link = place.added_to(&Query::default()).on(&links::launch(&reservation.reference));
    let fact = || view! { <Fact label="Launch"><a href=link>"Settings that aim a job here"</a></Fact> }.into_any();
    reservation.specifically_targeted.then(fact)
}
