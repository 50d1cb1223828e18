#!/usr/bin/env python3
"""Measures the tables of docs/performance.md, and writes each there as soon as it is done."""

import argparse
import dataclasses
import functools
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parent.parent

DAY = "--sun-irradiance 10 --sky 0.8,0.9,1.1"
DARK = "--sun-irradiance 0 --sky 0"
NAVE = "--eye -10,1.8,-0.35 --target 5,3.5,-0.35 --fov 60"

# Each scene's file, camera and light. A name without an extension is built into the command.
SCENES = {
    "sponza.glb": f"{NAVE} --sun 0.25,0.95,0.1 {DAY}",
    "sponza-busy.gltf": f"{NAVE} --sun 0.25,0.95,0.1 {DAY} --fps 60",
    "sponza-night.gltf": f"{NAVE} --sun 0.25,0.95,0.1 {DARK} --fps 60",
    "sponza-glossy.gltf": f"{NAVE} --sun 0.25,0.8,0.45 {DAY} --fps 60",
    "lobby": "--fps 60",
    "fireplace-room.glb": f"--eye 4.9,1.1,-2.3 --target 1.26,1.03,-1.26 --fov 59 --sun -0.85,0.5,-0.15 {DAY}",
    "zdm2.glb": f"--eye -18.5,2.9,9.8 --target 0,5,10 --fov 60 --sun 0.38,0.8,0.46 {DAY}",
    "truck-town.glb": f"--eye 35,18,35 --target 10,9,5 --fov 50 --sun 0.5,0.6,0.6 {DAY}",
    "CornellBox-Original.obj": f"--eye 0,1,3.6 --target 0,1,0 --fov 39 --sun 0,1,0 {DARK}",
}
SPONZA, BUSY, NIGHT, GLOSSY, LOBBY, *OTHERS = SCENES
TOWN = ""  # `--stream` takes no scene.

FRAMES = "--frames 128"
CLASSIC = "--preset classic --gather off --shared-blend on"
PLAIN = "--gather off"
PRT = "--gi prt"
MOVERS = "--movers 100"
WALK = f"{MOVERS} --fly-to -7.5,1.8,-0.35"  # At 60 frames a second, it is 1.2 m/s.
FLIGHT = "--stream --frames 1000"
UNTIMED = "--timestamps off"
TECHNIQUES = (CLASSIC, "--quality low", PLAIN, f"{PRT} {PLAIN}", PRT, "", "--quality high")
CPU_LOADS = ("--movers 1000", "--added-instances 100000", "--pieces 64")
SMALL_PASS_MS = 0.01

Report = dict[str, Any]
Cells = list[list[str]]
Column = tuple[str, Callable[[Report], str]]


@dataclasses.dataclass(frozen=True)
class Run:
    scene: str
    options: str = ""
    kind: str = "error"  # "error" and "bench" are `aglow bench` with and without --error. Or "bake", or "peer".

    @property
    def name(self) -> str:
        return pathlib.Path(self.scene).stem or "The town"


Results = list[tuple[Run, Report]]


def flags(*texts: str) -> list[str]:
    """Turns options into words of the form --name=value. The last of each name counts."""
    options = [re.split("[ =]", option, maxsplit=1) for option in re.findall(r"--\S+(?: (?!--)\S+)?", " ".join(texts))]
    return list({option[0]: "=".join(option) for option in options}.values())


class Runner:
    def __init__(self, folder: pathlib.Path, programs: pathlib.Path, overrides: str, scratch: pathlib.Path) -> None:
        self.programs, self.overrides, self.scratch = programs, overrides, scratch
        self.paths: dict[str, list[str]] = {name: [name] for name in SCENES if "." not in name} | {TOWN: []}
        self.paths |= {path.name: [str(path)] for path in sorted(folder.rglob("*")) if path.name in SCENES}
        self.measure = functools.cache(self.launch)

    def bake_of(self, scene: str) -> pathlib.Path:
        return self.scratch / f"{scene}.bake"

    def launch(self, run: Run, brevity: str = "") -> Report:
        view, scene = SCENES.get(run.scene, ""), self.paths[run.scene]
        if run.kind == "peer":
            words = ["aglow_peer", *scene, *flags(view, self.overrides, brevity)]
        elif run.kind == "bake":
            words = ["aglow", "bake", *scene, f"--output={self.bake_of(run.scene)}", "--json"]
        else:
            words = ["aglow", "bench", *scene, *flags(view, FRAMES, run.options, self.overrides, brevity), "--json"]
            words += ["--error"] if run.kind == "error" else []
            words += [f"--baked={self.bake_of(run.scene)}"] if PRT in run.options else []
        start = time.monotonic()
        report: Report = json.loads(subprocess.check_output([self.programs / words[0], *words[1:]]))
        if not brevity:
            print(f"{time.monotonic() - start:5.1f} s  {' '.join(words)}", file=sys.stderr, flush=True)
        return report

    def prepare(self, runs: list[Run], jobs: int) -> None:
        """Makes the bakes, and fills the driver's shader cache. Nothing here is timed, so it runs in parallel."""
        baked = {run.scene for run in runs if PRT in run.options or run.kind == "bake"}
        brevity = "--warmup 2 --frames 1 --reference-frames 2"
        with ThreadPoolExecutor(jobs) as pool:
            bakes = {scene: pool.submit(self.launch, Run(scene, kind="bake"), brevity) for scene in baked}

            def warm(run: Run) -> None:
                if PRT in run.options:
                    bakes[run.scene].result()
                self.launch(run, brevity)

            # A run that fails here fails again in its table, which says so.
            distinct = dict.fromkeys(run for run in runs if run.kind != "bake")
            for run in sorted(distinct, key=lambda run: PRT in run.options):
                pool.submit(warm, run)


