"""The `releases` of a study: editions of one source, of which the last is its data.

A release has the keys of an entry of `data.files` or `data.download`. The last that can be had is
the study's data, for all three parts. Pin a download with a checksum if its address may come to
hold a later release.

Where a file that is `if_available` is absent, the study takes the release before, leaves that
file's variables empty, goes on with the rest of a list, or does without the block that needs it.
With no data at all it is skipped. Each run asks for the file again. The config in `provenance.json`
lacks the absent entries and needs those that were there, so it gives the same results after the
others have come.
"""

from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializerFunctionWrapHandler, model_serializer

from co2cast.config.base import Section, Text
from co2cast.config.data import Data, Download, File
from co2cast.config.reading import Reading


class Named(Section):
    """What a release has beyond the keys of a file or a download."""

    name: Text | None = None
    """What tables and documents call the release. The default is its file's name."""

    @model_serializer(mode="wrap")
    def _given_keys_only(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Written out, a default would take the place of the same key in `data`."""
        return {key: value for key, value in dump(self).items() if key in self.model_fields_set}


class LocalRelease(File, Named):
    """A release in a file, given as in `data.files`."""


class FetchedRelease(Download, Named):
    """A release to fetch, given as in `data.download`."""


def by_url(local: type[File], fetched: type[Download]) -> BeforeValidator:
    """Read an entry as a download if it has a `url`, and otherwise as a file."""

    def read(entry: Any) -> Any:
        if isinstance(entry, local | fetched):
            return entry
        return (fetched if isinstance(entry, dict) and "url" in entry else local).model_validate(
            entry
        )

    return BeforeValidator(read)


Release = Annotated[LocalRelease | FetchedRelease, by_url(LocalRelease, FetchedRelease)]


_KINDS: dict[str, type[File | Download]] = {"files": File, "download": Download}


def name_of(entry: File | Download) -> str:
    """Return what a release, or any other entry, is called."""
    return getattr(entry, "name", None) or PurePosixPath(entry.path).name


def alone(release: Release, data: Data | None = None) -> Data:
    """Return a block that reads just this entry, with the reading keys of `data`, if given."""
    keys = {*Reading.model_fields, "aggregates"}
    shared = data.model_dump(include=keys, exclude_unset=True) if data else {}
    return Data.model_validate(with_newest(shared, [release]))


def with_newest(block: dict[str, Any], releases: list[Release]) -> dict[str, Any]:
    """Return an unchecked `data` block with the last release among its files, and no other."""
    merged = without_releases(block, releases)
    for key, kind in _KINDS.items():
        if isinstance(releases[-1], kind):
            merged[key].append(releases[-1].model_dump(exclude={"name"}))
    return merged


def without_releases(block: dict[str, Any], releases: list[Release]) -> dict[str, Any]:
    """Return an unchecked `data` block less its entries for these releases."""
    merged = dict(block)
    for key, kind in _KINDS.items():
        listed = block.get(key, [])
        listed = listed if isinstance(listed, list) else [listed]
        merged[key] = [entry for entry in listed if not _repeats(kind, entry, releases)]
    return merged


def _repeats(kind: type[File | Download], entry: Any, releases: list[Release]) -> bool:
    """Tell whether an entry of `data` only repeats a release, as in a config that was saved."""
    try:
        given = kind.model_validate(entry)
    except ValueError:
        return False  # the block's own check will name the key
    release = next((each for each in releases if each.path == given.path), None)
    keys = given.model_fields_set - {"path"}
    if release and any(getattr(release, key, None) != getattr(given, key) for key in keys):
        raise ValueError(f"{given.path} is a release. Give its keys under `releases` only")
    return release is not None


def release_label(name: str, missing: str | None) -> str:
    """Name the release in use at the head of a document, with those that could not be had."""
    return f"Release: {name}" + (f" ({missing} not available)" if missing else "")
