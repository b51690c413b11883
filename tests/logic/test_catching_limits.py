"""Catching a resource error does not switch the limit off."""

import pytest

import conceptlearn as cl


def test_a_loop_that_catches_every_error_still_ends():
    base = cl.loads("go :- catch(spin, _, true), go. spin :- spin.")
    with pytest.raises(cl.ResourceError, match="max_inferences"):
        list(base.query("set_prolog_flag(max_inferences, 30000), go"))
