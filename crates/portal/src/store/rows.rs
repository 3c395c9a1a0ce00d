//! Structs that are kept in named columns.

use domain::{
    catalog::Offer,
    loans::Terms,
    names::ProjectRef,
    problem::{Problem, Result},
    projects::Project,
    reservation_key::ReservationKey,
    signin::Person,
};
use sqlx::{Row as _, any::AnyRow};

use super::{
    columns::Column,
    statements::{Param, Statement},
};

/// A value that is kept in one column, or in several.
pub(super) trait Field: Param + Sized {
    fn read(row: &AnyRow, columns: &[&str]) -> Result<Self>;
}

impl<T: Column> Field for T {
    fn read(row: &AnyRow, columns: &[&str]) -> Result<Self> {
        let value = row.try_get(columns[0]).ok().and_then(T::from_sql);
        value.ok_or_else(|| {
            Problem::invalid(format!("{} holds a value that cannot be read", columns[0]))
        })
    }
}

/// A struct that is one row. As a [`Param`], it gives all of its columns in order.
pub(super) trait Row: Param + Sized {
    const COLUMNS: &[&str];

    fn read(row: &AnyRow) -> Result<Self>;
}

/// Says which columns hold each field of a struct. A field after `without` is not stored.
macro_rules! row {
    // Declares the struct too, with a column of the same name for each field.
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])* $vis struct $name { $($(#[$about])* $vis $field: $type,)+ }
        row!($name { $($field: $field,)+ });
    };
    ($name:ident { $($field:ident: $($column:ident)+,)+ } $(without $($omitted:ident)+)?) => {
        impl super::rows::Row for $name {
            const COLUMNS: &[&str] = &[$($(stringify!($column),)+)+];

            fn read(row: &sqlx::any::AnyRow) -> Result<Self> {
                Ok(Self {
                    $($field: super::rows::Field::read(row, &[$(stringify!($column)),+])?,)+
                    $($($omitted: Default::default(),)+)?
                })
            }
        }

        impl super::statements::Param for $name {
            fn bind_to(&self, statement: super::statements::Statement) -> super::statements::Statement {
                $(let statement = super::statements::Param::bind_to(&self.$field, statement);)+
                statement
            }
        }
    };
}
pub(super) use row;

/// Declares values that take a column for each of their fields.
macro_rules! fields {
    ($($name:ident { $($field:ident: $index:literal),+ },)+) => {$(
        impl Field for $name {
            fn read(row: &AnyRow, columns: &[&str]) -> Result<Self> {
                Ok(Self { $($field: Field::read(row, &columns[$index..])?),+ })
            }
        }

        impl Param for $name {
            fn bind_to(&self, statement: Statement) -> Statement {
                $(let statement = self.$field.bind_to(statement);)+
                statement
            }
        }
    )+};
}

fields! {
    ReservationKey { reservation: 0, reservation_id: 1 },
    Person { sub: 0, email: 1 },
    Offer { note: 0, contact: 1 },
    Terms { amount: 0, unit: 1, until: 2 },
}

/// A project is kept as its number and its ID, or its number again if the ID is unknown.
impl Field for Project {
    fn read(row: &AnyRow, columns: &[&str]) -> Result<Self> {
        let (number, id) = (Field::read(row, columns)?, Field::read(row, &columns[1..])?);
        Ok(match id {
            ProjectRef::Id(id) => Self::Known {
                number,
                id,
                name: None,
            },
            ProjectRef::Number(_) => Self::Unreadable(ProjectRef::Number(number)),
        })
    }
}

impl Param for Project {
    fn bind_to(&self, statement: Statement) -> Statement {
        self.label().bind_to(self.key().bind_to(statement))
    }
}
