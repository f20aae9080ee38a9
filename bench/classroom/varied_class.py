"""A made-up class with variants, groups, hidden trials and copies, whose marks are known without the grader.

varied_class.py write FOLDER STUDENTS   writes a course, an assignment, a roster, submissions/ and expected.csv
varied_class.py flags FOLDER OUT        compares the flags in OUT/results.json with the copies that were planted
"""

import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
UNIT = "08-vector-add"
FILE = "scale_add.cu"

HIDDEN_TRIALS = """#include <trial/trial.h>
using namespace trial;
static void tryWith(unsigned threads, int n) {
    const auto a = input<int>(n), b = input<int>(n), c = output<int>(n);
    launch("scaleAdd", {1, threads}, a, b, c, n);
    expect(c, [&](int i) { return 2 * a[i] + b[i]; });
}
TEST_CASE("a full block") { tryWith(96, 96); }
TEST_CASE("an awkward size") { tryWith(1024, 777); }
"""

# By docs/credit.md: 7 visible points in shares of 60, 30 and 10, and 1.5 for each hidden trial.
MARKS = {
    "right": 10,
    "obvious": 10,
    "leak": 9.3,
    "fails_hidden": 8.5,
    "no_guard": 6.4,
    "wrong_sign": 4.9,
    "typo": 0,
    "skeleton": 0,
    "missing": 0,
    "adapted_copy": 10,
    "copy": 4.9,
    "public": 4.9,
}
COPIES = ["adapted_copy", "copy", "public"]
# Each forty senders start with these. The rest are right, and written in ways of their own.
KINDS = [*MARKS, "adapted_copy", "leak", "no_guard", *["obvious"] * 5]

# In an answer's pattern, $name is a name that its writer chooses, and K and M are the variant's factors.
WORDS = ["x", "val", "buf", "dev", "host", "arr", "tmp", "my", "vec", "data", "res", "num", "idx", "p", "gpu", "cpu"]


def kernel_pattern(dice: random.Random) -> list[str]:
    index = dice.choice(
        ["threadIdx.x", "blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x + blockDim.x * blockIdx.x"]
    )
    first, second = dice.choice(["K * $a[$i]", "$a[$i] * K"]), dice.choice(["M * $b[$i]", "$b[$i] * M"])
    store = dice.choice(
        [
            f"$c[$i] = {first} PLUS {second};",
            f"int $t = {first}; $c[$i] = $t PLUS {second};",
            f"int $t = {first}; $t = $t PLUS {second}; $c[$i] = $t;",
            f"int $t = {first}, $u = {second}; $c[$i] = $t PLUS $u;",
            f"*($c + $i) = ({first}) PLUS ({second});",
        ]
    )
    guarded = dice.choice([f"if (INSIDE) {{ {store} }}", f"if (!(INSIDE)) return; {store}"])
    return [
        "__global__ void scaleAdd(const int *$a, const int *$b, int *$c, int $n) {",
        f"{dice.choice(['int', 'const int', 'long'])} $i = {index};",
        guarded,
        "}",
    ]


