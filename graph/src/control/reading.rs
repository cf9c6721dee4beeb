//! What expressions and the host can read of a control that has a name.

use crate::expr::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ControlReading {
    Strength,
    Yaw,
    Pitch,
    Roll,
    MinPitch,
    MaxPitch,
    Limited,
    Moving,
}

impl ControlReading {
    /// All but the strength.
    pub(super) const OF_TURRETS: [Self; 7] =
        [Self::Yaw, Self::Pitch, Self::Roll, Self::MinPitch, Self::MaxPitch, Self::Limited, Self::Moving];

    /// The one that this function of expressions reads.
    pub(crate) fn of(function: &str) -> Option<Self> {
        Self::OF_TURRETS.into_iter().chain([Self::Strength]).find(|reading| reading.function() == function)
    }

    pub(crate) fn function(self) -> &'static str {
        match self {
            Self::Strength => "strength",
            Self::Yaw => "yaw",
            Self::Pitch => "pitch",
            Self::Roll => "roll",
            Self::MinPitch => "min_pitch",
            Self::MaxPitch => "max_pitch",
            Self::Limited => "limited",
            Self::Moving => "moving",
        }
    }

    pub(crate) fn ty(self) -> Type {
        if matches!(self, Self::Limited | Self::Moving) { Type::Bool } else { Type::Float }
    }
}
