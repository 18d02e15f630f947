"""Numbers and scripts, made small for the page. unpack.js reverses it."""

import base64
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Packed(NamedTuple):
    """A number or NaN for each of the page's nuclides."""

    decimals: int
    text: str


def deflated(content: bytes) -> str:
    """The bytes compressed, in URL-safe base 64."""
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


def pack(values: ArrayLike, decimals: int = 0) -> Packed:
    """A byte for each value, to say whether it is known, and then the known ones, rounded.

    Each is stored as its step from the last but one, which has the same pairing. The steps go a
    byte of each at a time, an order that deflate packs well.
    """
    values = np.asarray(values, np.float64)
    known = np.isfinite(values)
    whole = np.rint(values[known] * 10**decimals).astype(np.int64)
    steps = whole - np.pad(whole, (2, 0))[: len(whole)]
    codes = np.where(steps < 0, -2 * steps - 1, 2 * steps).astype("<u8")
    width = (int(codes.max(initial=0)).bit_length() + 7) // 8
    planes = codes.view(np.uint8).reshape(-1, 8)[:, :width].T
    return Packed(decimals, deflated(known.tobytes() + planes.tobytes()))
