use crate::reader::Reader;

pub struct Borrowed<'a> {
    #[expect(dead_code)]
    pub(crate) reader: &'a Reader,
}

pub(crate) fn on_watched<'a>(
    _: &'a crate::Portal,
    _: &'a [crate::Watched],
) -> futures::future::BoxFuture<'a, domain::problem::Result<()>> {
    Box::pin(async { Ok(()) })
}
