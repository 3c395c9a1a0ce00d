use crate::reader::Reader;

pub struct Calendars<'a> {
    #[expect(dead_code)]
    pub(crate) reader: &'a Reader,
}