def main_pattern(dice: random.Random) -> list[str]:
    """Each step is one of a few usual ways, and independent steps come in any order."""

    def shuffled(lines: list[str]) -> list[str]:
        return dice.sample(lines, len(lines))

    def size() -> str:
        return dice.choice(["N * sizeof(int)", "sizeof(int) * N", "sizeof(h_a)", "N * sizeof(*$da)"])

    def checked(call: str) -> str:
        return dice.choice([f"CHECK({call});", f"CHECK({call});", f"{call};", f"if ({call} != cudaSuccess) return 1;"])

    arrays = ["$da", "$db", "$dc"]
    cast = dice.choice(["", "(void **)"])
    loop = dice.choice(
        ["for (int $j = 0; $j < N; $j++)", "for (int $j = 0; $j < N; ++$j)", "for (int $j = N; $j-- > 0;)"]
    )
    fills = dice.choice(
        [[f"{loop} {{ h_a[$j] = $j; h_b[$j] = 1; }}"], [f"{loop} h_a[$j] = $j;", f"{loop} h_b[$j] = 1;"]]
    )
    launch = dice.choice(["1, N", "dim3(1), dim3(N)", "(N + 255) / 256, 256"])
    return [
        dice.choice(["int *$da, *$db, *$dc;", "int *$da = nullptr, *$db = nullptr, *$dc = nullptr;"]),
        *shuffled([checked(f"cudaMalloc({cast}&{one}, {size()})") for one in arrays] + fills),
        *shuffled([checked(f"cudaMemcpy($d{one}, h_{one}, {size()}, cudaMemcpyHostToDevice)") for one in "ab"]),
        f"scaleAdd<<<{launch}>>>($da, $db, $dc, N);",
        dice.choice(["CHECK_LAUNCH();", checked("cudaGetLastError()"), checked("cudaDeviceSynchronize()")]),
        checked(f"cudaMemcpy(h_c, $dc, {size()}, cudaMemcpyDeviceToHost)"),
        *shuffled([checked(f"cudaFree({one})") for one in arrays]),
    ]


def pattern_of(seed: int) -> str:
    dice = random.Random(seed)
    lines = ["#include <cstdio>", '#include "check.h"', "constexpr int N = 256;", *kernel_pattern(dice)]
    lines += ["int main() {", "int h_a[N], h_b[N], h_c[N] = {};", *main_pattern(dice), "int errors = 0;"]
    lines += ["for (int i = 0; i < N; i++) { if (h_c[i] != K * i + M) { errors++; } }"]
    lines += ['printf("c[0] = %d, c[1] = %d, c[255] = %d\\n", h_c[0], h_c[1], h_c[255]);']
    return "\n".join([*lines, 'printf("errors: %d\\n", errors);', "return 0;", "}", ""])


def written_out(pattern: str, factors: dict[str, int], kind: str, seed: int) -> str:
    """With the mistake of its kind, and with this writer's names and layout."""
    inside = {"no_guard": "true", "fails_hidden": "$i < $n && $n != 777", "typo": "$i < undeclared"}.get(
        kind, "$i < $n"
    )
    text = pattern.replace("INSIDE", inside).replace("PLUS", "-" if kind == "wrong_sign" else "+")
    if kind == "leak":
        text = re.sub(r".*cudaFree\(\$db\).*\n", "", text)
    text = re.sub(r"\b[KM]\b", lambda match: str(factors[match[0].lower()]), text)

    dice = random.Random(seed)
    names = {name: f"{dice.choice(WORDS)}_{dice.choice(WORDS)}{i}" for i, name in enumerate(re.findall(r"\$\w+", text))}
    text = re.sub(r"\$\w+", lambda match: names[match[0]], text)
    indent = dice.choice(["", "  ", "\t"])
    return (
        text.replace("; ", dice.choice(["; ", ";\n"]))
        .replace("\n", f" // {seed}\n{indent}", 5)
        .replace("\n", "\n" + indent)
    )


def write_course(folder: Path) -> None:
    for part in ("lessons", "exercises", "solutions"):
        shutil.copytree(ROOT / part / UNIT, folder / "course" / part / UNIT)
    hidden = folder / "course/solutions" / UNIT / "hidden"
    hidden.mkdir()
    (hidden / "trials.cpp").write_text(HIDDEN_TRIALS)


