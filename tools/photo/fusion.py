"""VIF²'s fusion of an ingredient list with a photo's features (Qi et al., 2025), for every backbone."""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu


class Fusion(nn.Module):
    def __init__(self, text_width: int, width: int, *, as_token: bool = False) -> None:
        super().__init__()
        self.project = nn.Linear(text_width, width)
        self.position = nn.Parameter(torch.zeros(width)) if as_token else None

    def forward(self, features: Tensor, ingredients: Tensor) -> Tensor:
        """`ingredients` is the mean of their text embeddings, (photos, text width).

        It is added to every position of a map, (photos, width, ...). Among tokens, (photos, tokens, width), it is one
        more, after the class token.
        """
        vector = relu(self.project(ingredients))
        if self.position is None:
            return features + vector.view(*vector.shape, *[1] * (features.ndim - 2))
        return torch.cat([features[:, :1], (vector + self.position)[:, None].to(features), features[:, 1:]], 1)