def code(options: str) -> str:
    return f"`{options}`" if options else ""


def total(report: Report, key: str, prefix: str) -> float:
    return float(sum(value for name, value in report[key].items() if name.startswith(prefix)))


def figure(title: str, key: str, form: str = ".2f") -> Column:
    return title, lambda report: format(report[key], form)


def error_text(judged: Report) -> str:
    return f"{100 * judged['error']:.1f} ({100 * judged['noise']:.1f})"


GI = figure("GI", "gi_ms")
REFLECTIONS = figure("Reflections", "reflections_ms")
SHADOWS = figure("Shadows", "shadows_ms")
FRAME = figure("Frame", "frame_ms")
WORST = figure("Worst frame", "worst_frame_ms")
SPIKE: Column = "Worst / mean", lambda report: f"{report['worst_frame_ms'] / report['frame_ms']:.2f}"
GI_MEMORY = figure("GI, MB", "gi_memory_mb", ".0f")
ERROR: Column = "Error, %", error_text
PICTURE_ERROR: Column = "Picture's error, %", lambda report: error_text(report["picture"])


def memory_of(part: str) -> Column:
    return f"`{part}.*`, MB", lambda report: f"{total(report, 'memory_mb', part + '.'):,.0f}"


def device_of(results: Results) -> str:
    return str(results[0][1]["device"])


def row_for_each_run(*columns: Column) -> Callable[[Results], Cells]:
    def cells(results: Results) -> Cells:
        rows = [[run.name, code(run.options), *(cell(report) for _, cell in columns)] for run, report in results]
        table = [[device_of(results), "Options", *(title for title, _ in columns)], *rows]
        return table if any(run.options for run, _ in results) else [[row[0], *row[2:]] for row in table]

    return cells


def heading_of_runs(results: Results) -> list[str]:
    return [device_of(results), *(f"{run.name} {code(run.options)}".strip() for run, _ in results)]


def pass_cells(results: Results) -> Cells:
    columns = [report["passes"] for _, report in results]
    names = sorted({name for passes in columns for name, ms in passes.items() if ms >= SMALL_PASS_MS})
    rows = [[code(name), *(f"{passes[name]:.3f}" if name in passes else "" for passes in columns)] for name in names]
    others = [f"{sum(ms for name, ms in passes.items() if name not in names):.3f}" for passes in columns]
    rays: Column = figure("Probe rays", "probe_rays_per_frame", ",.0f")
    totals = [[f"**{title}**", *(cell(report) for _, report in results)] for title, cell in (GI, FRAME, ERROR, rays)]
    return [heading_of_runs(results), *rows, [f"Those under {SMALL_PASS_MS}", *others], *totals]


def memory_cells(results: Results) -> Cells:
    parts = sorted({name.split(".")[0] for _, report in results for name in report["memory_mb"]})
    rows = [[code(f"{part}.*"), *(memory_of(part)[1](report) for _, report in results)] for part in parts]
    return [heading_of_runs(results), *rows]


RAY_KINDS = ("probe", "shadow", "primary")


def race(kind: str) -> Column:
    def cell(report: Report) -> str:
        driver, ours = report[kind]["driver_ms"], report[kind]["aglow_ms"]
        return f"{driver:.3f} / {ours:.3f} = **{driver / ours:.1f}** ({driver / report[kind]['floor_ms']:.1f})"

    return f"{kind.capitalize()} rays", cell


DIFFERING: Column = "Hits that differ", lambda report: str(sum(report[kind]["differing"] for kind in RAY_KINDS))

