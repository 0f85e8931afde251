"""The training loop of both small models."""

from collections.abc import Callable

import torch

from platewise.tools.progress import report


def descend(
    model: torch.nn.Module,
    loss_of: Callable[[torch.Tensor], torch.Tensor],
    *,
    examples: int,
    batch_size: int,
    epochs: int,
    rate: float,
    decay: float,
    step: str,
) -> None:
    """`loss_of` takes a batch's row numbers. The model is left frozen."""
    batches = [batch for _ in range(epochs) for batch in torch.randperm(examples).split(batch_size)]
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=len(batches))
    for done, batch in enumerate(batches):
        optimizer.zero_grad()
        loss_of(batch).backward()
        optimizer.step()
        schedule.step()
        report(step, done / len(batches))
    model.requires_grad_(False)
