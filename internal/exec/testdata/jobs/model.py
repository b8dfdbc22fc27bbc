#!/usr/bin/env python3
"""Write the jobs for the corpus kernels. Each expected value comes from a model here, never from the executor."""
import json
from pathlib import Path

N = 64
ROW = {"globalSize": [N], "localSize": [16]}
every = range(N)


def write(name, arguments, buffers, expect, size=ROW, **more):
    """buffers maps a name to its format and values; expect maps a name to values."""
    resources = [{"name": n, "format": f, "data": d} for n, (f, d) in buffers.items()]
    job = {"version": 1, **more, **size, "arguments": arguments}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in job.items()]
    for key, rows in ("resources", resources), ("expect", [{"name": n, "data": d} for n, d in expect.items()]):
        lines.append(f'  "{key}": [\n' + ",\n".join("    " + json.dumps(row) for row in rows) + "\n  ]")
    Path(__file__).with_name(name + ".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def ints(values):
    return "Int32", list(values)


def floats(values):
    return "Float32", list(values)


a, b, zeros = [i * 7 % 23 - 9 for i in every], [100 - 3 * i for i in every], [0] * N

write("atomic-shares-address", ["a", "o"], {"a": ints(a), "o": ints(zeros)}, {"a": [x + 2 for x in a], "o": a})
write("block-io", ["o", "a"], {"o": ints(zeros), "a": ints(b)}, {"o": [x + 1 for x in b]}, {"globalSize": [N], "localSize": [32]}, waveSize=32)

raw = [i * 37 % 256 for i in every]
write("bytes", ["o", "a", 50], {"o": ("UInt8", zeros), "a": ("UInt8", raw)}, {"o": [x ^ 0x5A for x in reversed(raw[:50])] + [0] * 14})

# No value falls in bin 0, so what the threads read from it does not depend on their order.
picks = [1 + i * i % 7 for i in every]
write("histogram", ["bins", "v", "last"], {"bins": ints([5] + [0] * 7), "v": ("UInt8", picks), "last": ints(zeros)},
      {"bins": [5] + [picks.count(k) for k in range(1, 8)], "last": [5] * N})

write("indirect", ["table", "o"],
      {"table": ("UInt64", [{"address": "ab"[i % 2], "offset": 4 * (7 - i)} for i in range(8)]), "o": ints([0] * 8), "a": ints(a[:8]), "b": ints(b[:8])},
      {"o": [(a, b)[i % 2][7 - i] for i in range(8)]}, {"globalSize": [8], "localSize": [4]})

write("matmul", ["c", "a", "b", 8], {"c": floats(zeros), "a": floats(a), "b": floats(b)},
      {"c": [sum(a[r * 8 + j] * b[j * 8 + q] for j in range(8)) for r in range(8) for q in range(8)]}, {"globalSize": [8, 8], "localSize": [4, 2]})

hops, at, total = [3, 9, 9, 4, 9, 1, 0, -2, 9], 0, 0
while hops[at]:
    total, at = total + hops[at], at + hops[at]
write("pointer-walk", ["o", "a"], {"o": ints([0]), "a": ints(hops)}, {"o": [total]}, {"globalSize": [1]})

write("printf", ["a"], {"a": ints(a[:4])}, {"a": [0] * 4}, {"globalSize": [4], "localSize": [2]})
write("reduce-local", ["o", "a", {"local": 64}], {"o": ints([0] * 4), "a": ints(b)}, {"o": [sum(b[i:i + 16]) for i in range(0, N, 16)]})
write("saxpy", ["y", "x", "a"], {"y": floats(a), "x": floats(b), "a": floats([2.5])}, {"y": [y + 2.5 * x for y, x in zip(a, b)]})
write("select-buffers", ["a", "b", "o", 1], {"a": ints(a), "b": ints(b), "o": ints(zeros)}, {"a": [1] * N, "o": a})
write("stored-pointer", ["a", "o"], {"a": ints([0] * 8), "o": ("UInt64", [0] * 8)},
      {"a": [3] * 8, "o": [{"address": "a", "offset": 4 * i} for i in range(8)]}, {"globalSize": [8], "localSize": [4]})


def records(added):
    return [part for i in range(6) for part in (5 - i, {"format": "Float32", "data": [i, i + 0.5, -i]}, {"format": "Int64", "data": [(i << 32) - 3 + added]})]


write("structs", ["p", "o"], {"p": ints(records(0)), "o": floats([0] * 6)},
      {"p": records(7), "o": [(i, i + 0.5, -i)[i % 3] for i in reversed(range(6))]}, {"globalSize": [6], "localSize": [3]})

write("two-kernels", ["a", -4], {"a": ints(zeros)}, {"a": [-4] * N}, kernel="first")
write("two-kernels.second", [1 << 30, "b", "a"], {"b": ("Int64", zeros), "a": ints(a)}, {"b": [x << 30 for x in a]}, kernel="second")
write("unused-argument", ["unused", "o", "t"], {"unused": ints([1]), "o": ints([0] * (N + 3)), "t": ints(b[:16])},
      {"o": [0] * 3 + [b[i & 15] for i in range(3, N + 3)]}, {**ROW, "globalOffset": [3]})
write("vectors", ["o", "a", "b"], {"o": floats(zeros), "a": floats(a), "b": ("Int16", b[32:])},
      {"o": [x * float(b[32 + i // 4 * 2] + b[33 + i // 4 * 2]) for i, x in enumerate(map(float, a))]}, {"globalSize": [16], "localSize": [8]})
write("volatile", ["flag", "o"], {"flag": ints(a), "o": ints(zeros)}, {"flag": [1] * N, "o": [2 * x for x in a]})
