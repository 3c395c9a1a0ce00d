//! The declaration of a page, from which come its route and its exports.

mod long_list;

use std::{pin::Pin, sync::Arc};

use domain::{Keyword, problem::Problem, text};
use http::{Response, StatusCode, request::Parts};
use leptos::{prelude::*, reactive::computed::ScopedFuture};
use long_list::{Chunks, LongList};
use portal::batches::{Batch, Rest};
use serde::Serialize;

use crate::{
    context::{self, ServerError},
    export::{self, Format, Formats},
    ui::{ProblemPage, counting_requests},
};

type Loading<T> = Pin<Box<dyn Future<Output = Result<T, ServerError>> + Send>>;
type Draw = Box<dyn FnOnce() -> AnyView + Send>;
type Write<T> = Box<dyn Fn(&T) -> Result<Vec<u8>, Problem> + Send + Sync>;

/// An export. If it is long, its body is only the beginning, and the `rest` is read as it is sent.
pub struct Export {
    pub response: Response<Vec<u8>>,
    pub rest: Option<Chunks>,
}

/// Draws a whole page for the current request.
pub type View = Arc<dyn Fn() -> AnyView + Send + Sync>;

/// What answers at one path.
pub struct Route {
    pub path: &'static str,
    /// `None` where the path has only an export.
    pub view: Option<View>,
    export: Box<dyn Fn(Format) -> Loading<Export> + Send + Sync>,
}

impl Route {
    /// A page that has no data, and so no exports.
    pub(crate) fn fixed(path: &'static str, view: fn() -> AnyView) -> Self {
        let export = |_| -> Loading<_> { Box::pin(async { Err(Problem::no_such_page().into()) }) };
        Self { path, view: Some(Arc::new(view)), export: Box::new(export) }
    }

    pub(crate) fn without_view(self) -> Self {
        Self { view: None, ..self }
    }

    /// Answers with the export that `request` asks for, which is JSON unless it says otherwise.
    pub async fn export(&self, request: Parts) -> Result<Export, Problem> {
        let export = async {
            provide_context(request);
            (self.export)(context::query().keyword("format")?.unwrap_or(Format::Json)).await
        };
        let owner = Owner::new_root(None);
        owner.with(|| ScopedFuture::new(export)).await.map_err(|ServerError(problem)| problem)
    }
}

/// A page that shows a `T`. Its JSON export is that `T`.
pub struct Page<T> {
    path: &'static str,
    load: Box<dyn Fn() -> Loading<T> + Send + Sync>,
    draw: Box<dyn Fn(T) -> AnyView + Send + Sync>,
    /// The exports besides JSON, each with the name of its file.
    files: Vec<(Format, &'static str, Write<T>)>,
    long_lists: Vec<LongList<T>>,
    is_mistaken: fn(&T) -> bool,
}

impl<T: Serialize + Send + Sync + 'static> Page<T> {
    /// `load` reads the request's parameters and awaits a server function, for the page and its exports alike.
    pub fn new<F, V>(path: &'static str, load: fn() -> F, draw: fn(T) -> V) -> Self
    where
        F: Future<Output = Result<T, ServerError>> + Send + 'static,
        V: IntoView + 'static,
    {
        Self {
            path,
            load: Box::new(move || Box::pin(load())),
            draw: Box::new(move |loaded| draw(loaded).into_any()),
            files: Vec::new(),
            long_lists: Vec::new(),
            is_mistaken: |_| false,
        }
    }

    /// Adds `format=csv`, as the file `name`.csv. The fields of `R` are its columns.
    pub fn csv<R: Serialize + Default + 'static>(mut self, name: &'static str, rows: fn(&T) -> Vec<R>) -> Self {
        self.files.push((Format::Csv, name, Box::new(move |loaded| export::csv(&rows(loaded)))));
        self
    }

