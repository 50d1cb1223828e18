#!/usr/bin/env python3
"""Measures every table of docs/performance.md, and writes them there.

Each scene needs its camera and light in NAME.aglow.toml beside it, as `aglow view` saves them.
The tables of a single scene take the first.
"""

import argparse
import functools
import json
import pathlib
import re
import statistics
import subprocess
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parent.parent
CLASSIC = "--preset classic --gather off"
FAST_CLASSIC = CLASSIC + " --shared-blend on"
PLAIN = "--gather off"
BAKED = "--gi prt"
PARTS = ("ddgi", "resolve", "cache", "denoise", "reflections", "shadows")
RAY_KINDS = ("probe", "shadow", "primary")

Report = dict[str, Any]
Table = list[list[str]]


def ms(time: float) -> str:
    return f"{time:.3f}" if time else ""


def code(options: str) -> str:
    return f"`{options}`" if options else "Default"


def share(report: Report, prefix: str | tuple[str, ...], key: str = "passes") -> float:
    return sum(value for name, value in report[key].items() if name.startswith(prefix))


class Scene:
    def __init__(self, path: pathlib.Path, programs: pathlib.Path, scratch: pathlib.Path) -> None:
        self.path, self.programs, self.name = path, programs, path.stem
        self.stem = scratch / self.name
        is_built_in = not path.suffix
        settings = {} if is_built_in else tomllib.loads(path.with_suffix(".aglow.toml").read_text(encoding="utf-8"))
        texts = {key: ",".join(map(str, value)) if isinstance(value, list) else value for key, value in settings.items()}
        self.view = [f"--{key}={text}" for key, text in texts.items()]

    def run(self, program: str, *arguments: str) -> Report:
        return json.loads(subprocess.check_output([self.programs / program, *arguments]))

    @functools.cache
    def bake(self) -> Report:
        return self.run("aglow", "bake", str(self.path), f"--output={self.stem}.bake", "--json")

    def lit(self, command: str, options: str) -> Report:
        baked = [f"--baked={self.stem}.bake"] if BAKED in options and self.bake() else []
        return self.run("aglow", command, str(self.path), *self.view, *baked, *options.split(), "--json")

    @functools.cache
    def bench(self, options: str = "") -> Report:
        return self.lit("bench", f"--frames 128 {options}")

    def median(self, key: str, options: str) -> float:
        """The CPU's times vary from run to run."""
        return statistics.median(self.lit("bench", options)[key] for _ in range(3))

    def error(self, options: str) -> str:
        fixed = "--size 320x180 --frames 256 --reference-frames 1024 --max-error 1000"
        report = self.lit("check", f"{fixed} --output {self.stem}.html {options}")
        return f"{100 * report['views'][0]['error']:.1f}"

    def errors(self, all_options: list[str]) -> list[str]:
        self.bake()
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(self.error, all_options))

    @functools.cache
    def peer(self) -> Report:
        return self.run("aglow_peer", str(self.path), *self.view)


def views(scenes: list[Scene]) -> Table:
    return [["Scene", "Triangles", "Options"]] + [
        [scene.name, f"{scene.bench()['triangles']:,}", code(" ".join(scene.view))] for scene in scenes
    ]


def summary(scenes: list[Scene]) -> Table:
    main = scenes[0]
    frame, plain, baked = main.bench(), main.bench(PLAIN), main.bench(f"{BAKED} {PLAIN}")
    still, large, fine = "--still --warmup 2000", "--size 3840x2160", "--pieces 10"
    untimed, moving = "--timestamps off", "--movers 1000"
    return [
        [f"{frame['device']}, {main.name}", "Options", "Time"],
        ["The whole frame", "", ms(frame["frame_ms"])],
        ["Its worst", "", ms(frame["worst_frame_ms"])],
        ["At 4K", code(large), ms(main.bench(large)["frame_ms"])],
        ["With ten times the triangles", code(fine), ms(main.bench(fine)["frame_ms"])],
        ["With 1,000 moving instances", code(moving), ms(main.bench(moving)["frame_ms"])],
        ["Global illumination: DDGI probes and the gather", "", ms(frame["ddgi_ms"] + frame["resolve_ms"])],
        ["DDGI probes, with no gather to help them", code(PLAIN), ms(plain["ddgi_ms"])],
        ["DDGI probes and resolve", code(PLAIN), ms(plain["ddgi_ms"] + plain["resolve_ms"])],
        ["DDGI probes, 2,000 frames after all came to rest", code(still), ms(main.bench(still)["ddgi_ms"])],
        ["PRT probes and resolve", code(f"{BAKED} {PLAIN}"), ms(baked["prt_ms"] + baked["resolve_ms"])],
        ["Moving 1,000 instances, on the GPU", code(moving), ms(share(main.bench(moving), "scene."))],
        ["The same, on the CPU", code(f"{moving} {untimed}"), ms(main.median("cpu_scene_ms", f"{moving} {untimed}"))],
        ["Recording a frame, on the CPU", code(untimed), ms(main.median("cpu_record_ms", untimed))],
        ["From launch to the first frame", "", f"{main.median('first_frame_s', '--warmup 0 --frames 1'):.2f} s"],
    ]


