# The config, and the helpers that all rules use.

import math
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Mapping
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

from pydantic_core import to_jsonable_python
from snakemake.utils import update_config

from co2cast.config.load import read_yaml, validate
from co2cast.config.peers import libraries
from co2cast.config.releases import name_of, release_label
from co2cast.core.errors import InputError
from co2cast.pipeline import launch
from co2cast.pipeline.deferred import allow
from co2cast.pipeline.fingerprint import checksum, fingerprint
from co2cast.pipeline.home import HOME, config_files, document_source, document_sources, locate
from co2cast.pipeline.inputs import check_inputs

# Snakemake hands the interpreter's path to a shell unquoted. So let PATH find it instead.
if shlex.quote(sys.executable) != sys.executable:
    folder, sys.executable = os.path.split(sys.executable)
    os.environ["PATH"] = os.pathsep.join([folder, os.environ["PATH"]])

# Every job is a script, and starts through this module.
shell.prefix(launch.prefix(sys.executable))


def start_forks(jobs):
    """On one machine, jobs are forked from a process that has done their imports."""
    from co2cast.pipeline import forks

    if workflow.local_exec:
        late = defaultdict(dict)
        for given in (each for job in jobs for each in job.params):
            late[str(HOME / "scripts" / f"{given['script']}.py")] |= dict.fromkeys(given["loads"])
        forks.start({script: list(modules) for script, modules in late.items()})


@contextmanager
def stopping(place=None):
    """End the run with a short message on bad input, where Snakemake would print a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {place}: {error}" if place else f"error: {error}")


def load_config():
    """Read the user's config files in place of the shipped one, and then apply --config."""
    files = config_files(workflow.config_settings.configfiles)
    config.clear()
    for file in files:
        update_config(config, read_yaml(file))
    update_config(config, workflow.config_settings.config or {})
    loaded = validate(config, ", ".join(file.name for file in files))
    check_inputs(loaded, files)
    return loaded


with stopping():
    CONFIG = load_config()


class Studies(Mapping):
    """The studies as they can be built. Looking one up may ask a server for its files.

    So a rule looks up only the study of its job. CONFIG.studies has them as they are written.
    """

    def __getitem__(self, name):
        return resolved(name)[0]

    def __iter__(self):
        return iter(CONFIG.studies)

    def __len__(self):
        return len(CONFIG.studies)


STUDIES = Studies()

# A study's data is read into this folder and checked there, before anything in results/ changes.
STAGING = ".snakemake/co2cast/{study}"
CHECKED = f"{STAGING}/checked"

# Snakemake takes a result that it has no record of for up to date, unless an input is newer.
# This input is as new as the records.
HISTORY = Path(".snakemake/co2cast/.history")
if not HISTORY.exists():
    with stopping():
        HISTORY.parent.mkdir(parents=True, exist_ok=True)
        HISTORY.touch()

DATA_TABLES = ["clean", "variables", "countries", "quality"]
CLEAN_TABLES = [f"results/{{study}}/data/{table}.csv" for table in DATA_TABLES]

FIGURE_FORMATS = ["pdf", "svg"] if CONFIG.slides.revealjs else ["pdf"]


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    shard=r"\d+",


def setting(key):
    """A function of the wildcards that gives one key of the job's study, as plain data."""

    def value(wildcards):
        study = STUDIES[wildcards.study]
        return to_jsonable_python(reduce(getattr, key.split("."), study))

    return value


def cover(wildcards):
    """What the study prints at the head of each document."""
    study = STUDIES[wildcards.study]
    missing = ", ".join(study.absent_releases)
    release = release_label(name_of(study.releases[-1]), missing) if study.releases else None
    return study.model_dump(include={"title", "authors", "date"}) | {"release": release}


def arguments(script, *keys, code=(), watch=(), loads=(), **others):
    """A rule's one param: the named arguments of scripts/<script>.py, and its code's fingerprint.

    A key such as "deck.lag" arrives as `lag`. `code` lists Python files that the script loads by
    name. `watch` lists files that a user can replace, since Snakemake misses one with an older
    date. `loads` lists slow modules that the job will import late, for the fork server to have
    ready. These three and `others` are values, or functions of the wildcards.

    Separate params would not do: Snakemake compares them as a set, and misses two values that swap.
    """
    named = {key.rpartition(".")[2]: setting(key) for key in keys} | others

    def values(wildcards):
        def value(given):
            return given(wildcards) if callable(given) else given

        modules = [HOME / "scripts" / f"{script}.py", *value(code)]
        return {
            "script": script,
            "code": [fingerprint(Path(module)) for module in modules],
            "loads": list(value(loads)),
            "watch": [checksum(Path(file)) for file in value(watch)],
            **to_jsonable_python({name: value(given) for name, given in named.items()}),
        }

    return values


def growing(amount):
    """A resource, given as a number or a function of the wildcards, that doubles on each retry."""

    def resource(wildcards, attempt):
        first = amount(wildcards) if callable(amount) else amount
        return math.ceil(first * 2 ** (attempt - 1))

    return resource


def ask_memory_by_cpu():
    """On SLURM a site's default `mem_mb_per_cpu` would override each rule's growing `mem_mb`."""
    chosen = workflow.resource_settings.overwrite_resources
    for each in workflow.rules:
        memory = each.resources
        if {"mem_mb", "mem_mb_per_cpu"} <= memory.keys():
            if "mem_mb_per_cpu" not in chosen.get(each.name, {}):
                memory["mem_mb_per_cpu"] = memory["mem_mb"].with_name("mem_mb_per_cpu")
