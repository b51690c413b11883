"""Jobs in threads use every core unless joblib is told otherwise."""

import threading

import joblib
import pytest

from conceptlearn.parallel import run_jobs


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="there is one core")
def test_jobs_run_side_by_side():
    meeting = threading.Barrier(2, timeout=20)
    assert sorted(run_jobs(meeting.wait, [(), ()], "jobs", threads=True)) == [0, 1]


def test_joblib_can_keep_them_to_one_thread():
    with joblib.parallel_config(n_jobs=1):
        assert set(run_jobs(threading.get_ident, [()] * 4, "jobs", threads=True)) == {
            threading.get_ident()
        }