# Each table's runs, and what makes its cells from their reports. A run that several tables list is made once.
TABLES: dict[str, tuple[list[Run], Callable[[Results], Cells]]] = {
    "summary": (
        [Run(BUSY, options) for options in TECHNIQUES]
        + [Run(SPONZA, f"{WALK} {CLASSIC}"), Run(SPONZA, WALK)],
        row_for_each_run(GI, FRAME, WORST, GI_MEMORY, ERROR, PICTURE_ERROR),
    ),
    "scenes": (
        [Run(SPONZA), Run(SPONZA, "--quality low"), Run(BUSY), Run(NIGHT), Run(GLOSSY)]
        + [Run(scene, MOVERS) for scene in (LOBBY, *OTHERS)],
        row_for_each_run(GI, REFLECTIONS, SHADOWS, FRAME, SPIKE, ERROR, PICTURE_ERROR),
    ),
    "passes": ([Run(SPONZA), Run(BUSY), Run(BUSY, PRT), Run(BUSY, CLASSIC)], pass_cells),
    "memory": ([Run(BUSY, options) for options in ("", "--quality low", f"{PRT} {PLAIN}", CLASSIC)], memory_cells),
    "bake": (
        [Run(BUSY, kind="bake")],
        row_for_each_run(
            figure("PRT probes", "probes", ","),
            figure("Seconds to bake", "seconds", ".1f"),
            ("File, MB", lambda report: f"{report['file_bytes'] / 1e6:.1f}"),
        ),
    ),
    "tracers": (
        [Run(scene, kind="peer") for scene in (SPONZA, *OTHERS)],
        row_for_each_run(*map(race, RAY_KINDS), DIFFERING),
    ),
    "direct": (
        [Run(BUSY, options) for options in ("", "--sun-shadows filtered", "--added-lamps 8", "--added-lamps 10000")]
        + [Run(NIGHT)],
        row_for_each_run(SHADOWS, memory_of("shadows"), FRAME, PICTURE_ERROR),
    ),
    "choices": (
        [Run(BUSY, PLAIN)]
        + [Run(BUSY, f"{PLAIN} --ray-sampling {kind}") for kind in ("fibonacci", "restir")]
        + [Run(BUSY, f"{PLAIN} --surface-cache on")],
        row_for_each_run(figure("DDGI probes", "ddgi_ms"), GI, ERROR),
    ),
    "scale": (
        [Run(BUSY, options) for options in ("", "--size 3840x2160", "--movers 1000", "--slack 0.05")]
        + [Run(SPONZA, f"{MOVERS} --pieces 10"), Run(TOWN, FLIGHT)],
        row_for_each_run(GI, FRAME, SPIKE, ERROR),
    ),
    "cpu": (
        [Run(BUSY, UNTIMED, "bench")]
        + [Run(SPONZA, f"{load} {UNTIMED}", "bench") for load in CPU_LOADS]
        + [Run(TOWN, f"{FLIGHT} {UNTIMED}", "bench")],
        row_for_each_run(
            figure("Triangles", "triangles", ","),
            memory_of("scene"),
            figure("Launch, s", "first_frame_s", ".1f"),
            figure("The scene", "cpu_scene_ms"),
            figure("Worst edits", "worst_cpu_edits_ms"),
            figure("Worst `Scene::record`", "worst_cpu_scene_record_ms"),
            figure("Recording", "cpu_record_ms"),
            figure("Worst recording", "worst_cpu_record_ms"),
        ),
    ),
}


def markdown(cells: Cells) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in cells]
    return "".join([lines[0], "|---" * len(cells[0]) + "|\n", *lines[1:]])


def mark_of(name: str) -> str:
    return f"<!-- {name} -->\n"


def write_table(page: pathlib.Path, name: str, table: str) -> None:
    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(mark_of(name) + r"(\|.*\n)*", lambda _: mark_of(name) + table, text), encoding="utf-8")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help=f"holds the scenes, at any depth: {', '.join(SCENES)}")
    parser.add_argument("--programs", type=pathlib.Path, default=ROOT / "build/bin", help="holds aglow and aglow_peer")
    parser.add_argument("--page", type=pathlib.Path, default=ROOT / "docs/performance.md", help="or a copy of it")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES), help="the tables to measure")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once while shaders are compiled")
    parser.add_argument("--options", default="", help='for a trial of this script, as in --options="--size 64x36"')
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    if not (arguments.programs / "aglow").with_suffix(".exe" if os.name == "nt" else "").is_file():
        parser.error(f"{arguments.programs} holds no aglow: build it, or give --programs")
    text = arguments.page.read_text(encoding="utf-8") if arguments.page.is_file() else ""
    if any(mark_of(name) not in text for name in arguments.only):
        parser.error(f"{arguments.page} lacks the tables' marks: give docs/performance.md, or a copy of it")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(arguments.folder, arguments.programs.resolve(), arguments.options, pathlib.Path(scratch))
        for scene in sorted({run.scene for name in arguments.only for run in TABLES[name][0]} - runner.paths.keys()):
            print(f"{arguments.folder} holds no {scene}, so its rows are left out", file=sys.stderr)
        runs = {name: [run for run in TABLES[name][0] if run.scene in runner.paths] for name in arguments.only}
        runner.prepare([run for listed in runs.values() for run in listed], max(arguments.jobs or 1, 1))
        for name in filter(runs.get, runs):
            try:
                table = markdown(TABLES[name][1]([(run, runner.measure(run)) for run in runs[name]]))
            except (subprocess.CalledProcessError, OSError) as error:
                print(f"The table {name} is left as it was: {error}", file=sys.stderr)
                status = 1
                continue
            write_table(arguments.page, name, table)
            print(table, flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
