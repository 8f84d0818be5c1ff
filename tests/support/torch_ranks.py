"""Runs each case of all_reduce on three gloo processes, and pickles what each one got.

The processes are forks of this one, so that PyTorch is imported once for them all.
"""

import datetime as dt
import multiprocessing
import pickle
import runpy
import sys
from pathlib import Path

import numpy as np
import tallymark
import torch
import torch.distributed as dist
from tallymark import Binary, LastRows, Multiclass, Multilabel, Regression, Sliced, Windowed
from tallymark.torch import all_reduce

RANKS = 3
EXAMPLE = runpy.run_path(str(Path(__file__).resolve().parents[2] / "docs/examples/validate.py"))

random = np.random.default_rng(0)
TRUTH, SCORE = random.integers(0, 2, 3000), random.random(3000)
KEY, TIME = random.integers(0, 5, 3000), random.integers(0, 7200, 3000)
SCORE[::100] = np.nan


def filled(rows, state=None):
    state = Binary(bins=64) if state is None else state
    places = {"key": KEY[rows]} if isinstance(state, Sliced | Windowed) else {}
    places |= {"time": TIME[rows]} if isinstance(state, Windowed) else {}
    state.add(TRUTH[rows], SCORE[rows], **places)
    return state


def cases(rank):
    """Each is a call, and the state of one pass that it should give, if it should give any."""
    share, every = slice(rank, None, RANKS), slice(None)
    local = filled(share)
    pair, leaders = dist.new_group([0, 1]), dist.new_group([0, 2])
    yield "accumulator", lambda: all_reduce(local), filled(every)
    yield "again", lambda: all_reduce(local), filled(every)
    yield "argument", lambda: local, filled(share)
    yield "inference", torch.inference_mode()(lambda: all_reduce(local)), filled(every)
    uneven = filled([slice(0), slice(10), slice(10, None)][rank])
    yield "no rows", lambda: all_reduce(uneven), filled(every)
    tags = Multilabel()
    tags.add([[1, 0]], [[0.9, 0.2]])
    yield "no labels yet", lambda: all_reduce(tags if rank == 1 else Multilabel()), tags
    sliced = Sliced(Binary(), "key")
    yield "sliced", lambda: all_reduce(filled(share, sliced.empty())), filled(every, sliced.empty())
    hours = Windowed(Sliced(Regression(), "key"), "1h")
    yield "windowed", lambda: all_reduce(filled(share, hours.empty())), filled(every, hours.empty())

    yield "options", lambda: all_reduce(Binary(threshold=0.9 if rank == 2 else 0.5)), None
    yield "tasks", lambda: all_reduce(Regression() if rank == 1 else Binary()), None
    yield "layouts", lambda: all_reduce(sliced if rank == 1 else Binary()), None
    yield "last rows", lambda: all_reduce(LastRows(Binary(), 5)), None
    yield "not a state", lambda: all_reduce(local.compute if rank == 1 else local), None
    yield "twice", lambda: all_reduce(all_reduce(local)), None
    yield "twice in a sum", lambda: all_reduce(sum([local.empty(), all_reduce(local)])), None
    parts = filled(share, sliced.empty())
    yield "twice in slices", lambda: all_reduce(parts + all_reduce(parts)), None

    yield "subgroup", lambda: all_reduce(local, pair), filled(np.arange(3000) % RANKS < 2)
    of_node = all_reduce(local, pair) if rank < 2 else local
    yield "two steps", lambda: all_reduce(of_node, leaders), filled(every)

    # With 49 rows, a rank's last batch is all padding. With 1, two ranks have nothing else.
    for rows, shuffle in [(100, False), (100, True), (49, True), (48, False), (1, True)]:
        data = EXAMPLE["made_up_data"](rows)
        whole = Multiclass(classes=range(4), score_kind="logit")
        whole.add(*reversed(data.tensors))
        arguments = (torch.nn.Identity(), data, shuffle)
        yield f"padding {rows} {shuffle}", lambda a=arguments: EXAMPLE["validate"](*a), whole


def run(rank, folder):
    store = dist.FileStore(str(folder / "store"), RANKS)
    patience = dt.timedelta(seconds=60)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=RANKS, timeout=patience)
    results = {}
    for name, call, wanted in cases(rank):
        try:
            got = call()
        except (TypeError, ValueError) as error:
            got = error
        assert isinstance(got, tallymark.State | Exception)
        results[name] = got, wanted
    (folder / str(rank)).write_bytes(pickle.dumps(results))
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    fork = multiprocessing.get_context("fork")
    ranks = [fork.Process(target=run, args=(rank, Path(sys.argv[1]))) for rank in range(RANKS)]
    for process in ranks:
        process.start()
    for process in ranks:
        process.join()
    sys.exit(any(process.exitcode for process in ranks))
