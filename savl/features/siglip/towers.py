"""SigLIP's two towers as graphs, built from the publisher's weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from savl.arrays import Floats
from savl.features.siglip.builder import INPUT, Builder, Value
from savl.features.siglip.checkpoint import (
    CONFIG,
    Checkpoint,
    EncoderConfig,
    Layer,
    ModelUnavailableError,
)
from savl.features.siglip.graph import Graph
from savl.features.siglip.windows import Window, coverage

_CHANNELS = 3
_MID_GREY = np.float32(127.5)
"""SigLIP takes pixels scaled to the range −1 to 1."""
_EXCLUDED = np.float32(-1e4)
"""An attention logit that leaves a token no weight."""


def vision_graph(checkpoint: Checkpoint, windows: Sequence[Window]) -> bytes:
    side = checkpoint.config.vision_config.side
    graph = Graph(np.uint8, [side, side, _CHANNELS])
    return graph.serialised(add_vision_tower(graph, checkpoint, windows))


def add_vision_tower[Narrow](
    graph: Builder[Narrow], checkpoint: Checkpoint, windows: Sequence[Window]
) -> Value:
    """From RGB bytes (batch, side, side, 3) to embeddings (batch, windows, width)."""
    config = checkpoint.config.vision_config
    across, patch = config.patches_across, config.patch_size
    tower = _Tower(graph, checkpoint, config, "vision_model")

    pixels = graph.reshape(INPUT, across, patch, across, patch * _CHANNELS)
    patches = graph.reshape(graph.apply("Transpose", pixels, perm=[0, 1, 3, 2, 4]), across**2, -1)
    patches = graph.apply("Sub", graph.to_floats(patches), _MID_GREY)
    filters, bias = tower.layer("embeddings.patch_embedding")
    weight = filters.transpose(0, 2, 3, 1).reshape(len(filters), -1) / _MID_GREY
    tokens = tower.encode(graph.exact_linear(patches, Layer(weight, bias)), across**2)
    tokens = tower.normalise(tokens, "post_layernorm")
    return tower.pool(tokens, coverage(windows, across))


def text_graph(checkpoint: Checkpoint) -> bytes:
    """From padded token ids (batch, length) to embeddings (batch, width)."""
    config = checkpoint.config.text_config
    graph = Graph(np.int64, [config.max_position_embeddings])
    tower = _Tower(graph, checkpoint, config, "text_model")

    vocabulary = tower.tensor("embeddings.token_embedding.weight").astype(np.float16)
    words = graph.to_floats(graph.apply("Gather", vocabulary, INPUT))
    tokens = tower.encode(words, config.max_position_embeddings)
    last = tower.normalise(graph.apply("Gather", tokens, np.int64(-1), axis=1), "final_layer_norm")
    return graph.serialised(graph.exact_linear(last, tower.layer("head")))


@dataclass(frozen=True)
class _Tower[Narrow]:
    """Adds layers to a graph, taking their weights from one half of the checkpoint."""

    graph: Builder[Narrow]
    checkpoint: Checkpoint
    config: EncoderConfig
    prefix: str

    def tensor(self, name: str) -> Floats:
        return self.checkpoint.tensor(f"{self.prefix}.{name}")

    def layer(self, name: str) -> Layer:
        return self.checkpoint.layer(f"{self.prefix}.{name}")

    def normalise(self, x: Value, name: str) -> Value:
        epsilon = self.config.layer_norm_eps
        return self.graph.apply("LayerNormalization", x, *self.layer(name), epsilon=epsilon)

    def encode(self, x: Value, length: int) -> Value:
        """The encoder that both towers share. Neither masks its attention."""
        positions = self.tensor("embeddings.position_embedding.weight")
        if positions.shape != (length, self.config.hidden_size):
            raise ModelUnavailableError(
                f"The weights in {self.checkpoint.folder} do not have the sizes in its {CONFIG}"
            )
        x = self.graph.apply("Add", x, positions)
        for index in range(self.config.num_hidden_layers):
            block = f"encoder.layers.{index}"
            x = self._add_attention(x, f"{block}.layer_norm1", f"{block}.self_attn")
            x = self._add_perceptron(x, f"{block}.layer_norm2", f"{block}.mlp")
        return x

    def pool(self, tokens: Value, covered: Floats) -> Value:
        """SigLIP's attention pooling, once for each row of `covered`, shaped (windows, tokens).

        The query is a constant, so it folds into the keys' weights. The keys' bias moves all of a
        head's logits alike, so it drops out.
        """
        graph, heads = self.graph, self.config.num_attention_heads
        weights = np.split(self.tensor("head.attention.in_proj_weight"), 3)
        biases = np.split(self.tensor("head.attention.in_proj_bias"), 3)
        to_query, to_keys, to_values = map(Layer, weights, biases, strict=True)
        query = to_query.weight @ self.tensor("head.probe").ravel() + to_query.bias
        depth = len(query) // heads
        to_logits = (query[:, None] * to_keys.weight).reshape(heads, depth, -1).sum(axis=1)

        logits = graph.apply("MatMul", tokens, to_logits.T / np.float32(depth**0.5))
        logits = graph.reshape(graph.apply("Transpose", logits, perm=[0, 2, 1]), heads, 1, -1)
        attention = graph.apply("Softmax", graph.apply("Add", logits, (1 - covered) * _EXCLUDED))
        values = graph.reshape(graph.linear(graph.narrow(tokens), to_values), -1, heads, depth)
        values = graph.apply("Transpose", values, perm=[0, 2, 1, 3])
        mixed = graph.apply(
            "Transpose", graph.apply("MatMul", attention, values), perm=[0, 2, 1, 3]
        )
        mixed = graph.reshape(mixed, len(covered), -1)
        pooled = graph.exact_linear(mixed, self.layer("head.attention.out_proj"))
        return self._add_perceptron(pooled, "head.layernorm", "head.mlp")

    def _add_attention(self, x: Value, norm: str, name: str) -> Value:
        graph, heads = self.graph, self.config.num_attention_heads
        normal = graph.narrow(self.normalise(x, norm))
        projections = [self._linear(normal, f"{name}.{role}_proj") for role in "qkv"]
        mixed = graph.apply("MultiHeadAttention", *projections, num_heads=heads)
        return graph.apply("Add", x, self._linear(graph.narrow(mixed), f"{name}.out_proj"))

    def _add_perceptron(self, x: Value, norm: str, name: str) -> Value:
        graph = self.graph
        hidden = self._linear(graph.narrow(self.normalise(x, norm)), f"{name}.fc1")
        return graph.apply("Add", x, self._linear(graph.narrow_gelu(hidden), f"{name}.fc2"))

    def _linear(self, x: Narrow, name: str) -> Value:
        return self.graph.linear(x, self.layer(name))