def assign(folder: Path, roster: list[tuple[str, str]]) -> dict[str, dict[str, int]]:
    """Returns each student's factors."""
    with (folder / "roster.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("Student ID", "Group"), *roster])
    options = ["NAME=bench", "EXERCISES=08", "VARIANTS=group", f"ROSTER={folder}/roster.csv", f"COURSE={folder}/course"]
    environment = {**os.environ, "WARPWISE_ASSIGNMENTS": str(folder / "assignments")}
    (folder / "assignments/bench").mkdir(parents=True)
    (folder / "assignments/bench/seed").write_text("The same class every time.\n")
    build = f"BUILD={os.environ.get('BUILD', 'build')}"
    subprocess.run(["make", "--silent", "assign", build, *options], cwd=ROOT, env=environment, check=True)
    draws = json.loads((folder / "assignments/bench/variants.json").read_text())["students"]
    return {draw["keys"][0]: draw["variants"][UNIT] for draw in draws}


def rendered(folder: Path, factors: dict[str, int], path: str) -> str:
    """One of the files of the variant with these factors."""
    formula = f"{factors['k']} * a[i] + " + (f"{factors['m']} * b" if factors["m"] > 1 else "b")
    texts = (file.read_text() for file in (folder / "assignments/bench/.variants" / UNIT).glob(f"*/{path}"))
    return next(text for text in texts if f"= {formula}" in text)


def write_class(folder: Path, students: int) -> None:
    # The first half work in pairs.
    roster = [(f"s{i:04}", f"Team {i // 2}" if i < students // 4 * 2 else "") for i in range(students)]
    senders: dict[str, list[str]] = {}
    for student, group in roster:
        senders.setdefault(group or student, []).append(student)
    write_course(folder)
    factors = assign(folder, roster)

    names = list(senders)
    kinds = [KINDS[i % 40] if i % 40 < len(KINDS) else "right" for i in range(len(names))]
    originals = [i for i, kind in enumerate(kinds) if kind == "right"]
    marks: dict[str, float] = {}
    planted: list[str] = []
    involved: list[str] = []
    for i, (sender, kind) in enumerate(zip(names, kinds, strict=True)):
        own = factors[senders[sender][0]]
        mark = MARKS[kind]
        if kind in ("copy", "adapted_copy"):
            source = originals[i % len(originals)]
            theirs = factors[senders[names[source]][0]]
            text = written_out(pattern_of(source), theirs if kind == "copy" else own, kind, i)
            mark = 10 if theirs == own else mark
            involved.append(senders[names[source]][0])
        elif kind == "public":
            text = (ROOT / "solutions" / UNIT / FILE).read_text()
        elif kind in ("obvious", "skeleton"):
            text = rendered(folder, own, f"{'solutions' if kind == 'obvious' else 'exercises'}/{UNIT}/{FILE}")
        else:
            text = written_out(pattern_of(i), own, kind, i)
        home = folder / "submissions" / sender
        home.mkdir(parents=True)
        (home / ("notes.txt" if kind == "missing" else FILE)).write_text("No time.\n" if kind == "missing" else text)
        marks.update(dict.fromkeys(senders[sender], mark))
        if kind in COPIES:
            planted.append(senders[sender][0])

    rows = "".join(f"{student},{mark:g},{mark:g}\n" for student, mark in sorted(marks.items()))
    (folder / "expected.csv").write_text("student,08,total\n" + rows)
    (folder / "planted.json").write_text(json.dumps({"copies": planted, "originals": involved, "senders": len(names)}))


def compare_flags(folder: Path, out: Path) -> None:
    planted = json.loads((folder / "planted.json").read_text())
    flagged = {name for flag in json.loads((out / "results.json").read_text())["flags"] for name in flag["students"]}
    copies = set(planted["copies"])
    involved = copies | set(planted["originals"])
    others = planted["senders"] - len(involved)
    print(f"Flagged {len(copies & flagged)} of {len(copies)} copies, and {len(flagged - involved)} of {others} others.")
    if copies - flagged or 100 * len(flagged - involved) > others:
        sys.exit(f"Missed: {sorted(copies - flagged)}. Flagged wrongly: {sorted(flagged - involved)}.")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("write", "flags"):
        sys.exit(__doc__)
    if sys.argv[1] == "write":
        write_class(Path(sys.argv[2]).resolve(), int(sys.argv[3]))
    else:
        compare_flags(Path(sys.argv[2]), Path(sys.argv[3]))
