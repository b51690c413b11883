"""On a Dask frame, the work is done by the cluster, and survives the death of a worker."""

import os
import signal

import dask.dataframe as dd
import pytest
from distributed import Client, LocalCluster

import conceptlearn as cl
from tests.large.payments import payments

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.errors.Notice")
FRAME = payments(12_000).to_pandas()


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as connected:
        yield connected


def test_the_same_calls_run_on_the_cluster_though_a_worker_is_killed(client, tmp_path):
    here, mark = os.getpid(), tmp_path / "killed"

    def read(number):
        assert os.getpid() != here
        if number == 4 and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return FRAME[2_000 * number : 2_000 * (number + 1)]

    frame = dd.from_map(read, range(6), meta=FRAME[:0])
    model = cl.load(frame, sample=3_000).learn()
    assert mark.exists()
    assert sum(rule.support for rule in model.rules) == len(FRAME)
    assert model.evaluate(frame).confusion == model.evaluate(FRAME).confusion
    assert model.evaluate(frame).accuracy > 0.99
    answers = model.predict(frame)
    assert isinstance(answers, dd.Series)
    assert answers.compute().tolist() == model.predict(FRAME).tolist()
    assert model.probabilities(frame).compute().to_numpy() == pytest.approx(
        model.probabilities(FRAME)
    )


def test_a_version_space_is_merged_from_the_workers(client):
    frame = FRAME.assign(fraud=(FRAME["channel"] == "web") & (FRAME["amount"] > 900))
    merged = cl.load(dd.from_pandas(frame, npartitions=4), sample=200).learn(
        "candidate_elimination"
    )
    assert str(merged.specific) == str(cl.load(frame).learn("candidate_elimination").specific)


def test_a_fault_in_a_partition_arrives_as_a_message(client):
    model = cl.load(FRAME).learn()
    frame = FRAME.astype({"amount": str})
    frame.loc[7_000, "amount"] = "ten"
    with pytest.raises(cl.ConceptLearnError, match="partition 2, row 1001: 'ten' is not a number"):
        model.evaluate(dd.from_pandas(frame, npartitions=4))
