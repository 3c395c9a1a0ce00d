use crate::reader::Reader;

pub struct Diagnoses<'a> {
    #[expect(dead_code)]
    pub(crate) reader: &'a Reader,
}
