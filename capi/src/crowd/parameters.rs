//! Setting and reading parameters.

use super::access::{CrowdMut, Inner, ThrongCrowd, reading};
use super::{ThrongCharacter, ids};
use crate::graph::handle::ThrongParameter;
use crate::pointers::{array, choice, put};
use crate::status::{Failure, Result, ThrongStatus};
use crate::value::{ThrongType, ThrongValue, Typed};
use bytemuck::Pod;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use throng::{CharacterId, Crowd, Parameter, ParameterValue, Value};

/// The body of a call that sets one parameter of the type `$kind`.
macro_rules! set {
    ($crowd:ident, $character:ident, $parameter:ident, $kind:ident, $value:expr) => {
        $crowd.changing(|Inner { crowd, graph, .. }| match *$parameter.resolve(&graph.0)? {
            Typed::$kind(typed) => Ok(crowd.set($character.id(), typed, $value)?),
            _ => Err($parameter.is_not(ThrongType::$kind, &graph.0)),
        })
    };
}

/// Sets one character's float parameter, from its next advance on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_float(
    crowd: CrowdMut,
    character: ThrongCharacter,
    parameter: ThrongParameter,
    value: f32,
) -> ThrongStatus {
    set!(crowd, character, parameter, Float, value)
}

/// Sets an int parameter.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_int(
    crowd: CrowdMut,
    character: ThrongCharacter,
    parameter: ThrongParameter,
    value: i32,
) -> ThrongStatus {
    set!(crowd, character, parameter, Int, value)
}

/// Sets a bool parameter, or a trigger, which is true for one advance.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_bool(
    crowd: CrowdMut,
    character: ThrongCharacter,
    parameter: ThrongParameter,
    value: bool,
) -> ThrongStatus {
    set!(crowd, character, parameter, Bool, value)
}

/// Sets a vec3 parameter from three floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_vec3(
    crowd: CrowdMut,
    character: ThrongCharacter,
    parameter: ThrongParameter,
    value: *const f32,
) -> ThrongStatus {
    // SAFETY: it has three floats.
    let value = unsafe { array(value.cast(), 1, "value") };
    set!(crowd, character, parameter, Vec3, value?[0])
}

/// Sets a quat parameter from four floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_quat(
    crowd: CrowdMut,
    character: ThrongCharacter,
    parameter: ThrongParameter,
    value: *const f32,
) -> ThrongStatus {
    // SAFETY: it has four floats.
    let value = unsafe { array(value.cast(), 1, "value") };
    set!(crowd, character, parameter, Quat, value?[0])
}

/// Sets a parameter of many characters from `count` values, which are `stride` bytes apart and at any alignment.
///
/// A value is a float, an int32_t, a bool, or three or four floats, as `kind` says. With a stride of 0, all get the
/// same one. If `characters` is null, there is a value for each living character, in the order of their places. If any
/// value is refused, none is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_column(
    crowd: CrowdMut,
    parameter: ThrongParameter,
    kind: MaybeUninit<ThrongType>,
    values: *const c_void,
    stride: usize,
    characters: *const ThrongCharacter,
    count: usize,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, .. }| {
        // SAFETY: the contract for arrays.
        let characters =
            (!characters.is_null() || count == 0).then(|| unsafe { ids(characters, count) }).transpose()?;
        let column = Column { crowd, start: values.cast(), stride, characters, count };
        match (*parameter.resolve(&graph.0)?, choice(kind, "kind")?) {
            (Typed::Float(typed), ThrongType::Float) => column.set(typed, |value| value),
            (Typed::Int(typed), ThrongType::Int) => column.set(typed, |value| value),
            (Typed::Bool(typed), ThrongType::Bool | ThrongType::Trigger) => column.set(typed, |byte: u8| byte != 0),
            (Typed::Vec3(typed), ThrongType::Vec3) => column.set(typed, |value| value),
            (Typed::Quat(typed), ThrongType::Quat) => column.set(typed, |value| value),
            (_, kind) => Err(parameter.is_not(kind, &graph.0)),
        }
    })
}

struct Column<'a> {
    crowd: &'a mut Crowd,
    start: *const u8,
    stride: usize,
    characters: Option<&'a [CharacterId]>,
    count: usize,
}

impl Column<'_> {
    fn set<Raw: Pod, T: ParameterValue>(self, parameter: Parameter<T>, value: impl Fn(Raw) -> T + Copy) -> Result {
        let Self { crowd, start, stride, characters, count } = self;
        if start.is_null() && count > 0 {
            return Err(Failure::argument("`values` is null"));
        }
        if stride != 0 && stride < size_of::<Raw>() || count.saturating_mul(stride) > isize::MAX as usize {
            return Err(Failure::argument(format!("values of {} bytes cannot be {stride} apart", size_of::<Raw>())));
        }
        // No slice is made of them, since the bytes in between may be padding, or in use by the host's threads.
        // SAFETY: by the contract, there is a value at each of these places.
        let values =
            (0..count).map(move |index| value(unsafe { start.add(index * stride).cast::<Raw>().read_unaligned() }));
        Ok(match characters {
            Some(characters) => crowd.set_each(parameter, characters.iter().copied().zip(values)),
            None => crowd.set_column_from(parameter, values),
        }?)
    }
}

/// A character's parameter, or what a named expression gave in its last advance.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_get(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    parameter: ThrongParameter,
    value: Option<&mut MaybeUninit<ThrongValue>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        let (crowd, id) = (&own.crowd, character.id());
        let found = match *parameter.resolve(own.tables())? {
            Typed::Float(typed) => crowd.get(id, typed).map(Value::from),
            Typed::Int(typed) => crowd.get(id, typed).map(Value::from),
            Typed::Bool(typed) => crowd.get(id, typed).map(Value::from),
            Typed::Vec3(typed) => crowd.get(id, typed).map(Value::from),
            Typed::Quat(typed) => crowd.get(id, typed).map(Value::from),
        };
        put(value, "value", || Ok(found?.into()))
    })
}
