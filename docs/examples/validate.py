"""Validates a classifier on several processes, and counts each example once.

torchrun --standalone --nproc-per-node 3 docs/examples/validate.py
"""

from typing import Any

import tallymark
import torch
import torch.distributed as dist
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

CLASSES = 4


def validate(model: Any, dataset: Any, shuffle: bool = False) -> tallymark.Multiclass:
    sampler: DistributedSampler[Any] = DistributedSampler(dataset, shuffle=shuffle)
    # The sampler's padding comes last, so only this many of this rank's examples are real.
    left = len(range(sampler.rank, len(dataset), sampler.num_replicas))
    local = tallymark.Multiclass(classes=range(CLASSES), score_kind="logit")
    for inputs, labels in DataLoader(dataset, batch_size=16, sampler=sampler):
        logits = model(inputs)
        local.add(labels[:left], logits[:left])
        left = max(left - len(labels), 0)
    return tallymark.torch.all_reduce(local)


def made_up_data(rows: int) -> TensorDataset:
    """Each input is its one-hot label with some noise, so it can stand in for a model's logits."""
    random = torch.Generator().manual_seed(0)
    labels = torch.randint(CLASSES, (rows,), generator=random)
    noise = torch.randn(rows, CLASSES, generator=random)
    return TensorDataset(2 * torch.eye(CLASSES)[labels] + noise, labels)


if __name__ == "__main__":
    dist.init_process_group("gloo")
    total = validate(torch.nn.Identity(), made_up_data(1000))
    if dist.get_rank() == 0:
        print(total.compute())
    dist.destroy_process_group()
