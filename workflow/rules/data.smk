# From downloads and raw files to the clean table.

from functools import cache
from types import SimpleNamespace
from urllib.parse import urlsplit

from co2cast.config.data import OFFLINE, File, offline
from co2cast.config.releases import alone, name_of
from co2cast.config.sources import all_snapshots, available, essentials, may_lack
from co2cast.config.sources import sources, sources_in_use
from co2cast.config.warming import Warming
from co2cast.data.limits import check_file, unpacked_size
from co2cast.data.usage import used_by
from co2cast.files import replacing, verify

SNAPSHOTS = all_snapshots(CONFIG)
MISSING_SNAPSHOTS = [path for path in SNAPSHOTS if not os.path.lexists(path)]
FAILED_HOSTS = {}  # by host, why it is not asked again
CAUSES = {}  # by path, why the file could not be had


def can_be_had(entry):
    """Say if an entry's file is there. A download that is missing is tried first."""
    if not (isinstance(entry, File) or os.path.exists(entry.path)):
        try_briefly(entry.path)
    return os.path.exists(locate(entry.path))


@cache
def try_briefly(path):
    """Fetch a file, or else record why not. A host that has failed is not asked again."""
    download, data = SNAPSHOTS[path]
    host = urlsplit(download.url).netloc
    if offline() or workflow.dryrun or not workflow.is_main_process:
        CAUSES[path] = OFFLINE if offline() else "A dry run asks no server."
    elif host in FAILED_HOSTS:
        CAUSES[path] = FAILED_HOSTS[host]
    else:
        allow("pandas")
        from co2cast.data.snapshots import first_snapshot  # slow to import
        from co2cast.data.transfer import HostError

        try:
            with replacing(Path(path)) as scratch:
                first_snapshot(download, data, scratch, brief=True)
            print(f"downloaded {path}", file=sys.stderr)
        except (InputError, OSError) as error:
            CAUSES[path] = str(error).removesuffix(download.advice).strip()
            if isinstance(error, HostError):
                FAILED_HOSTS[host] = CAUSES[path]


def supply_advice(entries):
    """Why these files are missing, and how to supply them: one line, whatever their number."""
    downloads = list({each.path: each for each in entries if not isinstance(each, File)}.values())
    said = [f"{each.path} does not exist." for each in entries if isinstance(each, File)]
    causes = {}
    for each in downloads:
        if each.path in CAUSES:
            causes.setdefault(CAUSES[each.path], []).append(name_of(each))
    said += [f"{', '.join(names)}: " * (len(causes) > 1) + cause for cause, names in causes.items()]
    if len(downloads) == 1:
        said.append(downloads[0].advice)
    elif downloads:
        paths = ", ".join(download.path for download in downloads)
        configs = ", ".join(map(str, config_files(workflow.config_settings.configfiles)))
        if any(each in list(sources(Warming())) for each in downloads):
            configs += " and docs/config.md"
        said.append(f"To supply its data, save {paths} from the addresses in {configs}.")
    return " ".join(said)


def note(text):
    if workflow.is_main_process:
        print(f"note: {text}", file=sys.stderr)


def available_studies(part=None):
    """The studies that have this part, less those whose optional download cannot be had."""
    return [
        name
        for name, study in CONFIG.studies.items()
        if (part is None or getattr(study, part)) and has_optional_files(name)
    ]


@cache
def has_optional_files(study):
    optional = list(filter(may_lack, essentials(CONFIG.studies[study], can_be_had)))
    if all(map(can_be_had, optional)):
        return True
    missing = [each for each in optional if not os.path.exists(locate(each.path))]
    note(f"skipping study {study}. {supply_advice(missing)}")
    return False


@cache
def resolved(name):
    """A study as it can be built, and the entries that it has to do without."""
    study, absent = available(CONFIG.studies[name], can_be_had)
    if absent:  # a job that is handed the whole config must see the same study
        written = {str(key).strip(): block for key, block in config["studies"].items()}
        config["studies"] = written | {name: study.model_dump(mode="json", exclude_unset=True)}
    return study, absent


@cache
def announce(name):
    """Name the release that a study is built from, and what it has to do without."""
    study, absent = resolved(name)
    said = [f"using the release {name_of(release)}" for release in study.releases[-1:]]
    if absent:
        said.append(f"going on without {', '.join(dict.fromkeys(map(name_of, absent)))}")
    if said:
        note(f"{name}: {', and '.join(said)}. {supply_advice(absent)}".strip())


def local_paths(entries, study):
    """The files of some entries, for a rule's input. One that is wrong, or is not there and cannot
    be fetched, stops the run."""
    paths = list(dict.fromkeys(each.path for each in entries))
    missing = [path for path in paths if path in SNAPSHOTS and not os.path.exists(path)]
    with stopping(study):
        if missing and offline():
            advice = "\n  ".join(SNAPSHOTS[path][0].advice for path in missing)
            raise InputError(f"{OFFLINE} {advice}")
        for each in entries:
            if each.path not in missing:
                check_once(locate(each.path), **getattr(each, "checksums", {}))
    return [locate(path) for path in paths]


@cache
def check_once(path, **checksums):
    check_file(Path(path))
    verify(Path(path), checksums)


def files_of(data, study):
    return local_paths([*data.files, *data.snapshots().values()], study)


def data_files(wildcards):
    files = files_of(STUDIES[wildcards.study].data, wildcards.study)
    announce(wildcards.study)
    return files


