import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["CO2CAST_OFFLINE"] = "1"

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real downloads, which the repository does not hold."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("CO2CAST_TEST_DATA", default)).resolve()
    if not folder.is_dir():
        pytest.skip("needs the real data files: set CO2CAST_TEST_DATA to their folder")
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CO2CAST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report
