"""Suites that run the JMH benchmarks."""

from functools import cache
from itertools import product

from bench import Bench, speedup
from jvm import jmh, peak_gflops
from programs import polytron

# Rows x features (with the bias) x neurons: the grid, the default recipe's layers, and an awkward one.
GRID = [f"{rows}x{layer}" for layer in ("785x60", "17x156", "257x60") for rows in (1, 32, 256)]
DENSE_SHAPES = [*GRID, "128x785x320", "128x17x832", "37x131x77"]
OTHER_SHAPES = ["256x785x60", "32x17x156"]
OTHER_KERNELS = ["sparse-scores", "sparse-update", "class-softmax", "adam", "scaling", "noise", "residual"]
OTHER_KERNELS += ["input-gradient", "relu", "relu-gradient", "running-sums", "sum-back", "dots"]
OTHER_KERNELS += ["gate", "gate-gradient", "combine", "muon"]
# The JIT compiler shares the one core, so vector code gets this long in all, however few its cases.
COMPILING_MS = 4000


def padded(neurons: int) -> int:
    return -(-neurons // 16) * 16


def native_width(bench: Bench) -> None:
    """Each kernel on one core, beside the scalar reference, native OpenBLAS and netlib's Java BLAS.

    Shapes are rows x features x neurons. Figures are useful GFLOP/s unless named otherwise, and the share of the
    measured FMA peak counts padded lanes. The speed-up is over OpenBLAS.
    """
    _dense(bench, (), ["scalar", "netlib", "openblas"])
    _others(bench, ())


def avx2(bench: Bench) -> None:
    """The same under -XX:UseAVX=2, against the AVX2 peak.

    OpenBLAS is left out, because that flag does not hold it to AVX2.
    """
    _dense(bench, ("-XX:UseAVX=2",), ["netlib"])
    _others(bench, ("-XX:UseAVX=2",))


def _dense(bench: Bench, flags: tuple, peers: list[str]) -> None:
    wanted = [
        (method, shape)
        for method, shape in product(("scores", "update"), DENSE_SHAPES)
        if bench.wants(f"{method} {shape}")
    ]
    methods, shapes = (list(dict.fromkeys(case[i] for case in wanted)) for i in (0, 1))

    @cache
    def nanos(implementation: str) -> dict:
        parameters = {"implementation": [implementation], "shape": shapes}
        warm_ms = max(400, COMPILING_MS // len(wanted)) if implementation in ("polytron", "netlib") else 100
        cases = jmh(f"DenseProducts.({'|'.join(methods)})", parameters, warm_ms, bench.inputs.smoke, flags)
        return {(case["method"], case["shape"]): time for case, time in cases}

    for case in wanted:
        bench.wants(row := " ".join(case))
        rows, features, neurons = map(int, case[1].split("x"))
        flops, peak = 2 * rows * features * neurons, peak_gflops(bench.inputs.smoke, flags)
        ours = nanos("polytron")[case]
        theirs = {peer: bench.peer(f"{peer} {row} {flags}", lambda: nanos(peer)[case]) for peer in peers}
        with_padding = flops / neurons * padded(neurons) / ours
        columns = {"Ours ns": ours, "Ours": flops / ours, "With padding": with_padding, "Peak": peak}
        columns["% of peak"] = 100 * with_padding / peak
        columns |= {peer: flops / time for peer, time in theirs.items()}
        if "openblas" in theirs:
            columns |= speedup(ours, theirs["openblas"])
        bench.add(row, columns)


def _others(bench: Bench, flags: tuple) -> None:
    wanted = [case for case in product(OTHER_KERNELS, OTHER_SHAPES) if bench.wants(" ".join(case))]
    kernels, shapes = (list(dict.fromkeys(case[i] for case in wanted)) for i in (0, 1))

    @cache
    def nanos(implementation: str) -> dict:
        parameters = {"implementation": [implementation], "kernel": kernels, "shape": shapes}
        warm_ms = max(400, COMPILING_MS // len(wanted)) if implementation == "polytron" else 150
        cases = jmh("OtherKernels", parameters, warm_ms, bench.inputs.smoke, flags)
        return {(case["kernel"], case["shape"]): time for case, time in cases}

    for case in wanted:
        bench.wants(row := " ".join(case))
        scalar = bench.peer(f"scalar {row} {flags}", lambda: nanos("scalar")[case])
        bench.add(row, {"Ours ns": nanos("polytron")[case], "Scalar ns": scalar})


def predict(bench: Bench) -> None:
    """Prediction from Java on one core, against the faster of ONNX Runtime and OpenBLAS on the same weights.

    Each model is one plain layer, and times are for each row. OpenBLAS has less to do: it gets rows that are
    already scaled, and takes the top neuron with no softmax.
    """
    for name in ("mnist", "letter"):
        model = bench.inputs.scratch / f"predict-{name}.model"
        trained = None
        for batch in (1, 256):
            if not bench.wants(row := f"{name}, {'one row' if batch == 1 else f'batches of {batch}'}"):
                continue
            train, test = bench.inputs.public(name)
            trained = trained or polytron("train", train, "--candidates", "centres", "--members", "1", "-o", model, "--json").json

            def nanos(implementation: str) -> float:
                parameters = {
                    "implementation": [implementation],
                    "batch": [batch],
                    "modelFile": [model],
                    "dataFile": [test],
                }
                warm_ms = COMPILING_MS if implementation == "polytron" else 800
                return jmh("Prediction", parameters, warm_ms, bench.inputs.smoke)[0][1] / batch

            ours = nanos("polytron")
            onnx, blas = (
                bench.peer(f"{peer} {row} {trained['neurons']}", lambda: nanos(peer)) for peer in ("onnx", "openblas")
            )
            columns = {"Neurons": trained["neurons"], "Ours ns": ours, "ONNX Runtime ns": onnx, "OpenBLAS ns": blas}
            bench.add(row, columns | speedup(ours, min(onnx, blas)))
