"""Merges the states of a PyTorch job's processes. docs/evaluate/pytorch.md has a whole loop."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from ._state import S, State
from ._warnings import warn_of_rows

__all__ = ["all_reduce"]


class _Part(NamedTuple):
    """What one process tells the others. A fault travels too, so that none waits for it in vain."""

    rank: int
    data: bytes = b""
    ranks: frozenset[int] = frozenset()  # whose rows it holds
    fault: Exception | None = None


def _part_of(state: object, rank: int) -> _Part:
    if not isinstance(state, State):
        wrong = f"all_reduce takes a state, but rank {rank} gave a {type(state).__name__}"
        return _Part(rank, fault=TypeError(wrong))
    try:
        own = frozenset([rank] if state.rows or state.rejected else [])
        return _Part(rank, state.to_bytes(), state._reduced_ranks | own)
    except (ValueError, MemoryError) as error:
        return _Part(rank, fault=ValueError(f"rank {rank} cannot send its state: {error!r}"))


def _total(parts: Sequence[_Part]) -> State:
    """Every process has the same parts, and so gets the same bytes or the same error."""
    for part in parts:
        if part.fault is not None:
            raise part.fault
    total = State.from_bytes(parts[0].data)
    ranks = parts[0].ranks
    for part in parts[1:]:
        if twice := ranks & part.ranks:
            raise ValueError(
                f"the rows of rank {min(twice)} would count twice, since a state holds the result "
                "of an earlier all_reduce; pass the state that has only this rank's own rows"
            )
        try:
            total.merge(State.from_bytes(part.data))
        except ValueError as error:
            raise ValueError(
                f"the state of rank {part.rank} does not merge with that of rank {parts[0].rank}: "
                f"{error}"
            ) from None
        ranks |= part.ranks
    total._reduced_ranks = ranks
    return total


def all_reduce(state: S, group: Any = None) -> S:
    """Returns a new state with the rows of every process, in the bytes of a single pass.

    Unlike `torch.distributed.all_reduce`, it leaves its argument as it is. So you can go on adding
    to `state`, and call this again. Every process of the group must call it, even one without rows.
    If the states differ in their options, or rows would count twice, every process raises
    ValueError. Without a process group, it returns a copy.

    With NCCL the bytes travel through the current CUDA device, so call `torch.cuda.set_device`
    first.

    Args:
        state: An accumulator, or a Sliced or Windowed state.
        group: A process group. The default is the whole job.
    """
    # Importing PyTorch takes seconds, which `import tallymark` should not.
    import torch
    import torch.distributed as dist

    if not (dist.is_available() and dist.is_initialized()):
        if (fault := _part_of(state, 0).fault) is not None:
            raise fault
        if os.environ.get("WORLD_SIZE", "1") != "1":
            warn_of_rows(
                "WORLD_SIZE says that there are other processes, but there is no process group, so "
                "all_reduce gives only this one's rows; call torch.distributed.init_process_group"
            )
        return state.copy()
    if dist.get_rank(group) < 0:
        raise ValueError(f"rank {dist.get_rank()} is not in the group that it gave to all_reduce")
    parts: list[Any] = [None] * dist.get_world_size(group)
    # It picks the device that the backend needs. Gloo's threads cannot fill inference tensors.
    with torch.inference_mode(False):
        dist.all_gather_object(parts, _part_of(state, dist.get_rank()), group)
    total = _total(parts)
    alike = state.empty()
    alike._hold(total._native, state._spelling)  # which may name labels that this rank never saw
    alike._reduced_ranks = total._reduced_ranks
    return alike