def study_files(study):
    """Every file that a study's entries name, under whatever key."""
    data = data_files(SimpleNamespace(study=study))
    return list(dict.fromkeys([*data, *local_paths(sources_in_use(STUDIES[study]), study)]))


def listed_releases(wildcards):
    """The names of a study's releases, with those that are absent. The last is its data."""
    study = STUDIES[wildcards.study]
    return [*study.absent_releases, *map(name_of, study.releases)]


def earlier_releases(study):
    return STUDIES[study].releases[:-1] if STUDIES[study].outlook else []


def earlier_blocks(study):
    return [alone(release, STUDIES[study].data) for release in earlier_releases(study)]


def earlier_release_files(wildcards):
    blocks = earlier_blocks(wildcards.study)
    return [file for block in blocks for file in files_of(block, wildcards.study)]


def staged_releases(wildcards):
    """The folder of the earlier releases' clean tables, in a list that is empty without any."""
    folder = f"{STAGING}/releases".format(study=wildcards.study)
    return [folder] if earlier_releases(wildcards.study) else []


def data_megabytes(wildcards):
    files = [Path(file) for file in data_files(wildcards)]
    return sum(unpacked_size(file) for file in files if file.exists()) / 1e6


def data_keys(data, without=None):
    return data.model_dump(mode="json", exclude_unset=True, exclude=without)


def needed_response(wildcards):
    """The response's name, unless the study has no use for it."""
    study = STUDIES[wildcards.study]
    return study.response if used_by(study)(study.response) else None


# How a snapshot was fetched, and on what terms, has no bearing on what it holds.
TERMS = {"licence", "redistribute"}
TRANSPORT = {
    "files": {"__all__": {"if_available", *TERMS}},
    "download": {"__all__": {"if_available", "optional", "timeout", *TERMS}},
    "world_bank": {"api", "timeout", *TERMS},
}


# Fetch the snapshots that are missing.
rule download:
    input:
        lambda _: [file for study in available_studies() for file in study_files(study)],
    localrule: True


# Snakemake deletes a job's outputs before it runs, so a file that exists is never an output.
rule fetch:
    output:
        file="{snapshot}",
    log:
        "logs/download/{snapshot}.log",
    wildcard_constraints:
        snapshot="|".join(map(re.escape, MISSING_SNAPSHOTS)) or "(?!)",
    localrule: True
    threads: workflow.cores  # one call to a server at a time
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        arguments("data/fetch", written=lambda _: CONFIG.model_dump(exclude_unset=True)),
    script:
        "../../scripts/data/fetch.py"


def refreshed_studies(_):
    names = available_studies()
    for name in names:
        announce(name)
    return names


# Fetch the snapshots again. The next run rebuilds what has changed.
rule refresh:
    log:
        "logs/refresh.log",
    localrule: True
    resources:
        mem_mb=growing(1000),
        runtime=growing(60),
    params:
        arguments("data/refresh", studies=refreshed_studies),
    script:
        "../../scripts/data/refresh.py"


# Read into the staging folder, so that bad input leaves earlier results as they are.
rule read:
    input:
        files=data_files,
    output:
        **{table: f"{STAGING}/data/{table}.csv" for table in DATA_TABLES},
    log:
        "logs/{study}/read.log",
    resources:
        mem_mb=growing(lambda wildcards: 300 + 10 * data_megabytes(wildcards)),
        runtime=growing(lambda wildcards: 2 + data_megabytes(wildcards) / 100),
    params:
        arguments(
            "data/read",
            "data.absent",
            "split",
            data=lambda wildcards: data_keys(STUDIES[wildcards.study].data, TRANSPORT),
            response=needed_response,
            watch=data_files,
        ),
    script:
        "../../scripts/data/read.py"


rule read_releases:
    input:
        staged=rules.read.output,
        files=earlier_release_files,
        newest=lambda wildcards: [locate(STUDIES[wildcards.study].releases[-1].path)],
    output:
        folder=directory(f"{STAGING}/releases"),
    log:
        "logs/{study}/read_releases.log",
    resources:
        mem_mb=growing(lambda w: 400 + 10 * data_megabytes(w) * len(STUDIES[w.study].releases)),
        runtime=growing(lambda w: 2 + data_megabytes(w) * len(STUDIES[w.study].releases) / 100),
    params:
        arguments(
            "outlook/release_read",
            "response",
            "data.variables",
            "split",
            watch=earlier_release_files,
            blocks=lambda w: [data_keys(block, TRANSPORT) for block in earlier_blocks(w.study)],
            names=lambda w: [*map(name_of, earlier_releases(w.study)), listed_releases(w)[-1]],
        ),
    script:
        "../../scripts/outlook/release_read.py"


rule clean:
    input:
        releases=staged_releases,
        staged=[f"{STAGING}/data/{table}.csv" for table in DATA_TABLES],
        checked=CHECKED,
    output:
        clean="results/{study}/data/clean.csv",
        variables="results/{study}/data/variables.csv",
        countries="results/{study}/data/countries.csv",
        quality=report(
            "results/{study}/data/quality.csv",
            caption="../captions/quality.rst",
            category="{study}",
            subcategory="data",
        ),
    log:
        "logs/{study}/clean.log",
    localrule: True
    resources:
        mem_mb=growing(200),
        runtime=growing(2),
    params:
        arguments("data/clean"),
    script:
        "../../scripts/data/clean.py"