    /// Has exports go on with the `rest` of the list that is the field `name` of `T`.
    pub fn streamed<R: Serialize + 'static, C: Serialize + Default + 'static>(
        mut self,
        name: &'static str,
        rest: fn(&T) -> Rest<R>,
        rows: fn(&T, &Batch<R>) -> Vec<C>,
    ) -> Self {
        self.long_lists.push(LongList::new(name, rest, rows));
        self
    }

    /// Adds `format=markdown`, as the file `name`.md.
    pub fn markdown(mut self, name: &'static str, text: fn(&T) -> String) -> Self {
        self.files.push((Format::Markdown, name, Box::new(move |loaded| Ok(text(loaded).into()))));
        self
    }

    /// Adds `format=ics`, as the file `name`.ics.
    pub fn ics(mut self, name: &'static str, text: fn(&T) -> String) -> Self {
        self.files.push((Format::Ics, name, Box::new(move |loaded| Ok(text(loaded).into()))));
        self
    }

    /// Tells when `T` reports a mistake in the URL. Its export is then JSON with the status 400,
    /// whatever was asked for, since an empty table would pass for an answer.
    pub fn mistaken_if(self, is_mistaken: fn(&T) -> bool) -> Self {
        Self { is_mistaken, ..self }
    }

    pub fn route(self) -> Route {
        let (path, page) = (self.path, Arc::new(self));
        let exported = Arc::clone(&page);
        let view = move || {
            let (loading, page) = ((page.load)(), Arc::clone(&page));
            provide_context(page.formats());
            suspended(Box::pin(async move {
                let loaded = loading.await?;
                Ok(Box::new(move || (page.draw)(loaded)) as Draw)
            }))
        };
        let export = move |format| -> Loading<_> {
            let (loading, page) = ((exported.load)(), Arc::clone(&exported));
            Box::pin(async move { Ok(page.export(loading.await?, format)?) })
        };
        Route { path, view: Some(Arc::new(view)), export: Box::new(export) }
    }

    fn formats(&self) -> Formats {
        Formats(self.files.iter().map(|(format, ..)| *format).chain([Format::Json]).collect())
    }

    fn export(&self, loaded: T, format: Format) -> Result<Export, Problem> {
        if !self.long_lists.iter().any(|list| list.has_more(&loaded)) {
            return Ok(Export { response: self.whole(&loaded, format)?, rest: None });
        }
        let (response, rest) = match format {
            Format::Json => (
                export::json(StatusCode::OK, Ok(Vec::new()))?.map(|_| b"{".to_vec()),
                long_list::json(&self.long_lists, &loaded)?,
            ),
            _ => (self.whole(&loaded, format)?, long_list::csv(&self.long_lists, loaded)),
        };
        Ok(Export { response, rest: Some(rest) })
    }

    fn whole(&self, loaded: &T, format: Format) -> Result<Response<Vec<u8>>, Problem> {
        let status = if (self.is_mistaken)(loaded) { StatusCode::BAD_REQUEST } else { StatusCode::OK };
        if format == Format::Json || status != StatusCode::OK {
            return export::json(status, serde_json::to_vec_pretty(loaded));
        }
        match self.files.iter().find(|(offered, ..)| *offered == format) {
            Some((_, name, write)) => export::file(format, name, write(loaded)?),
            None => Err(not_offered(format, self.formats())),
        }
    }
}

fn not_offered(asked: Format, Formats(offered): Formats) -> Problem {
    let missing = if asked == Format::Csv { "table" } else { asked.label() };
    let offered = text::or_list(offered.iter().map(|format| format.keyword()));
    Problem::invalid(format!("This page has no {missing}, so “format” must be {offered}."))
}

/// Awaits `loading`, then draws the page, or the screen for its failure.
fn suspended(loading: Loading<Draw>) -> AnyView {
    Suspend::new(async move {
        match counting_requests(loading).await {
            Ok(draw) => draw(),
            Err(ServerError(problem)) => view! { <ProblemPage problem /> }.into_any(),
        }
    })
    .into_any()
}
