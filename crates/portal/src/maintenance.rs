use crate::reader::Reader;

pub struct Maintenances<'a> {
    #[expect(dead_code)]
    pub(crate) reader: &'a Reader,
}
