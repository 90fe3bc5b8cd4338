"""rPPG-HiBa's memory banks and domain-balanced centres: its equations 2 to 7, 10 and 11.

The paper's "cos" is read as the distance 1 − cosine, with its scale s at 1.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.training.objectives.classes import CLASSES, class_counts


def isolation(banks: Tensor) -> Tensor:
    """(classes, entries): how far each entry lies from the others in its bank. Equation 2."""
    unit = functional.normalize(banks, dim=-1)
    distances = 1 - unit @ unit.mT
    distances.diagonal(dim1=1, dim2=2).fill_(-math.inf)
    return distances.logsumexp(-1)


def three_means(values: Tensor) -> Tensor:
    """The cluster of each value in the best 3-means of its row, from 0 for the lowest.

    On a line, clusters are runs of the sorted values, so every pair of cuts can be tried.
    """
    size = values.shape[1]
    ordered, order = (values - values.mean(1, keepdim=True)).sort(stable=True)
    sums = ordered.cumsum(1)
    first, second = torch.triu_indices(size - 1, size - 1, 1, device=values.device)
    low, middle, high = sums[:, first], sums[:, second], sums[:, -1:]
    # The least spread within clusters is the most between them.
    between = (
        low.square() / (first + 1)
        + (middle - low).square() / (second - first)
        + (high - middle).square() / (size - 1 - second)
    )
    best, rank = between.argmax(1, keepdim=True), order.argsort()
    return (rank > first[best]).long() + (rank > second[best])


class DomainCentres(nn.Module):
    """Each class's latest embeddings, and a centre for their head, middle and tail clusters.

    A class has no centres until its bank is full.
    """

    banks: Tensor
    written: Tensor
    centres: Tensor

    def __init__(self, width: int, bank_size: int, centre_step: float) -> None:
        super().__init__()
        self.bank_size, self.centre_step = bank_size, centre_step
        self.register_buffer("banks", torch.zeros(CLASSES, bank_size, width))
        self.register_buffer("written", torch.zeros(CLASSES, dtype=torch.long))
        self.register_buffer("centres", torch.zeros(CLASSES, 3, width))

    @property
    def full(self) -> Tensor:
        return self.written >= self.bank_size

    @property
    def balanced(self) -> Tensor:
        """Equation 6: the three clusters count alike, whatever their sizes."""
        return self.centres.mean(1)

    @torch.no_grad()
    def update(self, embeddings: Tensor, classes: Tensor) -> None:
        """Equations 3 to 5, for the full banks that this batch adds to."""
        was_full = self.full
        moves = (self._push(embeddings, classes) > 0) & self.full
        clusters = three_means(isolation(self.banks))
        members = (clusters[:, None] == torch.arange(3, device=clusters.device)[:, None]).to(
            self.banks.dtype
        )
        sums, sizes = members @ self.banks, members.sum(-1, keepdim=True)
        stepped = self.centres - self.centre_step * (sizes * self.centres - sums) / (1 + sizes)
        moved = torch.where(was_full[:, None, None], stepped, sums / sizes)
        self.centres.copy_(torch.where(moves[:, None, None], moved, self.centres))

    def _push(self, embeddings: Tensor, classes: Tensor) -> Tensor:
        """Overwrite each bank's oldest entries, and give how many."""
        # A batch is ordered by dataset, so its first ones would crowd out the rest.
        shuffled = torch.randperm(len(classes), device=classes.device)
        by_class = shuffled[classes[shuffled].argsort(stable=True)]
        counts = class_counts(classes)
        taken = counts.clamp(max=self.bank_size)
        slots = torch.arange(self.bank_size, device=classes.device)
        turns = (slots - self.written[:, None]) % self.bank_size
        places = ((counts.cumsum(0) - counts)[:, None] + turns).clamp(max=len(classes) - 1)
        replaced = (turns < taken[:, None])[..., None]
        torch.where(replaced, embeddings[by_class[places]], self.banks, out=self.banks)
        self.written += taken
        return taken

    def loss(self, embeddings: Tensor, classes: Tensor) -> Tensor:
        """Equation 7 as a batch mean without the half, to which a clip without a centre adds 0."""
        known = classes.clamp(max=CLASSES - 1)
        squared = (embeddings - self.balanced[known]).square().sum(1)
        return (squared * (self.full[known] & (classes < CLASSES))).mean()

    def distances(self) -> Tensor:
        """(classes, entries): from each entry to its class's balanced centre."""
        products = self.banks @ functional.normalize(self.balanced, dim=-1)[..., None]
        return 1 - products[..., 0] / torch.linalg.vector_norm(self.banks, dim=-1).clamp(min=1e-12)

    def class_weights(self) -> Tensor:
        """Equations 10 and 11: diffuse classes weigh more, and those without a centre most."""
        spread = self.distances().logsumexp(1)
        # No spread is below that of a bank whose entries all lie on its centre.
        widest = torch.where(self.full, spread, math.log(self.bank_size)).max()
        spread = torch.where(self.full, spread, widest)
        return spread / spread.sum()
