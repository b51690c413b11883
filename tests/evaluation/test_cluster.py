"""Folds and forests give the same results on a Dask cluster."""

import joblib
from distributed import Client, LocalCluster

import conceptlearn as cl
from tests.support.tables import planted, two_rules


def test_a_local_cluster_gives_the_results_of_one_process():
    frame = planted(two_rules, 80, 0.2)
    kb = cl.load(frame)
    jobs = [
        lambda: kb.evaluate("tree", folds=3).to_json(),
        lambda: kb.learn("forest", trees=10).probabilities(frame).tolist(),
    ]
    expected = [job() for job in jobs]
    with (
        LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        for job, result in zip(jobs, expected, strict=True):
            before = tasks_run(client)
            assert job() == result
            assert tasks_run(client) > before


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
