use crate::{
    Keyword, keywords,
    reservation::{Hardware, Kind, Unit},
    text,
};

keywords! {
    /// The machines that Cluster Director runs. The labels are those of [`Hardware::label`].
    pub enum Machine {
        A4xMax = ("a4x-max", "A4X Max"),
        A4x = ("a4x", "A4X"),
        A4 = ("a4", "A4"),
        A3Ultra = ("a3-ultra", "A3 Ultra"),
        A3Mega = ("a3-mega", "A3 Mega"),
        Tpu7x = ("tpu7x", "TPU7x"),
        V6e = ("v6e", "TPU v6e"),
        V5p = ("v5p", "TPU v5p"),
        N2 = ("n2", "N2"),
        C4a = ("c4a", "C4A"),
    }
}

impl Machine {
    pub fn kind(self) -> Kind {
        match self {
            Self::A4xMax | Self::A4x | Self::A4 | Self::A3Ultra | Self::A3Mega => Kind::Gpu,
            Self::Tpu7x | Self::V6e | Self::V5p => Kind::Tpu,
            Self::N2 | Self::C4a => Kind::Other,
        }
    }

    /// What Google sells it by.
    pub fn unit(self) -> Unit {
        if self.kind() == Kind::Tpu {
            Unit::Chip
        } else {
            Unit::Vm
        }
    }

    /// `64 chips`, `8 VMs`.
    pub fn amount(self, size: impl Into<u64>) -> String {
        text::count(size.into(), self.unit().label())
    }

    pub fn is(self, hardware: &Hardware) -> bool {
        hardware.label() == self.label()
    }
}
