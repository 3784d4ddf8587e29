"""Builds and starts the Java benchmarks and peers, on the launcher's JDK and options."""

import json
import os
import re
import tempfile
from functools import cache
from pathlib import Path
from statistics import median

from programs import ROOT, run

TARGET = "target/bench"


@cache
def _jdk() -> Path:
    settings = run("sh", "-c", '"$0" --version 2>&1', ROOT / "polytron", env={"JAVA_OPTS": "-XshowSettings:properties"})
    return Path(re.search(r"java\.home = (.*)", settings.output).group(1))


@cache
def java(module: str) -> list:
    """The command, up to the main class, that has a module's classes and test classes."""
    run(
        "mvn",
        "--batch-mode",
        "--quiet",
        "-Dquick",
        f"-Dpolytron.target={TARGET}",
        "--projects",
        module,
        "--also-make",
        "test-compile",
        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
        f"-Dmdep.outputFile={TARGET}/classpath",
        env={"JAVA_HOME": str(_jdk())},
        cwd=ROOT,
    )
    built = ROOT / module / TARGET
    paths = [built / "classes", built / "test-classes", (built / "classpath").read_text()]
    return [_jdk() / "bin" / "java", "-cp", os.pathsep.join(map(str, paths))]


def launcher_options() -> list[str]:
    return [line for line in (ROOT / "src/cli/main/dist/jvm.options").read_text().splitlines() if line.startswith("-")]


def jmh(
    benchmark: str, parameters: dict[str, list], warm_ms: int, smoke: bool, flags: tuple = ()
) -> list[tuple[dict, float]]:
    """Each case's parameters, its method among them, and its median nanoseconds over four iterations.

    The cases share one fresh JVM on one core, which warms them all up before it times any.
    """
    with tempfile.NamedTemporaryFile("r") as results:
        run(
            *java("jmh"),
            *launcher_options(),
            *flags,
            "--enable-native-access=ALL-UNNAMED",
            "-Djmh.ignoreLock=true",
            "org.openjdk.jmh.Main",
            benchmark,
            "-f",
            0,
            "-foe",
            "true",
            "-bm",
            "avgt",
            "-tu",
            "ns",
            "-wm",
            "BULK",
            "-wi",
            1,
            "-w",
            f"{1 if smoke else warm_ms}ms",
            "-i",
            4,
            "-r",
            f"{1 if smoke else 80}ms",
            "-rf",
            "json",
            "-rff",
            results.name,
            *(f"-p{name}={','.join(map(str, values))}" for name, values in parameters.items()),
            one_core=True,
            env={"OPENBLAS_NUM_THREADS": "1"},
        )
        return [
            (
                case.get("params", {}) | {"method": case["benchmark"].split(".")[-1]},
                median(case["primaryMetric"]["rawData"][0]),
            )
            for case in json.load(results)
        ]


@cache
def peak_gflops(smoke: bool, flags: tuple = ()) -> float:
    """The better of two JVMs: a peak that is measured too low would flatter every share of it."""
    return max(1 / jmh("Peak", {}, 1500, smoke, flags)[0][1] for _ in range(2))
