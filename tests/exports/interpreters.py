"""Runs many exported scripts in one interpreter, and gathers what each defines and prints."""

import contextlib
import io
import runpy
import shutil
import subprocess
import warnings
from dataclasses import dataclass
from functools import cache

import pytest

VARIABLES = ("coefficients", "std_errors")
R_PACKAGES = ("MASS", "sandwich", "glmnet")
R_DRIVER = r"""
for (folder in commandArgs(TRUE)) {
  setwd(folder)
  found <- new.env()
  printed <- tryCatch(
    capture.output(source("fit.R", local = found)),
    error = function(error) conditionMessage(error)
  )
  writeLines(printed, "printed")
  for (name in intersect(c("coefficients", "std_errors"), ls(found))) {
    writeLines(sprintf("%.17g", found[[name]]), name)
  }
}
"""


@dataclass
class Outcome:
    values: dict[str, list[float]]
    printed: str


def run_python(folders):
    for folder in folders:
        found, printed = {}, io.StringIO()
        with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
            try:
                with warnings.catch_warnings(action="ignore"):
                    found = runpy.run_path("fit.py")
            except (Exception, SystemExit) as error:
                print(repr(error))
        values = {name: found[name].tolist() for name in VARIABLES if name in found}
        yield Outcome(values, printed.getvalue())


def run_r(folders):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    (driver := folders[0] / "driver.R").write_text(R_DRIVER)
    subprocess.run(["Rscript", driver, *folders], check=True, capture_output=True)
    for folder in folders:
        files = [folder / name for name in VARIABLES if (folder / name).exists()]
        values = {
            file.name: [float(line.replace("NA", "nan")) for line in file.read_text().split()]
            for file in files
        }
        yield Outcome(values, (folder / "printed").read_text())


def require_r_packages(script):
    for package in R_PACKAGES:
        if f"{package}::" in script and not _is_installed(package):
            pytest.skip(f"R's package {package} is not installed (r-cran-{package.lower()})")


@cache
def _is_installed(package):
    code = f'quit(status = system.file(package = "{package}") == "")'
    return subprocess.run(["Rscript", "-e", code]).returncode == 0
