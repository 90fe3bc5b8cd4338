"""Scaled dot-product attention."""

from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.kernels.elementwise import dropout
from vitalflow.methods.kernels.switch import tuned_for


def attend(*tokens: Tensor, heads: int, scale: float, dropped_share: float = 0.0) -> Tensor:
    """Attention by heads, from queries, keys and values as (batch, tokens, channels)."""
    query, key, value = (x.unflatten(-1, (heads, -1)).transpose(1, 2) for x in tokens)
    # On a CPU the fused kernel has a slow gradient, and no dropout.
    if tuned_for(query) and query.requires_grad:
        attended = dropout(((query * scale) @ key.mT).softmax(-1), dropped_share) @ value
    else:
        attended = functional.scaled_dot_product_attention(
            query, key, value, dropout_p=dropped_share, scale=scale
        )
    return attended.transpose(1, 2).flatten(2)


def multihead(layer: nn.MultiheadAttention, *tokens: Tensor) -> Tensor:
    """A batch-first layer with biases and no dropout, on its queries, keys and values."""
    if not tuned_for(tokens[0]):
        return layer(*tokens, need_weights=False)[0]
    parts = zip(tokens, layer.in_proj_weight.chunk(3), layer.in_proj_bias.chunk(3), strict=True)
    # Tokens that are not contiguous would be multiplied clip by clip.
    projected = (functional.linear(x.contiguous(), weight, bias) for x, weight, bias in parts)
    return layer.out_proj(attend(*projected, heads=layer.num_heads, scale=layer.head_dim**-0.5))
