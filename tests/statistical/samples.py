"""Small random tables, and ways to ask a model about them."""

import numpy as np
import pandas as pd

import conceptlearn as cl


def blobs(size=60, spread=1.5, seed=0):
    """Points of three classes, in unequal units. The classes take turns."""
    classes = np.arange(size) % 3
    centres = np.array([[0, 0], [5, 1], [2, 5]])
    noise = np.random.default_rng(seed).normal(0, spread, (size, 2))
    return (centres[classes] + noise) * [1, 3], np.array(["a", "b", "c"])[classes]


def frame(points, **more):
    return pd.DataFrame(np.asarray(points, float)).add_prefix("x").assign(**more)


def labelled(points, labels):
    numeric = ["y"] if np.asarray(labels).dtype == float else []
    return cl.load(frame(points, y=labels), numeric=numeric)


def mixed(size=60):
    """A number, a name and noise, with gaps. The first two follow `kind`."""
    points, kinds = blobs(size, spread=0.5)
    colours = np.array(["red", "green", "blue"], object)[np.arange(size) % 3]
    noise = np.random.default_rng(1).random(size).round(2)
    table = pd.DataFrame({"x": points[:, 0].round(2), "colour": colours, "noise": noise})
    table.loc[[3, 10], "x"] = None
    table.loc[[4, 20], "colour"] = None
    return table.assign(kind=kinds)


def answers(kb, goal):
    """The values of each answer's variables, as a tuple."""
    return [tuple(answer.values()) for answer in kb.query(goal)]


def groups(labels):
    """A partition of the rows, whatever its parts are called."""
    return {frozenset(np.flatnonzero(np.asarray(labels) == label)) for label in set(labels)}