def streaming(scenes: list[Scene]) -> Table:
    main = scenes[0]
    flight, crowd, fine, slack = "--stream --frames 2000", "--added-instances 100000", "--pieces 64", "--slack 0.05"
    towns = [main.run("aglow", "bench", *flight.split(), "--json") for _ in range(3)]

    def over_town(name: str, key: str) -> list[str]:
        return [name, code(flight), ms(statistics.median(town[key] for town in towns))]

    largest = [main.lit("bench", f"{fine} --warmup 0 --frames 1") for _ in range(3)]
    launch = statistics.median(report["first_frame_s"] for report in largest)
    return [
        ["", "Options", "Time or size"],
        over_town("Over the town, the mean frame on the GPU", "frame_ms"),
        over_town("Its worst", "worst_frame_ms"),
        over_town("The worst `Scene::record`, on the CPU", "worst_cpu_scene_record_ms"),
        over_town("The worst frame of all other `record` calls", "worst_cpu_record_ms"),
        over_town("The worst frame of edits: a block comes and one goes", "worst_cpu_edits_ms"),
        ["Replacing one instance among 100,000, on the CPU", code(crowd), ms(main.bench(crowd)["cpu_scene_ms"])],
        ["Slack, for the gather, the sun and reflections", code(slack), ms(share(main.bench(slack), "view."))],
        [f"From launch to the first frame of {largest[0]['triangles']:,} triangles", code(fine), f"{launch:.1f} s"],
        ["Their `scene.*`", code(fine), f"{share(largest[0], 'scene.', 'memory_mb'):,.0f} MB"],
    ]


def passes(scenes: list[Scene]) -> Table:
    columns = ["", CLASSIC, FAST_CLASSIC]
    reports = [scenes[0].bench(options) for options in columns]
    names = sorted({name for report in reports for name, time in report["passes"].items() if time >= 0.001})
    return (
        [["Pass", *map(code, columns)]]
        + [[code(name), *(ms(report["passes"].get(name, 0)) for report in reports)] for name in names]
        + [["**All of DDGI**", *(ms(report["ddgi_ms"]) for report in reports)]]
        + [["Probe rays", *(f"{report['probe_rays_per_frame']:,.0f}" for report in reports)]]
    )


def direct(scenes: list[Scene]) -> Table:
    lamps = [f"--added-lamps {count}" for count in (1, 8, 10, 300, 10000)]
    rows = [["Options", "`shadows.*`", "Its memory, in MB", "The scene, on the CPU"]]
    for option in ["", "--shadow-taps 16", "--sun-shadows filtered", "--sun-shadows filtered --still", *lamps]:
        report = scenes[0].bench(f"--gi none {option}")
        # The sun's passes are left out of the lamps' rows.
        time = share(report, "shadows.") - (share(report, ("shadows.sun", "shadows.share")) if option in lamps else 0)
        rows.append([code(option), ms(time), f"{share(report, 'shadows.', 'memory_mb'):.0f}", ms(report["cpu_scene_ms"])])
    return rows


def reflections(scenes: list[Scene]) -> Table:
    main = scenes[0]
    lobby = Scene(pathlib.Path("lobby"), main.programs, main.stem.parent)
    rows = [["Scene", "Options", "`reflections.*`", "Its memory, in MB", "The whole frame", "Error"]]
    levels = ["", "--quality low", "--quality high"]
    for scene, option in [(main, ""), (main, "--materials diffuse"), *((lobby, level) for level in levels)]:
        report = scene.bench(option)
        time, size = share(report, "reflections."), share(report, "reflections.", "memory_mb")
        rows.append([scene.name, code(option), ms(time), f"{size:.0f}", ms(report["frame_ms"]), scene.error(option)])
    return rows


