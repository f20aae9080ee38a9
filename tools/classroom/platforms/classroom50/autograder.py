"""Classroom 50 runs this in the student's checkout. It builds the course that lies beside it, and grades with that."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path


def main() -> int:
    checkout = Path.cwd()
    beside = Path(os.environ.get("CLASSROOM50_BUNDLE_DIR") or Path(__file__).parent)
    # Whatever goes wrong below, a result that the student committed must not be taken for ours.
    for name in ("result.json", "release-body.md"):
        (checkout / name).unlink(missing_ok=True)

    with tempfile.TemporaryDirectory() as course:
        # A confined program may be another user, who needs the tools.
        Path(course).chmod(0o755)
        with zipfile.ZipFile(beside / "course.zip") as archive:
            archive.extractall(course)
        command = ["make", "autograde", "PLATFORM=classroom50", f"SUBMISSIONS={checkout}", f"OUT={checkout}"]
        return subprocess.run(command, cwd=course, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
