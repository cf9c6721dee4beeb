//! What a graph says about clips: their events and curves, which stands for which, and how they are played.

use super::Feet;
use super::prelude::*;

/// Events and curves to add to one of the asset's clips.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into)]
#[non_exhaustive]
pub struct ClipNotes {
    /// Beside those that the clip has in the asset.
    pub events: Vec<ClipEvent>,
    /// By name. A curve is 0 in clips that do not have it.
    pub curves: IndexMap<String, CurveKeys>,
}

/// A named moment of a clip or, with an end, a stretch of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What the host is told, and what sync groups know a marker by.
    pub name: String,
    /// Seconds from the clip's start. Give this or `phase`.
    pub time: Option<f32>,
    /// A fraction of the clip, from 0 to 1.
    pub phase: Option<f32>,
    /// When it ends, in the same unit.
    pub end: Option<f32>,
}

impl ClipEvent {
    /// An event that still needs its `time` or `phase`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), time: None, phase: None, end: None }
    }
}

/// A curve's keys as pairs of seconds and value, with straight lines between. In a file, one number will do.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CurveKeys(pub Vec<[f32; 2]>);

impl<'de> Deserialize<'de> for CurveKeys {
    fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let key = |input: &Input| match input {
            Input::List(pair) => match pair[..] {
                [Input::Number(time), Input::Number(value)] => Some([time as f32, value as f32]),
                _ => None,
            },
            _ => None,
        };
        let keys = match Input::deserialize(reader)? {
            Input::Number(value) => Some(vec![[0.0, value as f32]]),
            Input::List(keys) => keys.iter().map(key).collect(),
            _ => None,
        };
        keys.map(Self).ok_or_else(|| serde::de::Error::custom("expected a number, or a list of [seconds, value] pairs"))
    }
}

impl JsonSchema for CurveKeys {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "CurveKeys".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["number", "array"], "items": generator.subschema_for::<[f32; 2]>() })
    }
}

/// Says which clip plays for each name that the graph uses. The set named `default` lies beneath all others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AnimationSet {
    /// The set to ask for names that this one lacks.
    pub parent: Option<String>,
    /// From a name in the graph to a clip of the asset.
    pub clips: IndexMap<String, String>,
}

/// How the clips of a named sync group keep in step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct SyncGroup {
    /// Events that its clips pass together, in the order of a cycle. Without them, clips share their phase.
    pub markers: Vec<String>,
    /// Finds the markers, in clips that have none, from when these feet land.
    pub feet: Option<Feet>,
    /// What decides how long a cycle lasts.
    pub pace: Pace,
    /// Multiplies the group's speed.
    pub rate: Option<Input>,
    /// Every clip with any weight fires its events, rather than the heaviest alone.
    pub all_events: bool,
}

/// What decides how long a sync group's cycle lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pace {
    /// The weighted mean of its clips.
    #[default]
    Blend,
    /// The heaviest clip.
    Leader,
}

/// The pose that an additive clip is a difference from.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Reference {
    /// One that needs no other clip.
    Pose(ReferencePose),
    /// A moment of any clip.
    Frame(ReferenceFrame),
}

shorthand!(Reference, Reference::Pose, Reference::Frame);

impl From<ReferencePose> for Reference {
    fn from(pose: ReferencePose) -> Self {
        Self::Pose(pose)
    }
}

impl From<ReferenceFrame> for Reference {
    fn from(frame: ReferenceFrame) -> Self {
        Self::Frame(frame)
    }
}

/// A reference that needs no other clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReferencePose {
    /// The additive clip's own first frame.
    FirstFrame,
    /// The skeleton's rest pose.
    Rest,
}

/// A moment of a clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReferenceFrame {
    /// The clip's name.
    pub clip: String,
    /// Seconds from its start.
    #[serde(default)]
    pub time: f32,
}

impl ReferenceFrame {
    /// The moment `time` seconds into a clip.
    pub fn new(clip: impl Into<String>, time: f32) -> Self {
        Self { clip: clip.into(), time }
    }
}

/// What becomes of the root joint's movement. A clip's settings replace the graph's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct RootMotion {
    /// Along the model's axes. Default: keep.
    pub translation: Option<AxisModes>,
    /// About the model's axes. Default: keep.
    pub rotation: Option<AxisModes>,
}

/// A mode for each axis. In a file, one word serves for all three.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum AxisModes {
    /// The same for all.
    All(AxisMode),
    /// One for each.
    #[allow(missing_docs)]
    Each {
        #[serde(default)]
        x: AxisMode,
        #[serde(default)]
        y: AxisMode,
        #[serde(default)]
        z: AxisMode,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EachAxis {
    x: AxisMode,
    y: AxisMode,
    z: AxisMode,
}

shorthand!(AxisModes, AxisModes::All, |EachAxis { x, y, z }| AxisModes::Each { x, y, z });

impl From<AxisMode> for AxisModes {
    fn from(mode: AxisMode) -> Self {
        Self::All(mode)
    }
}

/// What becomes of the root's movement along, or turn about, one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AxisMode {
    /// It stays in the pose.
    #[default]
    Keep,
    /// It is discarded: the root holds its first frame's value.
    Lock,
    /// It is taken out of the pose and reported to the host.
    Extract,
    /// It is discarded: the root holds the model's origin, or its orientation at rest.
    Zero,
}