def tracers(scenes: list[Scene]) -> Table:
    rows = [["Scene", "Rays", "Millions", "Driver", "Aglow", "Times faster", "Hits that differ"]]
    for scene in scenes:
        for kind in RAY_KINDS:
            race = scene.peer()[kind]
            driver, ours = race["driver_ms"], race["aglow_ms"]
            figures = [f"{race['rays'] / 1e6:.2f}", ms(driver), ms(ours), f"{driver / ours:.1f}", str(race["differing"])]
            rows.append([scene.name, kind, *figures])
    return rows


def frames(scenes: list[Scene]) -> Table:
    live = [scene.bench() for scene in scenes]
    return [
        ["", *(scene.name for scene in scenes)],
        ["The whole frame", *(ms(report["frame_ms"]) for report in live)],
        *([code(f"{part}.*"), *(ms(share(report, part)) for report in live)] for part in PARTS),
        ["`prt.*`, with `--gi prt`", *(ms(scene.bench(f"{BAKED} {PLAIN}")["prt_ms"]) for scene in scenes)],
        ["PRT probes", *(f"{scene.bake()['probes']:,}" for scene in scenes)],
        ["Seconds to bake", *(f"{scene.bake()['seconds']:.1f}" for scene in scenes)],
        ["The bake's file, in MB", *(f"{scene.bake()['file_bytes'] / 1e6:.1f}" for scene in scenes)],
    ]


def errors(scenes: list[Scene]) -> Table:
    rows = ["", PLAIN, "--quality low", CLASSIC, BAKED, f"{BAKED} {PLAIN}"]
    columns = [scene.errors(rows) for scene in scenes]
    return [["Options", *(scene.name for scene in scenes)], *([code(row), *found] for row, *found in zip(rows, *columns))]


def memory(scenes: list[Scene]) -> Table:
    columns = ["", PLAIN, f"{BAKED} {PLAIN}", CLASSIC]
    reports = [scenes[0].bench(options) for options in columns]
    parts = sorted({name.split(".")[0] for report in reports for name in report["memory_mb"]})
    sizes = {part: [f"{share(report, part + '.', 'memory_mb'):.0f}" for report in reports] for part in parts}
    return [["Part", *map(code, columns)], *([code(f"{part}.*"), *sizes[part]] for part in parts)]


def choices(scenes: list[Scene]) -> Table:
    sampling = [f"--ray-sampling {kind}" for kind in ("fibonacci", "uniform", "ris", "restir")]
    others = ["--byte-offsets off", "--shared-blend off", "--pack-rays on", "--far-hit-distance 1e9", "--surface-cache on"]
    options = ["--quality high", "--quality low", PLAIN, *(f"{PLAIN} {option}" for option in others + sampling)]
    rows = [["Options", "DDGI probes", "Resolve", "Error"]]
    for option, error in zip(options, scenes[0].errors(options)):
        report = scenes[0].bench(option)
        rows.append([code(option), ms(report["ddgi_ms"]), ms(report["resolve_ms"]), error])
    return rows


def markdown(table: Table) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in table]
    return "".join([lines[0], "|---" * len(table[0]) + "|\n", *lines[1:]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=pathlib.Path)
    parser.add_argument("--programs", type=pathlib.Path, default=ROOT / "build/bin", help="holds aglow and aglow_peer")
    parser.add_argument("--page", type=pathlib.Path, default=ROOT / "docs/performance.md")
    arguments = parser.parse_args()

    page = arguments.page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        scenes = [Scene(path, arguments.programs.resolve(), pathlib.Path(scratch)) for path in arguments.scenes]
        for measure in (views, summary, streaming, passes, direct, reflections, tracers, frames, errors, memory, choices):
            mark, table = f"<!-- {measure.__name__} -->\n", markdown(measure(scenes))
            print(table, flush=True)
            page = re.sub(re.escape(mark) + r"(\|.*\n)*", lambda _: mark + table, page)
    arguments.page.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
