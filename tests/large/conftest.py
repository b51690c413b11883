"""Partitions are made tiny, so that small tables go the way of large ones."""

import pytest


@pytest.fixture
def tiny_partitions(monkeypatch):
    monkeypatch.setattr("conceptlearn.data.readers.blocks.BLOCK_BYTES", 30_000)
    monkeypatch.setattr("conceptlearn.data.partitioned.partitions.CELLS_IN_A_PARTITION", 5_000)
    for module in "embedded", "servers":
        monkeypatch.setattr(f"conceptlearn.data.databases.{module}.ROWS_AT_A_TIME", 900)
