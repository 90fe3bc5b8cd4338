"""rPPG-HiBa's continuity loss, equations 8 and 12: the nearer two clips' heart rates, the more
alike their embeddings.

As written it sums over triples of clips. A pair's denominator depends only on the anchor and the
other clip's class, so summing within classes first leaves one pass over the pairs.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.training.objectives.classes import CLASSES, class_counts

LOWEST_TEMPERATURE = 1e-3
# The logarithm of an empty sum: below any similarity, yet finite, so that gradients are.
_LOG_OF_NOTHING = -10 / LOWEST_TEMPERATURE


class Continuity(nn.Module):
    farthest_first: Tensor
    last_as_far: Tensor

    def __init__(self, temperature: float) -> None:
        super().__init__()
        self.temperature = temperature
        gaps = (torch.arange(CLASSES)[:, None] - torch.arange(CLASSES)).abs()
        # For an anchor's class: all classes in order, and where in it each one's ties end.
        last_as_far = (gaps[:, None, :] >= gaps[:, :, None]).sum(-1) - 1
        self.register_buffer("farthest_first", gaps.argsort(descending=True), persistent=False)
        self.register_buffer("last_as_far", last_as_far, persistent=False)

    def forward(self, features: Tensor, classes: Tensor, class_weights: Tensor) -> Tensor:
        """Equal weights give equation 8. Clips without a label take no part."""
        labelled = (classes < CLASSES)[:, None]
        scaled = functional.normalize(features, dim=1) * labelled / math.sqrt(self.temperature)
        anchors, log_weights = classes.clamp(max=CLASSES - 1), class_weights.log()

        by_class = _log_sums_by_class(scaled, classes) + log_weights
        running = by_class.gather(1, self.farthest_first[anchors]).logcumsumexp(1)
        log_denominators = running.gather(1, self.last_as_far[anchors])

        own = anchors[:, None] == torch.arange(CLASSES, device=classes.device)
        partners = (class_counts(classes) - own.long()) * labelled
        similarities = scaled.sum(0).square().sum() - scaled.square().sum()
        total = (partners * (log_denominators - log_weights)).sum() - similarities
        return total / partners.sum().clamp(min=1)


def _log_sums_by_class(scaled: Tensor, classes: Tensor) -> Tensor:
    """(clips, classes): log Σ exp(similarity) over a class's clips, the anchor left out."""
    # The matrix is symmetric, and adding up rows is faster than adding up columns.
    similarities = scaled @ scaled.T
    similarities.diagonal().fill_(-math.inf)
    # Each class gets a shift of its own: with a shared one, a low temperature would underflow.
    shifts = scaled.new_full((CLASSES + 1, len(scaled)), _LOG_OF_NOTHING)
    shifts.scatter_reduce_(
        0, classes[:, None].expand_as(similarities), similarities.detach(), "amax"
    )
    terms = similarities.sub_(shifts.index_select(0, classes)).exp_()
    sums = torch.zeros_like(shifts).index_add_(0, classes, terms)
    return (shifts + (sums + (sums == 0)).log())[:CLASSES].T
