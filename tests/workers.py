"""A pytest plugin: the whole suite uses several cores, and named tests start no workers."""

import os

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    from sightwalk.core.work import thread_count

    if config.args_source == pytest.Config.ArgsSource.ARGS:
        return 0
    return int(os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS", min(thread_count(), 4)))


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no core waits for it at the end."""
    items.sort(key=lambda item: item.path.name != "test_random_actions.py")
