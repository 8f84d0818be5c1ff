"""Tensors as they come, and all_reduce over gloo."""

import os
import pickle
import subprocess
import sys

import pytest
import tallymark
from conftest import ROOT
from tallymark import Binary, Monitor, Multiclass, PairedRegression, Regression, Sliced, Windowed

torch = pytest.importorskip("torch")


class Elsewhere(torch.Tensor):
    """Stands for a tensor on a GPU, which NumPy cannot read until it has been moved."""

    def __array__(self, *args, **kwargs):
        raise TypeError("can't convert cuda:0 device type tensor to numpy")

    numpy = __array__

    def cpu(self):
        return self.as_subclass(torch.Tensor)


FORMS = {
    "gradients": lambda x: x.clone().requires_grad_() * 1,
    "bfloat16": lambda x: x.bfloat16().requires_grad_(),
    "float16": lambda x: x.half(),
    "sparse": lambda x: x.to_sparse(),
    "strided": lambda x: torch.stack([x, x], -1)[..., 0],
    "negated lazily": lambda x: torch.complex(x, -x).conj().imag,
    "elsewhere": lambda x: x.as_subclass(Elsewhere),
    "list of tensors": lambda x: list(x.bfloat16().requires_grad_()) if x.ndim else x,
}
TRUTH, SCORE, WEIGHT, KEY = [0.0, 1.0, 1.0], [0.25, 0.5, 1.0], [2.0, 0.5, 1.0], [7.0, 8.0, 7.0]
SCORES = [[0.25, 0.75], [0.5, 0.5], [1.0, 0.0]]


def all_adds(given):
    """What each kind of `add` makes of values that have gone through `given`."""
    truth, score, weight, key = map(given, (TRUTH, SCORE, WEIGHT, KEY))
    states = [Regression(), Binary(), Binary(positive=1), Multiclass(), PairedRegression()]
    states += [Multiclass(classes=[0, 1]), Binary(), Regression(cluster=True)]
    states += [Windowed(Sliced(Binary(), "key"), "1s")]
    arguments = [(score,), (score,), (score,), (key,), (score, key), (given(SCORES),)]
    for state, more in zip(states, [*arguments, (given(SCORES),)], strict=False):
        assert state.add(truth, *more, weight=weight) > 0
    assert states[-2].add(truth, score, weight, cluster=key) > 0
    assert states[-1].add(truth, score, weight, key=key, time=key) > 0
    with Monitor(Binary(), window="1h", by="key", wait="1h") as monitor:
        monitor.add(truth, score, weight, key=key)
        monitor.add_prediction(weight, score, weight, key=key)
        monitor.add_label(weight, truth)
        return [*states, monitor.total()]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("rows", [slice(None), 1], ids=["columns", "one row"])
def test_every_add_takes_tensors_as_they_come(form, rows):
    assert all_adds(lambda x: form(torch.tensor(x[rows]))) == all_adds(lambda x: x[rows])


def test_a_last_axis_of_one_is_a_column():
    state, plain = Binary(), Binary()
    state.add(torch.tensor([False, True]), torch.tensor([[0.25], [0.5]], requires_grad=True))
    plain.add([0, 1], [0.25, 0.5])
    assert state == plain


def test_options_may_be_tensors():
    given = Multiclass(classes=torch.arange(3), ignore=torch.tensor(-100))
    assert given == Multiclass(classes=range(3), ignore=-100)


def test_importing_the_package_does_not_import_torch():
    code = "import sys, tallymark; tallymark.torch.all_reduce; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_without_a_process_group_it_gives_a_copy(monkeypatch):
    monkeypatch.delenv("WORLD_SIZE", raising=False)
    state = Binary(positive="spam")
    state.add("spam", 0.5)
    total = tallymark.torch.all_reduce(state)
    assert total == state
    assert (total.add("ham", 0.1), state.rows) == (1, 1)
    with pytest.raises(TypeError, match="takes a state"):
        tallymark.torch.all_reduce([state])
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.warns(tallymark.RowsWarning, match="init_process_group"):
        tallymark.torch.all_reduce(state)


def test_the_manual_shows_the_loop_that_the_ranks_run():
    code = (ROOT / "docs/evaluate/pytorch.md").read_text().split("```")[1].removeprefix("python\n")
    assert code in (ROOT / "docs/examples/validate.py").read_text()


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    """For each rank and case, what it got and what it should have got."""
    folder = tmp_path_factory.mktemp("ranks")
    command = [sys.executable, "-B", ROOT / "tests/support/torch_ranks.py", folder]
    env = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    subprocess.run(command, env=env, check=True, timeout=300)
    return [pickle.loads((folder / str(rank)).read_bytes()) for rank in range(3)]


def test_every_rank_gets_the_bytes_of_one_pass(ranks):
    outside = {("subgroup", 2), ("two steps", 1)}
    for rank, results in enumerate(ranks):
        wanted = {name: result for name, result in results.items() if result[1] is not None}
        assert len(wanted) == 15
        for name, (got, whole) in wanted.items():
            if (name, rank) in outside:
                assert "is not in the group" in str(got)
            else:
                assert (type(got), got) == (type(whole), whole), (name, rank)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("options", "rank 2 does not merge with that of rank 0: .*threshold"),
        ("tasks", "rank 1 does not merge"),
        ("layouts", "rank 1 does not merge"),
        ("last rows", "cannot be merged"),
        ("not a state", "rank 1 gave a method"),
        ("twice", "would count twice"),
        ("twice in a sum", "would count twice"),
        ("twice in slices", "would count twice"),
    ],
)
def test_every_rank_gets_the_same_error(ranks, case, words):
    errors = [results[case][0] for results in ranks]
    assert len({repr(error) for error in errors}) == 1
    with pytest.raises((TypeError, ValueError), match=words):
        raise errors[0]
