"""Runs a crowd through ctypes, and reads its matrices as a NumPy array without a copy.

LD_LIBRARY_PATH=PREFIX/lib python examples/python/crowd.py examples/stick/stick.toml
"""

import ctypes
import sys
from ctypes import byref, c_float, c_size_t, c_uint32, c_void_p

import numpy as np
from numpy.typing import NDArray

THRONG_TYPE_FLOAT = 0
THRONG_OUTPUT_SKINNING = 0
COUNT = 1000

throng = ctypes.CDLL("libthrong.so")
throng.throng_last_error.restype = ctypes.c_char_p


class Parameter(ctypes.Structure):
    _fields_ = (("graph", c_uint32), ("index", c_uint32))


class Character(ctypes.Structure):
    _fields_ = (("index", c_uint32), ("generation", c_uint32))


class Output(ctypes.Structure):
    _fields_ = (("kind", c_uint32), ("skin", c_uint32))


class Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t), ("stride", c_size_t))


def check(status: int) -> None:
    if status != 0:
        sys.exit(f"error: {throng.throng_last_error().decode()}")


def skinning(crowd: c_void_p, anyone: Character) -> NDArray[np.float32]:
    """The crowd's own matrices, by place, joint, row and column. They last until it spawns or is destroyed."""
    buffer, joints = Buffer(), c_size_t()
    check(throng.throng_crowd_buffer(crowd, Output(THRONG_OUTPUT_SKINNING, 0), byref(buffer)))
    check(throng.throng_crowd_skinning(crowd, anyone, c_uint32(0), byref(c_void_p()), byref(joints)))
    memory = memoryview((ctypes.c_byte * buffer.size).from_address(buffer.data)).toreadonly()
    shape = (buffer.size // buffer.stride, joints.value, 3, 4)
    return np.ndarray(shape, np.float32, memory, strides=(buffer.stride, 48, 16, 4))


def set_floats(crowd: c_void_p, parameter: Parameter, values: NDArray[np.float32]) -> None:
    data, stride, count = c_void_p(values.ctypes.data), c_size_t(values.strides[0]), c_size_t(len(values))
    check(throng.throng_crowd_set_column(crowd, parameter, THRONG_TYPE_FLOAT, data, stride, None, count))


def main(path: str) -> None:
    graph, crowd, speed, characters = c_void_p(), c_void_p(), Parameter(), (Character * COUNT)()
    check(throng.throng_graph_load(path.encode(), None, byref(graph)))
    check(throng.throng_graph_find_parameter(graph, b"speed", byref(speed)))
    check(throng.throng_crowd_create(graph, None, byref(crowd)))
    check(throng.throng_crowd_spawn(crowd, None, characters, c_size_t(COUNT)))
    set_floats(crowd, speed, np.linspace(0, 1.4, COUNT, dtype=np.float32))

    # The view is made once, and each update shows through it.
    matrices = skinning(crowd, characters[0])
    print(f"an array of {matrices.shape}")
    for frame in range(3):
        check(throng.throng_crowd_update(crowd, c_float(0.125)))
        print(f"frame {frame}: the last joint's mean translation is {matrices[:, -1, :, 3].mean(axis=0).round(3)}")

    throng.throng_crowd_destroy(crowd)
    throng.throng_graph_destroy(graph)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "examples/stick/stick.toml")
