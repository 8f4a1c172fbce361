"""Reads and writes the normal game's deep networks. engine/src/network/file.rs has the layout.

The uncertainty heads are left out, since training would outdate them.
"""

import io
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from damier_gpu.files import whole_file
from damier_gpu.weights import (
    FACTORS,
    LAYER_STACKS,
    LOGIT_SCALE,
    ONE,
    OUTPUT_BUCKETS,
    PATTERN_ROWS,
    PIECE_ROWS,
    SCALES,
    SECOND_WIDTH,
    TABLES,
    Weights,
    quantised,
    sums_of_factors,
    width_of,
)

# The header's lines that begin with "calibration". Training leaves them as they are.
Calibration = dict[str, str]

MAGIC, VERSION = b"DMR-NET\n", 3
ENVELOPE = struct.Struct("<8sIIQ")
# A residual's quantisation step is COARSENESS / evidence ** EVIDENCE_POWER.
COARSENESS, EVIDENCE_POWER = 0.03, 0.4


def read(path: Path) -> tuple[Weights, Calibration]:
    header, body = _open(path)
    width, stream = int(header["width"]), io.BytesIO(body)

    def take(kind: str, *shape: int) -> NDArray[Any]:
        return np.frombuffer(stream.read(math.prod(shape) * np.dtype(kind).itemsize), kind).reshape(shape)

    whole = {
        "factors": take("<i2", TABLES, FACTORS, width),
        "pieces": take("<i2", PIECE_ROWS, width),
        "second": take("<i2", LAYER_STACKS, width + 1, SECOND_WIDTH),
    }
    steps = take("u1", PATTERN_ROWS) / ONE
    residuals, evidence, is_stored = np.zeros((PATTERN_ROWS, width), np.float32), np.zeros(PATTERN_ROWS), steps > 0
    residuals[is_stored] = take("i1", int(is_stored.sum()), width) * steps[is_stored, None]
    # The file has no evidence, but the steps were derived from it.
    evidence[is_stored] = (COARSENESS / steps[is_stored]) ** (1 / EVIDENCE_POWER)
    whole["head"] = take("<i2", OUTPUT_BUCKETS, width + SECOND_WIDTH)
    weights = {name: values / SCALES[name] for name, values in whole.items()}
    weights |= {"direct": take("<i4", OUTPUT_BUCKETS, 3) / LOGIT_SCALE, "residuals": residuals, "evidence": evidence}
    calibration = {key: value for key, value in header.items() if key.startswith("calibration")}
    return {name: values.astype(np.float32) for name, values in weights.items()}, calibration


def _open(path: Path) -> tuple[dict[str, str], bytes]:
    file = path.read_bytes()
    if not file.startswith(MAGIC) or len(file) < ENVELOPE.size:
        raise ValueError(f"{path}: not a network file")
    (_, version, checksum, length), contents = ENVELOPE.unpack_from(file), file[ENVELOPE.size :]
    if version != VERSION:
        raise ValueError(f"{path}: a network of format {version}; a deep one of format {VERSION} is needed")
    if (checksum, length) != (zlib.crc32(contents), len(contents)):
        raise ValueError(f"{path}: the file is damaged or cut short")
    text, body = contents.split(b"\n\n", 1)
    header = dict(line.split(" ", 1) for line in text.decode().splitlines())
    if header.get("variant", "normal") != "normal" or header.get("windows") != "4x4":
        raise ValueError(f"{path}: not a deep network of the normal game")
    return header, body


def write(path: Path, weights: Weights, calibration: Calibration, coarseness: float = COARSENESS) -> None:
    whole = quantised(weights)
    # The residuals make up for the rounding of the factors.
    rounding = sums_of_factors(weights["factors"] - whole["factors"] / ONE)
    steps, counts = _in_steps(weights["residuals"] + rounding, weights["evidence"], coarseness)
    header = {"variant": "normal", "width": width_of(weights), "stages": LAYER_STACKS, **calibration, "windows": "4x4"}
    text = "".join(f"{key} {value}\n" for key, value in header.items()) + "\n"
    body = [whole["factors"], whole["pieces"], whole["second"], steps, counts[steps > 0]]
    contents = text.encode() + b"".join(part.tobytes() for part in [*body, whole["head"], whole["direct"]])
    with whole_file(path) as file:
        file.write(ENVELOPE.pack(MAGIC, VERSION, zlib.crc32(contents), len(contents)) + contents)


def _in_steps(
    residuals: NDArray[np.float32], evidence: NDArray[np.float32], coarseness: float
) -> tuple[NDArray[np.uint8], NDArray[np.int8]]:
    """Each pattern's step, coarser where there is less evidence, and its residual in multiples of that step."""
    steps = np.round(ONE * coarseness / np.maximum(evidence, 1e-9) ** EVIDENCE_POWER).clip(1, 255).astype(np.float32)
    exact = residuals * (ONE / steps[:, None])
    # Rounding leans towards zero, which compresses better.
    counts = (exact + np.copysign(np.float32(0.42), exact)).clip(-127, 127).astype(np.int8)
    return np.where(counts.any(1), steps, 0).astype(np.uint8), counts
