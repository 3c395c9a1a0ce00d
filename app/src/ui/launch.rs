use domain::{
    Keyword,
    launch::{Omission, Place, Recipe, Settings, Snippet, Tool},
    links,
    query::Query,
    reservation::Reservation,
};
use leptos::prelude::*;

use super::{CommandBlock, Fact, Glyph, Notice, Panel};
use crate::context;

/// The reservation's path, and how to use it with the `tool` in the URL, or else the first that can.
#[component]
pub fn LaunchSettings(settings: Settings) -> impl IntoView {
    let Settings { path, recipes, omitted, warning } = settings;
    if let (None, [], [Omission { reason, .. }, ..]) = (&path, &recipes[..], &omitted[..]) {
        return no_command(reason.clone());
    }
    let incomplete = warning.map(|warning| {
        view! { <Notice glyph=Glyph::Warning title="These settings may be incomplete" strong=true><p>{warning}</p></Notice> }
    });
    let unnamed = path.is_none().then(|| {
        view! {
            <Notice title="These commands name no reservation, because this one is consumed automatically">
                <p>
                    "Google does not let a VM name it, or target one of its blocks. Any matching VM in its zone uses it, "
                    "and one that finds it full is created on demand, at the usual price."
                </p>
            </Notice>
        }
    });
    let path = path.map(|command| {
        let about =
            view! { <h3>"Reservation path"</h3><p class="hint">"All tools use this path. It does not include the zone."</p> };
        row(about.into_any(), view! { <CommandBlock command /> }.into_any())
    });
    let asked = context::query().keyword::<Tool>("tool").ok().flatten();
    let chosen = asked.or(recipes.first().map(|recipe| recipe.tool)).unwrap_or(Tool::Compute);
    let tab = |tool: &Tool| {
        let href = format!("{}#tool", context::here_with("tool", tool.keyword()));
        view! { <a href=href aria-current=(*tool == chosen).then_some("true")>{tool.label()}</a> }
    };
    let tabs = Tool::ALL.iter().map(tab).collect_view();
    let shown = recipes.into_iter().find(|each| each.tool == chosen).map(recipe);
    let omitted = omitted.into_iter().find(|each| each.tool == chosen).map(omission);
    view! {
        {incomplete}
        {unnamed}
        <Panel title="Launch settings" id="tool" note="Replace the names that begin with my-">
            <nav class="tabs panel-tabs" aria-label="Tool">{tabs}</nav>
            <ul class="recipes">{path}{shown}{omitted}</ul>
        </Panel>
    }
    .into_any()
}

fn no_command(reason: String) -> AnyView {
    view! {
        <Notice glyph=Glyph::Warning title="Berth has no launch command for this reservation" strong=true>
            <p>{reason}" "<a href=links::FIT>"Find another reservation"</a></p>
        </Notice>
    }
    .into_any()
}

fn recipe(Recipe { tool, snippets, notes }: Recipe) -> AnyView {
    let note = |note: String| view! { <p class="hint">{note}</p> };
    row(
        view! { <h3>{tool.label()}</h3>{notes.into_iter().map(note).collect_view()} }.into_any(),
        snippets.into_iter().map(snippet).collect_view().into_any(),
    )
}

pub fn snippet(Snippet { title, text }: Snippet) -> impl IntoView {
    view! { <p class="snippet-title">{title}</p><CommandBlock command=text /> }
}

fn omission(Omission { tool, reason }: Omission) -> AnyView {
    row(
        view! { <h3 class="muted">{tool.label()}</h3> }.into_any(),
        view! { <p class="muted">{format!("Not available. {reason}")}</p> }.into_any(),
    )
}

fn row(about: AnyView, content: AnyView) -> AnyView {
    view! { <li><div>{about}</div><div>{content}</div></li> }.into_any()
}

/// The way here from the page of a block or sub-block, if VMs can be aimed at it.
pub fn launch_fact(reservation: &Reservation, place: &Place) -> Option<AnyView> {
    let link = place.added_to(&Query::default()).on(&links::launch(&reservation.reference));
    let fact = || view! { <Fact label="Launch"><a href=link>"Launch settings for this place"</a></Fact> }.into_any();
    reservation.specifically_targeted.then(fact)
}
